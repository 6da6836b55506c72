"""A hardened core's own jobs: BLS signing, and random numbers for the host to share a key with.

A signature leaves only once it has verified. The check hashes the message again, from a second copy
of its numbers, so that it shares no computed value with the signing.
"""

from paircore.compiler import ir
from paircore.compiler.trace import (
    Ref,
    constant,
    flag_if_zero,
    local,
    select,
    send,
    subroutine,
    take,
)
from paircore.microcode.design import Design
from paircore.microcode.field.tower import GT_WORDS
from paircore.microcode.groups import G1, G2, Points, jacobian
from paircore.microcode.groups.coordinates import norm
from paircore.microcode.groups.elements import (
    draw,
    make_affine,
    rescale,
    send_affine,
    slots,
    validate,
)
from paircore.microcode.groups.hashing import NUMBERS
from paircore.microcode.groups.secret_scalars import multiply
from paircore.microcode.groups.subgroups import clear_cofactor
from paircore.microcode.pairing.final_exponentiation import peer_exponentiation
from paircore.microcode.programs import signatures
from paircore.microcode.programs.hashing import map_numbers
from paircore.microcode.self_checks import require_no_fault

RANDOM = "random"


@subroutine
def _masked_hash(point: Ref, *, group: Points) -> None:
    hashed, mask = local("hashed", jacobian.WORDS), local("mask")
    draw(mask)
    map_numbers(hashed, group=group, count=NUMBERS)
    jacobian.multiply_by_seed(clear_cofactor(hashed, group))
    point.store(jacobian.homogeneous(hashed, group))
    rescale(point, mask, group=group)


def _make_signature(signature: Ref, group: Points) -> None:
    _masked_hash(signature, group=group)
    multiply(signature, group=group)
    make_affine([signature], group)


@subroutine
def _signature_couple(couple: Ref, signature: Ref, *, group: Points) -> None:
    """From the very words that will be sent. The Miller loop checks the subgroup of G2."""
    point, gap = local("point", group.words), local("gap")
    x, y = group.affine(signature.load())
    flag_if_zero(norm(y))
    point.store(map(select, group.identity(), [*signature, constant(1)]))
    gap[0] = select(x, y.square() - x.square() * x - constant(group.b()))
    require_no_fault(gap)
    if group is G1:
        validate(point, group=group)
    signatures.couple_of_sum(couple, point, group=group)


@subroutine
def _miller_function(f: Ref, signature: Ref, *, group: Points) -> None:
    couples = signatures.blank_couples(batch=False)
    _signature_couple(slots(couples)[0], signature, group=group)
    signatures.next_key(slots(couples)[1], group=group)
    take(2, fixed=True)
    signatures.pair_up(couples, group=group, signed=group is G2)
    f.store(couples.part(0, GT_WORDS))


@subroutine
def check_signature(signature: Ref, *, group: Points) -> None:
    f = local("f", GT_WORDS)
    _miller_function(f, signature, group=group)
    peer_exponentiation(f)
    f[0] = f[0] - constant(1)
    for offset in range(GT_WORDS):
        require_no_fault(f.part(offset))


def _sign(group: Points) -> None:
    point = local("signature", group.words)
    _make_signature(point, group)
    check_signature(point.part(0, group.affine_words), group=group)
    send_affine(point, group=group)


@subroutine
def _next_random() -> None:
    number = local("number")
    take(1)
    draw(number)
    send(number[0])


def signing_program(design: Design) -> ir.Program:
    return design.trace(
        {
            "bls-sign g1": lambda: _sign(G1),
            "bls-sign g2": lambda: _sign(G2),
            RANDOM: lambda: _next_random.while_items_remain()(),
        }
    )
