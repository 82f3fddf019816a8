"""Scores a way of choosing moves on critical positions. Usage: python score.py FOLDER"""

import sys
from collections.abc import Callable

import morris


def greedy(position: morris.Position) -> morris.Move:
    return max(position.moves(), key=lambda move: len(move.takes))


def score(tables: morris.Tables, choose: Callable[[morris.Position], morris.Move]) -> list[bool]:
    """Whether the choice keeps the outcome, in each sampled position where some move does not."""
    # Whatever has learnt from split="train" has seen none of these, in any orientation.
    sample = tables.sample(5_000, seed=1, split="test", from_games=True)
    results = []
    for row in range(len(sample["outcome"])):
        position = morris.Position.from_row(sample, row, tables.rules)
        values = tables.moves(position)
        if len({value.outcome for value in values.values()}) > 1:
            results.append(values[choose(position)].outcome == max(values.values()).outcome)
    return results


if __name__ == "__main__":
    results = score(morris.open(sys.argv[1]), greedy)
    print(f"right in {sum(results)} of {len(results)} critical positions")
