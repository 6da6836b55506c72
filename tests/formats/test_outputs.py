"""Every output follows one rule: it appears whole or not at all, and it loses nothing."""

import errno
import os
import shutil
import subprocess
from functools import partial
from pathlib import Path

import pytest

from paircore import InputError, MismatchError, plot, plot_times, synth, write_csv
from paircore.api import synthesis
from paircore.benchmarks.rows import BenchRow
from paircore.cli import main
from paircore.exports.publish import publish, require_publishable
from paircore.formats.output import Kind, Output, starts_with, writing
from paircore.targets.choice import configure
from paircore.targets.waves import recording
from paircore.toolchain.roms import pairing_rom
from tests.support.command import COMMAND

STORED = Path(__file__).parents[1] / "stored"
NOTE = Kind("a note", starts_with(b"note"))
ROWS = [BenchRow("bn258", "pairing", "fast", "simulated", microseconds=900.0, kge=100.0)]
FIND = "curve find --family bn --bits 64"
# Each command, and a file that it would write.
WRITERS = [
    (f"{FIND} --out out", "out"),
    ("precompute pairs.json out", "out"),
    ("compile --program pairing out", "out"),
    ("bench --csv out", "out"),
    ("bench --plot out.svg", "out.svg"),
    ("bench --plot-times out.png", "out.png"),
    ("bench --plot-times out.pdf", "out.pdf"),
    *(("pair --waves out.fst", f"out.{suffix}") for suffix in ("fst", "routines", "opcodes")),
    *(("export out", name) for name in ("out", "out/README.md", "out/paircore.sha256")),
    *(("synth --out out", name) for name in ("out", "out/netlist.v")),
]


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def no_work(monkeypatch):
    """All long work goes through the cache, or starts a program."""
    Path("cache").touch()
    monkeypatch.setenv("PAIRCORE_CACHE", str(Path("cache").absolute()))
    monkeypatch.setattr(subprocess, "Popen", None)


def contents():
    return {str(path): path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def write(*outputs):
    with writing(*outputs) as drafts:
        for draft in drafts:
            draft.write("note, new")


def refusal(call, *arguments):
    before = contents()
    with pytest.raises(InputError) as refused:
        call(*arguments)
    assert contents() == before
    return str(refused.value)


@pytest.mark.parametrize("is_key", [False, True])
@pytest.mark.parametrize(("command", "name"), WRITERS)
def test_no_command_replaces_a_users_file_or_works_first(no_work, capsys, command, name, is_key):
    Path("pairs.json").write_text('{"pairs": []}')
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes((STORED / "abe-v1/master.json").read_bytes() if is_key else b"mine")
    before = contents()
    assert main([*command.split(), *["--force"] * (is_key and FIND in command)]) == 2
    assert "out" in (said := capsys.readouterr().err) and ("another" in said or "empty" in said)
    assert contents() == before


def test_force_spares_a_commands_own_input(no_work, capsys):
    Path("mine.toml").touch()
    assert main([*FIND.split(), "--profile", "mine.toml", "--out", "mine.toml", "--force"]) == 2
    assert "also an input" in capsys.readouterr().err


def test_two_outputs_cannot_share_a_name(no_work, capsys):
    assert main(["bench", "--plot", "a.svg", "--plot-times", "./a.svg"]) == 2
    assert "two outputs" in capsys.readouterr().err


def test_links_keep_their_meaning_and_a_file_its_permissions():
    Path("real").write_text("note, old")
    Path("real").chmod(0o640)
    Path("soft").symlink_to("real")
    Path("hard").hardlink_to("real")
    write(Output("soft", NOTE))
    assert Path("soft").is_symlink() and Path("real").stat().st_mode & 0o777 == 0o640
    assert contents() == {"real": b"note, new", "soft": b"note, new", "hard": b"note, old"}


def test_only_force_replaces_a_write_protected_file():
    Path("kept").write_text("note, old")
    Path("kept").chmod(0o444)
    assert "write-protected" in refusal(write, Output("kept", NOTE))
    write(Output("kept", force=True))
    assert contents() == {"kept": b"note, new"}


@pytest.mark.parametrize(
    "name", ["-", "", ".", "new/", "no/new", "pipe", "loop", "null", "a\0", "a" * 300], ids=ascii
)
def test_what_is_no_place_for_a_file_is_refused_even_by_force(name):
    os.mkfifo("pipe")
    Path("loop").symlink_to("loop")
    Path("null").symlink_to("pipe")
    refusal(lambda: writing(Output(name, force=True)).__enter__())
    assert Path("pipe").is_fifo() and Path("loop").is_symlink()


def test_a_log_that_the_command_prints_to_is_not_replaced():
    Path("log").write_text("earlier\n")
    with Path("log").open("a") as log:
        command = [*COMMAND, *FIND.split(), "--out", "/dev/stdout", "--force"]
        assert subprocess.run(command, stdout=log, cwd=STORED.parents[1]).returncode == 2
    assert contents() == {"log": b"earlier\n"}


@pytest.mark.parametrize("step", range(4))
@pytest.mark.parametrize("is_late", [False, True])
def test_an_interrupt_leaves_all_the_old_files_or_all_the_new(monkeypatch, step, is_late):
    for name in "ac":
        Path(name).write_text("note, old")
    before, replace, steps = contents(), Path.replace, iter(range(9))

    def interrupted(source, target):
        is_now = next(steps) == step
        if is_late or not is_now:
            replace(source, target)
        if is_now:
            raise KeyboardInterrupt

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write(*(Output(name, NOTE) for name in "abc"))
    assert contents() == (dict.fromkeys("abc", b"note, new") if is_late and step == 3 else before)


def test_a_file_that_arrives_meanwhile_is_not_replaced():
    with pytest.raises(InputError, match="exists already"), writing(Output("a"), Output("b")):
        Path("b").write_text("mine")
    assert contents() == {"b": b"mine"}


@pytest.mark.parametrize(
    ("save", "name"),
    [(write_csv, "a.csv"), (plot, "a.svg"), (plot_times, "a.png"), (plot_times, "a.pdf")],
)
def test_a_rerun_replaces_its_own_output_unless_the_disk_fills(monkeypatch, save, name):
    save(ROWS, name)
    save(ROWS * 2, name)

    def full(*_):
        raise OSError(errno.ENOSPC, "disk full")

    monkeypatch.setattr(os, "write", full)
    for each in (name, f"new-{name}"):
        assert "cannot be written: disk full" in refusal(save, ROWS, each)


@pytest.mark.parametrize("name", ["a.svg", "a.png", "a.pdf"])
def test_someone_elses_plot_is_not_ours(name):
    pytest.importorskip("matplotlib.figure").Figure(figsize=(7.5, 4.2)).savefig(
        name, metadata={"Date": None} if name == "a.svg" else None
    )
    assert "is not a plot from" in refusal(plot_times, ROWS, name)


@pytest.mark.parametrize(
    ("name", "edit"),
    [
        ("a.svg", lambda data: data.replace(b"<!DOCTYPE", b"<!-- an editor -->\n<!DOCTYPE")),
        ("a.pdf", lambda data: data + b"a note, as an incremental update\n%%EOF\n"),
    ],
)
def test_a_plot_that_an_editor_saved_is_the_users(name, edit):
    plot_times(ROWS, name)
    Path(name).write_bytes(edit(Path(name).read_bytes()))
    assert "is not a plot from" in refusal(plot_times, ROWS, name)


def test_waves_are_kept_whole_or_not_at_all_and_a_saved_layout_stays():
    rom, whole = pairing_rom(configure()), (STORED / "waves-v1.fst").read_bytes()

    def record(data, failure=None):
        with recording(Path("a.fst"), rom) as trace:
            trace.write_bytes(data)
            if failure:
                raise failure

    with pytest.raises(MismatchError):
        record(whole, MismatchError())
    Path("a.gtkw").write_text("[*] mine")
    record(whole)
    assert (contents()["a.fst"], contents()["a.gtkw"], len(contents())) == (whole, b"[*] mine", 4)
    for size in (0, 330, len(whole) - 1):
        assert "cannot be written whole" in refusal(record, whole[:size])


def test_synthesis_replaces_its_own_unedited_folder_and_no_export(monkeypatch):
    Path("netlist.v").write_text("gates")
    monkeypatch.setattr(synthesis, "_fpga", lambda *_: ({}, {"netlist": Path("netlist.v")}))
    for _ in range(2):
        assert synth("ecp5", out="a/b").files["netlist"].read_text() == "gates"
    Path("a/b/netlist.v").write_text("edited")
    publish(Path("export"), partial(shutil.copy, "netlist.v"))
    monkeypatch.setattr(synthesis, "_fpga", None)
    assert "edited" in refusal(lambda: synth("ecp5", out="a/b"))
    assert "other files" in refusal(lambda: synth("ecp5", out="export"))
    assert "an input" in refusal(lambda: require_publishable("export", inputs=["export/netlist.v"]))
