"""Replays an image's words for hazards and value bounds, trusting no earlier pass.

The interlocks settle timing, and a bundle does what its slots would do one after another. What is
left to go wrong is a register that holds another value than the compiler meant, a chain of sums
that is broken or that changes adders, a misused IO buffer, or an overflow.
`control.py` first checks what the image's control flow can depend on.
"""

from dataclasses import dataclass
from functools import cache

from paircore.compiler.control import check_control, unsound
from paircore.compiler.image import Image, Note
from paircore.compiler.replay import Step, Stretch, stretches
from paircore.machine import Machine
from paircore.machine.arithmetic import Arithmetic
from paircore.machine.bits import Bounds, scaled
from paircore.machine.isa import (
    CONTROLS,
    NO_VALIDATE_BIT,
    OPTION_BITS,
    PRODUCTS,
    SUMS,
    AdjustMode,
    Bank,
    Opcode,
    Operand,
    Repeat,
    SumMode,
)

_MAX_STRETCHES = 1 << 21


class _ViolationError(Exception):
    pass


def _require(condition: bool, problem: str) -> None:
    if not condition:
        raise _ViolationError(problem)


def check_image(image: Image, machine: Machine) -> None:
    """Runs each entry with no items, and with a full chunk and one more, under both options."""
    code = check_control(image, machine)
    chunk = max((i.count for i in code if i.opcode is Opcode.TAKE), default=0)
    options = (1 << OPTION_BITS) - 1
    for entry in range(len(image.entries)):
        for job in ((0, 1 << NO_VALIDATE_BIT), (chunk + 1, options)):
            _Checker(image, machine).run(entry, *job)


@dataclass(frozen=True)
class _Content:
    name: str
    block: int


@cache
def _require_storable(arithmetic: Arithmetic, loose: Bounds) -> None:
    """So a register may be taken to hold anything within the stored bounds."""
    _require(_within(loose, arithmetic.loose_bounds), "the result overflows the normaliser")
    stored = arithmetic.normalised_bounds(loose)
    _require(_within(stored, arithmetic.stored_bounds), "the result overflows a register")


@cache
def _product(arithmetic: Arithmetic, opcode: Opcode, a: Bounds, b: Bounds) -> Bounds:
    """Fp2 products add lanes before multiplying, and add two products up afterwards."""
    if opcode in (Opcode.MUL, Opcode.SQUARE):
        a, b = scaled(a, 1 + abs(arithmetic.curve.beta)), scaled(b, 2)
    fits = _within(a, arithmetic.x_bounds) and _within(b, arithmetic.y_bounds)
    _require(fits, "an operand overflows the multiplier")
    return scaled(arithmetic.product_bounds(a, b), 2 if opcode is Opcode.MUL else 1)


def _within(bounds: Bounds, limits: Bounds) -> bool:
    return all(map(int.__le__, bounds, limits))


class _Checker:
    def __init__(self, image: Image, machine: Machine) -> None:
        self._image, self._machine, self._profile = image, machine, machine.profile
        self._arithmetic = machine.arithmetic
        self._registers: dict[int, _Content] = {}
        self._block = 0
        self._accumulators: dict[int, Bounds] = {}  # by slot, for each adder that holds a sum
        self._flag_is_set = False
        self._coefficients: list[int] = []  # bounds of those taken in by HORNER, highest first
        self._range = (0, 0)  # of the integer that they make
        self._passed: set[int] = set()

    def run(self, entry: int, items: int, options: int) -> None:
        """Every call on the flag is made, and what it wrote is forgotten once it returns.

        That covers both ways: a block relies on earlier ones only to have written registers.
        """
        forks: list[tuple[int, dict[int, _Content], set[int]]] = []

        def taken() -> bool:
            call = stretch[-1]
            forks.append((call.depth, dict(self._registers), set(self._passed)))
            return bool(call.instruction.count)

        job = stretches(self._image, self._machine, entry, items, options, taken, most_times=2)
        for number, stretch in enumerate(job):
            if number == _MAX_STRETCHES:
                raise unsound(self._image, stretch[0].pc, "it makes too many calls to be checked")
            if forks and forks[-1][0] == stretch[0].depth:
                _, self._registers, self._passed = forks.pop()
            if id(stretch) not in self._passed:
                self._pass(stretch)

    def _pass(self, stretch: Stretch) -> None:
        """Registers stay written and the flag stays set, so one pass is enough."""
        for step in stretch:
            try:
                self._issue(step, self._image.notes[step.pc])
            except _ViolationError as violation:
                raise unsound(self._image, step.pc, str(violation)) from None
        self._passed.add(id(stretch))

    def _issue(self, step: Step, note: Note) -> None:
        this = step.instruction
        _require(step.depth <= self._profile.call_depth, "the call stack overflows")
        _require(len(note.reads) == len(step.sources), "it reads other operands than were meant")
        if note.begins or this.opcode in CONTROLS:
            _require(not self._accumulators, "a sum is left in the accumulator")
            self._coefficients = []  # no block may rely on another's
            self._block += 1
        values = [self._read(*source) for source in zip(step.sources, note.reads, strict=True)]
        _require(this.opcode in self._machine.unit_of, "no unit runs it")
        unit = self._machine.unit_of[this.opcode].name
        if this.opcode in SUMS:
            loose = self._sum(step, values)
        elif this.opcode in PRODUCTS:
            square = this.opcode is Opcode.SQUARE
            _require(
                not square or (len(values), self._arithmetic.curve.beta) == (1, -1), "no square"
            )
            loose = _product(self._arithmetic, this.opcode, values[0], values[-1])
        elif unit == "io":
            self._io(step, values)
        else:
            _require(unit == "sequencer", f"no rule bounds the {unit}'s result")
            on_flag = this.opcode is Opcode.CALL and this.mode == Repeat.FLAG
            _require(self._flag_is_set or not on_flag, "the flag is undefined")
        if this.writes:
            inside = step.dst.bank is Bank.ABSOLUTE and step.dst.offset < self._profile.registers
            _require(inside, "it writes outside the register file")
            _require_storable(self._arithmetic, loose)
            self._registers[step.dst.offset] = _Content(note.result, self._block)

    def _read(self, operand: Operand, meant: str) -> Bounds:
        arithmetic = self._arithmetic
        if operand.bank is Bank.CONSTANT:
            _require(operand.offset < len(self._image.constants), "there is no such constant")
            lanes = self._image.constants[operand.offset]
            bounds = tuple(max(abs(x), abs(y)) for x, y in zip(*lanes, strict=True))
            _require(_within(bounds, arithmetic.stored_bounds), "the constant overflows a word")
            return bounds
        if operand.bank is Bank.LIMB:
            _require(operand.offset < arithmetic.limbs, "there is no such limb")
            largest = min(1 << arithmetic.limb_bits, arithmetic.curve.p) - 1
            return (largest,) + (0,) * (arithmetic.coefficients - 1)
        _require(operand.offset in self._registers, f"{meant} is read before it is written")
        content = self._registers[operand.offset]
        is_local = content.block == self._block
        intact = is_local and content.name == meant if meant.startswith("%") else not is_local
        _require(intact, f"register {operand.offset} does not hold {meant}")
        return arithmetic.stored_bounds

    def _sum(self, step: Step, values: list[Bounds]) -> Bounds:
        this = step.instruction
        chained, slot = bool(this.mode & SumMode.CHAIN), step.pc % self._profile.slots
        _require(chained == (slot in self._accumulators), "the accumulator chain is broken")
        _require(this.opcode is Opcode.ADD or self._flag_is_set, "the flag is undefined")
        parts = [self._accumulators.pop(slot)] if chained else []
        parts += map(scaled, values, (this.term_a.gain, this.term_b.gain))
        total = tuple(map(sum, zip(*parts, strict=True)))
        _require(_within(total, self._arithmetic.sum_bounds), "the accumulator overflows")
        if not this.writes:
            self._accumulators[slot] = total
        return total

    def _io(self, step: Step, values: list[Bounds]) -> None:
        this, p = step.instruction, self._arithmetic.curve.p
        count = self._arithmetic.coefficients
        self._flag_is_set |= this.opcode in (Opcode.GETFLAG, Opcode.TEST)
        if this.opcode is Opcode.GETFLAG:
            return
        received = this.opcode in (Opcode.RECEIVE, Opcode.RANDOM)
        if received or (this.opcode is Opcode.HORNER and this.count == count - 1):
            self._coefficients = []
        if this.opcode is Opcode.HORNER:
            _require(this.count == count - 1 - len(self._coefficients), "a coefficient is skipped")
            self._coefficients.append(values[0][this.count])
            size = self._arithmetic.value(tuple(reversed(self._coefficients)))
            self._range = (-size, size)
        elif not received:
            _require(len(self._coefficients) == count, "the IO buffer holds no whole value")
            low, high = self._range
            if this.opcode is not Opcode.ADJUST:
                _require(low >= 0 and high < p, "the value may lie outside [0, p)")
            elif this.mode & AdjustMode.BOTH_WAYS:
                self._range = (min(low + p, -p), max(high - p, p - 1))
            else:
                self._range = (min(low + p, 0), max(high, p - 1))
