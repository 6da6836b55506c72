"""A block in the core's terms, before it has an order or registers."""

from __future__ import annotations

from dataclasses import dataclass, field

from paircore.compiler import ir
from paircore.machine.isa import Opcode, Term


@dataclass(frozen=True)
class Limb:
    index: int


@dataclass(eq=False)
class Task:
    """One instruction, or the chain of them that adds up one sum."""

    opcode: Opcode
    sources: list[Source] = field(default_factory=list)
    terms: list[Term] = field(default_factory=list)  # of a sum, one for each source
    mode: int = 0
    count: int = 0
    place: ir.Place | None = None  # where the result goes, if not to a temporary
    after: list[Task] = field(default_factory=list)  # must issue first, though it is no source

    @property
    def predecessors(self) -> list[Task]:
        return [source for source in self.sources if isinstance(source, Task)] + self.after


Source = Task | ir.Place | ir.Constant | Limb


def in_dependency_order(tasks: list[Task]) -> list[Task]:
    """The given tasks in their order, each preceded by whatever it needs."""
    done: dict[Task, None] = {}
    stack = [(task, False) for task in reversed(tasks)]
    while stack:
        task, expanded = stack.pop()
        if expanded:
            done[task] = None
        elif task not in done:
            stack += [(task, True), *((other, False) for other in reversed(task.predecessors))]
    return list(done)
