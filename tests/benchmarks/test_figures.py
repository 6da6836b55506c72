"""The figures in the manual are the flow's, and `synth` reports them."""

import json
from pathlib import Path

import pytest

from paircore import InputError, synth
from paircore.benchmarks.recorded import recorded_figures
from paircore.cli import main
from tests.support.synthesis import require, sg13g2

ROOT = Path(__file__).resolve().parents[2]
TARGETS = {  # cycles, kGE, MHz
    ("bn258", "compact", "hmm"): (270_000, 183, 204),
    ("bn258", "fast", "hmm"): (65_000, 400, 204),
    ("bn258", "turbo", "hmm"): (24_000, None, 150),
    ("bn254", "fast", "montgomery"): (None, None, 150),
    ("bls12-381", "fast", "montgomery"): (None, None, 150),
    ("bn254", "turbo", "montgomery"): (None, None, 100),
}
RECORDED = {(row.curve, row.profile, row.multiplier): row for row in recorded_figures()}
IN_CI = ("bn258", "compact", "hmm")


@pytest.mark.parametrize(
    "key",
    [pytest.param(key, marks=[] if key == IN_CI else [pytest.mark.slow]) for key in RECORDED],
    ids="-".join,
)
def test_synthesis_is_no_worse_than_documented(key, capsys):
    require("yosys", "sta")
    sg13g2()
    row = RECORDED[key]
    choices = ["--curve", row.curve, "--profile", row.profile, "--multiplier", row.multiplier]
    assert main(["synth", "--target", "sg13g2", *choices, "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["cycles"] <= row.cycles
    # Another build of Yosys maps the control logic a little differently.
    assert report["kge"] <= row.kge * 1.005
    assert report["mhz"] >= row.mhz * 0.99
    top_level = sum(kge for name, kge in report["blocks"].items() if "/" not in name)
    assert top_level == pytest.approx(report["kge"], abs=0.02)
    assert "create_clock" in Path(report["sdc"]).read_text()
    assert main(["synth", *choices]) == 0
    assert "Fan et al." in capsys.readouterr().out


@pytest.mark.parametrize("key", TARGETS, ids="-".join)
def test_the_recorded_figures_meet_their_targets(key):
    row, (cycles, kge, mhz) = RECORDED[key], TARGETS[key]
    assert row.cycles <= (cycles or row.cycles)
    assert row.kge <= (kge or row.kge)
    assert row.mhz >= mhz


def test_the_manual_gives_the_recorded_figures():
    manual = (ROOT / "docs/results.md").read_text()
    for row in RECORDED.values():
        assert f"| {row.cycles:,} | {row.kge:,.1f} | {row.mhz:.1f} |" in manual, row


def test_synth_refuses_bad_choices_before_it_starts(tmp_path):
    (tmp_path / "mine.txt").touch()
    for choices, cause in (
        ({"target": "ice40"}, "unknown target"),
        ({"target": "ecp5", "mhz": 50}, "for the ASIC flow"),
        ({"mhz": float("nan")}, "must be from"),
        ({"liberty": tmp_path / "none.lib"}, "no such Liberty file"),
        ({"out": tmp_path}, "is not empty"),
    ):
        with pytest.raises(InputError, match=cause):
            synth(**choices)
