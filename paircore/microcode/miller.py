"""Miller loops over a chunk of pairs, which share the squarings of f.

Each loop ends with T at a multiple of Q that an endomorphism also gives, exactly when Q is in
G2. Comparing the two is the subgroup check, at almost no cost.
"""

from __future__ import annotations

from paircore.compiler.trace import Ref, subroutine, the_curve
from paircore.machine.isa import Fault
from paircore.microcode.digits import runs, signed_digits
from paircore.microcode.gt import gt_conjugate, gt_copy
from paircore.microcode.pair import Option, Pair
from paircore.microcode.points import Projective
from paircore.microcode.tower import Fp12


def _tangent(pair: Pair) -> Fp12:
    doubled, tangent = pair.t.double(the_curve().twist_b)
    pair.set_t(doubled)
    return tangent.at(pair.p)


@subroutine
def _first_step(words: Ref, f: Ref) -> None:
    f.store(_tangent(Pair(words)))


@subroutine
def _double_step(words: Ref, f: Ref) -> None:
    f.store(Fp12.load(f) * _tangent(Pair(words)))


@subroutine
def _square_and_double(pairs: Ref, f: Ref) -> None:
    """The first pair's step shares a block with the squaring, so that they overlap."""
    tangent = _tangent(Pair(pairs))
    f.store(Fp12.load(f).square() * tangent)
    _double_step.each(skip=1)(pairs, f)


@subroutine
def _add_step(words: Ref, f: Ref, *, line_only: bool = False) -> None:
    pair = Pair(words)
    total, chord = pair.t.add(pair.q)
    f.store(Fp12.load(f) * chord.at(pair.p))
    if not line_only:
        pair.set_t(total)


@subroutine
def _map_q(words: Ref, *, power: int, negated: bool = False) -> None:
    pair = Pair(words)
    q = pair.q.frobenius(power)
    pair.set_q(-q if negated else q)


@subroutine
def _negate_t(words: Ref) -> None:
    pair = Pair(words)
    pair.set_t(Projective(pair.t.x, -pair.t.y, pair.t.z))


@subroutine
def _require_t_is_psi_q(words: Ref) -> None:
    pair = Pair(words)
    pair.t.require_equal(pair.q.frobenius(1), Fault.NOT_IN_G2)


@subroutine
def _check_subgroup(pairs: Ref) -> None:
    _require_t_is_psi_q.each()(pairs)


def _loop(pairs: Ref, f: Ref, count: int) -> None:
    """f = the product of f_{count,Q}(P), and each T = [count]Q."""
    _first_step(pairs, f)
    _double_step.each(skip=1)(pairs, f)
    done, sign = 1, 1
    for doublings, digit in runs(signed_digits(abs(count))):
        _square_and_double.times(doublings - done)(pairs, f)
        done = 0
        if digit * sign < 0:
            _map_q.each()(pairs, power=0, negated=True)
            sign = -sign
        if digit:
            _add_step.each()(pairs, f)
    if sign < 0:
        _map_q.each()(pairs, power=0, negated=True)
    if count < 0:
        gt_conjugate(f)
        _negate_t.each()(pairs)


@subroutine
def _bn_loop(pairs: Ref, f: Ref) -> None:
    _loop(pairs, f, 6 * the_curve().seed + 2)


@subroutine
def _closing_lines(pairs: Ref, f: Ref) -> None:
    """Adds psi(Q) and -psi^2(Q); on G2 that leaves T = -psi^3(Q)."""
    _map_q.each()(pairs, power=1)
    _add_step.each()(pairs, f)
    _map_q.each()(pairs, power=1, negated=True)
    _add_step.each()(pairs, f)
    _check_subgroup.when(Option.VALIDATE)(pairs)


@subroutine
def _advance(words: Ref) -> None:
    pair = Pair(words)
    pair.set_t(pair.t.add(pair.q)[0])


@subroutine
def _check_after_r_ate(pairs: Ref) -> None:
    """Moves T as the closing lines would, from Q's place holding psi^4(Q)."""
    _map_q.each()(pairs, power=3, negated=True)  # psi^6 = -1
    _advance.each()(pairs)
    _map_q.each()(pairs, power=1, negated=True)
    _advance.each()(pairs)
    _check_subgroup(pairs)


def optimal_ate(pairs: Ref, f: Ref) -> None:
    _bn_loop(pairs, f)
    _closing_lines(pairs, f)


def ate(pairs: Ref, f: Ref) -> None:
    _loop(pairs, f, 6 * the_curve().seed ** 2)
    _check_subgroup.when(Option.VALIDATE)(pairs)


def r_ate(pairs: Ref, f: Ref, g: Ref) -> None:
    """The R-ate value is f * g^p.

    The line through psi(aQ + Q) and aQ also meets psi^4(Q), so no point has to be made affine.
    """
    _bn_loop(pairs, f)
    gt_copy(g, f)
    _add_step.each()(pairs, g, line_only=True)
    _map_q.each()(pairs, power=4)
    _add_step.each()(pairs, f, line_only=True)
    _check_after_r_ate.when(Option.VALIDATE)(pairs)
