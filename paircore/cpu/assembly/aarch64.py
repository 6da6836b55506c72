"""AArch64, on mul and umulh. One operand and a window on the running sum stay in registers.

There is one carry flag, so a row adds its low halves in one chain and its high halves in another.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from paircore.cpu.assembly.writer import Writer, pieces
from paircore.cpu.prime import Prime

# x18 belongs to the platform. x0 is `out` throughout, and x2 is b or else -1 / p.
_FREE = tuple(f"x{number}" for number in range(5, 18))
_SAVED = tuple(f"x{number}" for number in range(19, 29))
_FACTOR = "x3"
_PRODUCTS = ("x1", "x4")  # in turn, so that an in-order core need not wait for the multiplier


def source(prime: Prime) -> str:
    emit = Writer()
    kernels = _Kernels(emit, prime)
    emit.table(".Lprime", ".quad", (*prime.split(prime.p), prime.minus_inverse))
    kernels.reduce()
    kernels.montgomery()
    kernels.multiply()
    return emit.text()


class _Kernels:
    def __init__(self, emit: Writer, prime: Prime) -> None:
        self.emit = emit
        self.limbs = n = prime.limbs
        registers = (*_FREE, *_SAVED)
        self.vector, self.sums = registers[:n], registers[n : 2 * n + 1]
        self.saved = registers[len(_FREE) : 2 * n + 1]

    def multiply(self) -> None:
        with self._kernel("multiply"):
            self._transfer("st", self._product("x0"), "x0", self.limbs)

    def reduce(self) -> None:
        with self._kernel("reduce"):
            self._transfer("ld", self.sums, "x1")
            self._transfer("st", self._reduction(top=True), "x0")

    def montgomery(self) -> None:
        n = self.limbs
        with self._kernel("montgomery", scratch=2 * n):
            self._transfer("st", self._product("sp"), "sp", n)
            self._transfer("ld", self.sums[:n], "sp")
            window = self._reduction(top=False)
            self._transfer("ld", self.vector, "sp", n)
            for j, (total, high) in enumerate(zip(window, self.vector, strict=True)):
                self.emit(f"{'adcs' if j else 'adds'} {total}, {total}, {high}")
            self._transfer("st", window, "x0")

    @contextmanager
    def _kernel(self, name: str, scratch: int = 0) -> Iterator[None]:
        frame = 16 * len(pieces(scratch + len(self.saved), 2))
        with self.emit.kernel(name):
            if frame:
                self.emit(f"sub sp, sp, #{frame}")
            self._transfer("st", self.saved, "sp", scratch)
            yield
            self._transfer("ld", self.saved, "sp", scratch)
            if frame:
                self.emit(f"add sp, sp, #{frame}")
            self.emit("ret")

    def _product(self, out: str) -> list[str]:
        """Stores the low half, and returns the registers of the high half."""
        *window, top = self.sums
        self._transfer("ld", self.vector, "x1")
        for i in range(self.limbs):
            self.emit(f"ldr {_FACTOR}, [x2, #{8 * i}]")
            if i:
                self._chain("mul", window, self.vector)
                self.emit(f"adc {top}, xzr, xzr")
                self._chain("umulh", [*window[1:], top], self.vector)
            else:
                for total, limb in zip(window, self.vector, strict=True):
                    self.emit(f"mul {total}, {limb}, {_FACTOR}")
                self._chain("umulh", window[1:], self.vector[:-1])
                self.emit(f"umulh {top}, {self.vector[-1]}, {_FACTOR}", f"adc {top}, {top}, xzr")
            self.emit(f"str {window[0]}, [{out}, #{8 * i}]")
            top, *window = *window, top
        return window

    def _reduction(self, *, top: bool) -> list[str]:
        """Divides the sums by R; `top` says that the last of them holds a limb."""
        *window, above = self.sums
        self.emit("adr x1, .Lprime")
        self._transfer("ld", (*self.vector, "x2"), "x1")
        for i in range(self.limbs):
            # The lowest limb becomes 0, so it carries unless it is 0 already.
            self.emit(f"mul {_FACTOR}, {window[0]}, x2", f"cmp {window[0]}, #1")
            self._chain("mul", window[1:], self.vector[1:], first="adcs")
            self.emit(f"adc {above}, {above if top and i == 0 else 'xzr'}, xzr")
            self._chain("umulh", [*window[1:], above], self.vector)
            above, *window = *window, above
        return window

    def _chain(
        self, half: str, sums: Sequence[str], limbs: Sequence[str], first: str = "adds"
    ) -> None:
        products = [f"{half} {_PRODUCTS[j % 2]}, {limb}, {_FACTOR}" for j, limb in enumerate(limbs)]
        self.emit(products[0])
        for j, total in enumerate(sums):
            self.emit(*products[j + 1 : j + 2])
            self.emit(f"{'adcs' if j else first} {total}, {total}, {_PRODUCTS[j % 2]}")

    def _transfer(self, way: str, registers: Sequence[str], base: str, start: int = 0) -> None:
        for pair in pieces(len(registers), 2):
            operands = ", ".join(registers[i] for i in pair)
            mnemonic = way + ("p" if len(pair) == 2 else "r")
            self.emit(f"{mnemonic} {operands}, [{base}, #{8 * (start + pair.start)}]")
