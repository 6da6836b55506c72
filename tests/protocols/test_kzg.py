"""KZG proofs of a value and of a blob, and the point-evaluation precompile."""

import json

import pytest

from paircore import InputError, kzg_prepare, kzg_verify, precompile
from paircore.cli import main
from paircore.formats.kzg import take_blob
from tests.support.configurations import slow
from tests.support.kzg import (
    SETUP,
    SIZE,
    R,
    blob_case,
    constant_opening,
    counted_text,
    evaluation_input,
    in_g1,
    in_g2,
    opening,
)
from tests.support.public_vectors import public_json, public_path

TRUE = opening(R // 3, R // 5, R // 7)
OUTSIDER, NO_POINT, INFINITY = (bytes([a, *[0] * 46, b]) for a, b in ((128, 0), (128, 1), (192, 0)))


def verify(case, setup=SETUP, on="model", **changes):
    return kzg_verify(**case | changes, setup=setup, on=on)


def flags(case):
    return [x for key, value in case.items() for x in (f"--{key}", f"0x{value.hex()}")]


def outcome(case, **choices):
    given = {key: bytes.fromhex(case[key][2:]) for key in case.keys() - {"name", "output"}}
    try:
        return kzg_verify(**given, **choices).result
    except InputError:
        return None


@pytest.mark.parametrize("prepared", [False, True])
def test_a_proof_holds_and_no_changed_one_does(prepared):
    setup = kzg_prepare(SETUP, on="model") if prepared else SETUP
    assert verify(TRUE, setup)
    for key, value in opening(3, 4, 5).items():
        assert not verify(TRUE, setup, **{key: value})


def test_the_edges_hold():
    for at_tau, z, y in ((0, 0, 0), (9, 0, 9), (0, R - 1, R - 1), (R - 1, 1, 0)):
        assert verify(opening(at_tau, z, y))
    assert not verify(TRUE, proof=INFINITY)


def test_the_default_set_up_is_another_and_meets_the_target():
    assert verify(constant_opening(7), None)
    done = verify(TRUE, None)
    assert not done and done.cycles < 150_000


def test_a_refusal_names_the_element_and_the_cause():
    for changes, cause in (
        ({"z": R.to_bytes(32)}, "^z: not below the group order"),
        ({"y": b"\xff" * 32}, "^y: not below the group order"),
        ({"y": bytes(31)}, "^y: 31 bytes; expected 32"),
        ({"commitment": OUTSIDER}, "^commitment: .* outside the subgroup G1"),
        ({"proof": OUTSIDER}, "^proof: .* outside the subgroup G1"),
        ({"commitment": NO_POINT}, "^commitment: not on the curve"),
        ({"proof": INFINITY + bytes(48)}, "^proof: 96 bytes"),
        ({"proof": bytes(48)}, "^proof: wrong flags"),
        ({"proof": INFINITY[:-1] + b"\1"}, "^proof: .* stray bits"),
        ({"commitment": b"\x9f" + b"\xff" * 47}, "^commitment: out of range"),
        ({"setup": INFINITY + bytes(48)}, "^setup: the point at infinity"),
        ({"setup": OUTSIDER + bytes(47) + b"\2"}, "^setup: .* outside the subgroup G2"),
        ({"setup": in_g1(1)}, "^setup: 48 bytes"),
        ({"setup": b""}, "^setup: empty"),
        ({"z": None}, "give --z and --y, or else --blob"),
    ):
        with pytest.raises(InputError, match=cause):
            verify(TRUE, **changes)


def test_a_blobs_proof_holds_only_for_that_blob():
    case = blob_case(0)
    blob = case["blob"]
    assert verify(case)
    assert not verify(case, blob=blob[:-32] + bytes(32))
    for spoilt, cause in (
        (blob[:-1], "^blob: 131071 bytes"),
        (blob[:-32] + R.to_bytes(32), r"^blob: \[4095\]: not below"),
    ):
        with pytest.raises(InputError, match=cause):
            verify(case, blob=spoilt)


def test_a_blob_is_read_raw_or_as_hex_and_its_length_tells_which(tmp_path):
    case, path = blob_case(0), tmp_path / "blob"
    text = f"0x{case['blob'].hex()}\r\n"
    for saved in (case["blob"], text.encode(), text.encode("utf-16")):
        path.write_bytes(saved)
        assert verify(case, blob=path)
    path.write_text(case["blob"].hex()[:-64])
    with pytest.raises(InputError, match="131040 bytes"):
        verify(case, blob=path)
    digits = b"0123456789abcdef" * (len(case["blob"]) // 16)
    path.write_bytes(digits)
    assert take_blob(path, len(digits)).data == digits


def test_every_form_of_a_set_up_is_read_and_a_damaged_one_is_refused(tmp_path):
    path, points = tmp_path / "setup", [f"0x{point.hex()}" for point in (in_g2(1), SETUP)]
    numbered = {f"g2_monomial_{i}": point for i, point in enumerate(points)}
    for text in (counted_text(4), points[1], *map(json.dumps, ({"g2_monomial": points}, numbered))):
        path.write_text(text)
        assert verify(TRUE, path)
    for text, cause in (
        (counted_text(4)[:-200], "71 points, but its counts call for 69 or 73"),
        (json.dumps({"g2_monomial": points[::-1]}), r"g2_monomial\[0\]: not the generator"),
        (json.dumps({"g2_monomial": [points[0], 5]}), r"g2_monomial\[1\]: an integer"),
        (json.dumps({"g2_monomial": points[:1]}), "at least two"),
        ("[]", "expected an object"),
        ("4096", "its second number"),
    ):
        path.write_text(text)
        with pytest.raises(InputError, match=cause):
            verify(TRUE, path)


def test_the_precompile_returns_its_constants_or_fails():
    case = constant_opening(7)
    good = evaluation_input(**case)
    assert precompile("point-evaluation", good, on="model").output == SIZE.to_bytes(
        32
    ) + R.to_bytes(32)
    for data, cause in (
        (good + b"\0", "invalid input length: 193"),
        (b"\2" + good[1:], "versioned_hash: not that of the commitment"),
        (good[:31] + bytes([good[31] ^ 1]) + good[32:], "versioned_hash"),
        (evaluation_input(**case | {"y": bytes(32)}), "proof: false"),
        (evaluation_input(**case | {"z": R.to_bytes(32)}), "z: not below"),
        (evaluation_input(**case | {"proof": OUTSIDER}), "proof: .* outside"),
    ):
        with pytest.raises(InputError, match=cause):
            precompile("point-evaluation", data, on="model")


def test_the_exit_status_is_the_verdict(capsys):
    case = constant_opening(7)
    for status, y in enumerate((case["y"], bytes(32), b"\1")):
        assert main(["kzg-verify", *flags(case | {"y": y}), "--on", "model", "--json"]) == status
    assert '"result": true' in capsys.readouterr().out


@pytest.mark.slow
def test_the_verdicts_are_ckzgs(tmp_path):
    import ckzg

    (path := tmp_path / "trusted_setup.txt").write_text(counted_text(SIZE))
    theirs, blob = ckzg.load_trusted_setup(str(path), 0), blob_case(1)
    verdicts = []
    for case in (TRUE, TRUE | {"y": bytes(32)}, opening(0, 1, 2), blob, blob | {"proof": INFINITY}):
        if "blob" in case:
            held = ckzg.verify_blob_kzg_proof(
                case["blob"], case["commitment"], case["proof"], theirs
            )
        else:
            held = ckzg.verify_kzg_proof(*map(case.get, ("commitment", "z", "y", "proof")), theirs)
        verdicts.append(held)
        assert verify(case, path).result == held
    assert verdicts == [True, False, True, True, False]


@pytest.mark.parametrize(
    ("on", "step"), [("model", 50), slow("model", 1), slow("x86-64", 1), slow("rtl", 30)]
)
def test_the_public_vectors_hold(on, step):
    setups = [None, public_path("kzg/setup.json"), kzg_prepare(on=on)]
    for name in ("verify_kzg_proof", "verify_blob_kzg_proof"):
        for i, case in enumerate(public_json(f"kzg/{name}.json")[::step]):
            for setup in {None, setups[i % 3]}:
                assert outcome(case, setup=setup, on=on) == case["output"], case["name"]
