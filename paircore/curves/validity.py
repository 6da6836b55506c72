"""What a curve must satisfy for the core to compute its pairing and to validate its points."""

from functools import cache
from math import gcd

from paircore.curves.curve import Curve
from paircore.curves.families import BN, KSS18, Family, evaluate
from paircore.curves.fp2 import Fp2
from paircore.curves.groups import multiple, point_of_order

MIN_BITS, MAX_BITS = 64, 640
BETAS = (-1, -5)  # the values of u^2 that the RTL is tested with
KSS18_BETA = -2


@cache
def problem_with(curve: Curve) -> tuple[str, str] | None:
    """The first constant that is wrong, and why."""
    if cause := seed_problem(curve.family, curve.seed):
        return "seed", cause
    if curve.family == KSS18:
        if curve.xi != (0, 1):
            return "xi", "on a kss18 curve it must be [0, 1], so that w^6 generates Fp3"
        if curve.beta != KSS18_BETA:
            return "beta", f"on a kss18 curve it must be {KSS18_BETA}"
    elif curve.beta not in betas_for(curve.p):
        choices = " or ".join(map(str, betas_for(curve.p)))
        return "beta", f"u^2 must be {choices} for this p: -1 or -5, and not a square"
    if not is_tower(curve.field(*curve.xi)):
        return "xi", f"a square or a cube in Fp2, so w^{curve.degree // 2} = xi gives no field"
    b = curve.field(curve.b)
    if b.re == 0 or not point_of_order(curve.r, curve.family.cofactor(curve.seed), b):
        return "b", "with this b, the curve has no subgroup of order r"
    cofactor = curve.family.twist_cofactor(curve.seed)
    if curve.degree == 12 and not point_of_order(curve.r, cofactor, curve.twist_b):
        other = "M" if curve.twist == "D" else "D"
        return "twist", f"with this b and xi, the twist of order r is {other}"
    if not curve.holds(curve.g1):
        return "g1", "not on the curve, or not below p"
    if multiple((curve.field(curve.g1[0]), curve.field(curve.g1[1])), curve.r):
        return "g1", "on the curve, but not of order r"
    if not curve.twist_holds(curve.g2):
        return "g2", "not on the twist, or not below p; the form is [[x0, x1], [y0, y1]]"
    if multiple((curve.twist_number(curve.g2[0]), curve.twist_number(curve.g2[1])), curve.r):
        return "g2", "on the twist, but not of order r"
    if any(number >= curve.p for number in curve.gt):
        return "gt", "not below p"
    return None


def seed_problem(family: Family, seed: int) -> str | None:
    from sympy import isprime  # slow to import

    p, r = family.p(seed), family.r(seed)
    if not MIN_BITS <= p.bit_length() <= MAX_BITS:
        return f"p has {p.bit_length()} bits; the core takes {MIN_BITS} to {MAX_BITS}"
    if family == KSS18 and seed % 42 != 14:
        return "a kss18 seed must be 14 modulo 42"
    if evaluate(family.modulus, seed) % family.modulus_factor:
        return f"p is not an integer: a {family.name} seed must be 1 modulo 3"
    for name, number in (("r", r), ("p", p)):
        if not isprime(number):
            return f"{name} is not prime"
    if family == KSS18 and pow(KSS18_BETA, (p - 1) // 2, p) == 1:
        return f"{KSS18_BETA} is a square modulo p, and the tower needs it for w^18"
    if family != KSS18 and not betas_for(p):
        return "-1 and -5 are both squares modulo p, and the core needs one of them for u^2"
    for check, (degree, cofactor) in subgroup_checks(family, seed).items():
        if gcd(degree, cofactor) != 1:
            return f"the subgroup check {check} could pass a point of the wrong order"
    return None


def betas_for(p: int) -> list[int]:
    return [beta for beta in BETAS if pow(beta, (p - 1) // 2, p) != 1]


def is_tower(xi: Fp2) -> bool:
    """Whether w^6 - xi is irreducible over Fp2."""
    field = xi.field
    return all(xi ** ((field.p**2 - 1) // n) not in (field(0), field(1)) for n in (2, 3))


def subgroup_checks(family: Family, z: int) -> dict[str, tuple[int, int]]:
    """For each check of G2, its endomorphism's degree and the group's cofactor.

    The order of a point that passes divides that degree, so the two must be coprime. The check of
    G1 has degree r, and is always sound.
    """

    def on_twist(*polynomial: int) -> tuple[int, int]:
        return _degree(polynomial, family.trace(z), family.p(z)), family.twist_cofactor(z)

    if family == KSS18:
        return {"[z]Q + 3 psi(Q) = psi^4(Q)": on_twist(z, 3, 0, 0, -1)}
    if family == BN:
        return {
            "[6z+2]Q + psi(Q) - psi^2(Q) + psi^3(Q) = 0": on_twist(6 * z + 2, 1, -1, 1),
            "psi(Q) = [6z^2]Q": on_twist(-6 * z * z, 1),
        }
    return {"psi(Q) = [z]Q": on_twist(-z, 1)}


def _degree(polynomial: tuple[int, ...], trace: int, norm: int) -> int:
    """Of polynomial(f), for an endomorphism with f^2 - trace * f + norm = 0."""
    a = b = 0  # a + b * f, by Horner's rule
    for coefficient in reversed(polynomial):
        a, b = coefficient - b * norm, a + b * trace
    return a * a + a * b * trace + b * b * norm
