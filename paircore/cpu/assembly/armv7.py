"""ARMv7 in Thumb-2, on UMAAL: `umaal x, y, a, b` sets y:x to a * b + x + y, and no flag.

There are too few registers for a whole operand, so one is cut into strips of up to four limbs. A
strip stays in registers, with a window on the running sum, while the other operand streams past
two limbs at a time. Montgomery's product is CIOS (Acar et al.) with a strip for its word.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from paircore.cpu.assembly.frames import arm_frame
from paircore.cpu.assembly.writer import ARMV7, Writer, even_pieces, pieces
from paircore.cpu.prime import Prime

_SAVED = range(4, 12)
_STRIP = ("r4", "r5", "r6", "r7")
_STREAM = ("r2", "r3")
_SUMS = ("r8", "r9", "r10", "r11", "r12", "lr")  # the window, and two limbs on their way through
_INVERSE = "r7"  # until a strip's last factor takes its place
# In instructions, with room for the tables: ldrd reaches 1020 bytes back, and adr 4095.
_LITERAL_REACH = 220
_ADDRESS_REACH = 980


@dataclass(frozen=True)
class _Place:
    """Limbs in memory."""

    base: str
    start: int = 0

    def __add__(self, limbs: int) -> _Place:
        return _Place(self.base, self.start + limbs)

    def __str__(self) -> str:
        return f"[{self.base}, #{4 * self.start}]"


_STACK = _Place("sp")
_DATA = _Place("r0")
_OPERAND = _Place("r1")


def source(prime: Prime) -> str:
    emit = Writer(ARMV7)
    write_kernels(emit, prime)
    return emit.text()


def write_kernels(emit: Writer, prime: Prime) -> None:
    """Above its frame, each keeps the arguments that it needs again."""
    for name, write, arguments, frame in (
        ("multiply", _Kernel.multiply, [1], 0),
        ("reduce", _Kernel.reduce, [0], prime.limbs),
        ("montgomery", _Kernel.montgomery, [0, 1, 2], prime.limbs + len(_STRIP)),
    ):
        emit.table(f".L{name}_zeros", ".word", (0, 0))
        emit.table(f".L{name}_prime", ".word", (prime.minus_inverse, *prime.split(prime.p)))
        with emit.kernel(name), arm_frame(emit, [*arguments, *_SAVED], 4 * frame):
            write(_Kernel(emit, prime, name))


class _Kernel:
    def __init__(self, emit: Writer, prime: Prime, name: str) -> None:
        self.emit = emit
        self.name = name
        self.limbs = prime.limbs
        self.strips = even_pieces(prime.limbs, len(_STRIP))
        self.first_line = len(emit.lines)

    def multiply(self) -> None:
        for strip in self.strips:
            if strip.start:
                self.emit("ldr r3, [sp]")
            self._load(_STRIP[: len(strip)], _Place("r3" if strip.start else "r1", strip.start))
            if not strip.start:
                self.emit("mov r1, r2")
            total = _DATA + strip.start
            high = self._add_product(len(strip), total, fresh=not strip.start)
            self._store(high, total + self.limbs)

    def reduce(self) -> None:
        self.emit("mov r0, r1")
        for strip in self.strips:
            total = _STACK if strip.start else _DATA
            high, out = self._divide(strip, total, _STACK + self.limbs)
            if not strip.start:
                # The strip's top limb is below 2^30, as p's is, so nothing carries out.
                self.emit(f"ldr r2, {_DATA + self.limbs}", f"adds {high[0]}, {high[0]}, r2")
                self.emit(*(f"adcs {limb}, {limb}, #0" for limb in high[1:]))
            self._store(high, out + (self.limbs - len(strip)))

    def montgomery(self) -> None:
        frame = self.limbs + len(_STRIP)
        for strip in self.strips:
            width = len(strip)
            if strip.start:
                self._load(("r0", "r1"), _STACK + (frame + 1))
                self._load(_STRIP[:width], _DATA + strip.start)
            else:
                self._load(_STRIP[:width], _OPERAND)
                self.emit("mov r1, r2")
            above = _STACK + self.limbs
            self._store(self._add_product(width, _STACK, fresh=not strip.start), above)
            high, out = self._divide(strip, _STACK, _STACK + frame)
            # The sum may pass R on the way: that bit waits in the carry flag for the next strip.
            self._load(_STRIP[:width], above)
            for i, limb in enumerate(high):
                self.emit(f"{'adcs' if i or strip.start else 'adds'} {limb}, {limb}, {_STRIP[i]}")
            self._store(high, out + (self.limbs - width))

    def _add_product(self, width: int, total: _Place, *, fresh: bool) -> list[str]:
        """total += strip * operand; returns the registers of the limbs above the operand's."""
        window = list(_SUMS[:width])
        self._clear(window)
        return self._stream(window, _OPERAND, None if fresh else total, total, self.limbs)

    def _divide(self, strip: range, total: _Place, saved_out: _Place) -> tuple[list[str], _Place]:
        """Adds the multiple of p that clears a strip's width of `total`, and drops those limbs.

        Returns the registers of the quotient's top limbs, and where the others went.
        """
        width = len(strip)
        *window, zero = _SUMS[: width + 1]
        modulus = ("r2", "r3", "lr", "r1")[:width]
        self._load(window, total)
        self._clear([zero])
        self._point_at_prime()
        self._load((_INVERSE, *modulus), _OPERAND)
        for factor in _STRIP[:width]:
            self.emit(f"mul {factor}, {window[0]}, {_INVERSE}")
            zero, *window = self._row(window, zero, modulus, factor)
        if "r1" in modulus:
            self._point_at_prime()
        out = _STACK
        if strip.stop == self.limbs:
            self.emit(f"ldr r0, {saved_out}")
            out = _DATA
        rest = self.limbs - width
        return self._stream(window, _OPERAND + (1 + width), total + width, out, rest), out

    def _stream(
        self, window: list[str], operand: _Place, addend: _Place | None, out: _Place, count: int
    ) -> list[str]:
        """out = window + strip * operand + addend, in `count` limbs and the window returned."""
        for pair in pieces(count, len(_STREAM)):
            factors = _STREAM[: len(pair)]
            carries = [each for each in _SUMS if each not in window][: len(pair)]
            self._load(factors, operand + pair.start)
            if addend:
                self._load(carries, addend + pair.start)
            else:
                self._clear(carries)
            finished = []
            for factor, carry in zip(factors, carries, strict=True):
                low, *window = self._row(window, carry, _STRIP[: len(window)], factor)
                finished.append(low)
            self._store(finished, out + pair.start)
        return window

    def _row(self, window: list[str], carry: str, limbs: Sequence[str], factor: str) -> list[str]:
        for total, limb in zip(window, limbs, strict=True):
            self.emit(f"umaal {total}, {carry}, {limb}, {factor}")
        return [*window, carry]

    def _point_at_prime(self) -> None:
        label = f".L{self.name}_prime"
        if self._distance() < _ADDRESS_REACH:
            self.emit(f"adr.w r1, {label}")
        else:
            offset = f"({label} - (1f + 4))"
            self.emit(f"movw r1, #:lower16:{offset}", f"movt r1, #:upper16:{offset}")
            self.emit("1: add r1, pc")

    def _clear(self, registers: Sequence[str]) -> None:
        for pair in pieces(len(registers), 2):
            if len(pair) == 2 and self._distance() < _LITERAL_REACH:
                self.emit(f"ldrd {registers[pair[0]]}, {registers[pair[1]]}, .L{self.name}_zeros")
            else:
                self.emit(*(f"mov {registers[i]}, #0" for i in pair))

    def _distance(self) -> int:
        return len(self.emit.lines) - self.first_line

    def _load(self, registers: Sequence[str], place: _Place) -> None:
        self._transfer("ld", registers, place)

    def _store(self, registers: Sequence[str], place: _Place) -> None:
        self._transfer("st", registers, place)

    def _transfer(self, way: str, registers: Sequence[str], place: _Place) -> None:
        numbers = [14 if each == "lr" else int(each[1:]) for each in registers]
        if len(registers) > 2 and not place.start and numbers == sorted(numbers):
            self.emit(f"{way}m {place.base}, {{{', '.join(registers)}}}")
            return
        for pair in pieces(len(registers), 2):
            operands = ", ".join(registers[i] for i in pair)
            self.emit(f"{way}r{'d' * (len(pair) - 1)} {operands}, {place + pair.start}")
