"""A protocol as a run of jobs on one target. Between two jobs the host only moves numbers."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from paircore.curves import Curve
from paircore.jobs.stream import Stream
from paircore.jobs.task import Target, Task
from paircore.microcode.design import Source
from paircore.microcode.options import Option


@dataclass
class Jobs:
    target: Target
    validate: bool = True
    cycles: int | None = None  # of the jobs so far, without the wipes between; None on a CPU
    done: list[Task] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.curve.require_degree_12("this command")

    @property
    def curve(self) -> Curve:
        return self.target.design.curve

    def run(
        self,
        stream: Stream,
        source: Source,
        entry: str,
        items: int,
        options: Iterable[int] = (),
        *,
        trusted: bool = False,
    ) -> list[int]:
        """`trusted` inputs come from an earlier job, and need no validation."""
        skips = [Option.NO_VALIDATE] * (trusted or not self.validate)
        task = stream.task(source, entry, items, [*options, *skips])
        answer = stream.run(task)
        self.done.append(task)
        if answer.cycles is not None:
            self.cycles = (self.cycles or 0) + answer.cycles
        return answer.numbers
