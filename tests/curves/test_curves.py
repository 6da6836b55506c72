"""The built-in curves, curve files, and the search for new curves."""

import json
from dataclasses import replace
from itertools import count
from math import gcd
from pathlib import Path

import pytest

import paircore
from paircore.cli import main
from paircore.curves import BLS12, BN, built_in_curves, curve_named, groups, search, validity
from paircore.curves.lattices import cube_root_relation
from paircore.curves.security import security
from paircore.curves.seeds import format_sum, parse_sum
from paircore.errors import InputError
from paircore.formats.curve_file import curve_text, load_curve
from paircore.targets.choice import configure

DATA = Path(paircore.__file__).parent / "curves" / "data"
VECTORS = Path(__file__).parents[1] / "vectors"
every_curve = pytest.mark.parametrize("curve", built_in_curves(), ids=lambda curve: curve.name)


@pytest.fixture(scope="module")
def small():
    """BLS12 has a cofactor in both groups, so that every refusal can happen."""
    return search.derive("small", BLS12, next(search.seeds(BLS12, 128)))


def saved(folder, curve, /, **changes):
    document = json.loads(curve_text(curve)) | changes
    path = folder / "curve.json"
    path.write_text(json.dumps({key: v for key, v in document.items() if v is not None}))
    return path


@every_curve
def test_built_in_files_pass_every_check(curve):
    path = DATA / f"{curve.name}.json"
    assert load_curve(path) == curve
    assert path.read_text() == curve_text(curve)


@every_curve
def test_built_in_curves_match_their_vectors(curve):
    vectors = json.loads((VECTORS / f"{curve.name}.json").read_text())
    assert (curve.p, curve.r) == (int(vectors["p"], 16), int(vectors["r"], 16))
    assert curve.seed == parse_sum(vectors["seed"])
    assert curve.gt == tuple(int(number, 16) for number in vectors["cases"][0]["gt"])


@every_curve
def test_subgroup_checks_pass_the_subgroup_and_nothing_else(curve):
    checks = validity.subgroup_checks(curve.family, curve.seed)
    assert len(checks) == (2 if curve.family == BN else 1)
    for degree, cofactor in checks.values():
        assert gcd(degree, cofactor * curve.r) == curve.r
    a, b = cube_root_relation(curve)
    assert a * a - a * b + b * b == curve.r


def test_a_seed_with_an_unsound_subgroup_check_is_refused(monkeypatch):
    monkeypatch.setattr(validity, "subgroup_checks", lambda *_: {"psi(Q) = Q": (39, 26)})
    assert "could pass a point" in validity.seed_problem(BN, curve_named("bn258").seed)


@pytest.mark.parametrize(
    ("alias", "name"),
    [
        ("alt_bn128", "bn254"),
        ("BN128", "bn254"),
        ("BLS12_381", "bls12-381"),
        ("bls377", "bls12-377"),
    ],
)
def test_aliases(alias, name):
    assert load_curve(alias).name == name


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-2^74+3128", 3128 - 2**74),
        ("-(2**74 - 3128)", 3128 - 2**74),
        ("-0xD201000000010000", -0xD201000000010000),
        ("20+2^2", 24),
        *((text, None) for text in ("", "2^", "3^4", "2^9999", "1e9", "--1", "(1")),
    ],
)
def test_seeds_are_read_as_papers_write_them(text, value):
    assert parse_sum(text) == value
    assert value is None or parse_sum(format_sum(value)) == value


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_saved_curve_configures_a_machine(tmp_path, small, encoding):
    path = tmp_path / "saved"
    path.write_text(curve_text(small), encoding=encoding, newline="\r\n")
    assert configure(str(path)).curve == small


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format": None}, "format: must be"),
        ({"version": 2}, "version: .* only version 1"),
        ({"g2": None}, "g2: missing"),
        ({"curve": "bn128"}, "curve: the built-in bn254 differs"),
        ({"curve": "a/b"}, "curve: .* a name is"),
        ({"family": "kss16"}, "family: .* expected bn or bls12"),
        ({"seed": 1.5}, "seed: a float"),
        ({"seed": "2^108"}, "seed: p has 647 bits"),
        ({"seed": 0}, "seed: p has 0 bits"),
        ({"seed": "2^22+1"}, "seed: p is not an integer"),
        ({"seed": "2^22"}, "seed: r is not prime"),
        ({"beta": 4}, "beta: u\\^2 must be"),
        ({"xi": [64, 0]}, "xi: a square or a cube"),
        ({"xi": [0, 0]}, "xi: a square or a cube"),
        ({"xi": [1]}, "xi: a list of 1"),
        ({"b": 0}, "b: with this b"),
        ({"g1": [1, 1]}, "g1: not on the curve"),
        ({"g2": [[1, 1], [1, 1]]}, "g2: not on the twist"),
        ({"g2": [[1, 1], [1, "x"]]}, r"g2\[1\]\[1\]: 'x' is not a number"),
        ({"gt": [2**200] * 12}, "gt: not below p"),
    ],
)
def test_a_wrong_member_is_named(tmp_path, small, changes, message):
    with pytest.raises(InputError, match=f"curve.json: {message}"):
        load_curve(saved(tmp_path, small, **changes))


@pytest.mark.parametrize("name", ["bls12-377", "bls377"])
def test_a_users_own_curve_may_be_called_bls12_377(tmp_path, monkeypatch, small, name):
    monkeypatch.chdir(tmp_path)
    built_in = load_curve(name)
    for other in (small, replace(built_in, g1=(built_in.g1[0], built_in.p - built_in.g1[1]))):
        own = replace(other, name=name, aliases=("mine",), gt=())
        assert load_curve(saved(tmp_path, own)) == own
    saved(tmp_path, own).rename(name)
    assert load_curve(name) == own


def test_a_file_never_hides_a_reserved_name(tmp_path, monkeypatch, small):
    monkeypatch.chdir(tmp_path)
    saved(tmp_path, small).rename("bn254")
    assert load_curve("bn254") == curve_named("bn254")


def test_constants_that_only_look_right_are_refused(small):
    def outside(b):
        lifts = ((x, groups.square_root(x * x * x + b)) for x in map(small.field, count(1)))
        return next((x, y) for x, y in lifts if y)

    for key, value in {
        "b": small.b * small.beta**3,  # the quadratic twist
        "twist": "M" if small.twist == "D" else "D",
        "g1": tuple(c.re for c in outside(small.field(small.b))),
        "g2": tuple((c.re, c.im) for c in outside(small.twist_b)),
    }.items():
        wrong, cause = validity.problem_with(replace(small, **{key: value}))
        assert wrong == key
        assert "order r" in cause


def test_what_is_not_a_curve_file_is_explained():
    with pytest.raises(InputError, match="test vectors, not a curve file; use --curve bn254"):
        load_curve(VECTORS / "bn254.json")
    with pytest.raises(InputError, match=r"unknown curve .* or name a curve file"):
        load_curve("bn255")
    with pytest.raises(InputError, match="cannot be read"):
        load_curve("absent.json")


@pytest.mark.parametrize("name", ["bn258", "bn254b", "bls12-377", "bls12-443"])
def test_derived_constants_agree_with_known_curves(name):
    known = curve_named(name)
    derived = search.derive(name, known.family, known.seed)
    assert (derived.beta, derived.xi, derived.b) == (known.beta, known.xi, known.b)
    assert derived.twist == known.twist


def test_security_is_estimated_from_size(small):
    assert security(small).startswith("at most 44 bits")
    assert security(replace(curve_named("bn462"), security="")).startswith("134 bits or more")


def test_a_found_curve_pairs_bilinearly(tmp_path, capsys):
    path = str(tmp_path / "found.json")
    assert main(["curve", "find", "--family", "bn", "--bits", "64", "--out", path, "--json"]) == 0
    found, curve = json.loads(capsys.readouterr().out), load_curve(path)
    p, q = tuple(map(curve.field, curve.g1)), tuple(curve.field(*c) for c in curve.g2)
    twice_p = tuple(c.re for c in groups.multiple(p, 2))
    twice_q = tuple((c.re, c.im) for c in groups.multiple(q, 2))
    left, right, once = (
        paircore.pair([pair], curve=path, on="model", validate=False)
        for pair in ((twice_p, curve.g2), (curve.g1, twice_q), (curve.g1, curve.g2))
    )
    assert left.gt == right.gt != once.gt
    assert found["estimated_cycles"] == pytest.approx(once.cycles, rel=0.01)


@pytest.mark.slow
def test_a_curve_file_may_have_large_constants(tmp_path, small):
    """Scaling xi and b by sixth powers gives the same curve in other coordinates."""
    k, field = 0xFEDCBA9876543210, small.field
    xi = field(*small.xi) * field(k, k + 1) ** 6
    sign = 1 if small.twist == "M" else -1
    factor = field(k) * field(k, k + 1) ** sign
    g2 = (field(*c) * factor**power for c, power in zip(small.g2, (2, 3), strict=True))
    scaled = replace(
        small,
        b=small.b * k**6 % small.p - small.p,
        xi=xi.centred(),
        g1=(small.g1[0] * k**2 % small.p, small.g1[1] * k**3 % small.p),
        g2=tuple((c.re, c.im) for c in g2),
    )
    first, second = (
        paircore.pair(curve=str(saved(tmp_path, curve)), on="model").gt for curve in (small, scaled)
    )
    assert first[:2] == second[:2]  # the coefficient of w^0 does not depend on how w is scaled
    assert first != second


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--seed 2^63+858", "seed 2^63+858: r is not prime"),
        ("--bits 64 --multiplier hmm", "cannot use the hmm multiplier: the seed is below 2^16"),
        ("--bits 639", "from 64 to 638 bits"),
        ("--bits 64 --seed 1", "either --bits"),
        ("--bits 64 --out kept", "kept: exists already"),
        ("--bits 64 --out absent/new", "cannot be written: No such file"),
    ],
)
def test_find_refuses_with_the_reason(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    Path("kept").write_text("mine")
    assert main(["curve", "find", "--family", "bn", "--out", "new", *arguments.split()]) == 2
    assert message in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_list_and_show(capsys):
    assert main(["curve", "list"]) == 0
    row = next(line for line in capsys.readouterr().out.splitlines() if "alt_bn128" in line)
    assert row.split()[:4] == ["bn254", "254", "254", "hmm"]
    assert row.endswith("about 100 bits")
    assert main(["curve", "show", "BLS12_381", "--json"]) == 0
    shown = json.loads(capsys.readouterr().out)
    assert (shown["p_bits"], shown["r_bits"], shown["twist"]) == (381, 255, "M")


def test_an_invisible_character_in_a_curve_file_is_named(tmp_path):
    built_in = DATA / "bn254.json"
    path = tmp_path / "mine.json"
    path.write_text(json.dumps(json.loads(built_in.read_text()) | {"security": "100\xa0bits"}))
    with pytest.raises(InputError, match=r"security: has the invisible character U\+00A0"):
        load_curve(path)
