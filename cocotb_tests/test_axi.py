"""Launches the benches of the AXI top."""

from pathlib import Path

import axi_program
import pytest
from axi_program import MACHINE
from launch import Top

from paircore.toolchain.sources import AXI_TOP, write_axi_rtl

PUBLIC = Path(__file__).with_name("axi.vlt")


@pytest.mark.parametrize(
    ("bench", "ram", "stride"),
    [
        ("axi_registers", 0, 0),
        ("axi_jobs", 0, 23),
        ("axi_loading", 0, 0),
        ("axi_loading", 1, 0),
        pytest.param("axi_registers", 1, 0, marks=pytest.mark.slow),
        pytest.param("axi_jobs", 0, 1, marks=pytest.mark.slow),
    ],
)
def test_axi_bench_passes(bench, ram, stride, tmp_path):
    axi_program.image().save(tmp_path, MACHINE)
    top = Top(AXI_TOP, PUBLIC, write_axi_rtl, [f"-GProgramRam={ram}"])
    top.run(bench, MACHINE, tmp_path, PROGRAM_RAM=str(ram), STRIDE=str(stride))
