"""A digest follows the design, and the recorder stamps only what it has synthesised."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from figures import digests, record, syntheses
from paircore import MismatchError, ToolError
from paircore.benchmarks import recorded
from paircore.toolchain import sources
from paircore.toolchain.roms import Rom

NAME = "asic/bn258/compact/hmm"
COMMAND = recorded.read_record()[NAME].command
CHECKED = {"check_cycles": 100, "check_planted": 7, "check_caught": 6}


@pytest.fixture
def copy(tmp_path, monkeypatch):
    """The inputs of a synthesis and the record, in a folder where a test may edit them."""
    for name in ("rtl", "scripts", "paircore/synthesis"):
        shutil.copytree(sources.SOURCE_ROOT / name, tmp_path / name)
    rom = digests.program_rom(digests.configure("bn258", "compact"), "pairing")
    folder = shutil.copytree(rom.folder, tmp_path / "rom", copy_function=shutil.copyfile)
    monkeypatch.setattr(digests, "program_rom", lambda machine, _: Rom(machine, folder))
    monkeypatch.setattr(digests, "FLOWS", tmp_path / "paircore/synthesis")
    for module in (sources, digests, record):
        monkeypatch.setattr(module, "SOURCE_ROOT", tmp_path)
    path = shutil.copyfile(recorded.RECORD, tmp_path / "record.json")
    for module in (recorded, record):
        monkeypatch.setattr(module, "RECORD", path)
    monkeypatch.setattr(syntheses, "_pinned_tools", lambda _: "tools")
    return tmp_path


def append(path, text):
    path.write_text(path.read_text() + text)


@pytest.mark.parametrize(
    ("file", "text", "counts"),
    [
        ("rtl/paircore.sv", "module other; endmodule\n", True),
        ("rtl/paircore.sv", "\n// A comment.\n/* Another. */\n", False),
        ("rtl/mont_mult/pc_fp_mult.sv", "module other; endmodule\n", False),
        ("rom/program.hex", "1\n", True),
        ("rom/constants.hex", "1\n", True),
        ("paircore/synthesis/closure.py", "_REPAIRS = 4\n", True),
        ("paircore/synthesis/closure.py", "# A comment.\n", False),
        ("paircore/synthesis/map.ys", "opt\n", True),
        ("paircore/synthesis/fpga.ys", "opt\n", False),
        ("paircore/synthesis/sg13g2.sha256", "00  other.lib\n", True),
    ],
)
def test_a_digest_changes_with_what_is_synthesised_and_nothing_else(copy, file, text, counts):
    before = digests.digest(NAME, COMMAND)
    append(copy / file, text)
    assert (digests.digest(NAME, COMMAND) != before) == counts


def test_every_option_and_the_version_of_yosys_count(copy):
    options = ("", "--mhz 200", "--top axi", "--top axi-ram", "--profile fast", "--target xc7")
    options += ("--top cluster", "--top cluster --cores 4")
    found = {digests.digest(NAME, f"{COMMAND} {option}") for option in options}
    (copy / "scripts/conda-packages.txt").write_text("yosys=0.1\n")
    assert len({*found, digests.digest(NAME, COMMAND)}) == len(options) + 1


def test_the_board_has_a_digest_of_its_own():
    names = ("fpga/ulx3s", "fpga/xc7/compact")
    assert len({digests.digest(name, recorded.read_record()[name].command) for name in names}) == 2


def test_the_recorder_redoes_a_design_only_when_its_digest_differs(copy, monkeypatch):
    areas = iter([1, 2])
    monkeypatch.setattr(syntheses, "run", lambda _: {"kge": next(areas), **CHECKED})
    record.update(NAME, digest=None)
    assert [syntheses.redo(NAME), syntheses.redo(NAME)] == [True, False]
    assert not syntheses.is_stale(NAME, recorded.read_record()[NAME])
    append(copy / "rom/program.hex", "1\n")
    assert syntheses.is_stale(NAME, recorded.read_record()[NAME])
    assert syntheses.redo(NAME)
    assert recorded.read_record()[NAME].values == {"kge": 2, **CHECKED}


@pytest.mark.parametrize("name", [NAME, "fpga/xc7/compact"])
@pytest.mark.parametrize("check", [{}, CHECKED | {"check_caught": 0}])
def test_the_recorder_refuses_a_netlist_that_no_job_has_tested(copy, monkeypatch, check, name):
    monkeypatch.setattr(syntheses, "run", lambda _: {"kge": 1, **check})
    record.update(name, digest=None)
    before = recorded.read_record()[name]
    with pytest.raises(MismatchError, match="has not passed"):
        syntheses.redo(name)
    assert recorded.read_record()[name] == before


def test_each_baseline_has_a_digest_of_its_own():
    calls = [f"python -m figures call {name} bn258 compact" for name in ("plain", "ungated")]
    assert len({digests.digest(NAME, command) for command in (COMMAND, *calls)}) == 3


def test_an_edit_during_a_synthesis_is_never_taken_for_synthesised(copy, monkeypatch):
    def editing(file):
        record.update(NAME, digest=None)
        monkeypatch.setattr(syntheses, "run", lambda _: append(copy / file, "x\n") or CHECKED)

    editing("rtl/paircore.sv")
    syntheses.redo(NAME)
    assert syntheses.is_stale(NAME, recorded.read_record()[NAME])
    editing("paircore/synthesis/timing.tcl")
    with pytest.raises(ToolError, match="flow changed"):
        syntheses.redo(NAME)
    assert recorded.read_record()[NAME].digest is None


def test_recorders_that_save_at_once_keep_each_others_work(copy):
    names = record.names(record.SYNTHESES)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda name: record.update(name, setting=name), names))
    assert [recorded.read_record()[name].setting for name in names] == names
