"""Runs jobs on one target. Between two jobs the host only moves numbers."""

from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from paircore.curves import Curve
from paircore.formats.elements import Element, from_numbers
from paircore.jobs.layout import Layout, Piece, Row, bits, pieces
from paircore.jobs.refusals import explain, require_sendable
from paircore.jobs.task import Answer, Target, Task, to_words
from paircore.microcode.design import Design
from paircore.microcode.options import Option


@dataclass(frozen=True)
class Job:
    layout: Layout
    items: Sequence[Row] = ()
    once: Row = field(default_factory=dict)  # the fields that belong to no item
    options: Sequence[int] = ()
    trusted: bool = False  # its elements come from an earlier job, and need no validation

    def pieces(self) -> Iterator[Piece]:
        return pieces(self.layout.inputs, self.once, self.items)


@dataclass
class Session:
    target: Target
    validate: bool = True
    cycles: int | None = None  # of the jobs so far, without the wipes between; None on a CPU
    subroutines: Counter[str] = field(default_factory=Counter)  # the cycles in each
    done: list[Task] = field(default_factory=list)

    @property
    def design(self) -> Design:
        return self.target.design

    @property
    def curve(self) -> Curve:
        return self.design.curve

    def task(self, job: Job) -> Task:
        """The job as words."""
        layout, size, words = job.layout, self.target.integer_words, array("I")
        for piece in job.pieces():
            require_sendable(piece, self.curve, size)
            words.extend(to_words(piece.numbers, size))
            words.extend(piece.flags)
        skips = Option.NO_VALIDATE in layout.allows and (job.trusted or not self.validate)
        options = bits([*layout.options, *job.options, *[Option.NO_VALIDATE] * skips])
        return Task(layout.source, layout.entry, words, len(job.items), options)

    def answer(self, task: Task) -> Answer:
        """Runs the task, and counts it unless it faults."""
        answer = self.target.run(task)
        if not answer.fault:
            self.done.append(task)
            self.subroutines.update(answer.subroutines)
            if answer.cycles is not None:
                self.cycles = (self.cycles or 0) + answer.cycles
        return answer

    def run(self, job: Job) -> list[tuple[int, ...]]:
        """Returns the numbers of each result, or raises what the target refused."""
        answer = self.answer(self.task(job))
        if answer.fault:
            raise explain(answer, job.layout, job.pieces(), self.target)
        numbers, size = answer.numbers, job.layout.result.numbers
        return [tuple(numbers[at : at + size]) for at in range(0, len(numbers), size)]

    def elements(self, job: Job) -> list[Element]:
        return [from_numbers(numbers) for numbers in self.run(job)]
