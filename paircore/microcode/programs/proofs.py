"""Groth16's equation on coded points, from a whole key or from a prepared one.

Both jobs are given `sum`, the public inputs' multiples of the key's points, which `msm` makes.
"""

from collections.abc import Sequence
from functools import reduce
from itertools import repeat

from paircore.compiler import ir
from paircore.compiler.trace import (
    Ref,
    constant,
    flag_if_zero,
    invert,
    local,
    public,
    select,
    send,
    subroutine,
    take,
    the_curve,
)
from paircore.microcode import groups
from paircore.microcode.design import Design, the_design
from paircore.microcode.field.gt import gt_conjugate, gt_multiply, gt_one, gt_square, send_is_one
from paircore.microcode.field.tower import GT_WORDS
from paircore.microcode.groups import G1, G2, jacobian
from paircore.microcode.groups.coded import coded_words, decode, decoded, receive_coded
from paircore.microcode.groups.coordinates import coordinates, norm
from paircore.microcode.groups.elements import slots
from paircore.microcode.groups.g1 import receive_word, unpacked
from paircore.microcode.groups.roots import take_roots
from paircore.microcode.groups.subgroups import require_in_subgroup
from paircore.microcode.options import when_validating
from paircore.microcode.pairing import miller, walk
from paircore.microcode.pairing.final_exponentiation import peer_exponentiation
from paircore.microcode.pairing.pair import PAIR_WORDS, Pair
from paircore.microcode.programs.fixed_argument import LINE_WORDS, apply_line

VERIFY, PREPARED = "groth16-verify", "groth16-prepared"
PAIRS = 4
FIXED_PAIRS = 2


@subroutine
def _require_both(first: Ref, second: Ref) -> None:
    jacobian.multiply_by_seed(*(require_in_subgroup(point, G1) for point in (first, second)))


@subroutine
def _pack(word: Ref, point: Ref) -> None:
    """Infinity becomes (0, 0)."""
    x, y, z = coordinates(point, G1)
    word[0] = x.with_upper(y) * z


@subroutine
def _begin_walk(pair: Ref) -> None:
    """From P and a decoded Q. At infinity, Q is the generator, and P becomes (0, 0)."""
    p, x, y, z = pair.part(0, 4)
    pair.store([p * z.re(), x, y, x, y, constant(1)])


def _receive_points(packed: Sequence[Ref], pairs: Sequence[Ref]) -> None:
    """Two points of G1, and each pair's Q, with all their roots side by side."""
    in_g1 = [local("point", coded_words(G1)) for _ in packed]
    in_g2 = [pair.part(1, coded_words(G2)) for pair in pairs]  # where Q and T will be
    points = [*zip(in_g1, repeat(G1)), *zip(in_g2, repeat(G2))]
    for point, group in points:
        receive_coded(point, group=group)
    take_roots(*(decode(point, group) for point, group in points))
    when_validating(_require_both)(*map(decoded, in_g1))
    for word, point in zip(packed, in_g1, strict=True):
        _pack(word.part(0), decoded(point))


@subroutine
def _unpack(element: Ref, word: Ref) -> None:
    flag_if_zero(word[0].im())
    element.store(map(select, G1.identity(), [*G1.pack(unpacked(word[0])), constant(1)]))


@subroutine
def _add_sum(word: Ref) -> None:
    total, other = local("total", G1.words), local("other", G1.words)
    _unpack(total, word)
    receive_word(word)
    _unpack(other, word)
    groups.add(total, total, other, group=G1)
    invert(total.part(1))
    x, y, inverse = G1.projective(total.load())
    word[0] = x.with_upper(y) * inverse


@public
@subroutine
def _receive_two(first: Ref, second: Ref) -> None:
    _receive_points([first, second], [first, second])


@subroutine
def _require_g2(words: Ref) -> None:
    """As `walk.require_t_is_psi_q`, with two tests for zero in place of five."""
    pair = Pair(words)
    q, t = pair.coordinates(0, 2), pair.coordinates(2, 3)
    pair.set_q(walk.end_of(pair))
    jacobian.from_homogeneous(t, t, G2)
    jacobian.require_member(t, q, group=G2)


@subroutine
def _require_all_g2(pairs: Ref) -> None:
    _require_g2.each()(pairs)


@subroutine
def _send_verdict(f: Ref) -> None:
    """A norm is zero only if both its lanes are, so one test will do, if no fault can strike."""
    if the_design().hardened:
        send_is_one(f)
        return
    first, *others = f
    norms = map(norm, [first - constant(1), *others])
    flag_if_zero(reduce(lambda a, b: norm(a.with_upper(b)), norms))
    send(select(constant(1), constant(0)))


@subroutine
def _whole_product(f: Ref) -> None:
    """(-A, B), (C, delta), (alpha, beta) and (IC[0] + sum, gamma)."""
    pairs = local("pairs", PAIR_WORDS, items=PAIRS)
    _receive_two(*slots(pairs)[:2])
    _receive_two(*slots(pairs)[2:])
    pairs[0] = pairs[0].conjugate()
    _add_sum(slots(pairs)[-1].part(0))
    take(PAIRS, fixed=True)
    _begin_walk.each()(pairs)
    miller.unchecked_optimal_ate(pairs, f, short=False)
    when_validating(_require_all_g2)(pairs)


def _verify() -> None:
    f = local("f", GT_WORDS)
    _whole_product(f)
    peer_exponentiation(f)
    _send_verdict(f)


@public
@subroutine
def _receive_proof(pair: Ref, packed_c: Ref) -> None:
    _receive_points([pair, packed_c], [pair])
    pair[0] = pair[0].conjugate()
    _begin_walk(pair)


@subroutine
def _shared_step(pair: Ref, f: Ref, fixed: Ref, *, add: bool) -> None:
    """`fixed` has the points whose lines are stored, and then the next line."""
    (miller.add_step if add else miller.double_step)(pair, f)
    for at in range(FIXED_PAIRS):
        apply_line(fixed.part(at), f, fixed.part(FIXED_PAIRS, LINE_WORDS))


@subroutine
def _square_and_step(pair: Ref, f: Ref, fixed: Ref) -> None:
    gt_square(f)
    _shared_step(pair, f, fixed, add=False)


@subroutine
def _prepared_product(f: Ref) -> None:
    """(-A, B), and (C, delta) and (sum, gamma) from their lines, under one chain of squarings."""
    pair, fixed = local("pair", PAIR_WORDS), local("fixed", FIXED_PAIRS + LINE_WORDS)
    count = walk.optimal_count(the_curve())

    def add() -> None:
        _shared_step(pair, f, fixed, add=True)

    _receive_proof(pair, fixed.part(0))
    for at in range(1, fixed.words):
        receive_word(fixed.part(at))
    take(1, fixed=True)
    gt_one(f)
    _shared_step(pair, f, fixed, add=False)
    walk.to_multiple(pair, count, lambda times: _square_and_step.times(times)(pair, f, fixed), add)
    if count < 0:
        gt_conjugate(f)
    walk.closing_steps(pair, add)
    when_validating(_require_g2)(pair)


@subroutine
def _times_received(f: Ref) -> None:
    other = local("other", GT_WORDS)
    for at in range(GT_WORDS):
        receive_word(other.part(at))
    gt_multiply(f, f, other)


def _verify_prepared() -> None:
    f = local("f", GT_WORDS)
    _prepared_product(f)
    peer_exponentiation(f)
    _times_received(f)
    _send_verdict(f)


def verify_program(design: Design) -> ir.Program:
    return design.trace({VERIFY: _verify})


def prepared_program(design: Design) -> ir.Program:
    return design.trace({PREPARED: _verify_prepared})
