"""Miller loops over a chunk of pairs, which share the squarings of f."""

from paircore.compiler.trace import Ref, local, subroutine, the_curve
from paircore.microcode.design import the_design
from paircore.microcode.field.gt import (
    gt_conjugate,
    gt_copy,
    gt_frobenius,
    gt_multiply,
    gt_one,
    gt_square,
)
from paircore.microcode.field.tower import GT_WORDS, Tower, gt_load
from paircore.microcode.options import when_validating
from paircore.microcode.pairing import affine, walk
from paircore.microcode.pairing.pair import Pair


def _tangent(pair: Pair) -> Tower:
    return pair.move(add=False).at(pair.p)


@subroutine
def _first_step(words: Ref, f: Ref) -> None:
    f.store(_tangent(Pair(words)))


@subroutine
def double_step(words: Ref, f: Ref) -> None:
    f.store(gt_load(f) * _tangent(Pair(words)))


@subroutine
def _square_and_double(pairs: Ref, f: Ref) -> None:
    """The first pair's step shares a block with the squaring, so that they overlap.

    Past degree 12 that would lengthen the program, and gain little.
    """
    if the_curve().degree > 12:
        gt_square(f)
        double_step.each()(pairs, f)
        return
    tangent = _tangent(Pair(pairs))
    f.store(gt_load(f).square() * tangent)
    double_step.each(skip=1)(pairs, f)


@subroutine
def add_step(words: Ref, f: Ref, *, line_only: bool = False) -> None:
    pair = Pair(words)
    total, chord = pair.t.add(pair.q)
    f.store(gt_load(f) * chord.at(pair.p))
    if not line_only:
        pair.set_t(total)


def loop_count(*, plain: bool) -> int:
    """Optimal ate's, or `plain` ate's."""
    return 6 * the_curve().seed ** 2 if plain else walk.optimal_count(the_curve())


@subroutine
def _loop(pairs: Ref, f: Ref, *, plain: bool) -> None:
    count = loop_count(plain=plain)
    _first_step(pairs, f)
    double_step.each(skip=1)(pairs, f)
    walk.to_multiple(
        pairs,
        count,
        double=lambda times: _square_and_double.times(times)(pairs, f),
        add=lambda: add_step.each()(pairs, f),
    )
    if count < 0:
        gt_conjugate(f)


def _any_loop(pairs: Ref, f: Ref, *, plain: bool = False) -> None:
    """f = the product of f_{n,Q}(P), and each T = [n]Q, for the loop count n.

    The few steps that follow are homogeneous in every design, which spares their inversions.
    """
    if not the_design().affine:
        _loop(pairs, f, plain=plain)
        return
    count = loop_count(plain=plain)
    gt_one(f)
    affine.walk_to(abs(count), affine.product_step, pairs, f)
    if count < 0:
        walk.negate_t.each()(pairs)
        gt_conjugate(f)


def optimal_ate(pairs: Ref, f: Ref) -> None:
    _any_loop(pairs, f)
    walk.closing_steps(pairs, add=lambda: add_step.each()(pairs, f))
    when_validating(walk.check_subgroup)(pairs)


@subroutine
def _square_then_double(pairs: Ref, f: Ref) -> None:
    gt_square(f)
    double_step.each()(pairs, f)


def unchecked_optimal_ate(pairs: Ref, f: Ref, *, short: bool) -> None:
    """Homogeneous in every design. The caller checks each Q that needs it.

    A `short` loop has fewer instructions, and does not overlap a squaring with the next step.
    """
    count, add = loop_count(plain=False), lambda: add_step.each()(pairs, f)
    if short:
        gt_one(f)
        double_step.each()(pairs, f)
        walk.to_multiple(pairs, count, lambda n: _square_then_double.times(n)(pairs, f), add)
        if count < 0:
            gt_conjugate(f)
    else:
        _loop(pairs, f, plain=False)
    walk.closing_steps(pairs, add)


def ate(pairs: Ref, f: Ref) -> None:
    _any_loop(pairs, f, plain=True)
    when_validating(walk.check_subgroup)(pairs)


def r_ate(pairs: Ref, f: Ref, g: Ref) -> None:
    """The R-ate value is f * g^p.

    The line through psi(aQ + Q) and aQ also meets psi^4(Q), so no point has to be made affine.
    """
    _any_loop(pairs, f)
    gt_copy(g, f)
    add_step.each()(pairs, g, line_only=True)
    walk.map_q.each()(pairs, power=4)
    add_step.each()(pairs, f, line_only=True)
    when_validating(_check_after_r_ate)(pairs)


@subroutine
def _advance(words: Ref) -> None:
    Pair(words).move(add=True)


@subroutine
def _check_after_r_ate(pairs: Ref) -> None:
    walk.map_q.each()(pairs, power=2, negated=True)  # back to Q, as psi^6 = -1
    walk.closing_steps(pairs, add=lambda: _advance.each()(pairs))
    walk.check_subgroup(pairs)


def join_r_ate(f: Ref, g: Ref) -> None:
    gt_frobenius(g, g, power=1)
    gt_multiply(f, f, g)


def close_lone_r_ate(pair: Ref, f: Ref) -> None:
    """From one pair's Miller function to its R-ate value, by the steps of `r_ate`."""
    g = local("g", GT_WORDS)
    gt_copy(g, f)
    add_step(pair, g, line_only=True)
    walk.map_q(pair, power=4)
    add_step(pair, f, line_only=True)
    join_r_ate(f, g)
    when_validating(_check_lone_r_ate)(pair)


@subroutine
def _check_lone_r_ate(pair: Ref) -> None:
    walk.map_q(pair, power=2, negated=True)
    walk.closing_steps(pair, add=lambda: _advance(pair), alone=True)
    walk.require_t_is_psi_q(pair)
