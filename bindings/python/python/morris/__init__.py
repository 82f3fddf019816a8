"""Solves Nine Men's Morris, and gives the exact value of any position.

>>> tables = morris.solve("five", stones=5, distance=True)
>>> print(tables.value("@*******/********/OO@O**@* b"))
loss in 26 plies
"""

from ._morris import (
    Game,
    Move,
    Position,
    Rules,
    TableError,
    Tables,
    Value,
    open,
    read_games,
    solve,
)

__all__ = [
    "Game",
    "Move",
    "Position",
    "Rules",
    "TableError",
    "Tables",
    "Value",
    "open",
    "read_games",
    "solve",
]
