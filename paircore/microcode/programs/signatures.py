"""The programs that verify BLS signatures. `group` is that of the signatures and the hashes.

Each job is a program of its own, since a small ROM holds no more. An item becomes a *couple*: P in
one word and Q in two, as a pair begins. Couples leave the registers to the roots of later items.
"""

from itertools import islice

from paircore.compiler import ir
from paircore.compiler.trace import (
    Ref,
    constant,
    flag_if_zero,
    invert,
    local,
    public,
    require_nonzero,
    select,
    subroutine,
    take,
    the_curve,
)
from paircore.compiler.values import Value
from paircore.curves import BN
from paircore.microcode import groups
from paircore.microcode.design import Design, the_design
from paircore.microcode.field.gt import gt_multiply, gt_one, send_is_one
from paircore.microcode.field.tower import GT_WORDS
from paircore.microcode.groups import G1, G2, Points, jacobian
from paircore.microcode.groups.coded import coded_words, decode, decoded, receive_coded
from paircore.microcode.groups.coordinates import coordinates, generator, norm
from paircore.microcode.groups.elements import slots
from paircore.microcode.groups.hashing import receive_mapped
from paircore.microcode.groups.subgroups import clear_cofactor, require_in_subgroup
from paircore.microcode.groups.weights import has_seed_digits, keeping_seed_multiple, weigh
from paircore.microcode.options import Option, when_validating
from paircore.microcode.pairing import miller, walk
from paircore.microcode.pairing.final_exponentiation import peer_exponentiation
from paircore.microcode.pairing.pair import PAIR_WORDS
from paircore.microcode.pairing.products import chunk_size

_COUPLE_WORDS = 3
_BESIDE_THE_PAIRS = 28  # words: the product, a batch's sum, and a short loop's temporaries
_FOR_OVERLAP = 6  # more, for the loop that a lone signature is worth


def key_group(group: Points) -> Points:
    return G2 if group is G1 else G1


def keys_in_chunk(design: Design, *, batch: bool) -> int:
    reserved = _BESIDE_THE_PAIRS + _FOR_OVERLAP * (not batch)
    return max(chunk_size(design, _COUPLE_WORDS + PAIR_WORDS, reserved), 2)


@public
@subroutine
def _find_points(hashed: Ref, key: Ref, *signature: Ref, group: Points, signed: bool) -> None:
    others = [decode(key, key_group(group)), *(decode(each, group) for each in signature[:signed])]
    receive_mapped(hashed, group, *others)


@subroutine
def _clear_and_check(
    hashed: Ref, key: Ref, *signature: Ref, group: Points, keyed: bool, signed: bool
) -> None:
    checks = [require_in_subgroup(each, group) for each in signature]
    of_key = require_in_subgroup(key, G1)
    if signed and has_seed_digits(the_curve(), group):  # for a batch
        checks.append(keeping_seed_multiple(key, of_key if keyed else islice(of_key, 1)))
    elif keyed:
        checks.append(of_key)
    jacobian.multiply_by_seed(clear_cofactor(hashed, group), *checks)


def _into_subgroups(hashed: Ref, *points: Ref, group: Points) -> None:
    """Clears a hash, and checks a key and any signature. A key in G2 is left to the Miller loop."""
    variables, signed = (hashed, *map(decoded, points)), len(points) > 1
    if group is G1 or the_curve().family == BN:
        _clear_and_check(*variables, group=group, keyed=False, signed=signed)
        return
    for keyed in (True, False):
        routine = _clear_and_check.when(Option.NO_VALIDATE, is_set=not keyed)
        routine(*variables, group=group, keyed=keyed, signed=signed)


@subroutine
def _make_couple(couple: Ref, p: Ref, q: Ref) -> None:
    """From Jacobian points, with one inversion. Either at infinity makes P = (0, 0).

    Q stays what it is unless it is infinity itself, since the Miller loop may have to check it.
    """
    finite, scales, one = local("finite", 2), local("scales", 3), constant(1)
    flag_if_zero(norm(q[2]))
    *xy, q_z = map(select, [*generator(G2), one], q.load())
    p_z = select(constant(0), p[2].re())
    flag_if_zero(p_z)
    for_q, for_p = select(one, p_z), select(constant(0), norm(q_z))
    finite.store(xy)
    scales.store([for_q * norm(q_z), for_p, q_z.conjugate() * for_q])
    invert(scales.part(0))
    over_p, over_q = scales[1].re() * scales[0].re(), scales[2] * scales[0].re()
    x, y = _divided(p[0].re(), p[1].re(), over_p)
    couple.store([x.with_upper(y), *_divided(finite[0], finite[1], over_q)])


def _divided(x: Value, y: Value, over_z: Value) -> tuple[Value, Value]:
    return x * over_z.square(), y * over_z * over_z.square()


def _couple_of(couple: Ref, of_signatures: Ref, of_keys: Ref, group: Points) -> None:
    _make_couple(couple, *((of_signatures, of_keys) if group is G1 else (of_keys, of_signatures)))


def _receive_key(group: Points) -> Ref:
    key = local("key", coded_words(key_group(group)))
    receive_coded(key, group=key_group(group))
    return key


@subroutine
def next_key(couple: Ref, *, group: Points) -> None:
    key = _receive_key(group)
    _find_points(couple, key, group=group, signed=False)
    _into_subgroups(couple, key, group=group)
    _couple_of(couple, couple, decoded(key), group)


@subroutine
def _first_key(couple: Ref, signature: Ref, found: Ref, *, group: Points) -> None:
    """The signature's root is taken beside this item's. One in G2 is left to the Miller loop."""
    key = _receive_key(group)
    _find_points(couple, key, signature, group=group, signed=True)
    _into_subgroups(couple, key, *[signature] * (group is G1), group=group)
    _couple_of(couple, couple, decoded(key), group)
    found[0] = constant(1)


@subroutine
def _next_signed(couple: Ref, total: Ref, *, group: Points) -> None:
    """Weighs the signature into the total, and the item's point of G1 likewise."""
    key, signature = _receive_key(group), local("signature", coded_words(group))
    receive_coded(signature, group=group)
    _find_points(couple, key, signature, group=group, signed=True)
    _into_subgroups(couple, key, signature, group=group)
    weigh(decoded(signature), couple if group is G1 else decoded(key), group=group)
    term = signature.part(0, group.words)
    term.store(jacobian.homogeneous(decoded(signature), group))
    groups.add(total, total, term, group=group)
    _couple_of(couple, couple, decoded(key), group)


@subroutine
def _start_pair(pair: Ref, couple: Ref) -> None:
    pair.store([*couple, couple[1], couple[2], constant(1)])


@subroutine
def pair_up(couples: Ref, *, group: Points, signed: bool = False, short: bool = False) -> None:
    """Replaces the couples by their Miller function.

    The loop also checks G2: the keys', or that of the signature in the first couple.
    """
    pairs = local("pairs", PAIR_WORDS, items=couples.items)
    for pair, couple in zip(slots(pairs), slots(couples), strict=True):
        _start_pair(pair, couple)
    miller.unchecked_optimal_ate(pairs, couples.part(0, GT_WORDS), short=short)
    if group is G1:
        when_validating(walk.check_subgroup)(pairs)
    elif signed:
        walk.require_t_is_psi_q(slots(pairs)[0])


@subroutine
def _blank(couple: Ref) -> None:
    couple.store([constant(0)] * couple.words)


def blank_couples(*, batch: bool) -> Ref:
    """Every place is written, since all are copied."""
    couples = local("couples", _COUPLE_WORDS, items=keys_in_chunk(the_design(), batch=batch))
    for couple in slots(couples):
        _blank(couple)
    return couples


def _multiply_in(total: Ref, couples: Ref, group: Points, *, short: bool) -> None:
    pair_up(couples, group=group, short=short)
    gt_multiply(total, total, couples.part(0, GT_WORDS))


@public
@subroutine
def _first_couples(couples: Ref, *, group: Points) -> None:
    """The signature with minus the keys' generator, and the first item, which must be there."""
    signature, found = local("signature", coded_words(group)), local("found")
    receive_coded(signature, group=group)
    found[0] = constant(0)
    take(1)
    _first_key.each()(slots(couples)[1], signature, found, group=group)
    require_nonzero(found[0].re())
    (x, y, z), other = coordinates(decoded(signature), group), generator(key_group(group))
    p, q = ((x, y), other) if group is G1 else (other, (x, y))
    slots(couples)[0].store([p[0].with_upper(-p[1]) * z.re(), *q])


@subroutine
def _first_chunk(total: Ref, *, group: Points) -> None:
    couples = blank_couples(batch=False)
    _first_couples(couples, group=group)
    take(2, fixed=True)
    pair_up(couples, group=group, signed=group is G2)
    total.store(couples.part(0, GT_WORDS))


@subroutine
def _next_chunk_of_keys(total: Ref, *, group: Points) -> None:
    couples = blank_couples(batch=False)
    take(couples.items)
    next_key.each()(couples, group=group)
    _multiply_in(total, couples, group, short=False)


def _verify(group: Points) -> None:
    total = local("total", GT_WORDS)
    _first_chunk(total, group=group)
    _next_chunk_of_keys.while_items_remain()(total, group=group)
    peer_exponentiation(total)
    send_is_one(total)


@subroutine
def _next_chunk_of_batch(total: Ref, signatures: Ref, *, group: Points) -> None:
    couples = blank_couples(batch=True)
    take(couples.items)
    _next_signed.each()(couples, signatures, group=group)
    _multiply_in(total, couples, group, short=True)


@subroutine
def couple_of_sum(couple: Ref, signatures: Ref, *, group: Points) -> None:
    other, (x, y) = local("other", jacobian.WORDS), generator(key_group(group))
    other.store([x, -y, constant(1)])
    jacobian.from_homogeneous(couple, signatures, group)
    _couple_of(couple, couple, other, group)


@subroutine
def _last_chunk_of_batch(total: Ref, signatures: Ref, *, group: Points) -> None:
    couples = blank_couples(batch=True)
    couple_of_sum(slots(couples)[0], signatures, group=group)
    take(1, fixed=True)
    _multiply_in(total, couples, group, short=True)


def _batch(group: Points) -> None:
    total, signatures = local("total", GT_WORDS), local("signatures", group.words)
    gt_one(total)
    groups.clear(signatures, group=group)
    _next_chunk_of_batch.while_items_remain()(total, signatures, group=group)
    _last_chunk_of_batch(total, signatures, group=group)
    peer_exponentiation(total)
    send_is_one(total)


def verify_g1_program(design: Design) -> ir.Program:
    return design.trace({"bls-verify g1": lambda: _verify(G1)})


def verify_g2_program(design: Design) -> ir.Program:
    return design.trace({"bls-verify g2": lambda: _verify(G2)})


def batch_g1_program(design: Design) -> ir.Program:
    return design.trace({"bls-batch g1": lambda: _batch(G1)})


def batch_g2_program(design: Design) -> ir.Program:
    return design.trace({"bls-batch g2": lambda: _batch(G2)})
