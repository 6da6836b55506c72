"""The beta Weil pairing, and pairings that several cores share."""

from dataclasses import replace

import pytest

from paircore import bench, export, pair
from paircore.cli import main
from paircore.curves import curve_named
from paircore.formats import Pair
from paircore.microcode.design import CORES, Design
from paircore.microcode.pairing.partition import cycles_of, partition
from paircore.microcode.pairing.pieces import Function, step_digits
from paircore.targets import spread
from paircore.targets.choice import choose_target, configure
from tests.support.configurations import slow
from tests.support.cpus import require_cpu
from tests.support.interpreted import Interpreted
from tests.support.vectors import (
    CURVES,
    LARGE_CURVES,
    case_named,
    flaw,
    numbers,
    only_pair,
    refusal,
    vectors,
)

SHARED = ("random", "beta weil")


def holds(curve, name, **choices):
    case = case_named(curve, name)
    return pair(case, curve=curve, **choices).gt == numbers(case["gt"])


@pytest.mark.parametrize("curve", [*CURVES, *LARGE_CURVES])
def test_the_beta_weil_pairing_matches_its_vector(curve, monkeypatch):
    target = Interpreted(Design.of(configure(curve)))
    monkeypatch.setattr("paircore.api.pairing.choose_target", lambda *_, **__: target)
    assert holds(curve, "beta weil")


@pytest.mark.parametrize(
    ("curve", "on"),
    [
        ("bn258", "rtl"),
        *((curve, "model") for curve in LARGE_CURVES),
        *(slow(curve, "rtl") for curve in (*CURVES, *LARGE_CURVES) if curve != "bn258"),
        *(slow(curve, "x86-64") for curve in ("bn258", *LARGE_CURVES)),
        *(slow("bn254n", cpu) for cpu in ("x86", "armv7", "aarch64")),
    ],
)
def test_so_it_does_on_the_back_ends(curve, on):
    if on not in ("rtl", "model"):
        require_cpu(on)
    assert holds(curve, "beta weil", on=on)


@pytest.mark.parametrize("cores", [1, 2])
def test_beta_weil_multiplies_pairs_and_takes_infinity_as_one(cores):
    choices = {"pairing": "beta-weil", "on": "model", "cores": cores}
    case, one = (
        case_named("bn258", "beta weil"),
        numbers(case_named("bn258", "p at infinity")["gt"]),
    )
    points = only_pair(case)
    opposite = Pair((points.p[0], curve_named("bn258").p - points.p[1]), points.q)
    pairs = [Pair(None, points.q), points, Pair(points.p, None)]
    assert pair(pairs, **choices).gt == numbers(case["gt"])
    assert pair(pairs, each=True, **choices).gts == (one, numbers(case["gt"]), one)
    assert pair([points, opposite], **choices).gt == pair([], **choices).gt == one
    assert len({pair([each], **choices).cycles for each in pairs}) == 1


@pytest.mark.parametrize("pairing", ["optimal-ate", "beta-weil"])
@pytest.mark.parametrize(
    ("curve", "cores"), [("bn258", 2), slow("bls12-381", 4), slow("kss18-508", 1)]
)
def test_a_bad_pair_is_refused_by_name(curve, cores, pairing):
    good = only_pair(case_named(curve, "random"))
    for bad in map(only_pair, vectors(curve)["refused"]):
        message = refusal([good, bad], curve=curve, pairing=pairing, cores=cores, on="model")
        assert f"pairs[1].{flaw(curve_named(curve), bad)}" in message


@pytest.mark.parametrize(
    ("curve", "cores", "on"),
    [
        ("bn258", 2, "rtl"),
        ("bn258", 8, "model"),
        *(slow(curve, cores, "model") for curve in LARGE_CURVES for cores in CORES[1:]),
        *(slow("bn258", cores, on) for cores in (4, 8) for on in ("rtl", "x86-64")),
        slow("bls12-638", 8, "rtl"),
        slow("kss18-508", 2, "rtl"),
        slow("bls24-477", 2, "x86-64"),
        slow("bn254n", 2, "aarch64"),
    ],
)
def test_cores_share_a_pairing(curve, cores, on):
    if on not in ("rtl", "model"):
        require_cpu(on)
    assert all(holds(curve, name, cores=cores, on=on) for name in SHARED)


def test_two_cores_give_every_product_and_batch_and_save_cycles():
    for case in vectors("bn258")["cases"]:
        if case["pairing"] == "optimal-ate":
            assert holds("bn258", case["name"], cores=2, on="model"), case["name"]
    case = case_named("bn258", "r-ate")
    one, two = (
        pair(case["pairs"] * 4, pairing="r-ate", each=True, on="model", cores=n) for n in (1, 2)
    )
    assert two.gts == one.gts == (numbers(case["gt"]),) * 4
    assert two.cycles < 0.51 * one.cycles
    assert pair(on="model", cores=2).cycles < 0.9 * pair(on="model").cycles


def test_an_export_holds_the_roms_that_the_cluster_is_simulated_with(tmp_path):
    export(tmp_path, cores=2)
    for name, source in spread.SHARED.items():
        rom = spread.sharing(choose_target(on="model"), 2).rom(source)
        assert rom.image.entries == (name, f"{name} core 1")
        for file in ("program.hex", "constants.hex"):
            assert (tmp_path / "cluster" / name / file).read_text() == (
                rom.folder / file
            ).read_text()


@pytest.mark.parametrize("cores", CORES[1:])
def test_a_partition_covers_every_step_once(cores):
    machine = configure()
    functions = [Function(side, index) for index in range(2) for side in "qr"]
    shares = partition(replace(Design.of(machine), cores=cores, timed_on=machine), functions)
    assert len(shares) == cores
    covered = [(p.function, n) for share in shares for p in share for n in range(p.start, p.stop)]
    assert covered == [(f, n) for f in functions for n in range(len(step_digits(machine.curve)))]


def test_a_partition_is_balanced_without_the_subgroup_check():
    """A BLS12 curve has no closing lines, which leaves little more than a call."""
    cycles = cycles_of(Function("ate"), configure("bls12-381"))
    assert cycles.close < cycles.skip // 3


@pytest.mark.parametrize(
    ("arguments", "choices"),
    [
        (["--cores", "3"], "'1', '2', '4', '8'"),
        (["--curve", "bls24-477", "--pairing", "r-ate"], "choose from optimal-ate, beta-weil"),
        (["--cores", "2", "--pairing", "r-ate"], "choose from optimal-ate, beta-weil"),
        (["--cores", "2", "--coordinates", "affine"], "only in projective"),
        (["--pairing", "beta-weil", "--coordinates", "affine"], "only projective"),
        (["--cores", "2", "--lines", "x"], "leave out --lines or --cores"),
        (["--cores", "2", "--profile", "suite"], "use another profile"),
    ],
    ids=str,
)
def test_an_unsupported_combination_is_refused_with_the_choices(arguments, choices, capsys):
    assert main(["pair", "--on", "model", *arguments]) == 2
    assert choices in capsys.readouterr().err


@pytest.mark.parametrize(
    "command",
    ["pair --pairing beta-weil", "listing --program weil", "compile --program weil weil.img"],
)
def test_the_suite_does_not_pass_for_the_weil_program(command, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main([*command.split(), "--profile", "suite"]) == 2
    assert "holds no beta-weil pairing" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
@pytest.mark.parametrize("gt_power", ["exact", "peer"])
def test_eight_cores_meet_their_targets_on_bls12_638(gt_power):
    targets = {"pairing-on-8": 1.3, "beta-weil-on-8": 2.3, "batch-of-64-on-8": 7.5}
    operations = ["pairing", "batch-of-64", *targets]
    rows = bench(curve="bls12-638", operations=operations, systems=["fast"], gt_power=gt_power).rows
    speedups = {row.operation: row.speedup for row in rows}
    assert all(speedups[name] >= least for name, least in targets.items()), speedups
