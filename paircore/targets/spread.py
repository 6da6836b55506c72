"""A job of pairings on several cores, or on as many threads."""

from dataclasses import replace

from paircore.errors import InputError, MismatchError
from paircore.formats import Pair
from paircore.formats.place import Place
from paircore.jobs.pairings import pair_rows, pairing_layout
from paircore.jobs.session import Job, Session
from paircore.jobs.task import Answer, Target, Task
from paircore.microcode.programs.pairings import BETA_WEIL, PAIRINGS
from paircore.microcode.programs.parallel import split_program, weil_program
from paircore.targets.choice import configure
from paircore.targets.cluster import Cluster, Copies, Single, Threads
from paircore.targets.core import Core
from paircore.targets.cpu import Cpu
from paircore.toolchain.sources import require_cluster

SHARED = {PAIRINGS[0]: split_program, BETA_WEIL: weil_program}


def sharing(target: Single, cores: int) -> Single:
    """The same target, with programs that are split. Threads split them as `fast` cores do."""
    machine = target.machine if isinstance(target, Core) else configure(target.design.curve)
    require_cluster(machine)
    if machine.profile.suite:
        raise InputError("the suite's ROM holds no split pairing; use another profile")
    return replace(target, design=replace(target.design, cores=cores, timed_on=machine))


def spread(target: Core | Cpu, cores: int, task: Task) -> tuple[Target, Task]:
    """One core's task as a cluster's: a batch is dealt out, and a product is shared."""
    if cores == 1:
        return target, task
    pairing = task.entry.removesuffix(" each")
    if pairing != task.entry:
        task = replace(task, entry=pairing, dealt=True)
    elif pairing not in SHARED:
        raise InputError(f"cores cannot share one {pairing}; choose from {', '.join(SHARED)}")
    elif target.design.affine:
        raise InputError("cores share a pairing only in projective coordinates")
    else:
        target, task = sharing(target, cores), replace(task, source=SHARED[pairing])
        if not task.items:  # a cluster's packet cannot be empty
            neutral = Job(pairing_layout(target.design), pair_rows([Pair(None, None)], Place("")))
            task = replace(task, words=Session(target).task(neutral).words, items=1)
    return Cluster(target, cores) if isinstance(target, Core) else Threads(target, cores), task


class Spread(Copies[Core | Cpu]):
    """Several of a target, which take the tasks that were laid out for one."""

    def run(self, task: Task) -> Answer:
        cluster, spread_task = spread(self.single, self.cores, task)
        answer = cluster.run(spread_task)
        if not answer.fault or self.cores == 1:
            return answer
        alone = self.single.run(task)  # the cluster cannot say which input it refused
        if not alone.fault:
            raise MismatchError(f"only the cluster stopped, with {answer.fault.name.lower()}")
        return alone
