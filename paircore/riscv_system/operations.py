"""The operations that the system runs, each with inputs whose answers are known."""

from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from paircore.benchmarks import samples
from paircore.curves import Curve
from paircore.jobs.pairings import pair_rows, pairing_layout
from paircore.jobs.session import Job, Session
from paircore.jobs.task import Target, to_words
from paircore.riscv_system.firmware import Report


@dataclass(frozen=True)
class Case:
    fields: Sequence[bytes]  # as the operation's file in firmware/soc takes them
    status: int = 0
    words: Sequence[int] = ()

    def is_met_by(self, report: Report) -> bool:
        return (report.status, report.words) == (self.status, tuple(self.words))


@dataclass(frozen=True)
class Operation:
    cases: Callable[[Target], list[Case]]  # the first is timed; the target helps to make them
    lacking: Callable[[Curve], str | None]  # why the curve has no such operation


def _pairing(target: Target) -> list[Case]:
    rows = pair_rows(samples.pairs(target.design.curve, 1), samples.PLACE)
    pair = array("I", Session(target).task(Job(pairing_layout(target.design), rows)).words)
    return [Case([pair.tobytes()], words=to_words(samples.in_gt(target), target.integer_words))]


OPERATIONS = {
    "pairing": Operation(_pairing, lambda _: None),
}
