"""The instruction set. The RTL package, the C header and the manual derive from this file."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum, IntFlag

IMAGE_VERSION = 3

IO_WORD_BITS = 32
ENTRY_BITS = 6
OPTION_BITS = 8
VALIDATE_BIT = 0
NO_VALIDATE_BIT = 4
ITEM_BITS = 16
ERROR_BITS = 4

OPCODE_BITS = 5
MODE_BITS = 3
BANK_BITS = 3
TERM_BITS = 11
COUNT_BITS = 8
TARGET_BITS = 2 * TERM_BITS - COUNT_BITS

MAX_COUNT = (1 << COUNT_BITS) - 1
POINTERS = 3
ENTRY_STRIDE = 2  # bundles: an entry point is a call and a halt
MAX_GAIN = 64  # the accumulator has room for this many stored values


def options_seen(options: int) -> int:
    """As a program reads them. A job that asks for validation cannot also skip it."""
    return options & ~(1 << NO_VALIDATE_BIT) if options >> VALIDATE_BIT & 1 else options


class Opcode(IntEnum):
    """Zero is left illegal, so that running into empty ROM is an error."""

    ADD = 1
    SELECT = 2
    MUL = 4
    SQUARE = 5
    SCALE = 6
    MULFP = 7
    GETFLAG = 8
    RECEIVE = 9
    HORNER = 10
    ADJUST = 11
    SEND = 12
    TEST = 13
    REQUIRE = 14
    INVERT = 15
    CALL = 16
    RETURN = 17
    TAKE = 18
    HALT = 19
    NOP = 20  # an empty slot of a bundle
    RANDOM = 21  # as RECEIVE, but from a hardened core's entropy port


SUMS = frozenset({Opcode.ADD, Opcode.SELECT})
CONTROLS = (Opcode.CALL, Opcode.RETURN, Opcode.TAKE, Opcode.HALT)
PRODUCTS = {Opcode.MUL: 3, Opcode.SQUARE: 2, Opcode.SCALE: 2, Opcode.MULFP: 1}  # in Fp products


@dataclass(frozen=True)
class Ports:
    """The most that an opcode reads and writes; its mode may spare it b, or the write."""

    reads: int = 0
    writes: bool = False
    waits_for_io: bool = False  # until the IO buffer is free, and so the flag is settled


PORTS = {
    Opcode.ADD: Ports(2, writes=True),
    Opcode.SELECT: Ports(2, writes=True, waits_for_io=True),
    **dict.fromkeys(PRODUCTS, Ports(2, writes=True)),
    Opcode.GETFLAG: Ports(waits_for_io=True),
    Opcode.RECEIVE: Ports(waits_for_io=True),
    Opcode.HORNER: Ports(1, waits_for_io=True),
    Opcode.ADJUST: Ports(waits_for_io=True),
    Opcode.SEND: Ports(waits_for_io=True),
    Opcode.TEST: Ports(waits_for_io=True),
    Opcode.REQUIRE: Ports(waits_for_io=True),
    Opcode.INVERT: Ports(waits_for_io=True),
    Opcode.CALL: Ports(),
    Opcode.RETURN: Ports(),
    Opcode.TAKE: Ports(),
    Opcode.HALT: Ports(waits_for_io=True),
    Opcode.NOP: Ports(),
    Opcode.RANDOM: Ports(waits_for_io=True),
}


class SumMode(IntFlag):
    CHAIN = 1  # start from the accumulator, not from zero
    HOLD = 2  # leave the sum in the accumulator, unwritten


class ProductMode(IntFlag):
    SAME = 1  # b is a, and is read once
    UPPER = 2  # SCALE and MULFP multiply by lane 1 of b, not lane 0


class AdjustMode(IntFlag):
    BOTH_WAYS = 1  # also subtract p from a value that is not negative


class FlagMode(IntFlag):
    ODD = 1  # TEST asks whether the integer is odd, not whether it is zero


class RequireMode(IntFlag):
    NONZERO = 1


class TakeMode(IntFlag):
    FIXED = 1  # a chunk of exactly `count`, which uses none of the job's items


class Repeat(IntEnum):
    """How often CALL runs its routine."""

    TIMES = 0  # count times
    EACH = 1  # once for each item of the chunk but `count`; pointer 0 steps between runs
    WHILE = 2  # while items remain
    IF = 3  # once if option bit `count` is set
    UNLESS = 4  # once if option bit `count` is clear
    FLAG = 5  # once if the flag equals `count`; the only branch on a value, so for public ones


class Bank(IntEnum):
    """What an operand's offset is relative to."""

    ABSOLUTE = 0
    POINTER0 = 1
    POINTER1 = 2
    POINTER2 = 3
    CONSTANT = 4
    LIMB = 5  # a slice of the integer last received or inverted


class Lanes(IntEnum):
    """What a term does to its operand before scaling it."""

    BOTH = 0
    CONJUGATE = 1
    LOWER = 2
    UPPER = 3


class Fault(IntEnum):
    """Why a job ended."""

    NONE = 0
    ILLEGAL_INSTRUCTION = 1
    CALL_STACK = 2
    ABORTED = 3
    OUT_OF_RANGE = 4
    NOT_ON_CURVE = 5
    NOT_ON_TWIST = 6
    NOT_IN_G1 = 7
    NOT_IN_G2 = 8
    REFUSED = 9  # by any other requirement, built in or a user's own
    ALERT = 10  # the core has caught a fault in itself


@dataclass(frozen=True)
class Operand:
    bank: Bank = Bank.ABSOLUTE
    offset: int = 0


_DIGIT_CODES = {0: 0b000, 1: 0b001, 2: 0b010, -1: 0b101, -2: 0b110}
_DIGITS = {code: digit for digit, code in _DIGIT_CODES.items()}


@dataclass(frozen=True)
class Term:
    """The factor (scale + turn * i), where i maps lanes (x, y) to (-y, x).

    It is stored as three radix-4 Booth digits, two for `scale` and one for `turn`.
    """

    scale: int = 0
    turn: int = 0
    lanes: Lanes = Lanes.BOTH

    MAX_SCALE = 10
    MAX_TURN = 2

    def encode(self) -> int:
        fours = min(range(-2, 3), key=lambda d: (abs(self.scale - 4 * d), abs(d)))
        ones, fours, turn = (_DIGIT_CODES[d] for d in (self.scale - 4 * fours, fours, self.turn))
        return self.lanes << 9 | turn << 6 | fours << 3 | ones

    @staticmethod
    def decode(bits: int) -> Term:
        ones, fours, turn = (_DIGITS[bits >> shift & 7] for shift in (0, 3, 6))
        return Term(ones + 4 * fours, turn, Lanes(bits >> 9))

    @property
    def gain(self) -> int:
        """How much larger a lane can get."""
        if self.lanes in (Lanes.LOWER, Lanes.UPPER):
            return max(abs(self.scale), abs(self.turn))
        return abs(self.scale) + abs(self.turn)


@dataclass(frozen=True)
class Instruction:
    """Sums use the two terms; all other instructions use `target` and `count` in their place."""

    opcode: Opcode
    mode: int = 0
    dst: Operand = Operand()
    a: Operand = Operand()
    b: Operand = Operand()
    term_a: Term = Term()
    term_b: Term = Term()
    target: int = 0
    count: int = 0

    @property
    def sources(self) -> tuple[Operand, ...]:
        """The operands that are read, in order."""
        spares_b = self.term_b == Term() if self.opcode in SUMS else self.mode & ProductMode.SAME
        return ((self.a,) if spares_b else (self.a, self.b))[: PORTS[self.opcode].reads]

    @property
    def writes(self) -> bool:
        return PORTS[self.opcode].writes and not (self.opcode in SUMS and self.mode & SumMode.HOLD)


NOP = Instruction(Opcode.NOP)


def fits_slot(opcode: Opcode, slot: int, slots: int) -> bool:
    """Each slot but the last has an adder. The last has every other unit, and a lone one all."""
    return slots == 1 or opcode is Opcode.NOP or (opcode in SUMS) == (slot < slots - 1)


def alone(instruction: Instruction, slots: int) -> list[Instruction]:
    """A bundle that holds nothing else."""
    empty = [NOP] * (slots - 1)
    return [instruction, *empty] if instruction.opcode in SUMS else [*empty, instruction]


@dataclass(frozen=True)
class Encoding:
    """Instruction words for a register file with `address_bits` address lines.

    `slots` words in a row are a bundle. An address counts words, but is stored in bundles.
    """

    address_bits: int
    slots: int = 1

    @property
    def fields(self) -> dict[str, int]:
        """Widths, lowest field first."""
        operand = BANK_BITS + self.address_bits
        return {
            "immediate": 2 * TERM_BITS,
            "b": operand,
            "a": operand,
            "dst": operand,
            "mode": MODE_BITS,
            "opcode": OPCODE_BITS,
        }

    @property
    def bits(self) -> int:
        return sum(self.fields.values())

    def encode(self, instruction: Instruction) -> int:
        if instruction.opcode in SUMS:
            immediate = instruction.term_b.encode() << TERM_BITS | instruction.term_a.encode()
        else:
            immediate = _fit(instruction.target // self.slots, TARGET_BITS) << COUNT_BITS
            immediate |= _fit(instruction.count, COUNT_BITS)
        b, a, dst = (
            operand.bank << self.address_bits | _fit(operand.offset, self.address_bits)
            for operand in (instruction.b, instruction.a, instruction.dst)
        )
        word = 0
        values = (immediate, b, a, dst, instruction.mode, instruction.opcode)
        for value, width in reversed(list(zip(values, self.fields.values(), strict=True))):
            word = word << width | _fit(value, width)
        return word

    def decode(self, word: int) -> Instruction:
        values = []
        for width in self.fields.values():
            word, value = divmod(word, 1 << width)
            values.append(value)
        immediate, *operands, mode, code = values
        b, a, dst = (
            Operand(Bank(bits >> self.address_bits), bits % (1 << self.address_bits))
            for bits in operands
        )
        opcode = Opcode(code)
        if opcode in SUMS:
            term_b, term_a = map(Term.decode, divmod(immediate, 1 << TERM_BITS))
            return Instruction(opcode, mode, dst, a, b, term_a, term_b)
        target, count = divmod(immediate, 1 << COUNT_BITS)
        return Instruction(opcode, mode, dst, a, b, target=target * self.slots, count=count)


def _fit(value: int, width: int) -> int:
    if not 0 <= value < 1 << width:
        raise ValueError(f"{value} does not fit a {width}-bit instruction field")
    return int(value)
