"""What a machine pays for field operations. The choice of formulas and powers follows from it."""

from dataclasses import dataclass

PRODUCT = 2  # in Fp: the product itself and its reduction, which take about the same time


@dataclass(frozen=True)
class Costs:
    """Estimates, on the scale of PRODUCT."""

    access: float  # reading or writing one word
    inversion: float  # in Fp


# As on `fast` with a 256-bit p: a port moves four words in the time of a product, and an inversion
# is a chain of 310 products that each wait for the last.
CORE_COSTS = Costs(access=PRODUCT / 4, inversion=310 * 3 * PRODUCT)
CPU_COSTS = Costs(access=0, inversion=100)  # it inverts by a gcd
