"""G1, G2 and GT by the textbook formulas, sharing nothing with the microcode."""

from functools import reduce

from paircore.curves import G1, G2, Curve
from paircore.curves.fp2 import Fp2

Point = tuple[Fp2, Fp2] | None
GT_ONE = (1,) + (0,) * 11
_POWERS_OF_W = (0, 2, 4, 1, 3, 5)


def _add(a: Point, b: Point) -> Point:
    if a is None or b is None:
        return a or b
    (x1, y1), (x2, y2) = a, b
    if x1 == x2 and y1 == -y2:
        return None
    slope = x1 * x1 * 3 / (y1 * 2) if a == b else (y2 - y1) / (x2 - x1)
    x = slope * slope - x1 - x2
    return x, slope * (x1 - x) - y1


def _repeated(combine, element, times: int):
    def step(total, bit):
        total = combine(total, total)
        return combine(total, element) if bit == "1" else total

    assert times > 0
    return reduce(step, f"{times:b}"[1:], element)


def g1_multiple(curve: Curve, point: G1, k: int) -> G1 | None:
    multiple = _repeated(_add, tuple(map(curve.field, point)), k)
    return multiple and tuple(c.re for c in multiple)


def g2_multiple(curve: Curve, point: G2, k: int) -> G2 | None:
    multiple = _repeated(_add, tuple(map(curve.twist_number, point)), k)
    return multiple and tuple(map(curve.twist_coefficients, multiple))


def gt_power(curve: Curve, gt: tuple[int, ...], k: int) -> tuple[int, ...]:
    field, xi = curve.field, curve.field(*curve.xi)

    def multiply(a: dict[int, Fp2], b: dict[int, Fp2]) -> dict[int, Fp2]:
        product = dict.fromkeys(_POWERS_OF_W, field(0))
        for i, x in a.items():
            for j, y in b.items():
                product[(i + j) % 6] += x * y * xi if i + j >= 6 else x * y
        return product

    element = dict(zip(_POWERS_OF_W, map(field, gt[0::2], gt[1::2]), strict=True))
    return tuple(n for c in _repeated(multiply, element, k).values() for n in (c.re, c.im))
