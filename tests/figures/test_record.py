"""The record holds what its commands give, and it meets the project's targets."""

import pytest

from figures import record
from figures.checks import require_checked
from figures.commands import run
from figures.digests import PLACED
from figures.syntheses import is_stale
from figures.tables.cycles import LARGE
from figures.tables.silicon import DEPLOYED
from paircore.benchmarks.published import FAN_REGISTER_KGE
from paircore.benchmarks.recorded import read_record
from tests.support.configurations import slow
from tests.support.synthesis import require, sg13g2

RECORD = read_record()
SYNTHESES = record.names(record.SYNTHESES)
LONG = [f"cycles/cluster/{curve}" for curve in ("kss18-508", "bls24-477", "bls12-638", "bn638")]


@pytest.mark.parametrize(
    "name", [slow(name) if name in LONG else name for name in record.names(record.CYCLES)]
)
def test_every_cycle_count_is_exact(name):
    assert run(RECORD[name].command) == RECORD[name].values, "run `make cycles`"


@pytest.mark.parametrize("name", SYNTHESES)
def test_a_synthesis_is_marked_stale_exactly_when_its_digest_differs(name):
    assert RECORD[name].stale == is_stale(name, RECORD[name]), "run `python -m figures pages`"


@pytest.mark.parametrize("name", SYNTHESES)
def test_every_figure_is_of_a_netlist_that_passed_a_job(name):
    require_checked(name, RECORD[name].values)


@pytest.mark.parametrize("name", ["asic/placed/compact", "asic/placed/fast"])
def test_a_placed_figure_on_bn258_takes_under_15_minutes_and_6_gb(name):
    assert RECORD[name].values["minutes"] < 15 and RECORD[name].values["peak_gb"] < 6


def test_the_wide_core_is_synthesised_in_under_45_minutes_and_12_gb():
    values = RECORD["asic/bls12-381/wide/hmm"].values
    assert values["minutes"] < 45 and values["peak_gb"] < 12


@pytest.mark.slow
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
@pytest.mark.parametrize("name", [n for n in SYNTHESES if PLACED in n and not RECORD[n].stale])
def test_a_core_placed_from_an_empty_cache_gives_the_recorded_figures(name, tmp_path, monkeypatch):
    """A stale one is placed by the next test."""
    require("yosys", "sta")
    sg13g2()
    monkeypatch.setenv("PAIRCORE_CACHE", str(tmp_path))
    recorded = RECORD[name].values
    usage = {key: recorded[key] for key in ("minutes", "peak_gb")}
    assert run(RECORD[name].command) | usage == recorded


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
        ("cycles/exact/bn258/compact/hmm", "cycles", 150_000),
        ("cycles/exact/bn258/turbo/hmm", "cycles", 24_000),
        ("asic/bn258/compact/hmm", "kge", 183),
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
        ("bn254/fast/hmm", 215),
        ("bls12-381/fast/hmm", 215),
        ("bls12-381/wide/hmm", 150),
    ],
)
def test_clocks_meet_their_targets(design, least):
    assert RECORD[f"asic/{design}"].values["mhz"] >= least


@pytest.mark.parametrize("size", ["compact", "fast", "bls12-381"])
def test_a_placed_core_is_dense_and_grows_by_under_a_fifth(size):
    placed = RECORD[f"asic/placed/{size}"].values
    assert placed["kge_placed"] <= 1.2 * placed["kge"] and placed["utilisation"] >= 0.65


@pytest.mark.parametrize(("size", "least"), [("compact", 160), ("fast", 160), ("bls12-381", 150)])
def test_placed_clocks_meet_their_targets(size, least):
    assert RECORD[f"asic/placed/{size}"].values["mhz_placed"] >= least


def test_hardening_costs_no_more_than_its_targets():
    def ratio(family, key):
        plain, hardened = (RECORD[family.format(p)].values[key] for p in ("suite", "hardened"))
        return hardened / plain

    silicon, cycles = "asic/bls12-381/{}/hmm", "cycles/secrets/{}"
    assert ratio(silicon, "kge") <= 1.25 and ratio(silicon, "mhz") >= 0.9
    assert all(ratio(cycles, f"verify {group}") <= 1.15 for group in ("g1", "g2"))
    jobs = (f"{job} {group}" for job in ("multiply", "comb") for group in ("g1", "g2", "gt"))
    assert all(ratio(cycles, job) <= 2.5 for job in jobs)


def test_synthesis_keeps_the_second_controller_and_io_buffer():
    parts = RECORD["asic/bls12-381/hardened/hmm"].values
    assert parts["Second controller and IO buffer"] > parts["IO buffer"] + 5


def milliseconds(design):
    cycles, core = RECORD[f"cycles/exact/{design}"].values, RECORD[f"asic/{design}"].values
    return cycles["cycles"] / core["mhz"] / 1000


def area_times_time(design):
    return RECORD[f"asic/{design}"].values["kge"] * milliseconds(design)


@pytest.mark.parametrize(
    ("curve", "ms", "kge_ms"), [("bls12-381", 0.3, 150), ("bn254", 0.29, 85), ("bn258", 0.25, 58)]
)
def test_fast_meets_its_targets_of_time_and_area(curve, ms, kge_ms):
    assert milliseconds(f"{curve}/fast/hmm") <= ms
    assert area_times_time(f"{curve}/fast/hmm") <= kge_ms


@pytest.mark.parametrize("curve", DEPLOYED)
def test_the_default_multiplier_wins(curve):
    assert area_times_time(f"{curve}/fast/hmm") < area_times_time(f"{curve}/fast/montgomery")


def test_the_fpga_profile_pairs_in_a_millisecond_and_a_half():
    mhz = RECORD["fpga/ecp5/bls12-381/fpga"].values["mhz"]
    assert RECORD["cycles/fpga"].values["cycles"] / mhz <= 1500


def test_the_fpga_profile_reaches_75_mhz():
    assert RECORD["fpga/ecp5/bls12-381/fpga"].values["mhz"] >= 75


def test_the_protocols_meet_their_targets_on_fast():
    cycles = RECORD["cycles/library"].values | RECORD["cycles/groth16/bls12-381"].values
    assert cycles["bls-verify"] <= 140_000 and cycles["bls-512-keys"] <= 200_000
    assert cycles["bls-batch-of-64"] <= 64 * 0.6 * cycles["bls-verify"]
    assert cycles["groth16"] <= 190_000 and cycles["kzg-verify"] <= 150_000


def test_a_program_ram_costs_at_most_a_tenth_of_the_clock():
    assert RECORD["asic/axi-ram"].values["mhz"] >= 0.9 * RECORD["asic/axi"].values["mhz"]


def test_a_cluster_compares_with_single_cores_as_the_manual_says():
    cluster = RECORD["asic/cluster"].values
    compact, fast, turbo = (f"bn258/{size}/hmm" for size in ("compact", "fast", "turbo"))
    area = {design: RECORD[f"asic/{design}"].values["kge"] for design in (compact, fast, turbo)}
    each = 1000 / cluster["pairings_per_second"]
    assert cluster["mhz"] == pytest.approx(RECORD[f"asic/{compact}"].values["mhz"], rel=0.01)
    assert cluster["kge"] - cluster["links_kge"] == pytest.approx(2 * area[compact], rel=0.01)
    assert 1.95 < milliseconds(compact) / each < 2
    assert area[fast] < cluster["kge"] and milliseconds(fast) < each
    assert min(area, key=area_times_time) == fast
    assert 1 < area[turbo] / (2 * area[fast] + cluster["links_kge"]) < 1.15
    assert 2 * milliseconds(turbo) < milliseconds(fast)


def test_our_register_file_is_smaller_than_that_of_fan_et_al_as_the_manual_says():
    assert RECORD["asic/bn258/compact/hmm"].values["Register file and constants"] < FAN_REGISTER_KGE


def test_the_large_curves_rank_as_the_manual_says():
    cycles = [RECORD[f"cycles/cluster/{curve}"].values["pairing"] for curve in LARGE]
    assert cycles == sorted(cycles)
