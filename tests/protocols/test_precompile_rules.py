"""Every precompile, by its EIP's own rules and against py_ecc."""

import json

import pytest
from py_ecc import optimized_bls12_381 as bls
from py_ecc import optimized_bn128 as bn
from py_ecc.bls import hash_to_curve as maps

from paircore import InputError, mul, precompile
from paircore.cli import main
from paircore.formats.elements import flattened
from tests.support.configurations import slow
from tests.support.precompiles import PUBLIC_FILES, balanced
from tests.support.public_vectors import public_json

P, R, MOST = bls.field_modulus, bls.curve_order, 2**256 - 1
GROUPS = {"g1": bls.G1, "g2": bls.G2}
ORDER_THREE = bls.FQ(0), bls.FQ(2), bls.FQ(1)


def run(name, data, on="model"):
    return precompile(name, data, on=on).output


def wide(point):
    x, y = (point[2], point[2]) if bls.is_inf(point) else bls.normalize(point)
    return b"".join(int(n).to_bytes(64) for c in (x, y) for n in getattr(c, "coeffs", [c]))


def narrow(k):
    return b"".join(int(n).to_bytes(32) for n in bn.normalize(bn.multiply(bn.G1, k)))


def test_eip196_fills_and_cuts_its_input():
    one, minus = narrow(1), narrow(bn.curve_order - 1)
    sums = {b"": bytes(64), one: one, one * 2 + b"x": narrow(2), one + minus: bytes(64)}
    for data, total in sums.items():
        assert run("bn254-add", data) == total
    assert run("bn254-mul", one + b"\1") == narrow(1 << 248)
    assert run("bn254-mul", one + MOST.to_bytes(32) + b"x") == narrow(MOST)
    assert run("bn254-mul", b"") == run("bn254-mul", one) == bytes(64)


@pytest.mark.parametrize("group", GROUPS)
def test_a_product_has_any_number_of_terms_and_any_scalars(group):
    terms = [(1, MOST), (2, R), (0, 5), (3, 0), (1, R - 1), (7, R + 1)]
    data = b"".join(wide(bls.multiply(GROUPS[group], a)) + k.to_bytes(32) for a, k in terms)
    total = wide(bls.multiply(GROUPS[group], sum(a * k for a, k in terms) % R))
    assert run(f"bls12-{group}msm", data) == total


@pytest.mark.parametrize("method", [{}, {"public": True}, slow({"comb": True})])
@pytest.mark.parametrize(("group", "count"), [("g1", 2), ("g1", 9), ("g2", 5)])
def test_mul_adds_its_terms_even_at_a_length_that_fits_both_groups(group, count, method):
    data = (wide(GROUPS[group]) + (3).to_bytes(32)) * count
    total = wide(bls.multiply(GROUPS[group], 3 * count))
    result = mul(data, format="eip2537", on="model", **method)
    assert result.output == total
    assert b"".join(number.to_bytes(64) for number in flattened(result.elements[group])) == total


def test_only_an_addition_takes_a_point_outside_the_subgroup():
    outsider = bls.add(ORDER_THREE, bls.G1)
    for a, b in ((ORDER_THREE, ORDER_THREE), (outsider, bls.G1), (outsider, bls.neg(outsider))):
        assert run("bls12-g1add", wide(a) + wide(b)) == wide(bls.add(a, b))
    for name, data, place in (
        ("bls12-g1msm", bytes(160) + wide(outsider) + bytes(32), r"terms\[1\]\.g1"),
        ("bls12-pairing", wide(outsider) + bytes(256), r"pairs\[0\]\.p"),
    ):
        with pytest.raises(InputError, match=f"{place}: .* outside the subgroup"):
            run(name, data)


def test_the_maps_are_py_eccs_at_their_edges():
    for u in (0, 1, P - 1):
        point = maps.clear_cofactor_G1(maps.map_to_curve_G1(bls.FQ(u)))
        assert run("bls12-map-fp-to-g1", u.to_bytes(64)) == wide(point)
    for u in ((0, 0), (0, P - 1), (2, 1)):
        point = maps.clear_cofactor_G2(maps.map_to_curve_G2(bls.FQ2(u)))
        assert run("bls12-map-fp2-to-g2", b"".join(n.to_bytes(64) for n in u)) == wide(point)


def test_a_failure_names_the_element_and_the_cause():
    g1, g2 = map(wide, GROUPS.values())
    for name, data, cause in (
        ("bn254-add", bytes(64) + b"\1", r"points\[1\]: not on the curve"),
        ("bn254-mul", bn.field_modulus.to_bytes(32), r"g1\[0\]: out of range"),
        ("bls12-g1add", g1, "invalid input length: 128 bytes, and EIP-2537 takes 256"),
        ("bls12-g1add", g1 + b"\x80" + g1[1:], r"points\[1\]: the top 16 bytes .* at byte 128"),
        ("bls12-g2add", g2 + g2[:-1] + b"\0", r"points\[1\]: not on the twist"),
        ("bls12-g1msm", b"", "invalid input length: 0"),
        ("bls12-g2msm", bytes(289), "invalid input length: 289"),
        ("bls12-g1msm", bytes(160 << 16), "too many terms"),
        ("bls12-map-fp-to-g1", P.to_bytes(64), "u: out of range"),
        ("bls12-map-fp2-to-g2", bytes(79) + b"\1" + bytes(48), "u: the top 16 .* at byte 64"),
    ):
        with pytest.raises(InputError, match=cause):
            run(name, data)


def test_a_false_pairing_check_is_an_output_and_not_a_failure(tmp_path, capsys):
    path = tmp_path / "in.hex"
    command = ["precompile", "bn254-pairing", str(path), "--on", "model", "--json"]
    for data, verdict in ((b"", 1), (balanced("eip197", error=1), 0)):
        path.write_text(data.hex())
        assert main(command) == 0
        assert json.loads(capsys.readouterr().out)["output"] == f"{verdict:064x}"
    path.write_text("00")
    assert main(command) == 2


@pytest.mark.slow
@pytest.mark.parametrize(("on", "step"), [("model", 1), ("x86-64", 1), ("rtl", 100)])
@pytest.mark.parametrize("name", PUBLIC_FILES)
def test_the_public_vectors_hold(name, on, step):
    for file in PUBLIC_FILES[name]:
        for case in public_json(file)[::step]:
            try:
                output = run(name, bytes.fromhex(case["Input"]), on).hex()
            except InputError:
                output = None
            assert output == case.get("Expected"), case["Name"]
