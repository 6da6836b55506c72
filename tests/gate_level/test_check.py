"""A right netlist passes its job, and a wrong gate, answer or count of cycles does not."""

import re
from dataclasses import replace

import pytest

import paircore
from paircore.errors import MismatchError
from paircore.gate_level import check
from paircore.gate_level.library_cells import LibraryLogic
from paircore.gate_level.reader import read_verilog
from paircore.gate_level.simulator import Simulator
from paircore.synthesis.asic import synthesise
from paircore.targets.choice import configure
from paircore.targets.core import Job
from paircore.toolchain.roms import pairing_rom
from tests.support.small_design import RAM
from tests.support.synthesis import RICH, require, sg13g2, toy_library
from tests.support.toy_core import BENCH, SUMS, TOY_CORE, WORDS


@pytest.fixture(scope="module", params=["toy", "sg13g2"])
def design(request, tmp_path_factory):
    """The netlist's text, and its library."""
    require("yosys", "sta", "cc")
    folder, is_toy = tmp_path_factory.mktemp("core"), request.param == "toy"
    library = toy_library(folder, RICH) if is_toy else sg13g2()
    edges = "posedge clk_i" if is_toy else "posedge clk_i or negedge rst_ni"
    files = {folder / "pc_ram.sv": RAM, folder / "core.sv": TOY_CORE.replace("RESET", edges)}
    for path, text in files.items():
        path.write_text(text)
    synthesise(list(files), "paircore", folder, library, 10)
    return (folder / "netlist.v").read_text(), library


@pytest.fixture
def run(design, tmp_path):
    def run(text=design[0], bench=BENCH):
        (tmp_path / "netlist.v").write_text(text)
        return check.checked(tmp_path / "netlist.v", design[1], pairing_rom(configure()), bench)

    return run


def test_a_right_netlist_passes_and_its_wrong_copies_do_not(run):
    found = run()
    assert (found.cycles, found.planted) == (33, 7)
    assert 4 <= found.caught <= 7


def test_copies_with_no_wrong_gate_are_not_counted_as_caught(design):
    simulator = Simulator(LibraryLogic(read_verilog(design[0], design[1].cells)), seed=2)
    check.hosts.run_bare(simulator, BENCH)
    assert simulator.differing == 0


def test_a_wrong_gate_in_the_file_is_caught(design, run):
    text, library = design
    xor, xnor = (library.gates[role][0].cell for role in ("xor", "xnor"))
    gate = list(re.finditer(rf"{xnor.name}( g\d+ .*)\.{xnor.output}\(", text))[-1]
    with pytest.raises(MismatchError, match=r"netlist\.v does not do what the RTL does"):
        run(text.replace(gate[0], f"{xor.name}{gate[1]}.{xor.output}("))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"results": [*SUMS[:-1], 256]}, f"result word 15 is {SUMS[-1]}, not 256"),
        ({"results": SUMS[:-1]}, "result words is 16, not 15"),
        ({"job": Job(words=[*WORDS, 1])}, "operand words left is 1"),
        ({"cycles": 34}, "cycles is 33, not 34"),
        ({"cycles": 20}, "done_o is 0"),
    ],
)
def test_a_netlist_is_held_to_the_results_and_the_cycles(run, changes, cause):
    with pytest.raises(MismatchError, match=cause):
        run(bench=replace(BENCH, **changes))


@pytest.mark.parametrize(
    ("pattern", "edit", "cause"),
    [
        (r"\.(CL?K)\(clk_i\)", r".\1(1'b1)", "clk_i does not clock"),
        (r"\.A\(n\d+\)", ".A(floating)", "no driver"),
        (r"(?m)^  \w+ g\d+ .*\n", r"\g<0>\g<0>", "two drivers"),
        (r"\.A\(n\d+\)(.*\.Y\((n\d+)\))", r".A(\2)\1", "a loop"),
    ],
)
def test_a_miswired_netlist_is_refused(design, run, pattern, edit, cause):
    with pytest.raises(MismatchError, match=cause):
        run(re.sub(pattern, edit, design[0], count=1))


def test_registers_wake_up_at_random(design):
    def first_output(seed):
        simulator = Simulator(LibraryLogic(read_verilog(design[0], design[1].cells)), seed=seed)
        simulator.cycle()
        return simulator.read("out_data_o")

    assert len(set(map(first_output, range(4)))) > 1


@pytest.mark.slow
@pytest.mark.parametrize("choices", [{"top": "axi"}, {"top": "axi-ram"}, {"program": "multiply"}])
def test_every_top_and_another_program_pass_a_job(choices):
    require("yosys", "sta")
    sg13g2()
    assert paircore.synth(profile="compact", **choices).figures["netlist_check"]["caught"]
