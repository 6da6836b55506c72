"""Symbolic field values: arithmetic on them records operations in the current block."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NoReturn

from paircore.compiler import ir
from paircore.curves import Curve
from paircore.curves.fp2 import Fp2
from paircore.errors import InputError

SMALL = 1 << 10  # below this, additions are cheaper than a product


class BlockBuilder:
    def __init__(self, curve: Curve) -> None:
        self.curve = curve
        self.operations: list[ir.Operation] = []
        self.stores: dict[ir.Location, Value] = {}
        self.finished = False
        self._known: dict[ir.Operation, int] = {}

    def effect(self, operation: ir.Operation) -> int:
        """Records an operation whose place in the order matters."""
        if len(self.operations) == ir.MAX_LENGTH:
            raise InputError("too much straight-line code; repeat a subroutine with .times()")
        self.operations.append(operation)
        return len(self.operations) - 1

    def pure(self, operation: ir.Operation, *, real: bool) -> Value:
        """Records an operation once, however often the formulas repeat it."""
        if operation not in self._known:
            self._known[operation] = self.effect(operation)
        return Value(self, self._known[operation], real)

    def constant(self, number: Fp2) -> Value:
        return self.pure(ir.Constant((number.re, number.im)), real=number.im == 0)

    def index(self, value: Value) -> int:
        if not isinstance(value, Value):
            kind = type(value).__name__
            raise InputError(f"expected a value, such as x[0] or constant(1), but got {kind}")
        if value.block is not self or self.finished:
            raise InputError("a value is used after a call; keep it in a variable across calls")
        return value.index

    def finish(self) -> ir.Block:
        stores = [ir.Store(place, self.index(value)) for place, value in self.stores.items()]
        self.finished = True
        return ir.Block((*self.operations, *stores))


@dataclass(frozen=True, eq=False)
class Value:
    """An element of Fp2. `real` says that it lies in Fp, which makes products cheaper."""

    block: BlockBuilder
    index: int
    real: bool

    @property
    def is_zero(self) -> bool:
        """Whether this is the constant 0, so that sparse formulas can leave work out."""
        return self.block.operations[self.index] == ir.Constant((0, 0))

    def _unknown(self, *_: object) -> NoReturn:
        raise InputError(
            "Python cannot test a value, which is not known until the job runs; "
            "use flag_if_zero, then select or .if_flag()"
        )

    __bool__ = __eq__ = __lt__ = __le__ = __gt__ = __ge__ = __index__ = _unknown

    def __add__(self, other: Value | int) -> Value:
        return self._combine(1, other)

    def __radd__(self, other: int) -> Value:
        return self + other

    def __sub__(self, other: Value | int) -> Value:
        return self._combine(-1, other)

    def __rsub__(self, other: int) -> Value:
        return -self + other

    def __neg__(self) -> Value:
        return self * -1

    def __mul__(self, other: Value | Fp2 | int) -> Value:
        if isinstance(other, int):
            other = self.block.curve.field(other)
        if isinstance(other, Fp2):
            return self._times_constant(other)
        if not isinstance(other, Value):
            return NotImplemented
        if self.is_zero or other.is_zero:
            return self if self.is_zero else other
        a, b = (other, self) if self.real and not other.real else (self, other)
        shape = ir.Shape.FP if a.real else ir.Shape.SCALE if b.real else ir.Shape.FP2
        product = ir.Product(shape, self.block.index(a), self.block.index(b))
        return self.block.pure(product, real=a.real)

    def __rmul__(self, other: int) -> Value:
        return self * other

    def square(self) -> Value:
        return self * self

    def conjugate(self) -> Value:
        return self if self.real else self._map((1, 0, 0, -1))

    def re(self) -> Value:
        return self if self.real else self._map(ir.LOWER_LANE)

    def im(self) -> Value:
        return self._map(ir.UPPER_LANE)

    def times_xi(self) -> Value:
        curve = self.block.curve
        return self * curve.field(*curve.xi)

    def with_upper(self, upper: Value) -> Value:
        """self + upper * u, for two Fp values."""
        return self + upper._map((0, 0, 1, 0))

    def _times_constant(self, number: Fp2) -> Value:
        re, im = number.centred()
        if max(abs(re), abs(im)) >= SMALL:
            return self * self.block.constant(number)
        if re == im == 0:
            return self.block.constant(number)
        return self._map((re, number.field.beta * im, im, re))

    def _map(self, matrix: ir.Matrix) -> Value:
        if self.is_zero or matrix == ir.IDENTITY:
            return self
        real = matrix[2] == 0 and (self.real or matrix[3] == 0)
        return self.block.pure(ir.Linear(((matrix, self.block.index(self)),)), real=real)

    def _combine(self, sign: int, other: Value | int) -> Value:
        if isinstance(other, int):
            other = self.block.constant(self.block.curve.field(other))
        self.block.index(other)
        if self.is_zero or other.is_zero:
            return self if other.is_zero else other * sign
        terms = (ir.IDENTITY, self.block.index(self)), ((sign, 0, 0, sign), self.block.index(other))
        return self.block.pure(ir.Linear(terms), real=self.real and other.real)
