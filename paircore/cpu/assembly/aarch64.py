"""AArch64, on mul and umulh. One operand and a window on the running sum stay in registers.

There is one carry flag, so a row adds its low halves in one chain and its high halves in another.
No kernel stores its return address, so none has to sign it.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from paircore.cpu.assembly.writer import AARCH64, Writer, pieces
from paircore.cpu.prime import Prime

# x18 belongs to the platform. x0 is `out` throughout, and x2 is b or else -1 / p.
_FREE = tuple(f"x{number}" for number in range(5, 18))
_REGISTERS = (*_FREE, *(f"x{number}" for number in range(19, 29)))  # the others must be saved
_FACTOR = "x3"
_PRODUCTS = ("x1", "x4")  # in turn, so that an in-order core need not wait for the multiplier


def source(prime: Prime) -> str:
    emit = Writer(AARCH64)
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
        self.vector, self.sums = _REGISTERS[:n], _REGISTERS[n : 2 * n + 1]

    def multiply(self) -> None:
        with self._kernel("multiply"):
            self._transfer("st", self._product("x0"), "x0", self.limbs)

    def reduce(self) -> None:
        with self._kernel("reduce"):
            self._transfer("ld", self.sums, "x1")
            self._transfer("st", self._reduction(self.sums, top=True), "x0")

    def montgomery(self) -> None:
        n = self.limbs
        if 3 * n + 1 <= len(_REGISTERS):
            *product, spare = _REGISTERS[n : 3 * n + 1]
            with self._kernel("montgomery", registers=3 * n + 1):
                for i in range(n):
                    self._row(i, product[i : i + n], product[i + n])
                self._store_sum(self._reduction([*product[:n], spare], top=False), product[n:])
            return
        with self._kernel("montgomery", scratch=2 * n):
            self._transfer("st", self._product("sp"), "sp", n)
            self._transfer("ld", self.sums[:n], "sp")
            window = self._reduction(self.sums, top=False)
            self._transfer("ld", self.vector, "sp", n)
            self._store_sum(window, self.vector)

    def _store_sum(self, window: Sequence[str], addend: Sequence[str]) -> None:
        for j, (total, limb) in enumerate(zip(window, addend, strict=True)):
            self.emit(f"{'adcs' if j else 'adds'} {total}, {total}, {limb}")
        self._transfer("st", window, "x0")

    @contextmanager
    def _kernel(self, name: str, scratch: int = 0, registers: int = 0) -> Iterator[None]:
        saved = _REGISTERS[len(_FREE) : registers or 2 * self.limbs + 1]
        frame = 16 * len(pieces(scratch + len(saved), 2))
        with self.emit.kernel(name):
            if frame:
                self.emit.grow(f"sub sp, sp, #{frame}", frame)
            self._transfer("st", saved, "sp", scratch)
            self.emit.saved(saved, 8 * scratch)
            yield
            self._transfer("ld", saved, "sp", scratch)
            self.emit.restored(saved)
            if frame:
                self.emit.grow(f"add sp, sp, #{frame}", -frame)
            self.emit("ret")

    def _product(self, out: str) -> list[str]:
        """Stores the low half, and returns the registers of the high half."""
        *window, top = self.sums
        for i in range(self.limbs):
            self._row(i, window, top)
            self.emit(f"str {window[0]}, [{out}, #{8 * i}]")
            top, *window = *window, top
        return window

    def _row(self, i: int, window: Sequence[str], top: str) -> None:
        """Adds a * b[i]. The last limb of b comes with the one before, in place of its pointer."""
        if i == 0:
            self._transfer("ld", self.vector, "x1")
        factor = "x2" if i == self.limbs - 1 else _FACTOR
        if factor == _FACTOR:
            self._transfer("ld", (_FACTOR, "x2")[: 1 + (i == self.limbs - 2)], "x2", i)
        if i:
            self._chain("mul", window, self.vector, factor)
            self.emit(f"adc {top}, xzr, xzr")
            self._chain("umulh", [*window[1:], top], self.vector, factor)
        else:
            for total, limb in zip(window, self.vector, strict=True):
                self.emit(f"mul {total}, {limb}, {factor}")
            self._chain("umulh", window[1:], self.vector[:-1])
            self.emit(f"umulh {top}, {self.vector[-1]}, {factor}", f"adc {top}, {top}, xzr")

    def _reduction(self, sums: Sequence[str], *, top: bool) -> list[str]:
        """Divides the sums by R; `top` says that the last of them holds a limb."""
        *window, above = sums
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
        self,
        half: str,
        sums: Sequence[str],
        limbs: Sequence[str],
        factor: str = _FACTOR,
        first: str = "adds",
    ) -> None:
        products = [f"{half} {_PRODUCTS[j % 2]}, {limb}, {factor}" for j, limb in enumerate(limbs)]
        self.emit(products[0])
        for j, total in enumerate(sums):
            self.emit(*products[j + 1 : j + 2])
            self.emit(f"{'adcs' if j else first} {total}, {total}, {_PRODUCTS[j % 2]}")

    def _transfer(self, way: str, registers: Sequence[str], base: str, start: int = 0) -> None:
        for pair in pieces(len(registers), 2):
            operands = ", ".join(registers[i] for i in pair)
            mnemonic = way + ("p" if len(pair) == 2 else "r")
            self.emit(f"{mnemonic} {operands}, [{base}, #{8 * (start + pair.start)}]")
