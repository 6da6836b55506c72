"""Subroutines on Fp12 variables. An output may be one of the inputs, except in `power`."""

from __future__ import annotations

from paircore.compiler.trace import (
    Ref,
    constant,
    flag_if_zero,
    invert,
    local,
    select,
    send,
    subroutine,
    the_curve,
)
from paircore.microcode.digits import runs, signed_digits
from paircore.microcode.tower import GT_WORDS, Fp6, Fp12

_UNROLL = 4  # squarings in a row overlap only within one routine


@subroutine
def gt_copy(out: Ref, a: Ref) -> None:
    out.store(a.load())


@subroutine
def gt_multiply(out: Ref, a: Ref, b: Ref) -> None:
    out.store(Fp12.load(a) * Fp12.load(b))


@subroutine
def gt_conjugate(f: Ref) -> None:
    f.store(Fp12.load(f).conjugate())


@subroutine
def gt_frobenius(out: Ref, a: Ref, *, power: int) -> None:
    out.store(Fp12.load(a).frobenius(power))


@subroutine
def gt_inverse(out: Ref, a: Ref) -> None:
    """Norms take the inversion down the tower, to one in Fp."""
    cofactor, norm = local("cofactor", 3), local("norm", 1)
    adjugate, norm2 = Fp12.load(a).norm().adjugate()
    cofactor.store(adjugate.scale(norm2.conjugate()))
    norm[0] = norm2.re().square() - the_curve().beta * norm2.im().square()
    invert(norm)
    inverse_norm = Fp6(*cofactor.load()).scale(norm[0].re())
    f = Fp12.load(a)
    out.store(Fp12(f.even * inverse_norm, -(f.odd * inverse_norm)))


@subroutine
def cyclotomic_square(out: Ref, a: Ref) -> None:
    out.store(Fp12.load(a).cyclotomic_square(tripled=False))


@subroutine
def _tripled_square(f: Ref, *, count: int) -> None:
    value = Fp12.load(f)
    for _ in range(count):
        value = value.cyclotomic_square(tripled=True)
    f.store(value)


@subroutine
def _triple(out: Ref, a: Ref) -> None:
    out.store(3 * word for word in a.load())


@subroutine
def _third(f: Ref) -> None:
    third = the_curve().field(3).inverse()
    f.store(word * third for word in f.load())


def power(out: Ref, base: Ref, exponent: int) -> None:
    """A public power of an element of the cyclotomic subgroup; `base` is left as it was."""
    # A table entry costs a product, a square and six registers.
    narrow, wide = (signed_digits(abs(exponent), width) for width in (2, 3))
    table, digits = {1: base}, narrow
    if sum(map(bool, wide)) + 2 < sum(map(bool, narrow)):
        table[3], digits = local("cube", GT_WORDS), wide
        cyclotomic_square(table[3], base)
        gt_multiply(table[3], table[3], base)
    _triple(out, table[digits[0]])
    sign = 1  # conjugating the running power costs less than keeping inverses in the table
    for squarings, digit in runs(digits):
        _tripled_square.times(squarings // _UNROLL)(out, count=_UNROLL)
        _tripled_square.times(squarings % _UNROLL)(out, count=1)
        if digit * sign < 0:
            gt_conjugate(out)
            sign = -sign
        if digit:
            gt_multiply(out, out, table[abs(digit)])
    _third(out)
    if sign * exponent < 0:
        gt_conjugate(out)


@subroutine
def send_word(word: Ref) -> None:
    send(word[0].re())
    send(word[0].im())


@subroutine
def gt_send(f: Ref) -> None:
    for offset in range(f.words):
        send_word(f.part(offset))


@subroutine
def _clear_unless_zero(verdict: Ref, word: Ref) -> None:
    for lane in (word[0], word[0].im()):
        flag_if_zero(lane)
        verdict[0] = select(verdict[0], constant(0))


@subroutine
def send_is_one(f: Ref) -> None:
    """Sends 1 or 0, and spoils f."""
    verdict = local("verdict", 1)
    verdict[0] = constant(1)
    f[0] = f[0] - constant(1)
    for offset in range(f.words):
        _clear_unless_zero(verdict, f.part(offset))
    send(verdict[0])
