"""`synth` on the whole core."""

import json
from pathlib import Path

import pytest

from paircore import InputError, synth
from paircore.benchmarks.recorded import read_record
from paircore.cli import main
from tests.support.synthesis import require, sg13g2


def test_the_compact_core_is_smaller_and_quicker_than_that_of_fan_et_al(capsys):
    require("yosys", "sta")
    sg13g2()
    choices = ["--curve", "bn258", "--profile", "compact"]
    assert main(["synth", *choices, "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["kge"] <= 183 and report["mhz"] >= 204
    assert report["cycles"] == read_record()["cycles/exact/bn258/compact/hmm"].values["cycles"]
    assert report["netlist_check"]["cycles"] > report["cycles"]  # it validates the points too
    top_level = sum(kge for name, kge in report["blocks"].items() if "/" not in name)
    assert top_level == pytest.approx(report["kge"], abs=0.02)
    assert "create_clock" in Path(report["sdc"]).read_text()
    assert main(["synth", *choices]) == 0
    assert "Fan et al." in capsys.readouterr().out


def test_synth_refuses_bad_choices_before_it_starts(tmp_path):
    (tmp_path / "mine.txt").touch()
    for choices, cause in (
        ({"target": "ice40"}, "unknown target"),
        ({"target": "ecp5", "mhz": 50}, "for the ASIC flow"),
        ({"cores": 2}, "add --top cluster"),
        ({"top": "axi", "cores": 4}, "add --top cluster"),
        ({"top": "cluster", "cores": 1}, "unknown number of cores"),
        ({"top": "cluster", "cores": 2.0}, "unknown number of cores"),
        ({"top": "cluster", "target": "xc7"}, "leave out --target xc7"),
        ({"top": "cluster", "placed": True}, "leave out --placed"),
        ({"mhz": float("nan")}, "must be from"),
        ({"liberty": tmp_path / "none.lib"}, "no such Liberty file"),
        ({"out": tmp_path}, "holds other files"),
    ):
        with pytest.raises(InputError, match=cause):
            synth(**choices)
