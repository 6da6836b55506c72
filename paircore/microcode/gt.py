"""Subroutines on Fp12 variables. An output may be one of the inputs."""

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
)
from paircore.microcode.tower import Fp6, Fp12, fp2_norm


@subroutine
def gt_one(f: Ref) -> None:
    f.store(Fp12.sparse({0: constant(1)}))


@subroutine
def gt_square(f: Ref) -> None:
    f.store(Fp12.load(f).square())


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
    norm[0] = fp2_norm(norm2)
    invert(norm)
    inverse_norm = Fp6(*cofactor.load()).scale(norm[0].re())
    f = Fp12.load(a)
    out.store(Fp12(f.even * inverse_norm, -(f.odd * inverse_norm)))


@subroutine
def cyclotomic_square(out: Ref, a: Ref) -> None:
    out.store(Fp12.load(a).cyclotomic_square(tripled=False))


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
