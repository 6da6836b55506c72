"""The diagrams agree with the machine description, and the waveform with the RTL."""

import re
from xml.etree import ElementTree

import pytest

from figures.waveform import DRAWING, MACHINE, PROGRAM, drawn, simulate
from paircore.machine.headers import small_constants
from paircore.machine.isa import Opcode
from paircore.targets.choice import configure
from paircore.toolchain.sources import rtl_files

REDRAW = "run `python -m figures.waveform`"
MULTIPLIER = MACHINE.unit_of[Opcode.MUL]


def cycles(row):
    return [event.cycle for event in drawn() if event.row == row]


def labels(name):
    return " ".join(ElementTree.parse(DRAWING.with_stem(name)).getroot().itertext())


def test_each_drawn_write_follows_its_issue_as_the_table_of_units_says():
    issues = zip(PROGRAM, cycles("issue"), strict=True)
    due = [at + MACHINE.unit_of[x.opcode].delay(x.opcode) for x, at in issues if x.writes]
    assert cycles("write") == due, REDRAW


def test_the_sum_is_drawn_reading_the_product_before_the_ram_has_it():
    assert cycles("read")[-1] == cycles("write")[0] < cycles("store")[0], REDRAW


def test_the_drawn_rounds_keep_the_multipliers_interval_and_latency():
    starts, busy = cycles("round"), MULTIPLIER.occupancy(Opcode.MUL)
    assert starts == list(range(starts[0], starts[0] + busy, MULTIPLIER.interval)), REDRAW
    assert len(cycles("multiply")) == busy, REDRAW
    assert cycles("result") == [at + MACHINE.arithmetic.latency - 1 for at in starts[1:]], REDRAW


def test_the_manual_walks_through_the_drawn_cycles():
    page = (DRAWING.parents[1] / "architecture.md").read_text("utf-8")
    told = list(map(int, re.findall(r"^\| (\d+) \|", page, re.M)))
    first = {row: cycles(row)[0] for row in ("fetch", "read", "issue", "result", "write", "store")}
    later = [cycles("operand")[1], *cycles("round")[:2]]
    assert told == sorted([*first.values(), *later])
    page = (DRAWING.parents[1] / "extending.md").read_text("utf-8")
    assert f"latency={MULTIPLIER.latency}, interval={MULTIPLIER.interval}" in page


@pytest.mark.slow
def test_the_waveform_is_what_the_rtl_does():
    assert drawn() == simulate(MACHINE), REDRAW


@pytest.mark.parametrize(
    ("name", "machine", "shown"),
    [
        ("datapath", MACHINE, ("stored_bits", "sum_bits", "loose_bits")),
        (
            "multiplier",
            configure("bls12-381"),
            ("stored_bits", "x_bits", "part_bits", "column_bits", "polynomial"),
        ),
    ],
)
def test_a_block_diagram_has_the_rtls_modules_and_widths(name, machine, shown):
    text, constants = labels(name), small_constants(machine)
    assert set(re.findall(r"\([-\d, ]+\)", text)) == {str(constants[key]) for key in shown}
    assert set(re.findall(r"pc_\w+", text)) <= {path.stem for path in rtl_files(machine)}


def test_the_datapath_shows_every_module_of_the_core():
    (core,) = (path for path in rtl_files(MACHINE) if path.stem == "pc_core")
    modules = re.findall(r"^  (pc_\w+) (?:#|u_)", core.read_text(), re.M)
    assert modules and all(module in labels("datapath") for module in modules)
