"""Launches every bench_*.py under Verilator, on every configuration."""

import json
from pathlib import Path

import pytest
from launch import Top

from paircore.targets.choice import configure
from tests.support.configurations import CONFIGURATIONS
from tests.support.random_programs import random_image

HERE = Path(__file__).parent
TOP = Top("pc_bench_top", HERE / "pc_bench_top.sv")
BENCHES = sorted(path.stem for path in HERE.glob("bench_*.py"))


@pytest.mark.parametrize("bench", BENCHES)
@pytest.mark.parametrize("options", CONFIGURATIONS)
def test_bench_passes(options, bench, tmp_path):
    machine = configure(**options)
    if bench == "bench_inverter" and not machine.inverter:
        pytest.skip(f"{machine} has no inverter")
    random_image(machine, seed=0, size=5).save(tmp_path, machine)
    (tmp_path / "options.json").write_text(json.dumps(options))
    TOP.run(bench, machine, tmp_path)
