"""Groth16 verification, on proofs forged with a known trapdoor and on other people's."""

import json
import random

import pytest

from paircore import InputError, groth16
from paircore.cli import main
from paircore.curves import curve_named
from tests.support.proofs import forged
from tests.support.public_vectors import public_path
from tests.support.vectors import vectors

CURVES = ["bn128", "bls12381", pytest.param("bls12377", marks=pytest.mark.slow)]


@pytest.mark.parametrize("name", CURVES)
@pytest.mark.parametrize("count", [0, 2, 30])
def test_a_proof_holds_and_a_changed_one_does_not(name, count):
    r, rng = curve_named(name).r, random.Random(count)
    inputs = [r - 1, 0, *(rng.randrange(r) for _ in range(count))][:count]
    key, proof, public = forged(name, inputs)
    assert groth16(key, proof, public, on="model")
    if count:
        assert not groth16(key, proof, [*public[:-1], "1"], on="model")
    else:
        assert not groth16(key, proof | {"pi_c": proof["pi_a"]}, public, on="model")


@pytest.mark.parametrize(
    ("inputs", "ic"),
    [([1, 1], [5, 5, 5]), ([1], [5, -5]), ([3, 3], [7, 5, -5]), ([9, 4], [0, 0, 3])],
    ids=["equal points", "the sum is infinity", "opposite points", "points at infinity"],
)
def test_the_combination_is_right_at_its_special_cases(inputs, ic):
    key, proof, public = forged("bn128", inputs, ic)
    assert groth16(key, proof, public, on="model")
    assert not groth16(key, proof, [*public[:-1], "2"], on="model")


def test_bad_files_are_refused_with_their_place():
    curve = curve_named("bls12381")
    key, proof, public = forged("bls12381", [1, 2])
    refused = {entry["name"]: entry["pairs"][0] for entry in vectors(curve.name)["refused"]}
    bad_p, bad_q = refused["p of small order"]["p"], refused["q outside the subgroup"]["q"]
    for files, cause in (
        ((key, proof, ["1", str(curve.r + 2)]), r"public: \[1\]: not below the group order"),
        ((key, proof, ["1", str(curve.r)]), "not below the group order"),
        ((key, proof, ["1"]), "1 public inputs, but the key takes 2"),
        ((key | {"nPublic": 3}, proof, public), "vk: IC: 3 points"),
        ((key | {"protocol": "plonk"}, proof, public), "only groth16"),
        ((proof, key, public), "is this file a verification key"),
        ((key, proof | {"curve": "bn128"}, public), "proof: curve: bn254, but"),
        ((key, proof | {"pi_a": ["1", "2", "3"]}, public), r"pi_a\[2\]: not affine"),
        ((key, proof | {"pi_a": ["1", "2", "1"]}, public), "proof: pi_a: not on the curve"),
        ((key, proof | {"pi_c": bad_p}, public), "proof: pi_c: .* outside the subgroup G1"),
        ((key, proof | {"pi_b": bad_q}, public), "proof: pi_b: .* outside the subgroup G2"),
        ((key | {"vk_gamma_2": bad_q}, proof, public), "vk: vk_gamma_2: .* subgroup G2"),
        ((key | {"IC": [*key["IC"][:2], bad_p]}, proof, public), r"vk: IC\[2\]: .* subgroup G1"),
    ):
        with pytest.raises(InputError, match=cause):
            groth16(*files, on="model")


def test_the_exit_status_is_the_verdict(tmp_path):
    key, proof, _ = forged("bn128", [7])
    paths = [tmp_path / name for name in ("vk.json", "proof.json", "public.json")]
    for status, public in enumerate((["7"], ["8"], [7.0])):
        for path, document in zip(paths, (key, proof, public), strict=True):
            path.write_text(json.dumps(document))
        assert main(["groth16", *map(str, paths), "--on", "model"]) == status


@pytest.mark.parametrize("name", ["cosnarks_multiplier2_bn254", "garaga_bn254", "garaga_bls12381"])
def test_the_public_proofs_hold_on_the_rtl(name):
    files = (public_path(f"groth16/{name}/{file}.json") for file in ("vk", "proof", "public"))
    assert groth16(*files, on="rtl")


def test_a_format_that_no_file_has_is_refused():
    key, proof, public = forged("bls12381", [33])
    assert groth16(key, proof, public, format="snarkjs", on="model")
    assert groth16(key, proof, (33).to_bytes(32, "little"), format="arkworks", on="model")
    for format in ("gnark", "arkworks"):
        with pytest.raises(InputError, match=f"^vk: JSON from snarkjs, but --format is {format}"):
            groth16(key, proof, public, format=format, on="model")
    with pytest.raises(InputError, match=r"^vk: JSON from gnark, but --format is snarkjs"):
        groth16({"G1": {}}, proof, public, format="snarkjs", on="model")


def test_padded_hex_without_its_prefix_is_not_read_as_decimal():
    key, proof, _ = forged("bn128", [33])
    assert groth16(key, proof, [f"0x{33:064x}"], on="model")
    with pytest.raises(InputError, match="padded like hex"):
        groth16(key, proof, [f"{33:064x}"], on="model")
