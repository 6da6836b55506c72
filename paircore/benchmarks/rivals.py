"""Times programs against each other on a machine whose speed wanders."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import inf

from paircore.toolchain.progress import activity

TURN_SECONDS = 0.03
_TURNS = 200  # in all, when few rivals leave time for more than the fewest rounds
FEWEST_ROUNDS, MOST_ROUNDS = 10, 40

Stopwatch = Callable[[float], float]
"""Runs something for about that many seconds, and returns its best time in nanoseconds."""


@dataclass(frozen=True)
class Rival:
    busy: Stopwatch
    idle: Stopwatch | None = None  # the same job without the operation
    runs: int = 1  # of the operation in the job


def race(rivals: Sequence[Rival], rounds: int | None, label: str) -> list[float]:
    """Microseconds for each. They take short turns, so all meet the same spells of quiet."""
    if not rivals:
        return []
    rounds = rounds or min(max(_TURNS // len(rivals), FEWEST_ROUNDS), MOST_ROUNDS)
    busy, idle = [inf] * len(rivals), [inf if rival.idle else 0.0 for rival in rivals]
    for done in range(rounds):
        with activity(f"Timing on {label}: round {done + 1} of {rounds}"):
            for i, rival in enumerate(rivals):
                busy[i] = min(busy[i], rival.busy(TURN_SECONDS))
                if rival.idle:
                    idle[i] = min(idle[i], rival.idle(TURN_SECONDS / 10))
    return [
        round((whole - rest) / rival.runs / 1000, 4)
        for rival, whole, rest in zip(rivals, busy, idle, strict=True)
    ]
