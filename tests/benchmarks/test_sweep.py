"""`sweep`, on a tiny curve and with a stand-in for synthesis."""

import csv
import json
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

import paircore
from paircore.benchmarks import sweep as sweeping
from paircore.benchmarks.grid import changed, combinations, settings_of
from paircore.cli import main
from paircore.curves import curve_named, search
from paircore.formats.curve_file import curve_text
from paircore.machine import load_profile
from paircore.targets.core import Core
from paircore.toolchain.progress import display

FAST = load_profile("fast")
DIGITS = "--vary digit_bits=16,32,64"
FLOW = {16: (100.0, 200.0), 32: (300.0, 20.0), 64: (200.0, 400.0)}  # kGE and MHz, by digit_bits


@pytest.fixture(scope="module")
def tiny():
    family = search.FAMILIES["bn"]
    return search.derive("tiny", family, next(search.seeds(family, 64)))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, tiny):
    monkeypatch.chdir(tmp_path)
    Path("tiny.json").write_text(curve_text(tiny))


@pytest.fixture
def flow(monkeypatch):
    def mapped(rom, *_):
        return Path(str(rom.machine.profile.digit_bits))

    def report(folder):
        kge, mhz = FLOW[int(folder.name)]
        return SimpleNamespace(kge=kge, mhz=mhz)

    monkeypatch.setattr(sweeping.pdk, "sg13g2", object)
    monkeypatch.setattr(sweeping, "mapped_core", mapped)
    monkeypatch.setattr(sweeping, "checked", lambda *_: None)
    monkeypatch.setattr(sweeping.asic.Report, "load", report)


def sweep(line):
    return main(["sweep", "--curve", "tiny.json", *line.split()])


def sheet(name):
    return list(csv.DictReader(Path(name).read_text().splitlines()))


def test_a_line_of_the_csv_is_a_profile_that_takes_the_lines_cycles(capsys):
    assert sweep(f"{DIGITS} --csv a.csv --json") == 0
    rows, lines = json.loads(capsys.readouterr().out)["rows"], sheet("a.csv")
    assert [row["settings"] for row in rows] == [
        settings_of(FAST) | {"digit_bits": n} for n in FLOW
    ]
    assert [row["cycles"] for row in rows] == [int(line["cycles"]) for line in lines]
    assert rows[0]["cycles"] > rows[2]["cycles"] and rows[0]["kge"] is rows[0]["pareto"] is None
    Path("row.toml").write_text("".join(f"{key} = {lines[0][key]}\n" for key in settings_of(FAST)))
    alone = paircore.pair(curve="tiny.json", profile="row.toml", on="model", validate=False)
    assert alone.cycles == rows[0]["cycles"]


def test_synthesis_adds_area_clock_and_the_front(flow, capsys):
    assert sweep(f"{DIGITS} --synth --csv a.csv --plot a.svg") == 0
    lines, table = sheet("a.csv"), capsys.readouterr().out.splitlines()[1:4]
    assert [(float(line["kge"]), float(line["mhz"])) for line in lines] == [*FLOW.values()]
    assert float(lines[0]["microseconds"]) == pytest.approx(int(lines[0]["cycles"]) / 200)
    assert [line["pareto"] for line in lines] == ["true", "false", "true"]
    assert [line.split()[-1] for line in table] == ["yes", "no", "yes"]
    assert "Pareto front" in Path("a.svg").read_text()


def test_equal_rows_share_the_front_but_a_tie_in_one_figure_does_not():
    costs = {(1, 9): True, (1, 10): False, (2, 9): False, (5, 5): True, (6, 6): False}
    rows = [sweeping.SweepRow({}, "hmm", 1, kge, 1, time) for kge, time in costs]
    assert [row.pareto for row in sweeping.with_front(2 * rows)] == 2 * [*costs.values()]


def test_a_combination_that_cannot_be_built_is_reported_and_the_rest_run(capsys):
    assert sweep("--vary read_ports=2,1 program_words=64,2048 --json") == 0
    out, err = capsys.readouterr()
    result = json.loads(out)
    assert [row["settings"] for row in result["rows"]] == [settings_of(FAST)]
    assert result["skipped"][2]["settings"] == {"read_ports": 1, "program_words": 64}
    assert "program words" in result["skipped"][2]["reason"]
    assert "skipped read_ports=2 program_words=2048: shared_port needs read_ports = 1" in err


def test_the_multiplier_can_be_varied():
    result = paircore.sweep({"multiplier": ["hmm", "Montgomery"]}, curve="tiny.json")
    assert [row.multiplier for row in result.rows] == ["montgomery"]
    assert "cannot use the hmm multiplier" in result.skipped[0].reason


def test_a_built_in_curve_is_checked_against_its_recorded_answer():
    (row,) = paircore.sweep({"registers": 64}, curve="bn258").rows
    assert row.cycles == paircore.pair(curve="bn258", on="model", validate=False).cycles
    curve = curve_named("bn258")
    with pytest.raises(paircore.MismatchError, match="known answer"):
        paircore.sweep("registers=64", curve=replace(curve, gt=curve.gt[::-1]))


def test_a_wrong_pairing_ends_the_sweep_even_if_the_curve_has_no_known_answer(monkeypatch, capsys):
    run = Core.run
    monkeypatch.setattr(Core, "run", lambda *given: replace(run(*given), numbers=[1] + 11 * [0]))
    assert sweep("--vary digit_bits=64 --csv a.csv") == 3
    assert "digit_bits=64: the pairing of the generators differs" in capsys.readouterr().err
    assert not Path("a.csv").exists()


def test_progress_says_which_combination_is_running():
    said = []
    token = display.set(lambda text: nullcontext(said.append(text)))
    paircore.sweep({"digit_bits": (32, 64)}, curve="tiny.json")
    display.reset(token)
    assert said[-1].startswith("2 of 2, digit_bits=64: Simulating")


@pytest.mark.parametrize(
    "vary",
    [
        ["registers=64,128", "suite=true"],
        [" Registers = 0x40 , +128, ", "SUITE=TRUE"],
        ["registers=64", "suite=True", "registers=128"],
        ["registers=64 128", "suite=true"],
        {"registers": range(64, 129, 64), "suite": True},
        {"registers": "64,128", "suite": [True]},
    ],
    ids=str,
)
def test_values_are_read_as_people_type_them(vary):
    assert combinations(vary, FAST) == [{"registers": n, "suite": True} for n in (64, 128)]


def test_a_built_in_profiles_settings_make_that_profile_and_so_share_its_cache():
    settings = {"digit_bits": 32, "serial_words": True, "divsteps": 0}
    assert changed(FAST, settings) == load_profile("compact")
    assert changed(load_profile("suite"), {"registers": 128}).suite


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "Missing option '--vary'"),
        ("--vary registres=64", "unknown key to vary 'registres'; choose from digit_bits"),
        ("--vary name=a", "unknown key to vary"),
        ("--vary registers", "not of the form KEY=a,b,c"),
        ("--vary registers=64, 128", "'128' is not of the form"),
        ("--vary registers=64,call_depth=4", "not of the form"),
        ("--vary registers=", "no values"),
        ("--vary registers=64,96", "'96': registers must be a power of two"),
        ("--vary digit-bits=16,65", "'65': digit_bits must be an integer from 8 to 64"),
        ("--vary digit_bits=16.0", "must be an integer"),
        ("--vary read_ports=true", "must be an integer"),
        ("--vary unrolled=1", "must be true or false"),
        ("--vary registers=64,0x40", "64 is given twice"),
        ("--vary suite=true --vary suite=TRUE", "true is given twice"),
        ("--vary multiplier=barrett", "unknown multiplier"),
        ("--vary multiplier=hmm --multiplier montgomery", "not both"),
        ("--vary read_ports=2", "no combination can be built"),
        (
            f"{DIGITS},8,9 call_depth=2,3,4,5,6,7,8,9 constant_words=2,4,8,16,32,64,128",
            "280 combinations",
        ),
        (f"{DIGITS} --on x86-64", "--on"),
        (f"{DIGITS} --plot a.txt", "must end in"),
        (f"{DIGITS} --csv tiny.json", "is also an input"),
        (f"{DIGITS} --csv mine.csv", "is not a table from `sweep`"),
        (f"{DIGITS} --plot mine.svg", "is not a plot from `sweep`"),
        (f"{DIGITS} --csv a.svg --plot a.svg", "two outputs"),
        (f"{DIGITS} --csv nowhere/a.csv", "nowhere"),
    ],
)
def test_a_slip_is_refused_before_any_core_runs(line, cause, capsys, monkeypatch):
    monkeypatch.delattr(Core, "run")
    for name in ("mine.csv", "mine.svg"):
        Path(name).write_text("curve,notes\n")
    assert sweep(line) == 2
    assert cause in capsys.readouterr().err
    assert len(list(Path().iterdir())) == 3


@pytest.mark.parametrize("picture", ["a.svg", "a.png", "a.pdf"])
def test_a_sweep_replaces_its_own_earlier_files(picture):
    assert sweep(f"--vary digit_bits=64 --csv a.csv --plot {picture}") == 0
    before = Path(picture).read_bytes()
    assert sweep(f"--vary digit_bits=32,64 --csv a.csv --plot {picture}") == 0
    assert len(sheet("a.csv")) == 2 and Path(picture).read_bytes() != before


def test_a_profiles_name_stays_text_in_the_plot():
    Path("$x^$.toml").write_text("digit_bits = 32")
    assert sweep("--profile $x^$.toml --vary digit_bits=64 --plot a.svg") == 0
    assert "from $x^$" in Path("a.svg").read_text()
