"""EIP-197, EIP-2537 and EIP-2539 pairing checks."""

import pytest

from paircore import InputError, check
from paircore.cli import main
from paircore.formats.precompile import take_hex
from tests.support.precompiles import CURVES, balanced, encoded
from tests.support.public_vectors import public_json

CAUSES = {
    "invalid input length": "invalid input length",
    "invalid field element top bytes": "top 16 bytes",
    "invalid fp.Element encoding": "out of range",
    "invalid point: not on curve": "not on the",
    "g1 point is not in the correct subgroup": "outside the subgroup G1",
    "g2 point is not in the correct subgroup": "outside the subgroup G2",
}


@pytest.mark.parametrize("format", CURVES)
def test_the_check_holds_exactly_when_the_product_is_one(format):
    curve, nowhere = CURVES[format], ((0, 0), (0, 0))
    infinities = encoded(format, ((0, 0), curve.g2), (curve.g1, nowhere))
    assert check(balanced(format) + infinities, format=format, on="model")
    assert not check(balanced(format, error=1), format=format, on="model")


def test_empty_input_is_true_in_one_and_an_error_in_the_other():
    assert check(b"", format="eip197", on="model")
    with pytest.raises(InputError, match="invalid input length: 0 bytes"):
        check(b"", format="eip2537", on="model")


@pytest.mark.parametrize("format", CURVES)
def test_bad_input_is_refused_with_its_place(format):
    curve = CURVES[format]
    (x, y), good = curve.g1, balanced(format)
    for data, cause in (
        (good[:-1], "invalid input length"),
        (good + encoded(format, ((x + curve.p, y), curve.g2)), r"pairs\[2\]\.p\[0\]: out of range"),
        (encoded(format, ((curve.p, 0), curve.g2)), "out of range"),
        (encoded(format, ((0, 3), ((0, 0), (0, 0)))), r"pairs\[0\]\.p: not on the curve"),
        (encoded(format, ((0, 0), [c[::-1] for c in curve.g2])), "coefficients swapped"),
        (good * 2049, "too many pairs"),
    ):
        with pytest.raises(InputError, match=cause):
            check(data, format=format, on="model")


def test_padding_must_be_zero():
    data = bytearray(balanced("eip2537"))
    data[384 + 3 * 64 + 15] = 1
    with pytest.raises(InputError, match=r"pairs\[1\]\.q: the top 16 bytes .* at byte 576"):
        check(bytes(data), format="eip2537", on="model")


@pytest.mark.parametrize(
    "saved", ["00aBff10", "0x00abff10\r\n", '"0X00 AB\nFF 10"', "0x00ab\n0xff10", "\ufeff00abff10"]
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_hex_reads_the_same_however_it_is_saved(saved, encoding, tmp_path):
    (tmp_path / "in").write_text(saved, encoding=encoding)
    assert take_hex(tmp_path / "in")[0] == bytes([0, 0xAB, 0xFF, 0x10])


@pytest.mark.parametrize(
    ("saved", "cause"), [("0x123", "odd"), ("0x1 0x2", "odd"), ("12g4", "2 d")]
)
def test_text_that_is_not_whole_bytes_is_refused(saved, cause, tmp_path):
    (tmp_path / "in").write_text(saved)
    with pytest.raises(InputError, match=cause):
        take_hex(tmp_path / "in")


def test_the_exit_status_is_the_verdict(tmp_path):
    path = tmp_path / "in.hex"
    for status, data in enumerate((balanced("eip197"), balanced("eip197", error=1), b"1")):
        path.write_text(data.hex())
        assert main(["check", "--format", "eip197", str(path), "--on", "model"]) == status


@pytest.mark.parametrize(
    ("format", "file"),
    [("eip197", "eip197/bn256Pairing.json"), ("eip2537", "eip2537/pairing_check_bls.json")],
)
def test_the_public_vectors_hold_on_the_rtl(format, file):
    for vector in public_json(file):
        verdict = check(bytes.fromhex(vector["Input"]), format=format, on="rtl")
        assert verdict.result == int(vector["Expected"], 16), vector["Name"]


def test_the_public_failures_are_refused_on_the_rtl():
    for vector in public_json("eip2537/fail-pairing_check_bls.json"):
        with pytest.raises(InputError, match=CAUSES[vector["ExpectedError"]]):
            check(bytes.fromhex(vector["Input"]), format="eip2537", on="rtl")
