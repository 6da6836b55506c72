"""A right FPGA netlist passes its job. A wrong cell, or one that we have no model of, does not."""

import json
from dataclasses import replace

import pytest

import paircore
from paircore.errors import InputError, MismatchError
from paircore.gate_level.check import checked_fpga
from paircore.synthesis import fpga
from paircore.targets.choice import configure
from paircore.toolchain.roms import pairing_rom
from tests.support.small_design import RAM
from tests.support.synthesis import require
from tests.support.toy_core import BENCH, TOY_CORE

MAPPED = replace(fpga.FAMILIES["ecp5"], route=())
TABLES = {"LUT4": "INIT", "TRELLIS_COMB": "INITVAL", "LUT2": "INIT", "LUT3": "INIT"}


@pytest.fixture(
    scope="module",
    params=[
        pytest.param(MAPPED, id="mapped"),
        pytest.param("ecp5", marks=pytest.mark.slow),
        pytest.param("xc7", marks=pytest.mark.slow),
    ],
)
def netlist(request, tmp_path_factory):
    require("yosys", "nextpnr-ecp5", "cc")
    folder, edges = tmp_path_factory.mktemp("core"), "posedge clk_i or negedge rst_ni"
    files = {folder / "pc_ram.sv": RAM, folder / "core.sv": TOY_CORE.replace("RESET", edges)}
    for path, text in files.items():
        path.write_text(text)
    report = fpga.implement(list(files), "paircore", request.param, "the toy")
    return report.placed or report.netlist


@pytest.fixture
def cells_and_run(netlist, tmp_path):
    """The cells, which a test may change before it runs the job."""
    design = json.loads(netlist.read_text())
    (module,) = (it for it in design["modules"].values() if "top" in it["attributes"])

    def run():
        (tmp_path / "netlist.json").write_text(json.dumps(design))
        return checked_fpga(tmp_path / "netlist.json", pairing_rom(configure()), BENCH)

    return list(module["cells"].values()), run


def flip_flop(cells):
    return next(cell for cell in cells if cell["type"] in ("TRELLIS_FF", "FDRE"))


def test_a_right_fpga_netlist_passes_and_its_wrong_copies_do_not(cells_and_run):
    found = cells_and_run[1]()
    assert (found.cycles, found.planted) == (33, 7)
    assert 4 <= found.caught <= 7


def test_a_wrong_table_in_the_file_is_caught(cells_and_run):
    cells, run = cells_and_run
    cell = [it for it in cells if it["type"] in TABLES and it["connections"].get("A") != ["x"]][-1]
    table = TABLES[cell["type"]]
    cell["parameters"][table] = cell["parameters"][table].translate(str.maketrans("01", "10"))
    with pytest.raises(MismatchError, match=r"netlist\.json does not do what the RTL does"):
        run()


def test_a_flip_flop_off_the_clock_is_refused(cells_and_run):
    cells, run = cells_and_run
    pins = flip_flop(cells)["connections"]
    pins["CLK" if "CLK" in pins else "C"] = ["1"]
    with pytest.raises(MismatchError, match="clk_i does not clock"):
        run()


def test_a_cell_or_a_setting_that_has_no_model_is_refused(cells_and_run):
    cells, run = cells_and_run
    cell = flip_flop(cells)
    cell["parameters"] |= {"IS_C_INVERTED": "1"} if cell["type"] == "FDRE" else {"CLKMUX": "INV"}
    with pytest.raises(InputError, match=r"no model of \w+ with (CLKMUX = INV|IS_C_INVERTED = 1)"):
        run()
    cell["type"] = "LATCH"
    with pytest.raises(InputError, match="no model of LATCH cells"):
        run()


@pytest.mark.slow
def test_a_top_with_a_program_ram_passes_a_job_on_an_fpga():
    require("yosys")
    assert paircore.synth("xc7", profile="compact", top="axi-ram").figures["netlist_check"][
        "caught"
    ]
