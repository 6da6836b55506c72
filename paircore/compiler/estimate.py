"""Cycle counts from the compiler's own timing rules, with no simulator."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, pairwise

from paircore.compiler.image import Image
from paircore.compiler.pipeline import CONSTANT, JUMP_CYCLES, LIMB, Pipeline
from paircore.compiler.replay import Flag, Step, replay
from paircore.machine import Machine
from paircore.machine.bits import ceiling
from paircore.machine.isa import Bank, Opcode, Repeat

_SEQUENCED = (Opcode.CALL, Opcode.RETURN, Opcode.TAKE)
_OUTSIDE = {Bank.CONSTANT: CONSTANT, Bank.LIMB: LIMB}


def estimate(
    image: Image, machine: Machine, entry: int, items: int = 1, options: int = 0, flag: Flag = bool
) -> Counter[int]:
    """The cycles spent at each program address."""
    cycles: Counter[int] = Counter()
    for step, spent, _ in timed(replay(image, machine, entry, items, options, flag), machine):
        cycles[step.pc] += spent
    return +cycles


def timed(steps: Iterable[Step], machine: Machine) -> Iterator[tuple[Step, int, int]]:
    """Each with the cycles spent on it, and the cycles of work that the multiplier has left.

    A cycle in which nothing is issuing is spent on the instruction that the sequencer is at.
    """
    pipeline, beats = Pipeline(machine), machine.beats
    issue = cache(pipeline.issue)
    state, now = pipeline.idle, 0  # as the step after the last issue begins
    sequenced, counted = 1, 0  # the cycle in which the sequencer gets the instruction; those spent
    for step, following in pairwise(chain(steps, [None])):
        assert step
        this = step.instruction
        if this.opcode in _SEQUENCED:
            if this.opcode is Opcode.CALL and this.mode == Repeat.FLAG:
                sequenced = max(sequenced, (now + pipeline.free(state, Opcode.TEST)) * beats)
            end = max(sequenced + 1, counted)
            enters = following is not None and following.depth > step.depth
            sequenced += JUMP_CYCLES if enters or this.opcode is Opcode.RETURN else 1
        else:
            start = max(ceiling(sequenced + 1, beats), now)
            if start > now:
                state = pipeline.wait(state, start - now)
            sources = tuple(_OUTSIDE.get(s.bank, s.offset) for s in step.sources)
            state, took, _ = issue(
                state, this.opcode, sources, step.dst.offset if this.writes else None
            )
            sequenced, now = start * beats, start + took
            end = now * beats
        yield step, end - counted, max((now + pipeline.free(state, Opcode.MUL)) * beats - end, 0)
        counted = end
