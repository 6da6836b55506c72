"""The number format of firmware/hmm.h: polynomials in t = 2^63 + s."""

from dataclasses import dataclass

from paircore.curves import BN, Curve

LIMB_BITS = 64
COEFFICIENTS = 5
MAX_GAIN = 1 << 13  # of one sum
OFFSET_LIMIT = 1 << 15  # of |s|

_POWER = 1 << 63
_RECIPROCAL_BITS = 32


def suits(curve: Curve, limb_bits: int) -> bool:
    near = abs(abs(curve.seed) - _POWER) < OFFSET_LIMIT
    return curve.family is BN and limb_bits == LIMB_BITS and near


@dataclass(frozen=True)
class HmmFormat:
    seed: int

    @property
    def t(self) -> int:
        return abs(self.seed)

    @property
    def polynomial(self) -> list[int]:
        """p in t, the lowest coefficient first."""
        sign = -1 if self.seed < 0 else 1
        return [c * sign**i for i, c in enumerate(BN.modulus)]

    @property
    def p(self) -> int:
        return sum(c * int(self.t**i) for i, c in enumerate(self.polynomial))

    @property
    def radix(self) -> int:
        """Montgomery's R."""
        return int(self.t ** (COEFFICIENTS - 1))

    def encode(self, x: int) -> list[int]:
        p, t = self.p, self.t
        rest = (x * self.radix + p // 2) % p - p // 2
        low = []
        for _ in range(COEFFICIENTS - 1):
            rest, digit = divmod(rest + t // 2, t)
            low.append(digit - t // 2)
        return [*low, rest]

    def literal(self, x: int) -> str:
        return ", ".join(f"{c % (1 << LIMB_BITS):#x}u" for c in self.encode(x))

    def defines(self) -> dict[str, str]:
        """The macros of pc_prime.h that HMM adds to the prime's own."""
        return {
            "PC_HMM_OFFSET": f"({self.t - _POWER})",
            "PC_HMM_POLYNOMIAL": ", ".join(map(str, self.polynomial)),
            "PC_HMM_RECIPROCAL": str(round((1 << _RECIPROCAL_BITS) / self.polynomial[-1])),
            "PC_HMM_RADIX_SQUARED": self.literal(self.radix),
        }
