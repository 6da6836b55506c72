"""Fixed arguments: precomputed lines give the same pairings, sooner."""

import json
from pathlib import Path

import pytest

from paircore import InputError, pair, precompute
from paircore.curves import curve_named
from paircore.formats import Pair
from paircore.formats.lines import read_lines
from tests.support.trusted import TRUSTED
from tests.support.vectors import case_named, numbers, vectors

STORED = Path(__file__).parents[1] / "stored/lines-v1.json"  # of bn254n's generator
MODEL = {"curve": "bn254n", "on": "model"}
GENERATORS = Pair(curve_named("bn254n").g1, curve_named("bn254n").g2)


@pytest.mark.parametrize(
    ("curve", "on"),
    [
        ("bn254n", "model"),
        ("bls12-381", "rtl"),
        pytest.param("bls12-377", "model", marks=pytest.mark.slow),
        *(pytest.param(c, "rtl", marks=pytest.mark.slow) for c in ("bn258", "bn254b", "bls12-443")),
    ],
)
def test_lines_give_the_known_answers(curve, on, tmp_path):
    lines = tmp_path / "lines.json"
    cases = [case_named(curve, name) for name in ("infinity among others", "cancelling pair")]
    precompute([p for case in cases for p in case["pairs"]], lines, curve=curve, on=on)
    for case in cases:
        assert pair(case, lines=lines, on=on).gt == numbers(case["gt"])
    batch = pair(cases[0], lines=lines, each=True, on="model")
    assert batch.gts == pair(cases[0], curve=curve, each=True, on="model").gts


@pytest.mark.parametrize("count", [0, 1, 25])
def test_a_stored_file_opens_for_products_of_any_length(count):
    pairs = [GENERATORS] * count
    assert pair(pairs, lines=STORED, on="model").gt == pair(pairs, **MODEL).gt


@pytest.mark.parametrize("profile", ["fast", pytest.param("turbo", marks=pytest.mark.slow)])
def test_pairs_in_a_product_of_twenty_cost_little(profile):
    choices = TRUSTED | {"curve": "bn254n", "profile": profile}
    single, twenty = pair(**choices).cycles, [GENERATORS] * 20
    assert pair(twenty, **choices).cycles / 20 <= 0.50 * single


_CONVERTS_SLOWLY = pytest.mark.xfail(strict=True, reason="HMM takes 5 products to read a number")


@pytest.mark.parametrize("multiplier", ["montgomery", pytest.param("hmm", marks=_CONVERTS_SLOWLY)])
@pytest.mark.parametrize("profile", ["fast", pytest.param("turbo", marks=pytest.mark.slow)])
def test_stored_lines_make_them_cost_less_still(profile, multiplier):
    choices = TRUSTED | {"curve": "bn254n", "profile": profile, "multiplier": multiplier}
    stored = pair([GENERATORS] * 20, lines=STORED, **choices)
    assert stored.cycles / 20 <= 0.35 * pair(**choices).cycles


def test_bad_points_are_refused_at_either_step(tmp_path):
    out = tmp_path / "lines.json"
    refused = {entry["name"]: entry["pairs"][0] for entry in vectors("bn254n")["refused"]}
    with pytest.raises(InputError, match=r"pairs\[1\]\.q: on the twist, but outside"):
        precompute([GENERATORS, refused["q of small order"]], out, **MODEL)
    assert list(tmp_path.iterdir()) == []
    with pytest.raises(InputError, match=r"pairs\[0\]\.p: not on the curve"):
        pair([Pair((1, 1), GENERATORS.q)], lines=STORED, on="model")
    with pytest.raises(InputError, match=r"pairs\[0\]\.q: .* has no lines for this point"):
        pair([refused["q of small order"]], lines=STORED, on="model")


def test_lines_of_unchecked_points_need_no_validate(tmp_path):
    out = tmp_path / "lines.json"
    precompute(None, out, validate=False, **MODEL)
    with pytest.raises(InputError, match="were not validated"):
        pair(lines=out, on="model")
    assert pair(lines=out, on="model", validate=False).gt == curve_named("bn254n").gt


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda file: file["points"][0]["lines"].reverse(), "checksum"),
        (lambda file: file["points"][0]["lines"].pop(), "checksum"),
        (lambda file: file.update(curve="bn254"), "checksum"),
        (lambda file: file.update(version=2), "version 1 only"),
        (lambda file: file.pop("format"), "not a lines file"),
        (lambda file: file["points"].append(7), r"points\[1\]"),
    ],
)
def test_a_changed_file_is_refused(change, cause, tmp_path):
    file, path = json.loads(STORED.read_text()), tmp_path / "lines.json"
    change(file)
    path.write_text(json.dumps(file))
    with pytest.raises(InputError, match=cause):
        pair(lines=path, on="model")


def test_a_version_in_quotes_is_that_version(tmp_path):
    path = tmp_path / "lines.json"
    path.write_text(json.dumps(json.loads(STORED.read_text()) | {"version": "1"}))
    assert read_lines(path).table == read_lines(STORED).table


def test_lines_are_for_one_curve_and_one_pairing():
    with pytest.raises(InputError, match="bn254n, but the curve in use is bn254"):
        pair(lines=STORED, curve="bn254", on="model")
    with pytest.raises(InputError, match="for the optimal-ate pairing"):
        pair(lines=STORED, pairing="ate", on="model")


def test_precompute_replaces_only_a_lines_file(tmp_path):
    other, old = tmp_path / "pairs.json", tmp_path / "lines.json"
    other.write_text('{"pairs": []}')
    with pytest.raises(InputError, match="exists, and is not a lines file"):
        precompute([], other, **MODEL)
    assert other.read_text() == '{"pairs": []}'
    precompute([], old, **MODEL)
    precompute([{"q": GENERATORS.q}], old, **MODEL)
    assert json.loads(old.read_text()) == json.loads(STORED.read_text())
