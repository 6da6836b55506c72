"""The record holds what its commands give, and it meets the project's targets."""

import pytest

from figures import record
from figures.checks import require_checked
from figures.commands import run
from figures.syntheses import is_stale
from figures.tables.cycles import LARGE
from paircore.benchmarks.published import FAN_REGISTER_KGE, FASTEST_ASICS
from paircore.benchmarks.recorded import read_record
from tests.support.synthesis import require, sg13g2

RECORD = read_record()
SYNTHESES = record.names(record.SYNTHESES)


@pytest.mark.parametrize("name", record.names(record.CYCLES))
def test_every_cycle_count_is_exact(name):
    assert run(RECORD[name].command) == RECORD[name].values, "run `make cycles`"


@pytest.mark.parametrize("name", SYNTHESES)
def test_a_synthesis_is_marked_stale_exactly_when_its_digest_differs(name):
    assert RECORD[name].stale == is_stale(name, RECORD[name]), "run `python -m figures pages`"


@pytest.mark.parametrize("name", [name for name in SYNTHESES if name.startswith("asic/")])
def test_every_asic_figure_is_of_a_netlist_that_passed_a_job(name):
    require_checked(name, RECORD[name].values)


@pytest.mark.parametrize("name", [name for name in SYNTHESES if name.startswith("asic/placed/")])
def test_a_placed_figure_takes_under_15_minutes_and_6_gb(name):
    assert RECORD[name].values["minutes"] < 15 and RECORD[name].values["peak_gb"] < 6


def test_a_matching_digest_means_that_synthesis_gives_the_recorded_figures():
    entry = RECORD["asic/bn258/compact/hmm"]
    if entry.stale:
        pytest.skip("the area of `compact` is stale: run `make figures`")
    require("yosys", "sta")
    sg13g2()
    # Another build of Yosys maps the control logic a little differently, and other gates are drawn.
    values = run(entry.command) | {"check_caught": entry.values["check_caught"]}
    assert values == pytest.approx(entry.values, rel=0.01, abs=0.2)


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in SYNTHESES if RECORD[name].stale])
def test_a_stale_synthesis_is_still_close(name):
    if name.startswith("asic/"):
        require("yosys", "sta")
        sg13g2()
    else:
        require("yosys", "nextpnr-ecp5")
    values, recorded = run(RECORD[name].command), RECORD[name].values
    sizes = recorded.keys() & {"kge", "kge_placed", "luts", "ffs", "dsps", "brams"}
    assert all(values[key] <= recorded[key] * 1.01 for key in sizes), "run `make figures`"
    clocks = recorded.keys() & {"mhz", "mhz_placed"}
    assert all(values[key] >= recorded[key] * 0.99 for key in clocks), "run `make figures`"


@pytest.mark.parametrize(
    ("name", "key", "most"),
    [
        ("cycles/exact/bn258/compact/hmm", "cycles", 270_000),
        ("cycles/exact/bn258/fast/hmm", "cycles", 65_000),
        ("cycles/exact/bn258/turbo/hmm", "cycles", 24_000),
        ("asic/bn258/compact/hmm", "kge", 183),
        ("asic/bn258/fast/hmm", "kge", 400),
    ],
)
def test_cycles_and_areas_meet_their_targets(name, key, most):
    assert RECORD[name].values[key] <= most


@pytest.mark.parametrize(
    ("design", "least"),
    [
        ("bn258/compact/hmm", 204),
        ("bn258/fast/hmm", 204),
        ("bn258/turbo/hmm", 150),
        ("bn254/fast/montgomery", 150),
        ("bls12-381/fast/montgomery", 150),
        ("bn254/turbo/montgomery", 100),
    ],
)
def test_clocks_meet_their_targets(design, least):
    assert RECORD[f"asic/{design}"].values["mhz"] >= least


@pytest.mark.parametrize("size", ["compact", "fast"])
def test_a_placed_core_is_dense_and_grows_by_under_a_fifth(size):
    placed = RECORD[f"asic/placed/{size}"].values
    assert placed["kge_placed"] <= 1.2 * placed["kge"] and placed["utilisation"] >= 0.65


def test_compact_keeps_160_mhz_once_it_is_placed():
    assert RECORD["asic/placed/compact"].values["mhz_placed"] >= 160


def test_the_register_file_is_nearly_all_of_our_lead_in_area_as_the_manual_says():
    ours = RECORD["asic/bn258/compact/hmm"].values
    lead = FASTEST_ASICS[0].kge - ours["kge"]
    assert FAN_REGISTER_KGE - ours["Register file and constants"] == pytest.approx(lead, rel=0.15)


def test_the_large_curves_rank_as_the_manual_says():
    cycles = [RECORD[f"cycles/exact/{curve}/fast/montgomery"].values["cycles"] for curve in LARGE]
    cores = [RECORD[f"asic/{curve}/fast/montgomery"].values for curve in LARGE]
    times = [count / core["mhz"] for count, core in zip(cycles, cores, strict=True)]
    products = [time * core["kge"] for time, core in zip(times, cores, strict=True)]
    for costs in (cycles, times, products):
        assert costs == sorted(costs)
