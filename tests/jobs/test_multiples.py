"""Multiples in G1, G2 and GT: every method, against known answers and the textbook formulas."""

import json
import random
from itertools import count

import pytest

from paircore import InputError, mul
from paircore.cli import main
from paircore.curves import curve_named
from paircore.curves.groups import multiple, square_root
from paircore.curves.lattices import cube_root, cube_root_lattice, frobenius_lattice
from paircore.formats.multiples import parse_multiple
from paircore.formats.place import Place
from paircore.jobs import multiples
from paircore.jobs.multiples import Term
from paircore.jobs.session import Session
from paircore.microcode.costs import CORE_COSTS, CPU_COSTS
from paircore.microcode.design import Design
from paircore.microcode.groups import G1, G2, GROUPS, GT
from paircore.microcode.programs.multiples import comb_program, multiply_program
from tests.support.configurations import slow
from tests.support.cpus import require_cpu
from tests.support.interpreted import CORE_WORDS, CPU_WORDS, Interpreted
from tests.support.multiples import METHODS, cases
from tests.support.plain_groups import GT_ONE, g1_multiple, g2_multiple, gt_power
from tests.support.public_vectors import public_json
from tests.support.vectors import CURVES, case_named, only_pair, vectors

HERE = Place("test")
PLAIN = {G1: g1_multiple, G2: g2_multiple, GT: gt_power}
IN_CI = ("bn254n", "bls12-381")


def interpreted(curve, words=CORE_WORDS):
    costs = CPU_COSTS if words == CPU_WORDS else CORE_COSTS
    return Session(Interpreted(Design(curve_named(curve), words, costs=costs)))


def generator(curve, group):
    return getattr(curve, group.name)


@pytest.fixture
def interpret(monkeypatch):
    def use(curve, words=CORE_WORDS):
        target = interpreted(curve, words).target
        monkeypatch.setattr("paircore.api.multiplication.choose_target", lambda *_, **__: target)

    return use


@pytest.mark.parametrize("name", CURVES)
def test_the_parts_of_a_scalar_are_short_and_add_up_to_it(name):
    curve, rng = curve_named(name), random.Random(name)
    point, glv = tuple(map(curve.field, curve.g1)), cube_root_lattice(curve)
    assert multiple(point, glv.eigenvalue) == (point[0] * cube_root(curve), point[1])
    for lattice in (glv, frobenius_lattice(curve)):
        assert lattice.bits <= curve.r.bit_length() // len(lattice.basis) + 2
        edges = [0, 1, 2, -1, curve.r, curve.r // 2, lattice.eigenvalue, -lattice.eigenvalue]
        for k in (*edges, *(rng.randrange(curve.r) for _ in range(200))):
            odd = lattice.odd_parts(k)
            assert all(part % 2 for part in odd)
            for parts in (odd, lattice.shortest_parts(k)):
                total = sum(part * lattice.eigenvalue**i for i, part in enumerate(parts))
                assert (total - k) % curve.r == 0
                assert max(map(abs, parts)).bit_length() <= lattice.bits
    assert glv.shortest_parts(-(1 << 63)) == (-(1 << 63), 0)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("curve", [c if c in IN_CI else slow(c) for c in CURVES])
def test_the_vectors_hold_on_the_model(curve, method):
    for given, expected in cases(curve):
        assert mul(given, on="model", **METHODS[method]).elements == expected, given["k"]


@pytest.mark.parametrize("curve", [c for c in CURVES if c not in IN_CI])
def test_every_other_curve_multiplies(interpret, curve):
    interpret(curve)
    given, expected = cases(curve)[-1]
    assert mul(given).elements == expected


BACK_ENDS = [
    ("bn254n", {"on": "rtl"}),
    ("bls12-381", {"on": "x86-64"}),
    *(slow("bn258", {"on": "rtl", "profile": name}) for name in ("compact", "fast", "turbo")),
    *(slow(curve, {"on": "rtl"}) for curve in ("bls12-381", "bls12-377", "bls12-443", "bn254b")),
    slow("bls12-377", {"on": "x86-64"}),
    *(slow("bn254n", {"on": cpu}) for cpu in ("x86-64", "x86", "armv7", "aarch64")),
    slow("bn254n", {"on": "armv7", "kernel": "neon"}),
    slow("bn258", {"on": "x86-64", "kernel": "hmm"}),
    slow("bn462", {"on": "x86-64", "kernel": "portable"}),
]


@pytest.mark.parametrize(("curve", "choices"), BACK_ENDS, ids=str)
def test_the_vectors_hold_on_other_back_ends(curve, choices):
    if choices["on"] != "rtl":
        require_cpu(choices["on"])
    for method in METHODS.values():
        for given, expected in cases(curve)[::3]:
            assert mul(given, **method, **choices).elements == expected, (given["k"], method)


@pytest.mark.parametrize("words", [CORE_WORDS, CPU_WORDS])
@pytest.mark.parametrize("group", GROUPS.values(), ids=str)
def test_sums_are_right_for_equal_points_opposite_points_and_infinity(group, words):
    session = interpreted("bn254n", words)
    x, nothing = generator(session.curve, group), GT_ONE if group is GT else None
    sums = {
        6: [Term(3, x, HERE)] * 2,
        0: [Term(3, x, HERE), Term(-3, x, HERE)],
        5: [Term(9, nothing, HERE), Term(5, x, HERE), Term(0, x, HERE)],
    }
    expected = [PLAIN[group](session.curve, x, k) if k else nothing for k in sums]
    assert multiples.public_sums(session, group, list(sums.values()), trusted=True) == expected
    terms = [Term(7, nothing, HERE), Term(6, x, HERE)]
    assert multiples.products(session, group, terms, trusted=True) == [nothing, expected[0]]


@pytest.mark.parametrize("method", METHODS)
def test_infinity_stays_infinity(method):
    given = {"curve": "bn254n", "k": 5, "g1": None, "g2": None, "gt": GT_ONE}
    result = mul(given, on="model", **METHODS[method])
    assert result.elements == {"g1": None, "g2": None, "gt": GT_ONE}


def test_a_comb_serves_more_scalars_than_share_an_inversion():
    session = interpreted("bn254n")
    curve, scalars = session.curve, [3, 0, 1, 2, 4, 5, 0, 6, 7, 8]
    table = multiples.comb_table(session, G1, curve.g1, HERE)
    expected = [g1_multiple(curve, curve.g1, k) if k else None for k in scalars]
    assert multiples.comb_products(session, G1, table, HERE, scalars) == expected
    plus = [Term(1, curve.g1, HERE)] * 4
    assert multiples.comb_products(session, G1, table, HERE, (2, -1, 0, 1), plus) == expected[:4]


@pytest.mark.parametrize("comb", [False, True])
@pytest.mark.parametrize("curve", IN_CI)
def test_a_secret_scalar_never_changes_the_cycles(curve, comb):
    inputs = [given for given, _ in cases(curve)]
    inputs.append(inputs[-1] | {"g1": None, "g2": None, "gt": GT_ONE})
    assert len({mul(given, on="model", comb=comb).cycles for given in inputs}) == 1


@pytest.mark.parametrize("curve", IN_CI)
def test_only_public_scalars_steer_a_call(curve):
    design = Design(curve_named(curve), CORE_WORDS)
    steering = ("place", "next_term", "sums")
    refusing = ("validate", "require_identity", "refuse")
    assert all(name.startswith(refusing) for name in comb_program(design).public)
    assert all(name.startswith(refusing + steering) for name in multiply_program(design).public)
    session = interpreted(curve)
    for group in GROUPS.values():
        multiples.products(session, group, [Term(5, generator(design.curve, group), HERE)])
    assert [job.branches for job in session.target.jobs] == [[], [], []]


def test_a_short_public_scalar_is_quicker():
    given = {"curve": "bn254n", "g1": curve_named("bn254n").g1}
    short, long = (mul(given | {"k": 3**n}, on="model", public=True).cycles for n in (40, 159))
    assert short < 0.7 * long


def outside_g2(curve):
    xs = (curve.field(n, 1) for n in count())
    x, y = next((x, y) for x in xs if (y := square_root(x * x * x + curve.twist_b)))
    return (x.re, x.im), (y.re, y.im)


def gt_impostors(curve):
    """Zero, any number of Fp12, and one of the cyclotomic subgroup but of the wrong order."""
    field = tuple(range(1, 13))
    return [(0,) * 12, field, gt_power(curve, field, (curve.p**6 - 1) * (curve.p**2 + 1))]


@pytest.mark.parametrize("name", [*IN_CI, slow("bls12-377")])
def test_an_element_outside_its_group_is_refused_by_name(name):
    curve = curve_named(name)
    refused = [
        ("g1", (1, 1), "g1: not on the curve"),
        ("g1", (curve.p, 1), r"g1\[0\]: out of range"),
        ("g2", (curve.g2[0], curve.g2[0]), "g2: not on the twist"),
        ("g2", outside_g2(curve), "g2: on the twist, but outside"),
        ("gt", (*curve.gt[:11], curve.p), r"gt\[11\]: out of range"),
        *(("gt", impostor, "gt: not in the subgroup GT") for impostor in gt_impostors(curve)),
    ]
    if name == "bls12-381":
        refused.append(("g1", (0, 2), "g1: on the curve, but outside"))
    for method in METHODS.values():
        for group, element, cause in refused:
            with pytest.raises(InputError, match=f"^input: {cause}"):
                mul({"k": 2, group: element}, curve=name, on="model", **method)


@pytest.mark.parametrize("curve", CURVES)
def test_the_points_that_a_pairing_refuses_are_refused(interpret, curve):
    interpret(curve)
    for case in vectors(curve)["refused"]:
        points = only_pair(case_named(curve, case["name"]))
        with pytest.raises(InputError, match=r"^input: g[12]"):
            mul({"k": 1, "g1": points.p, "g2": points.q}, curve=curve, public=True)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ([], "a list of 0; expected an object"),
        ({"g1": None}, "k: missing"),
        ({"k": 1}, "nothing to multiply"),
        ({"k": -1, "g1": None}, "k: a negative number; .* r for a scalar"),
        ({"k": 1.5, "g1": None}, "k: a float"),
        ({"k": 1, "gt": None}, "gt: null; expected a list of 12"),
        ({"k": 1, "g2": [1, 2]}, r"g2\[0\]: an integer"),
    ],
)
def test_a_malformed_input_is_refused_with_its_place(given, cause):
    with pytest.raises(InputError, match=cause):
        mul(given, on="model")


@pytest.mark.parametrize("k", ["0x1234567890ab", '"0x1234567890abg"', '"12 34 56 78 90.0"'])
def test_a_refusal_does_not_quote_the_secret_scalar(k, tmp_path):
    (tmp_path / "in").write_text(f'{{"g1": null, "k": {k}}}')
    with pytest.raises(InputError) as refusal:
        mul(tmp_path / "in", on="model")
    assert "34" not in str(refusal.value).removeprefix(str(tmp_path))


def test_the_command_prints_what_it_could_read_back(tmp_path, capsys):
    given, expected = cases("bn254n")[-1]
    (tmp_path / "in.json").write_text(json.dumps(given | {"g1": None}))
    arguments = ["mul", str(tmp_path / "in.json"), "--on", "model"]
    assert main([*arguments, "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert parse_multiple(printed | {"k": 1}, "out").elements == expected | {"g1": None}
    assert main(arguments) == 0
    text = capsys.readouterr().out
    assert all(part in text for part in ("infinity", printed["gt"][11], f"{printed['cycles']:,}"))
    assert main([*arguments, "--public", "--comb"]) == 2


@pytest.mark.parametrize("method", [[], ["--public"], ["--comb"]], ids=str)
def test_no_element_of_gt_is_called_infinity(method, tmp_path, capsys):
    (tmp_path / "in").write_text(json.dumps({"curve": "bn254n", "k": 5, "gt": [0] * 12}))
    arguments = ["mul", str(tmp_path / "in"), "--on", "model", "--no-validate", *method]
    assert main([*arguments, "--json"]) == 0
    assert len(json.loads(capsys.readouterr().out)["gt"]) == 12
    assert main(arguments) == 0
    assert "infinity" not in capsys.readouterr().out


def test_eip196_pads_and_cuts_its_input_and_takes_any_scalar():
    curve = curve_named("bn254")
    point = b"".join(number.to_bytes(32) for number in curve.g1)
    outputs = {b"": bytes(64), point: bytes(64), point + (curve.r + 1).to_bytes(32) + b"x": point}
    for data, output in outputs.items():
        assert mul(data, format="eip196", on="model").output == output


PUBLIC = [
    ("eip196", "eip197/bn256ScalarMul.json"),
    ("eip2537", "eip2537/mul_G1_bls.json"),
    ("eip2537", "eip2537/mul_G2_bls.json"),
]


@pytest.mark.parametrize("on", ["model", slow("rtl"), slow("x86-64")])
@pytest.mark.parametrize(("format", "file"), PUBLIC)
def test_the_public_vectors_hold(format, file, on):
    for case in public_json(file):
        for public in (False, True):
            result = mul(bytes.fromhex(case["Input"]), format=format, on=on, public=public)
            assert result.output.hex() == case["Expected"], case["Name"]


@pytest.mark.parametrize("group", ["G1", "G2"])
def test_the_public_failures_are_refused(group):
    for case in public_json(f"eip2537/fail-mul_{group}_bls.json"):
        with pytest.raises(InputError):
            mul(bytes.fromhex(case["Input"]), format="eip2537", on="model")
