"""f^((p^k - 1) / r) in place, or the fixed power of that which other libraries return."""

from paircore.compiler.trace import Ref, invert, local, subroutine, the_curve
from paircore.curves import BN, KSS18
from paircore.microcode.design import the_design
from paircore.microcode.field import twist
from paircore.microcode.field.gt import (
    cyclotomic_square,
    gt_conjugate,
    gt_frobenius,
    gt_inverse,
    gt_multiply,
)
from paircore.microcode.field.tower import gt_load, the_tower
from paircore.microcode.options import Option
from paircore.microcode.pairing.kss18 import kss18_peer_part, kss18_root
from paircore.microcode.pairing.powers import compresses, power, seed_power


@subroutine
def final_exponentiation(f: Ref) -> None:
    easy_part(f)
    hard_part(f)


def peer_exponentiation(f: Ref) -> None:
    """On a BN or BLS12 curve, the cheaper power whatever the options. It is coprime to r."""
    easy_part(f)
    (_bn_peer_part if the_curve().family == BN else _bls_peer_part)(f)


def hard_part(f: Ref) -> None:
    family = the_curve().family
    if family == KSS18:
        kss18_peer_part(f)
        kss18_root.when(Option.PEER_POWER, is_set=False)(f)
        return
    bn = family == BN
    exact, peer = (_bn_hard_part, _bn_peer_part) if bn else (_bls_hard_part, _bls_peer_part)
    exact.when(Option.PEER_POWER, is_set=False)(f)
    peer.when(Option.PEER_POWER)(f)


@subroutine
def easy_part(f: Ref) -> None:
    """The power (p^(k/2) - 1)(p^(k/6) + 1), which leads into the cyclotomic subgroup."""
    g = local("g", f.words)
    if not the_design().costs.inverts_aside:
        gt_inverse(g, f)
        _ease(f, g)
        return
    # With n / f in place of 1 / f, for an n in Fp, the power is n^2 times too large.
    words, number = gt_load(f).inverse_parts()
    cofactor, excess = g.part(0, len(words)), local("excess", 1)
    cofactor.store(words)
    excess[0] = twist.norm_of(number).square()
    invert(excess)
    g.store(the_tower().inverse(f, cofactor.load()))
    _ease(f, g)
    f.store([word * excess[0].re() for word in f])


def _ease(f: Ref, inverse: Ref) -> None:
    gt_conjugate(f)
    gt_multiply(f, f, inverse)
    gt_frobenius(inverse, f, power=the_curve().twist_degree)
    gt_multiply(f, f, inverse)


@subroutine
def _bn_hard_part(f: Ref) -> None:
    """The addition chain of Scott et al., run on inverses so that few values need conjugating."""
    a, b, c, d = (local(name, f.words) for name in "abcd")
    seed_power(a, f)
    seed_power(b, a)
    seed_power(c, b)

    gt_frobenius(d, c, power=1)
    gt_multiply(c, c, d)
    cyclotomic_square(c, c)
    gt_frobenius(d, b, power=1)
    gt_multiply(d, d, a)
    gt_multiply(c, c, d)
    gt_multiply(c, c, b)  # 1 / (y6^2 y4 y5)

    gt_frobenius(a, a, power=1)
    gt_multiply(a, a, b)
    gt_multiply(a, a, c)
    gt_frobenius(b, b, power=2)
    gt_conjugate(b)
    gt_multiply(c, c, b)
    cyclotomic_square(a, a)
    gt_multiply(a, a, c)
    cyclotomic_square(a, a)  # 1 / (y2^2 y3^4 y4^6 y5^10 y6^12)

    gt_multiply(c, a, f)
    cyclotomic_square(c, c)
    gt_multiply(c, c, a)
    gt_conjugate(c)  # all but y0

    gt_frobenius(a, f, power=2)
    gt_multiply(c, c, a)
    gt_multiply(f, f, a)
    gt_frobenius(f, f, power=1)
    gt_multiply(f, f, c)


@subroutine
def _bn_peer_part(f: Ref) -> None:
    """The 2z(6z^2 + 3z + 1)-th power of the hard part (Fuentes-Castaneda et al.)."""
    a, b, c, d = (local(name, f.words) for name in "abcd")
    seed_power(a, f)
    cyclotomic_square(a, a)  # 2z
    cyclotomic_square(b, a)
    gt_multiply(b, b, a)  # 6z
    seed_power(c, b)  # 6z^2
    gt_multiply(b, b, c)
    seed_power(d, c)
    cyclotomic_square(d, d)
    gt_conjugate(a)
    gt_multiply(b, b, d)  # 12z^3 + 6z^2 + 6z, the digit of p^2
    gt_multiply(a, a, b)  # the digit of p
    gt_conjugate(f)
    gt_multiply(d, a, f)  # the digit of p^3
    gt_conjugate(f)
    gt_multiply(f, f, c)
    gt_multiply(f, f, b)  # the digit of 1
    _times_frobenius(f, a, power=1)
    _times_frobenius(f, b, power=2)
    gt_frobenius(d, d, power=1)
    _times_frobenius(f, d, power=2)


def _times_frobenius(f: Ref, factor: Ref, power: int) -> None:
    gt_frobenius(factor, factor, power=power)
    gt_multiply(f, f, factor)


def _times_inverse(out: Ref, factor: Ref) -> None:
    gt_conjugate(factor)
    gt_multiply(out, out, factor)
    gt_conjugate(factor)


@subroutine
def _bls_hard_part(f: Ref) -> None:
    """(z - 1)^2 / 3 * (z + p)(z^2 + p^2 - 1) + 1 (Hayashida, Hayasaka and Teruya).

    On BLS24 the last factor is (z^2 + p^2)(z^4 + p^4 - 1).
    """
    a = local("a", f.words)
    # Beside an inline `_finish`, this power's table needs a routine of its own to be freed.
    (_dense_power if compresses() else _dense_power.function)(a, f)
    _finish(f, a)


@subroutine
def _dense_power(out: Ref, base: Ref) -> None:
    power(out, base, (the_curve().seed - 1) // 3)


@subroutine
def _bls_peer_part(f: Ref) -> None:
    """The cube of the hard part, in which every exponent is as sparse as the seed."""
    a, square = local("a", f.words), local("square", f.words)
    seed_power(a, f)
    _times_inverse(a, f)
    cyclotomic_square(square, f)
    gt_multiply(f, f, square)
    _finish(f, a)


def _finish(f: Ref, a: Ref) -> None:
    """Inline if the powers decompress, as their inversion takes two levels of the call stack."""
    (_bls_finish.function if compresses() else _bls_finish)(f, a)


@subroutine
def _bls_finish(f: Ref, a: Ref) -> None:
    """f times a to the power of z - 1 and the hard part's other factors."""
    b, degree = local("b", f.words), the_curve().twist_degree
    seed_power(b, a)
    _times_inverse(b, a)
    seed_power(a, b)
    _times_frobenius(a, b, power=1)
    if degree == 4:
        c = local("c", f.words)
        seed_power(b, a)
        seed_power(c, b)
        gt_frobenius(a, a, power=2)
        gt_multiply(a, a, c)
    _times_inverse(f, a)
    gt_frobenius(b, a, power=degree)
    gt_multiply(f, f, b)
    for _ in range(degree // 2):
        seed_power(b, a)
        seed_power(a, b)
    gt_multiply(f, f, a)
