"""The hard part of the final exponentiation on KSS18 curves."""

from paircore.compiler.trace import Ref, local, subroutine, the_curve
from paircore.microcode.field.gt import cyclotomic_square, gt_conjugate, gt_frobenius, gt_multiply
from paircore.microcode.pairing.powers import power, seed_power


@subroutine
def _times_power(out: Ref, base: Ref, *, exponent: int) -> None:
    factor = local("factor", out.words)
    power(factor, base, exponent)
    gt_multiply(out, out, factor)


@subroutine
def _times_image(out: Ref, base: Ref, *, times: int) -> None:
    image = local("image", out.words)
    gt_frobenius(image, base, power=times)
    gt_multiply(out, out, image)


@subroutine
def kss18_peer_part(f: Ref) -> None:
    """The power 3 (z / 7)^2 of the hard part (Fuentes-Castaneda et al.), whose digits in p are:

    l5 = z^2 m + 3, where m = z^2 + 5z + 7    l4 = -3z l5 - 49m    l1 = 2 l4 + z l5
    l3 = 2z^2 l5 + 35z m                      l0 = z^2 l5 + 21z m  l2 = 2 l5 - z l0
    """
    a, b, c, d = (local(name, f.words) for name in "abcd")
    seed_power(a, f)
    seed_power(d, a)
    _times_power(d, a, exponent=5)
    _times_power(d, f, exponent=7)  # m
    power(b, d, 7)
    seed_power(c, d)
    power(a, c, 7)  # 7z m
    seed_power(d, c)
    _times_power(d, f, exponent=3)  # l5

    gt_frobenius(f, d, power=5)
    cyclotomic_square(c, d)
    _times_image(f, c, times=2)
    seed_power(c, d)  # z l5
    power(d, b, 7)
    _times_power(d, c, exponent=3)
    gt_conjugate(d)  # l4
    _times_image(f, d, times=4)
    cyclotomic_square(d, d)
    gt_multiply(d, d, c)  # l1
    _times_image(f, d, times=1)

    seed_power(b, c)
    cyclotomic_square(d, b)
    _times_power(d, a, exponent=5)  # l3
    _times_image(f, d, times=3)
    _times_power(b, a, exponent=3)  # l0
    gt_multiply(f, f, b)
    seed_power(c, b)
    gt_conjugate(c)
    _times_image(f, c, times=2)


@subroutine
def _seed_power_in_gt(x: Ref) -> None:
    """In place. There z = p^4 - 3p."""
    image = local("image", x.words)
    gt_frobenius(image, x, power=1)
    gt_conjugate(image)
    gt_frobenius(x, x, power=4)
    gt_multiply(x, x, image)
    cyclotomic_square(image, image)
    gt_multiply(x, x, image)


@subroutine
def kss18_root(f: Ref) -> None:
    """Undoes that power. With n = (z - 14) / 21, its inverse modulo r is:

    -(n z^3 + (14n + 10)(z^2 - z) + 17 (3n + 2))
    """
    a, b, c = (local(name, f.words) for name in "abc")
    power(a, f, (the_curve().seed - 14) // 21)
    gt_multiply(b, a, f)
    cyclotomic_square(c, b)
    gt_multiply(c, c, a)  # 3n + 2
    cyclotomic_square(f, c)
    gt_multiply(b, b, f)
    cyclotomic_square(b, b)  # 14n + 10
    for _ in range(2):
        _seed_power_in_gt(a)
        gt_multiply(a, a, b)
        gt_conjugate(b)
    _seed_power_in_gt(a)
    power(f, c, 17)
    gt_multiply(f, f, a)
    gt_conjugate(f)
