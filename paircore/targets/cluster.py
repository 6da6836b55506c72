"""Several cores, or several threads, as one target. docs/cluster.md describes the two modes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from paircore.errors import InputError
from paircore.formats.place import require_choice
from paircore.jobs.task import Answer, Task
from paircore.microcode.design import CORES, Design
from paircore.targets.core import Core, simulate
from paircore.targets.cpu import Cpu
from paircore.toolchain.sources import require_cluster

Single = TypeVar("Single", bound=Core | Cpu)


def require_cores(cores: int) -> None:
    require_choice("number of cores", repr(cores), list(map(str, CORES)))


@dataclass(frozen=True)
class Copies(Generic[Single]):
    single: Single
    cores: int

    def __post_init__(self) -> None:
        require_cores(self.cores)

    @property
    def design(self) -> Design:
        return self.single.design

    @property
    def integer_words(self) -> int:
        return self.single.integer_words


class Cluster(Copies[Core]):
    """Copies of a core with their links, on that core's simulator."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.cores > 1:
            require_cluster(self.single.machine)

    def run(self, task: Task) -> Answer:
        core = self.single
        rom = core.rom(task.source)
        job = core.job(task, rom)
        _require_fit(task, rom.image.entries, self.cores)
        if task.dealt:
            job = replace(job, dealt_words=len(task.words) // task.items if task.items else 1)
        (outcome,) = simulate(rom, [job], core.on, core.waves, cores=self.cores)
        return outcome.answer(rom)


class Threads(Copies[Cpu]):
    """A thread for each core of a cluster."""

    def run(self, task: Task) -> Answer:
        return self.single.run(task, self._mode(task))

    def nanoseconds(self, task: Task, seconds: float) -> float:
        """The best time of one run, with waking the threads but without creating them."""
        return self.single.nanoseconds(task, seconds, self._mode(task))

    def _mode(self, task: Task) -> tuple[str, str]:
        if self.single.architecture.is_bare:
            raise InputError(f"{self.single.architecture.name} has no threads; leave out --cores")
        _require_fit(task, self.single.entries(task.source), self.cores)
        return "dealt" if task.dealt else "together", str(self.cores)


def _require_fit(task: Task, entries: Sequence[str], cores: int) -> None:
    needed, packets = (1, task.items) if task.dealt else (cores, 1)
    if task.entry not in entries or entries.index(task.entry) + needed > len(entries):
        raise InputError(f"the program has no entries for {cores} cores from {task.entry}")
    size = len(task.words) // packets if packets else 0
    if size * packets != len(task.words) or (packets and not size):
        raise InputError(f"{len(task.words)} words do not fill {packets} packets equally")
