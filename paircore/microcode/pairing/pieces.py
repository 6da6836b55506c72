"""Any run of steps of a Miller function, on its own (equation 8 of Aranha et al.).

A piece walks T to where it begins without lines, gathers the lines of its own steps, and then
squares f once for each step that remains. A function is the product of its pieces.

A function walks either Q, with its lines taken at R, or R, with its lines taken at Q. R is
[p^i]P, and stays homogeneous: an inversion would cost more than it saves.
"""

from dataclasses import dataclass

from paircore.compiler.trace import (
    Ref,
    constant,
    flag_if_zero,
    local,
    select,
    subroutine,
    the_curve,
)
from paircore.curves import Curve
from paircore.curves.lattices import cube_root_lattice
from paircore.microcode.digits import runs, signed_digits
from paircore.microcode.field import twist
from paircore.microcode.field.gt import (
    cyclotomic_square,
    gt_conjugate,
    gt_frobenius,
    gt_multiply,
    gt_one,
    gt_square,
)
from paircore.microcode.field.tower import gt_load, the_tower
from paircore.microcode.groups.g1 import combine, g1_double, load_projective
from paircore.microcode.groups.points import Affine, Line
from paircore.microcode.options import when_validating
from paircore.microcode.pairing import walk
from paircore.microcode.pairing.final_exponentiation import easy_part
from paircore.microcode.pairing.pair import Pair

POINTS_WORDS = 6  # R, then the multiple of it that a walk of R has reached


@dataclass(frozen=True)
class Function:
    side: str  # the point that it walks: "q" or "r"; or "ate" for Q, with its lines at P itself
    index: int = 0  # R is [p^index]P


@dataclass(frozen=True)
class Piece:
    function: Function
    start: int
    stop: int  # the steps, each a doubling and perhaps an addition
    eased: bool = False  # through the easy part already, after which its squarings cost half

    def __str__(self) -> str:
        return f"{self.function.side}{self.function.index}_{self.start}_{self.stop}"


def step_digits(curve: Curve) -> list[int]:
    """What each step adds."""
    return signed_digits(abs(walk.optimal_count(curve)))[1:]


def _base(points: Ref) -> Ref:
    return points.part(0, 3)


def _reached(points: Ref) -> Ref:
    return points.part(3, 3)


def line_storage() -> Ref:
    return local("line", 3 * twist.twist_words(the_curve()))


@subroutine
def multiple_of_p(out: Ref, pair: Ref, *, power: int, negated: bool = False) -> None:
    """The generator stands in for a neutral pair's P."""
    curve, p = the_curve(), local("p", 1)
    flag_if_zero(pair[0].im())
    p[0] = select(constant(curve.field(*curve.g1)), pair[0])
    factor = curve.p**power
    combine(out, p, *cube_root_lattice(curve).shortest_parts(-factor if negated else factor))


@subroutine
def _move_q(pair: Ref, line: Ref, *, add: bool) -> None:
    line.store(twist.words_of(*Pair(pair).move(add=add)))


@subroutine
def _move_r(points: Ref, line: Ref, *, add: bool) -> None:
    curve, t = the_curve(), load_projective(_reached(points))
    base = load_projective(_base(points))
    t, through = t.add_projective(base) if add else t.double(curve.field(curve.b))
    _reached(points).store(t)
    line.part(0, 3).store(through)


@subroutine
def _double_q(pair: Ref) -> None:
    Pair(pair).move(add=False)


@subroutine
def _negate_g1(point: Ref) -> None:
    point[1] = -point[1]


@subroutine
def _apply_line(f: Ref, line: Ref, at: Ref, *, side: str) -> None:
    if side == "r":
        value = Line(*load_projective(line.part(0, 3))).at_twisted(Pair(at).q)
    else:
        (x, y, z), (on_y, on_x, free) = load_projective(_base(at)), twist.load(line)
        value = Line(on_y, on_x, free if side == "ate" else free * z).at(Affine(x, y))
    f.store(gt_load(f) * value)


@dataclass(frozen=True)
class Walk:
    """The moves of one side."""

    side: str
    pair: Ref
    points: Ref

    def double(self, times: int) -> None:
        """Without lines."""
        if self.side == "r":
            g1_double.times(times)(_reached(self.points))
        else:
            _double_q.times(times)(self.pair)

    def move(self, f: Ref | None, line: Ref, *, add: bool) -> None:
        walked, at = (self.points, self.pair) if self.side == "r" else (self.pair, self.points)
        (_move_r if self.side == "r" else _move_q)(walked, line, add=add)
        if f:
            _apply_line(f, line, at, side=self.side)

    def add(self, f: Ref | None, line: Ref, digit: int) -> None:
        if digit < 0:
            self._negate_base()
        if digit:
            self.move(f, line, add=True)
        if digit < 0:
            self._negate_base()

    def _negate_base(self) -> None:
        if self.side == "r":
            _negate_g1(_base(self.points))
        else:
            walk.map_q(self.pair, power=0, negated=True)

    def close(self, f: Ref, line: Ref, index: int) -> None:
        """The closing lines. A walk of Q then checks its subgroup."""
        curve, last = the_curve(), None
        if self.side != "r":
            if walk.optimal_count(curve) < 0:
                walk.negate_t(self.pair)
            walk.closing_steps(self.pair, add=lambda: self.move(f, line, add=True), alone=True)
            when_validating(walk.require_t_is_psi_q)(self.pair)
            return
        if walk.optimal_count(curve) < 0:
            _negate_g1(_reached(self.points))
        for sign, power in curve.family.closing:
            if (sign, power) != last:
                multiple_of_p(_base(self.points), self.pair, power=index + power, negated=sign < 0)
            self.move(f, line, add=True)
            last = sign, power


@subroutine
def full_step(f: Ref, pair: Ref, points: Ref, *, side: str) -> None:
    gt_square(f)
    Walk(side, pair, points).move(f, line_storage(), add=False)


@subroutine
def _one_if_neutral(f: Ref, pair: Ref) -> None:
    flag_if_zero(pair[0].im())
    f.store(list(map(select, the_tower().sparse({0: twist.from_numbers(constant(1))}), f.load())))


@subroutine
def multiply_by_piece(total: Ref, given: Ref, *, piece: Piece) -> None:
    """For the beta Weil pairing, a function of Q divides, and each has its own Frobenius."""
    curve, (side, index) = the_curve(), (piece.function.side, piece.function.index)
    f, pair = local("f", total.words), local("pair", given.words)
    points, line = local("points", POINTS_WORDS), line_storage()
    moves, digits = Walk(side, pair, points), step_digits(curve)
    _copy_pair(pair, given)
    multiple_of_p(_base(points), pair, power=index)
    if side == "r":
        _reached(points).store(_base(points))

    for doublings, digit in runs([1, *digits[: piece.start]]):
        moves.double(doublings)
        moves.add(None, line, digit)
    gt_one(f)
    moves.move(f, line, add=False)
    moves.add(f, line, digits[piece.start])
    for doublings, digit in runs([1, *digits[piece.start + 1 : piece.stop]]):
        full_step.times(doublings)(f, pair, points, side=side)
        moves.add(f, line, digit)

    if walk.optimal_count(curve) < 0:
        gt_conjugate(f)
    if piece.stop == len(digits):
        moves.close(f, line, index)
    if piece.eased:
        easy_part(f)
        cyclotomic_square.times(len(digits) - piece.stop)(f, f)
    else:
        gt_square.times(len(digits) - piece.stop)(f)

    if side == "q":
        gt_conjugate(f)
    if side != "ate" and (power := curve.twist_degree - 1 - index):
        gt_frobenius(f, f, power=power)
    _one_if_neutral(f, pair)
    gt_multiply(total, total, f)


@subroutine
def _copy_pair(out: Ref, pair: Ref) -> None:
    out.store(pair.load())
