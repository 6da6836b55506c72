"""What sets bls12-377 apart: an even order, 2^46 dividing p - 1, and vectors of its own."""

from itertools import count

import pytest

import paircore
from paircore import InputError
from paircore.curves import curve_named
from paircore.curves.groups import add, multiple, square_root
from paircore.formats import Pair
from paircore.formats.elements import flattened
from paircore.formats.given import Given
from paircore.formats.place import Place
from paircore.jobs.session import Session
from paircore.microcode.design import Design
from paircore.microcode.groups import G1, G2
from paircore.protocols.points import converted
from tests.support.configurations import slow
from tests.support.interpreted import CORE_WORDS, Interpreted
from tests.support.multiples import METHODS, cases
from tests.support.plain_groups import g1_multiple, g2_multiple
from tests.support.precompiles import balanced
from tests.support.proofs import forged
from tests.support.public_vectors import public_json
from tests.support.vectors import refusal

CURVE = curve_named("bls12-377")
CAUSES = {
    "invalid input length": "invalid input length",
    "invalid field element top bytes": "top 16 bytes",
    "must be less than modulus": "out of range",
    "point is not on curve": "not on the",
    "g1 point is not on correct subgroup": "outside the subgroup G1",
}
GNARK_GENERATORS = {  # as gnark-crypto compresses them
    G1: "a08848defe740a67c8fc6225bf87ff5485951e2caa9d41bb"
    "188282c8bd37cb5cd5481512ffcd394eeab9b16eb21be9ef",
    G2: "a0ea6040e700403170dc5a51b1b140d5532777ee6651cecbe7223ece0799c9de"
    "5cf89984bff76fe6b26bfefa6ea16afe018480be71c785fec89630a2a3841d01"
    "c565f071203e50317ea501f557db6b9b71889f52bb53540274e3e48f7c005196",
}


def interpreted():
    return Session(Interpreted(Design(CURVE, CORE_WORDS)))


def packed(point):
    x, y = ([c] if isinstance(c, int) else c[::-1] for c in point)
    data, is_larger = b"".join(n.to_bytes(48) for n in x), list(y) > [-n % CURVE.p for n in y]
    return bytes([data[0] | 0x80 | 0x20 * is_larger]) + data[1:]


def assert_holds(case, output):
    data = bytes.fromhex(case["input"])
    if case["output"] is None:
        with pytest.raises(InputError, match=CAUSES[case["error"]]):
            output(data)
    else:
        assert output(data).hex() == case["output"], case["name"]


def points_of_even_order():
    """Of order 2, 6 and 2^k for the largest k, alone and added to the generator."""
    field, order = CURVE.field, CURVE.family.cofactor(CURVE.seed) * CURVE.r
    lifts = ((x, square_root(x**3 + field(CURVE.b))) for x in map(field, count(3)))
    powers = (multiple(point, order // (order & -order)) for point in lifts if point[1])
    longest = next(point for point in powers if multiple(point, 1 << 45))
    small = [(field(-1), field(0)), (field(2), field(3)), longest]
    shifted = [add(point, tuple(map(field, CURVE.g1))) for point in small]
    return [(x.re, y.re) for x, y in small + shifted]


def test_no_point_of_even_order_passes_for_one_of_g1(monkeypatch):
    """The complete formulas have exceptions on such points."""
    target = interpreted().target
    for module in ("pairing", "multiplication"):
        monkeypatch.setattr(f"paircore.api.{module}.choose_target", lambda *_, **__: target)
    for point in points_of_even_order():
        assert "outside the subgroup G1" in refusal([Pair(point, CURVE.g2)], curve=CURVE.name)
        with pytest.raises(InputError, match="outside the subgroup G1"):
            paircore.mul({"k": 2, "g1": point}, curve=CURVE.name)
        with pytest.raises(InputError, match="outside the subgroup G1"):
            converted(interpreted(), G1, [Given(packed(point), Place("x"))], compressed=False)


@pytest.mark.parametrize("group", GNARK_GENERATORS, ids=str)
def test_points_decompress_as_gnark_crypto_compresses_them(group):
    data, generator = bytes.fromhex(GNARK_GENERATORS[group]), getattr(CURVE, group.name)
    (whole,) = converted(interpreted(), group, [Given(data, Place("point"))], compressed=False)
    coordinates = (flattened([coordinate])[::-1] for coordinate in generator)
    assert whole == b"".join(number.to_bytes(48) for each in coordinates for number in each)
    assert packed(generator) == data


@pytest.mark.parametrize("group", ["g1", "g2"])
def test_the_sswu_suites_are_refused(group):
    dst = f"BLS12377{group.upper()}_XMD:SHA-256_SSWU_RO_"
    with pytest.raises(InputError, match="on bls12-377 paircore has SVDW"):
        paircore.hash_to_curve(b"abc", group=group, dst=dst, on="model")


@pytest.mark.parametrize("on", ["model", slow("rtl"), slow("x86-64")])
def test_the_public_pairing_checks_hold(on):
    def output(data):
        return paircore.check(data, format="eip2539", on=on).result.to_bytes(32)

    for case in public_json("bls12-377/pairing.json"):
        assert_holds(case, output)


@pytest.mark.slow
@pytest.mark.parametrize("on", ["model", "rtl", "x86-64"])
@pytest.mark.parametrize("file", ["mul_G1", "mul_G2"])
def test_the_public_multiplications_hold(file, on):
    for case in public_json(f"bls12-377/{file}.json"):
        assert_holds(case, lambda data: paircore.mul(data, format="eip2539", on=on).output)


@pytest.mark.slow
def test_the_suite_runs_every_kind_of_job():
    chip = {"on": "model", "profile": "suite"}
    assert paircore.check(balanced("eip2539"), format="eip2539", **chip)
    assert paircore.groth16(*forged(CURVE.name, [3]), **chip)
    given, expected = cases(CURVE.name)[-1]
    for method in METHODS.values():
        assert paircore.mul(given, **method, **chip).elements == expected
    multiples = {"g1": g1_multiple, "g2": g2_multiple}
    for keys, group in (("g1", "g2"), ("g2", "g1")):
        dst = f"BLS_SIG_BLS12377{group.upper()}_XMD:SHA-256_SVDW_RO_NUL_"
        hashed = paircore.hash_to_curve(b"abc", group=group, dst=dst, **chip).point
        key = packed(multiples[keys](CURVE, getattr(CURVE, keys), 5))
        signature = packed(multiples[group](CURVE, hashed, 5))
        assert paircore.bls_verify(key, signature, b"abc", dst=dst, **chip)
        assert not paircore.bls_verify(key, signature, b"abd", dst=dst, **chip)
