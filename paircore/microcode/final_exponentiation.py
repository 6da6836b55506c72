"""f^((p^12 - 1) / r), in place."""

from __future__ import annotations

from paircore.compiler.trace import Ref, local, subroutine, the_curve
from paircore.microcode.gt import (
    cyclotomic_square,
    gt_conjugate,
    gt_frobenius,
    gt_inverse,
    gt_multiply,
    power,
)
from paircore.microcode.tower import GT_WORDS


@subroutine
def final_exponentiation(f: Ref) -> None:
    _easy_part(f)
    _bn_hard_part(f)


@subroutine
def _easy_part(f: Ref) -> None:
    """The power (p^6 - 1)(p^2 + 1), which leads into the cyclotomic subgroup."""
    g = local("g", GT_WORDS)
    gt_inverse(g, f)
    gt_conjugate(f)
    gt_multiply(f, f, g)
    gt_frobenius(g, f, power=2)
    gt_multiply(f, f, g)


@subroutine
def _seed_power(out: Ref, base: Ref) -> None:
    power(out, base, the_curve().seed)


@subroutine
def _bn_hard_part(f: Ref) -> None:
    """The addition chain of Scott et al., run on inverses so that few values need conjugating."""
    a, b, c, d = (local(name, GT_WORDS) for name in "abcd")
    _seed_power(a, f)
    _seed_power(b, a)
    _seed_power(c, b)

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

    gt_frobenius(a, f, power=1)
    gt_frobenius(b, f, power=2)
    gt_multiply(c, c, a)
    gt_multiply(c, c, b)
    gt_frobenius(b, b, power=1)
    gt_multiply(f, c, b)
