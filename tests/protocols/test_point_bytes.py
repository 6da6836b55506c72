"""Sums, multi-scalar products and the two forms of a point, against py_ecc."""

from functools import reduce
from random import Random

import pytest
from py_ecc import optimized_bls12_381 as ecc

from paircore import InputError, add_points, compress, decompress, msm
from paircore.curves import curve_named
from paircore.formats.elements import flattened
from paircore.formats.given import several
from paircore.microcode.groups import G1, G2
from paircore.microcode.programs.sums import terms_in_chunk
from paircore.protocols.points import converted, total
from tests.support import coded
from tests.support.configurations import slow
from tests.support.signatures import PACK, key, uncompressed

BLS = curve_named("bls12-381")
BOTH = pytest.mark.parametrize("group", ["g1", "g2"])
PLACES = pytest.mark.parametrize("on", ["model", slow("x86-64"), slow("rtl")])


@BOTH
@PLACES
def test_the_forms_convert_both_ways(group, on):
    secrets = [1, 2, 3, BLS.r - 2]
    short, long = ([form(group, k) for k in secrets] for form in (key, uncompressed))
    short.append(b"\xc0".ljust(len(short[0]), b"\0"))
    long.append(b"\x40".ljust(len(long[0]), b"\0"))
    assert decompress(short + long, group=group, on=on).points == long * 2
    assert compress(short + long, group=group, on=on).points == short * 2


@BOTH
@PLACES
def test_points_of_either_form_add_up(group, on):
    points = [key(group, 2), uncompressed(group, 2), key(group, 0), key(group, BLS.r - 1)]
    assert add_points(points, group=group, on=on).point == key(group, 3)
    assert add_points([], group=group, on=on).point == key(group, 0)


@BOTH
@pytest.mark.parametrize(("on", "count"), [("model", 9), slow("model", 70), slow("x86-64", 70)])
def test_a_product_agrees_with_py_ecc(group, on, count):
    random, generator = Random(count), getattr(ecc, group.upper())
    scalars = [0, 1, -1, 15, BLS.r + 2, BLS.seed**2, BLS.r // 2]
    scalars += [random.randrange(BLS.r) for _ in range(count - len(scalars))]
    points = reduce(lambda done, _: [*done, ecc.add(done[-1], generator)], scalars[1:], [generator])
    expected = sum(k * n for n, k in enumerate(scalars, start=1)) % BLS.r
    product = msm([*map(PACK[group], points)], scalars, group=group, compressed=False, on=on)
    assert product.point == uncompressed(group, expected)


def encoded(curve, group, point):
    size = (curve.p.bit_length() + 10) // 8
    numbers = (flattened([each])[::-1] for each in coded.numbers(group, point))
    return b"".join(number.to_bytes(size) for each in numbers for number in each)


@pytest.mark.parametrize("group", [G1, G2], ids=str)
@pytest.mark.parametrize("name", ["bn254", slow("bn258"), slow("bls12-638"), slow("bn638")])
def test_other_curves_have_their_own_sizes(name, group):
    session = coded.interpreting(name, "cpu")
    curve, k = session.curve, Random(name).randrange(session.curve.r)
    whole = encoded(curve, group, coded.times(curve, group, 3))
    (short,) = converted(session, group, several(whole, "x"), compressed=True)
    product = total(session, group, several([short, whole], "x"), [k, -2], compressed=False)
    assert (len(short), product) == (
        len(whole) // 2,
        encoded(curve, group, coded.times(curve, group, 3 * k - 6)),
    )
    with pytest.raises(InputError, match=r"^x: out of range"):
        converted(
            session, group, several(bytes([short[0] | 0x1F]) + short[1:], "x"), compressed=True
        )


@pytest.mark.parametrize("group", [G1, slow(G2)], ids=str)
def test_a_place_at_which_every_term_has_digits_is_sent_in_several_pieces(group):
    session = coded.interpreting("bn254", "cpu", validate=False)
    curve, count = session.curve, terms_in_chunk(session.design, group) + 1
    k, factors = Random(count).randrange(curve.r), range(1, count + 1)
    *points, expected = (
        encoded(curve, group, coded.times(curve, group, n)) for n in (*factors, k * sum(factors))
    )
    assert total(session, group, several(points, "x"), [k] * count, compressed=False) == expected


def changed(data, at, bits):
    return data[:at] + bytes([data[at] ^ bits]) + data[at + 1 :]


@BOTH
def test_a_bad_uncompressed_point_is_refused_by_name(group):
    good = uncompressed(group, 5)
    own = G1 if group == "g1" else G2
    for data, cause in [
        (changed(good, 0, 0x80), f"{len(good)} bytes.*a clear top bit"),
        (changed(good, 0, 0x20), "wrong flags: an uncompressed point"),
        (changed(good, 0, 0x40), "the flag for infinity"),
        (changed(good, len(good) - 48, 0x80), "out of range"),
        (changed(good, len(good) - 1, 1), "not on the"),
        (bytes(len(good)), "not on the"),
        (encoded(BLS, own, coded.outsiders(BLS, own)[0]), "on the .*, but outside the subgroup"),
    ]:
        with pytest.raises(InputError, match=rf"^points\[2\]: {cause}"):
            compress([good, good, data, good], group=group, on="model")
    with pytest.raises(InputError, match=r"^points\[2\]: on the"):
        msm([good, good, data, good], [5, 6, 7, 8], group=group, on="model")


@pytest.mark.parametrize(
    ("scalars", "cause"), [([1], "scalars: a list of 1"), ([1, "2"], r"scalars\[1\]: the text")]
)
def test_each_point_needs_an_integer(scalars, cause):
    with pytest.raises(InputError, match=f"^{cause}"):
        msm([key("g1", 1)] * 2, scalars, group="g1", on="model")
