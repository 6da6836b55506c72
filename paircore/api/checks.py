"""The answer of a check."""

from dataclasses import dataclass
from typing import Self

from paircore.jobs.session import Session


@dataclass(frozen=True)
class CheckResult:
    result: bool
    cycles: int | None  # None on a CPU
    curve: str

    @classmethod
    def of(cls, result: bool, session: Session) -> Self:
        return cls(result, session.cycles, session.curve.name)

    def __bool__(self) -> bool:
        """So that `if check(...)` does not accept a failed check."""
        return self.result
