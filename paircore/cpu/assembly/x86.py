"""32-bit x86, on the plain mul that every such processor has.

Seven registers cannot hold a row, so the products are summed a column at a time, in three of
them. The limbs of p are immediates, which needs no address of a table.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from paircore.cpu.assembly.frames import x86_frame
from paircore.cpu.assembly.writer import X86, Writer
from paircore.cpu.prime import Prime

_SAVED = ("%ebx", "%ebp", "%esi", "%edi")
_SUM = ("%ebx", "%ecx", "%ebp")
_A, _B = "%esi", "%edi"


def source(prime: Prime) -> str:
    emit = Writer(X86)
    _Kernel(emit, prime).multiply()
    _Kernel(emit, prime).reduce()
    _Kernel(emit, prime).montgomery()
    return emit.text()


class _Kernel:
    def __init__(self, emit: Writer, prime: Prime) -> None:
        self.emit = emit
        self.prime = prime
        self.limbs = prime.limbs
        self.sum = _SUM
        self.frame = 0

    def multiply(self) -> None:
        with self._kernel("multiply", operands=2, scratch=0):
            for column in range(2 * self.limbs):
                self._add_products(column)
                self._finish(column, column)

    def reduce(self) -> None:
        with self._kernel("reduce", operands=1, scratch=self.limbs):
            for column in range(2 * self.limbs):
                if column <= self.limbs:
                    self._add(f"{4 * column}({_A})", "$0")
                self._reduce(column)

    def montgomery(self) -> None:
        with self._kernel("montgomery", operands=2, scratch=self.limbs):
            for column in range(2 * self.limbs):
                self._add_products(column)
                self._reduce(column)

    @contextmanager
    def _kernel(self, name: str, *, operands: int, scratch: int) -> Iterator[None]:
        self.frame = scratch
        with self.emit.kernel(name), x86_frame(self.emit, _SAVED, 4 * scratch):
            for index, register in enumerate((_A, _B)[:operands], 1):
                self.emit(f"mov {self._argument(index)}, {register}")
            self.emit(*(f"xor {register}, {register}" for register in self.sum))
            yield

    def _add_products(self, column: int) -> None:
        for i in self._rows(column):
            self._add_product(f"{4 * i}({_A})", f"{4 * (column - i)}({_B})")

    def _reduce(self, column: int) -> None:
        """Adds this column of m * p. The limbs of m are on the stack, each chosen in its column."""
        modulus = self.prime.split(self.prime.p)
        for i in self._rows(column):
            if i == column:
                self.emit(f"imul ${self.prime.minus_inverse:#x}, {self.sum[0]}, %eax")
                self.emit(f"mov %eax, {4 * i}(%esp)", f"mov ${modulus[0]:#x}, %edx", "mul %edx")
                self._add("%eax", "%edx")
            elif modulus[column - i]:
                self._add_product(f"${modulus[column - i]:#x}", f"{4 * i}(%esp)")
        if column < self.limbs:
            self._shift()  # the lowest register is 0 already
        else:
            self._finish(column, column - self.limbs)

    def _rows(self, column: int) -> range:
        return range(max(0, column - self.limbs + 1), min(column + 1, self.limbs))

    def _add_product(self, x: str, y: str) -> None:
        self.emit(f"mov {x}, %eax", f"mull {y}")
        self._add("%eax", "%edx")

    def _add(self, low: str, high: str) -> None:
        first, second, third = self.sum
        self.emit(f"add {low}, {first}", f"adc {high}, {second}", f"adc $0, {third}")

    def _finish(self, column: int, index: int) -> None:
        """Moves the lowest limb of the sum to out[index]."""
        low = self.sum[0]
        self.emit(f"mov {self._argument(0)}, %eax", f"mov {low}, {4 * index}(%eax)")
        if column < 2 * self.limbs - 1:
            self.emit(f"xor {low}, {low}")
        self._shift()

    def _shift(self) -> None:
        first, second, third = self.sum
        self.sum = (second, third, first)

    def _argument(self, index: int) -> str:
        return f"{4 * (self.frame + len(_SAVED) + 1 + index)}(%esp)"
