"""The product of pairings with one fixed argument."""

from itertools import count

import pytest

from paircore import InputError
from paircore.curves import curve_named
from paircore.curves.groups import square_root
from paircore.formats.place import Place
from paircore.jobs.pairings import lines_of, mixed_product
from paircore.jobs.session import Session
from paircore.microcode.costs import CPU_COSTS
from paircore.microcode.design import Design
from tests.support.interpreted import CORE_WORDS, CPU_WORDS, Interpreted
from tests.support.plain_groups import g1_multiple, g2_multiple, gt_power

CURVE, HERE = curve_named("bn254n"), Place("test")


def product(design, qs):
    """Of e(2P, 3Q), which is fixed, and e(P, q) for each q."""
    curve, session = design.curve, Session(Interpreted(design))
    (lines,) = lines_of(session, [(g2_multiple(curve, curve.g2, 3), HERE)])
    pairs = [((curve.g1, HERE), (q, HERE[i])) for i, q in enumerate(qs)]
    return mixed_product(session, (g1_multiple(curve, curve.g1, 2), HERE), (lines, HERE), pairs)


@pytest.mark.parametrize(
    ("design", "ordinary"),
    [
        (Design(CURVE, CORE_WORDS), 0),
        (Design(CURVE, CORE_WORDS), 5),
        (Design(curve_named("bls12-381"), CPU_WORDS, squaring="compressed", costs=CPU_COSTS), 1),
    ],
)
def test_the_product_is_bilinear(design, ordinary):
    curve, factors = design.curve, range(1, ordinary + 1)
    qs = [g2_multiple(curve, curve.g2, k) for k in factors]
    assert product(design, qs) == gt_power(curve, curve.gt, 6 + sum(factors))


def test_a_point_outside_g2_is_named_though_its_chunk_is_checked_as_one():
    xs = map(CURVE.field, count(1))
    x, y = next((x, y) for x in xs if (y := square_root(x * x * x + CURVE.twist_b)))
    with pytest.raises(InputError, match=r"\[0\]: on the twist, but outside"):
        product(Design(CURVE, CORE_WORDS), [((x.re, x.im), (y.re, y.im)), CURVE.g2])
