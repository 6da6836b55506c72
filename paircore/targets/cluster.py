"""Several cores, or several threads, as one target. docs/cluster.md describes the two modes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from paircore.errors import InputError
from paircore.jobs.task import Answer, Task
from paircore.microcode.design import Design
from paircore.targets.core import Core, simulate
from paircore.targets.cpu import Cpu
from paircore.toolchain.sources import CLUSTER_SIZES


@dataclass(frozen=True)
class Cluster:
    """Copies of a core with their links, on that core's simulator."""

    core: Core
    cores: int

    def __post_init__(self) -> None:
        _require_size(self.cores)

    @property
    def design(self) -> Design:
        return self.core.design

    @property
    def integer_words(self) -> int:
        return self.core.integer_words

    def run(self, task: Task) -> Answer:
        core = self.core
        rom = core.rom(task.source)
        job = core.job(task, rom)
        _require_fit(task, rom.image.entries, self.cores)
        if task.dealt:
            job = replace(job, dealt_words=len(task.words) // task.items if task.items else 1)
        (outcome,) = simulate(rom, [job], core.on, core.waves, cores=self.cores)
        return outcome.answer(rom)


@dataclass(frozen=True)
class Threads:
    """A thread for each core of a cluster."""

    cpu: Cpu
    cores: int

    def __post_init__(self) -> None:
        _require_size(self.cores)

    @property
    def design(self) -> Design:
        return self.cpu.design

    @property
    def integer_words(self) -> int:
        return self.cpu.integer_words

    def run(self, task: Task) -> Answer:
        return self.cpu.run(task, self._mode(task))

    def nanoseconds(self, task: Task, seconds: float) -> float:
        """The best time of one run, with waking the threads but without creating them."""
        return self.cpu.nanoseconds(task, seconds, self._mode(task))

    def _mode(self, task: Task) -> tuple[str, str]:
        _require_fit(task, self.cpu.entries(task.source), self.cores)
        return "dealt" if task.dealt else "together", str(self.cores)


def _require_size(cores: int) -> None:
    if cores not in CLUSTER_SIZES:
        choices = ", ".join(map(str, CLUSTER_SIZES))
        raise InputError(f"no cluster has {cores} cores; choose from {choices}")


def _require_fit(task: Task, entries: Sequence[str], cores: int) -> None:
    needed, packets = (1, task.items) if task.dealt else (cores, 1)
    if task.entry not in entries or entries.index(task.entry) + needed > len(entries):
        raise InputError(f"the program has no entries for {cores} cores from {task.entry}")
    size = len(task.words) // packets if packets else 0
    if size * packets != len(task.words) or (packets and not size):
        raise InputError(f"{len(task.words)} words do not fill {packets} packets equally")
