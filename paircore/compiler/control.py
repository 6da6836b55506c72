"""What an image's control flow can depend on, from its encoded words alone.

The words must fall into routines that are entered only at their start. Then each instruction runs
as part of the one routine that holds it, and the rules can be checked on every word, whether a
given job reaches it or not.
"""

from dataclasses import dataclass

from paircore.compiler.image import Image
from paircore.errors import MismatchError
from paircore.machine import Machine
from paircore.machine.isa import (
    OPTION_BITS,
    Bank,
    Fault,
    Instruction,
    Opcode,
    Repeat,
    TakeMode,
    alone,
    fits_slot,
)

_COUNTS = {Repeat.IF: OPTION_BITS, Repeat.UNLESS: OPTION_BITS, Repeat.FLAG: 2}
_MAKE_LIMBS = (Opcode.RECEIVE, Opcode.RANDOM, Opcode.INVERT)
_CHANGE_INTEGER = (*_MAKE_LIMBS, Opcode.HORNER, Opcode.ADJUST)


@dataclass
class _Routine:
    """What it does, itself or through its calls."""

    start: int
    sets_chunk: bool = False  # on some run
    uses_items: bool = False  # on every run, while any remain
    changes_integer: bool = False  # the IO buffer's, on some run
    has_limbs: bool = False  # so far: the integer is one that it received or inverted itself


def unsound(image: Image, pc: int, problem: str) -> MismatchError:
    where = f"address {pc}, in {image.notes[pc].routine}"
    return MismatchError(f"the image is unsound at {where}: {problem}")


def check_control(image: Image, machine: Machine) -> list[Instruction]:
    """Returns the decoded words."""
    code = [_decoded(image, machine, pc) for pc in range(len(image.words))]
    slots, table = machine.profile.slots, machine.entry_address(len(image.entries))
    routines: dict[int, _Routine] = {}
    routine = _Routine(table)
    for pc, this in enumerate(code[table:], table):
        is_public = image.notes[routine.start].routine in image.public
        if image.notes[pc].routine != image.notes[routine.start].routine:
            raise unsound(image, pc, "the routine before it does not return")
        if machine.profile.hardened and this.opcode is Opcode.REQUIRE:
            is_public |= this.count == Fault.ALERT  # only a fault can fail it
        if problem := _follow(this, routine, routines, is_public=is_public):
            raise unsound(image, pc, problem)
        if this.opcode is Opcode.RETURN:
            routines[routine.start], routine = routine, _Routine(pc + 1)
    for pc in map(machine.entry_address, range(len(image.entries))):
        call = Instruction(Opcode.CALL, target=code[pc + slots - 1].target, count=1)
        entry = [*alone(call, slots), *alone(Instruction(Opcode.HALT), slots)]
        if call.target not in routines or code[pc : pc + len(entry)] != entry:
            raise unsound(image, pc, "an entry must call one routine and halt")
    return code


def _decoded(image: Image, machine: Machine, pc: int) -> Instruction:
    try:
        this = machine.encoding.decode(image.words[pc])
    except (ValueError, KeyError):
        raise unsound(image, pc, "the instruction is illegal") from None
    if not fits_slot(this.opcode, pc % machine.profile.slots, machine.profile.slots):
        raise unsound(image, pc, "its slot has no unit for it")
    return this


def _follow(
    this: Instruction, routine: _Routine, earlier: dict[int, _Routine], *, is_public: bool
) -> str | None:
    """Adds an instruction to its routine, and returns the rule that it breaks, if any."""
    on_flag = this.opcode is Opcode.CALL and this.mode == Repeat.FLAG
    if (on_flag or this.opcode is Opcode.REQUIRE) and not is_public:
        return "it branches on a value, and the routine is not public"
    if any(source.bank is Bank.LIMB for source in this.sources) and not routine.has_limbs:
        return "it reads a limb of an integer that it did not receive or invert"
    if this.opcode in _CHANGE_INTEGER:
        routine.changes_integer, routine.has_limbs = True, this.opcode in _MAKE_LIMBS
    match this.opcode:
        case Opcode.HALT:
            return "it halts inside a routine"
        case Opcode.REQUIRE if not Fault.OUT_OF_RANGE < this.count <= max(Fault):
            return "its fault is not a refusal"
        case Opcode.RETURN if this.target != routine.start:
            return "it repeats from outside the start of its routine"
        case Opcode.TAKE:
            routine.sets_chunk = True
            routine.uses_items |= this.count > 0 and not this.mode & TakeMode.FIXED
        case Opcode.CALL if this.target not in earlier:
            return "it calls what is not the start of an earlier routine"
        case Opcode.CALL:
            return _follow_call(this, routine, earlier[this.target])
    return None


def _follow_call(call: Instruction, caller: _Routine, callee: _Routine) -> str | None:
    if call.mode > max(Repeat) or call.count >= _COUNTS.get(Repeat(call.mode), call.count + 1):
        return "the instruction is illegal"
    if call.mode == Repeat.FLAG and callee.sets_chunk:
        return "a take depends on the flag, and with it loops in other routines"
    if call.mode == Repeat.WHILE and not callee.uses_items:
        return "the loop may never end"
    caller.sets_chunk |= callee.sets_chunk
    caller.changes_integer |= callee.changes_integer
    caller.has_limbs &= not callee.changes_integer
    always = call.mode == Repeat.WHILE or (call.mode == Repeat.TIMES and call.count > 0)
    caller.uses_items |= always and callee.uses_items
    return None
