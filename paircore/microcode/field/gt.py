"""Subroutines on variables of the field that GT lies in. An output may be one of the inputs."""

from paircore.compiler.trace import (
    Ref,
    barrier,
    constant,
    flag_if_zero,
    invert,
    local,
    select,
    send,
    subroutine,
)
from paircore.microcode.design import the_design
from paircore.microcode.field import twist
from paircore.microcode.field.tower import Fp18, gt_load, the_tower
from paircore.microcode.self_checks import require_no_fault


@subroutine
def gt_one(f: Ref) -> None:
    f.store(the_tower().sparse({0: twist.from_numbers(constant(1))}))


@subroutine
def gt_square(f: Ref) -> None:
    f.store(gt_load(f).square())


@subroutine
def gt_copy(out: Ref, a: Ref) -> None:
    out.store(a.load())


@subroutine
def gt_multiply(out: Ref, a: Ref, b: Ref) -> None:
    out.store(gt_load(a) * gt_load(b))


@subroutine
def gt_conjugate(f: Ref) -> None:
    f.store(gt_load(f).conjugate())


@subroutine
def gt_frobenius(out: Ref, a: Ref, *, power: int) -> None:
    out.store(gt_load(a).frobenius(power))


@subroutine
def gt_inverse(out: Ref, a: Ref) -> None:
    """Norms take the inversion down the tower, to one in Fp."""
    words, number = gt_load(a).inverse_parts()
    cofactor, norm = local("cofactor", len(words)), local("norm", 1)
    cofactor.store(words)
    norm[0] = twist.norm_of(number)
    invert(norm)
    out.store(the_tower().inverse(a, [word * norm[0].re() for word in cofactor]))


@subroutine
def cyclotomic_square(out: Ref, a: Ref) -> None:
    out.store(gt_load(a).cyclotomic_square(tripled=False))


@subroutine
def send_word(word: Ref) -> None:
    send(word[0].re())
    send(word[0].im())


@subroutine
def gt_send(f: Ref) -> None:
    if the_tower() is not Fp18:
        send_words(f)
        return
    for coefficient in gt_load(f).coefficients.values():
        for number in coefficient:
            send(number)


def send_words(x: Ref) -> None:
    for offset in range(x.words):
        send_word(x.part(offset))


@subroutine
def _clear_unless_zero(verdict: Ref, word: Ref) -> None:
    for copy in range(verdict.words):
        own = barrier(word[0]) if copy else word[0]
        for lane in (own, own.im()):
            flag_if_zero(lane)
            verdict[copy] = select(verdict[copy], constant(0))


@subroutine
def send_is_one(f: Ref) -> None:
    """Sends 1 or 0, and spoils f. A hardened core works that out twice."""
    verdict = local("verdict", 1 + the_design().hardened)
    verdict.store([constant(1)] * verdict.words)
    f[0] = f[0] - constant(1)
    for offset in range(f.words):
        _clear_unless_zero(verdict, f.part(offset))
    if the_design().hardened:
        verdict[1] = verdict[1] - verdict[0]
        require_no_fault(verdict.part(1))
    send(verdict[0])
