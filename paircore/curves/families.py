"""The families of pairing-friendly curves, as polynomials in the seed."""

from dataclasses import dataclass
from math import isqrt

Multiple = tuple[int, int]
"""(sign, power) stands for sign * p^power."""


def evaluate(polynomial: tuple[int, ...], at: int) -> int:
    """Coefficients are listed lowest first."""
    return sum(coefficient * at**i for i, coefficient in enumerate(polynomial))


@dataclass(frozen=True)
class Family:
    """Polynomials are lowest coefficient first.

    The optimal ate pairing walks to [loop]Q, then adds each `closing` multiple of Q, and so
    arrives at the multiple `end`.
    """

    name: str
    degree: int  # of the embedding
    modulus: tuple[int, ...]  # modulus_factor times p
    modulus_factor: int
    order: tuple[int, ...]  # order_factor times r
    frobenius_trace: tuple[int, ...]  # trace_factor times it
    loop: tuple[int, ...] = (0, 1)
    closing: tuple[Multiple, ...] = ()
    end: Multiple = (1, 1)
    order_factor: int = 1
    trace_factor: int = 1

    @property
    def twist_degree(self) -> int:
        """Of the field that G2 lies over."""
        return self.degree // 6

    def p(self, seed: int) -> int:
        return evaluate(self.modulus, seed) // self.modulus_factor

    def r(self, seed: int) -> int:
        return evaluate(self.order, seed) // self.order_factor

    def trace(self, seed: int) -> int:
        return evaluate(self.frobenius_trace, seed) // self.trace_factor

    def cofactor(self, seed: int) -> int:
        return (self.p(seed) + 1 - self.trace(seed)) // self.r(seed)

    def twist_cofactor(self, seed: int) -> int:
        """Of the two sextic twists, r divides the order of one."""
        p, r, earlier, trace = self.p(seed), self.r(seed), 2, self.trace(seed)
        for _ in range(self.twist_degree - 1):
            earlier, trace = trace, trace * self.trace(seed) - p * earlier
        size: int = p**self.twist_degree
        root = isqrt(3 * (4 * size - trace * trace))
        orders = (size + 1 - (trace + signed) // 2 for signed in (root, -root))
        return next(order // r for order in orders if order % r == 0)


BN = Family(
    *("bn", 12, (1, 6, 24, 36, 36), 1, (1, 6, 18, 36, 36), (1, 0, 6)),
    loop=(2, 6),
    closing=((1, 1), (-1, 2)),
    end=(-1, 3),
)
BLS12 = Family("bls12", 12, (1, 1, 0, 2, 0, -2, 1), 3, (1, 0, -1, 0, 1), (1, 1))
KSS18 = Family(
    *("kss18", 18, (2401, 1763, 343, 259, 188, 37, 7, 5, 1), 21),
    *((343, 0, 0, 37, 0, 0, 1), (7, 16, 0, 0, 1)),
    closing=((1, 1),) * 3,
    end=(1, 4),
    order_factor=343,
    trace_factor=7,
)
BLS24 = Family(
    "bls24", 24, (1, 1, 1, 0, -1, 2, -1, 0, 1, -2, 1), 3, (1, 0, 0, 0, -1, 0, 0, 0, 1), (1, 1)
)
FAMILIES = {family.name: family for family in (BN, BLS12, KSS18, BLS24)}
