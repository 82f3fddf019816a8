"""Times `outcomes` on the whole game. Usage: python timing.py FOLDER"""

import sys
import time

import morris

for table in ("8-8", None):
    positions = morris.open(sys.argv[1]).sample(1_000_000, table=table)
    for mapped in (False, True):
        tables = morris.open(sys.argv[1], mapped=mapped)
        start = time.perf_counter()
        outcomes = tables.outcomes(positions)
        seconds = time.perf_counter() - start
        equal = int((outcomes == positions["outcome"]).sum())
        job = f"{table or 'all tables'}{', mapped' if mapped else ''}"
        print(f"{job}: {seconds:.2f} s, {equal} equal to the sample's own")
