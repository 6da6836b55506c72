"""Gives every value of a lowered block an address."""

from collections import defaultdict
from dataclasses import dataclass
from enum import Enum

from paircore.compiler import ir
from paircore.cpu.lower import Call, Effect, Slot, Temporary, copying, lower
from paircore.cpu.prime import Prime
from paircore.cpu.steps import Kernel


class Base(Enum):
    """By its name in C. A block takes the job, then the first four."""

    LOCALS = "locals"
    POINTER0 = "p0"
    POINTER1 = "p1"
    POINTER2 = "p2"
    TEMPORARIES = "t"
    CONSTANTS = "pc_constants"


POINTERS = (Base.POINTER0, Base.POINTER1, Base.POINTER2)
BLOCK_ARGUMENTS = (Base.LOCALS, *POINTERS)


@dataclass(frozen=True)
class Address:
    base: Base
    offset: int  # in limbs


@dataclass(frozen=True)
class PlacedCall:
    function: Kernel | Effect
    arguments: tuple[Address, ...]  # the output first


@dataclass(frozen=True)
class Plan:
    calls: tuple[PlacedCall, ...]
    temporary_limbs: int


def address_of(place: ir.Location, routine: ir.Routine, word_limbs: int) -> Address:
    variable = place.variable
    if variable.parameter is not None:
        return Address(POINTERS[variable.parameter], place.offset * word_limbs)
    before = routine.locals[: routine.locals.index(variable)]
    return Address(Base.LOCALS, (sum(v.words for v in before) + place.offset) * word_limbs)


def plan(
    block: ir.Block, routine: ir.Routine, prime: Prime, beta: int, constants: list[ir.Constant]
) -> Plan:
    """Appends the block's new constants to `constants`."""
    calls, stores = lower(block, prime, beta)
    word_limbs = 2 * prime.limbs
    homes = {
        value: place for place, value in stores.items() if _is_free(place, value, calls, prime)
    }
    uses: list[tuple[Kernel | Effect, tuple[Slot, ...]]] = [
        (call.function, (*filter(None, [call.out]), *call.operands)) for call in calls
    ]
    copy = copying(prime).kernel
    uses += [(copy, (place, value)) for place, value in stores.items() if homes.get(value) != place]
    offsets, limbs = _allocate([[s for s in slots if s not in homes] for _, slots in uses])

    def address(slot: Slot) -> Address:
        if isinstance(slot, Temporary) and slot not in homes:
            return Address(Base.TEMPORARIES, offsets[slot])
        if isinstance(slot, ir.Constant):
            if slot not in constants:
                constants.append(slot)
            return Address(Base.CONSTANTS, constants.index(slot) * word_limbs)
        return address_of(homes[slot] if isinstance(slot, Temporary) else slot, routine, word_limbs)

    return Plan(tuple(PlacedCall(f, tuple(map(address, slots))) for f, slots in uses), limbs)


def _is_free(place: ir.Location, value: Temporary, calls: list[Call], prime: Prime) -> bool:
    """Whether `value` can be computed straight into the place, as its old word is done with."""
    own, *later = calls[[call.out for call in calls].index(value) :]
    if any(_may_alias(place, slot) for call in later for slot in call.operands):
        return False
    return isinstance(own.function, Effect) or all(
        own.function.may_overwrite(number, prime)
        for number, slot in enumerate(own.operands, start=1)
        if _may_alias(place, slot)
    )


def _may_alias(place: ir.Location, slot: Slot) -> bool:
    if not isinstance(slot, ir.Location) or slot.offset != place.offset:
        return False
    return slot == place or None not in (slot.variable.parameter, place.variable.parameter)


def _allocate(uses: list[list[Slot]]) -> tuple[dict[Temporary, int], int]:
    """A temporary takes over the limbs of a dead one of its size."""
    last_use = {slot: time for time, slots in enumerate(uses) for slot in slots}
    offsets: dict[Temporary, int] = {}
    free: dict[int, list[int]] = defaultdict(list)
    end = 0
    for time, slots in enumerate(uses):
        temporaries = [slot for slot in dict.fromkeys(slots) if isinstance(slot, Temporary)]
        for slot in temporaries:
            if slot not in offsets:
                offsets[slot] = free[slot.limbs].pop() if free[slot.limbs] else end
                end = max(end, offsets[slot] + slot.limbs)
        for slot in temporaries:
            if last_use[slot] == time:
                free[slot.limbs].append(offsets[slot])
    return offsets, end
