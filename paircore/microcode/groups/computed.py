"""G1 and G2 for a user's microcode. A point is a variable of `words` words, and may be infinity.

The formulas are complete, so no point takes longer than another. An output may be an input.
"""

from collections.abc import Callable
from functools import wraps

from paircore.compiler.trace import (
    Ref,
    Subroutine,
    constant,
    flag_if_zero,
    invert,
    local,
    public,
    receive,
    receive_flag,
    select,
    send,
    the_curve,
)
from paircore.compiler.values import Value
from paircore.microcode import groups
from paircore.microcode.groups import elements
from paircore.microcode.groups.points import Projective
from paircore.microcode.guards import guarded, require_sizes
from paircore.microcode.options import when_validating


class PointGroup:
    def __init__(self, group: groups.Points) -> None:
        self._group, self._name, self.words = group, group.name.upper(), group.words
        self._in_fp = group is groups.G1
        point = self.words
        self.receive = self._routine(self._receive, point)
        self.send = self._routine(self._send, point)
        self.generator = self._routine(self._generator, point)
        self.infinity = self._routine(self._infinity, point)
        self.add = self._routine(self._add, point, point, point)
        self.double = self._routine(self._double, point, point)
        self.negate = self._routine(self._negate, point, point)
        self.to_affine = self._routine(self._to_affine, 2, point)
        self.require_in_subgroup = public(self._routine(self._require_in_subgroup, point))

    def from_affine(self, out: Ref, x: Value, y: Value) -> None:
        """Unchecked. It is no call, so values outlast it."""
        self._require_point("from_affine", out)
        x, y = (x.re(), y.re()) if self._in_fp else (x, y)
        out.part(0, self.words).store(self._group.pack(Projective(x, y, constant(1))))

    def flag_if_infinity(self, p: Ref) -> None:
        """It is no call, so `select` may follow."""
        self._require_point("flag_if_infinity", p)
        flag_if_zero(self._norm(p[self.words - 1]))

    def _receive(self, out: Ref) -> None:
        """x, y, then a flag for infinity."""
        x, y = (receive() if self._in_fp else receive().with_upper(receive()) for _ in "xy")
        self.from_affine(out, x, y)
        receive_flag()
        out.store(list(map(select, self._group.identity(), out.load())))
        when_validating(self.require_in_subgroup)(out)

    def _send(self, p: Ref) -> None:
        xy = local("xy", 2)
        self.to_affine(xy, p)
        for word in xy:
            for lane in [word] if self._in_fp else [word, word.im()]:
                send(lane)

    def _generator(self, out: Ref) -> None:
        curve = the_curve()
        lanes = [(number,) for number in curve.g1] if self._in_fp else curve.g2
        self.from_affine(out, *(constant(curve.field(*each)) for each in lanes))

    def _infinity(self, out: Ref) -> None:
        out.store(self._group.identity())

    def _add(self, out: Ref, a: Ref, b: Ref) -> None:
        out.store(self._group.add(a.load(), b.load()))

    def _double(self, out: Ref, a: Ref) -> None:
        out.store(self._group.double(a.load()))

    def _negate(self, out: Ref, a: Ref) -> None:
        out.store(self._group.negate(a.load()))

    def _to_affine(self, xy: Ref, p: Ref) -> None:
        """Infinity becomes (0, 0), as zero is its own inverse."""
        inverse = local("inverse")
        inverse[0] = self._norm(p[self.words - 1])
        invert(inverse)
        scale = inverse[0].re() if self._in_fp else p[2].conjugate() * inverse[0].re()
        xy.store([c * scale for c in self._group.affine(p.load())])

    def _require_in_subgroup(self, p: Ref) -> None:
        elements.validate.function(p, group=self._group)

    def _norm(self, z: Value) -> Value:
        return z.re() if self._in_fp else (z * z.conjugate()).re()

    def _require_point(self, method: str, p: Ref) -> None:
        require_sizes(f"{self._name}.{method}", (p, self.words))

    def _routine(self, method: Callable[..., None], *sizes: int) -> Subroutine:
        """Named with a dot, which no function of a user's has. It sees only `sizes` words."""

        @wraps(method)
        def function(*variables: Ref) -> None:
            method(*(each.part(0, size) for each, size in zip(variables, sizes, strict=True)))

        function.__name__ = f"{self._name}.{method.__name__.lstrip('_')}"
        return guarded(Subroutine(function), *sizes)


G1, G2 = PointGroup(groups.G1), PointGroup(groups.G2)
