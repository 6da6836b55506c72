"""What the core and the CPUs have in common: a task goes in as words, and an answer comes out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from paircore.machine.isa import IO_WORD_BITS, Fault
from paircore.microcode.design import Design, Source


@dataclass(frozen=True)
class Task:
    source: Source
    entry: str
    words: Sequence[int] = ()
    items: int = 0
    options: int = 0
    dealt: bool = False  # on several cores, each item is a job of its own; one core ignores it


@dataclass(frozen=True)
class Answer:
    numbers: list[int]
    fault: Fault
    words_taken: int  # up to the fault, if there is one
    cycles: int | None = None  # a CPU has none to count
    subroutines: dict[str, int] = field(default_factory=dict)


class Target(Protocol):
    @property
    def design(self) -> Design: ...

    @property
    def integer_words(self) -> int:
        """Words in one number."""

    def run(self, task: Task) -> Answer: ...


def to_words(numbers: Iterable[int], size: int) -> list[int]:
    shifts = range(0, size * IO_WORD_BITS, IO_WORD_BITS)
    return [(number >> shift) % (1 << IO_WORD_BITS) for number in numbers for shift in shifts]


def from_words(words: Sequence[int], size: int) -> list[int]:
    return [
        sum(word << i * IO_WORD_BITS for i, word in enumerate(words[start : start + size]))
        for start in range(0, len(words), size)
    ]
