"""The exported folder: it stands alone, checks itself, and leaves the user's files in peace."""

import json
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

import paircore
from paircore.cli import main
from paircore.exports.known_answer import pairing_bench
from paircore.exports.publish import publish
from paircore.targets.choice import configure
from paircore.toolchain.roms import pairing_rom
from paircore.toolchain.tools import find_tool
from tests.support.verdict import run_bench

UNOPTIMISED = ("-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0")


def build_bench(export, where):
    """From another folder, and for ROM images in roms/."""
    options = ("--binary", "-Wall", "--top-module", "pc_bench", '-GRomFolder="roms"', *UNOPTIMISED)
    find_tool("verilator").run(*options, "-F", export / "bench.f", cwd=where)
    return where / "obj_dir/Vpc_bench"


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def writer(text):
    def write(draft):
        (draft / "rtl").mkdir()
        for name in ("README.md", "rtl/core.sv"):
            (draft / name).write_text(text)

    return write


def test_the_moved_bench_passes_and_fails_on_corrupt_roms(tmp_path, capsys):
    awkward = tmp_path / 'my "core"; $a' / "new"
    assert main(["export", str(awkward), "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    export = awkward.rename(tmp_path / "moved")
    assert {export / name for name in report["files"]} == set(
        filter(Path.is_file, export.rglob("*"))
    )
    assert not any(bytes(tmp_path) in (export / name).read_bytes() for name in report["files"])

    bench = build_bench(export, tmp_path)
    with pytest.raises(paircore.MismatchError, match="no ROM images in roms"):
        run_bench([bench], tmp_path)
    roms = shutil.copytree(export, tmp_path / "roms")
    assert run_bench([bench], tmp_path) == report["cycles"] == paircore.pair(on="model").cycles

    def verdict(address, corrupt):
        words = [int(word, 16) for word in (export / "program.hex").read_text().split()]
        words[address] = corrupt(words[address])
        (roms / "program.hex").write_text("".join(f"{word:x}\n" for word in words))
        run = subprocess.run([bench], cwd=tmp_path, capture_output=True, text=True)
        assert run.returncode != 0
        return run.stdout

    def last(mnemonic):
        """The address of the last such instruction that the pairing runs."""
        pattern = rf"^ *(\d+) +[\d,]+ +{mnemonic}\b"
        return int(re.findall(pattern, (export / "listing.txt").read_text(), re.M)[-1])

    operand = configure().encoding.fields["immediate"]
    assert "FAIL: result word" in verdict(last("mul"), lambda word: word ^ 1 << operand)
    assert "FAIL: the core stopped with fault" in verdict(0, lambda word: 0)
    # A core that asks for a number too many waits for ever.
    receive = pairing_rom(configure()).image.words[last("receive")]
    assert "FAIL: timed out" in verdict(last("mul"), lambda word: receive)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("curve", "profile", "multiplier"),
    [
        ("bn258", "compact", "hmm"),
        ("bn258", "turbo", "hmm"),
        ("bn254n", "wide", "hmm"),
        ("bn258", "fast", "montgomery"),
        ("bls12-381", "fast", None),
        ("bls12-381", "suite", None),
    ],
)
def test_other_cores_pass_their_benches(tmp_path, curve, profile, multiplier):
    result = paircore.export(tmp_path / "roms", curve=curve, profile=profile, multiplier=multiplier)
    assert run_bench([build_bench(result.folder, tmp_path)], tmp_path) == result.cycles


def test_the_bench_expects_the_known_answer_or_else_the_models():
    rom = pairing_rom(configure())

    def knowing(gt):
        arithmetic = replace(rom.machine.arithmetic, curve=replace(rom.machine.curve, gt=gt))
        return replace(rom, machine=replace(rom.machine, arithmetic=arithmetic))

    assert pairing_bench(knowing(())) == pairing_bench(rom)
    with pytest.raises(paircore.MismatchError, match="known pairing"):
        pairing_bench(knowing(rom.machine.curve.gt[::-1]))


def test_the_constraints_cover_the_inputs(tmp_path):
    paircore.export(tmp_path)
    constrained = re.findall(r"get_ports (\w+)", (tmp_path / "constraints.sdc").read_text())
    ports = (tmp_path / "rtl/paircore.sv").read_text().partition(");")[0]
    ports = re.sub(r"(?s)`ifdef.*?`endif", "", ports)
    assert constrained == re.findall(r"(\w+_n?i),", ports)


def test_an_export_replaces_an_earlier_one_and_keeps_what_is_beside_it(tmp_path):
    publish(tmp_path, writer("old"))
    (tmp_path / "notes.txt").write_text("mine")
    publish(tmp_path, writer("new"))
    assert (tmp_path / "rtl/core.sv").read_text() == "new"
    assert (tmp_path / "notes.txt").read_text() == "mine"
    assert not list(tmp_path.glob(".*"))


@pytest.mark.parametrize(
    ("earlier", "mine", "cause"),
    [
        (False, "notes.txt", "holds other files"),
        (False, "README.md", "holds other files"),
        (True, "README.md", "README.md: added or edited"),
        (True, "rtl/mine.sv", "mine.sv: added or edited"),
    ],
)
def test_the_users_files_are_never_replaced(tmp_path, earlier, mine, cause):
    if earlier:
        publish(tmp_path, writer("old"))
    (tmp_path / mine).write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(paircore.InputError, match=cause):
        publish(tmp_path, writer("new"))
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["file", "file/below"])
def test_a_file_is_not_a_folder(tmp_path, capsys, name):
    (tmp_path / "file").write_text("mine")
    assert main(["export", str(tmp_path / name)]) == 2
    assert "file: not a folder" in capsys.readouterr().err


def test_a_failed_write_leaves_nothing(tmp_path):
    def write(draft):
        writer("half")(draft)
        raise OSError(28, "No space left on device")

    with pytest.raises(paircore.InputError, match="No space left"):
        publish(tmp_path / "a/b", write)
    assert not contents(tmp_path)


@pytest.mark.parametrize("interrupted", range(6))
def test_an_interrupted_export_restores_the_earlier_one(tmp_path, monkeypatch, interrupted):
    publish(tmp_path, writer("old"))
    before, rename, calls = contents(tmp_path), Path.replace, iter(range(100))

    def fallible(source, target):
        if next(calls) == interrupted:
            raise KeyboardInterrupt
        return rename(source, target)

    monkeypatch.setattr(Path, "replace", fallible)
    with pytest.raises(KeyboardInterrupt):
        publish(tmp_path, writer("new"))
    assert contents(tmp_path) == before
