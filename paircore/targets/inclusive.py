"""The cycles of a routine with all that it calls. A simulator counts them only by address."""

from paircore.compiler.estimate import timed
from paircore.compiler.replay import replay
from paircore.errors import MismatchError
from paircore.jobs.session import Session
from paircore.targets.core import Core


def cycles_within(routine: str, session: Session) -> int:
    """In the session's jobs so far, which ran on one core and left every public flag clear.

    A replay follows the calls, and must come to as many cycles in all as the simulator did.
    """
    core, total, within = session.target, 0, 0
    assert isinstance(core, Core)
    for task in session.done:
        rom = core.rom(task.source)
        image, machine, depth = rom.image, rom.machine, None
        steps = replay(image, machine, image.entries.index(task.entry), task.items, task.options)
        for step, spent, _ in timed(steps, machine):
            if depth is None or step.depth < depth:
                depth = step.depth if image.notes[step.pc].routine == routine else None
            total += spent
            within += spent * (depth is not None)
    if total != session.cycles or not within:
        raise MismatchError(
            f"a replay has {within} of {total} cycles in {routine}, "
            f"and the simulator counted {session.cycles} in all"
        )
    return within
