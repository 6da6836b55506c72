"""The export's core file under the real FuseSoC, and the commands that its README gives."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

import paircore
from paircore.formats.image_file import read_image
from paircore.toolchain.tools import SOURCE_ROOT, find_tool
from tests.support.command import COMMAND
from tests.support.fusesoc import QUICK_BUILD, fusesoc, run
from tests.support.verdict import run_bench

USER = """CAPI=2:
name: ::user:0
filesets: {all: {depend: ["::paircore"]}}
targets:
  default: {filesets: [all], toplevel: paircore_axi, flow: lint, flow_options: {tool: verilator}}
"""


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    return paircore.export(tmp_path_factory.mktemp("export"))


@pytest.mark.parametrize("target", ["lint", "lint_axi", "lint_axi --ProgramRam"])
def test_the_lint_targets_pass(export, tmp_path, target):
    name, *parameters = target.split()
    status, log = fusesoc(export.folder, tmp_path, "run", "--target", name, "paircore", *parameters)
    assert (status, "%Warning" in log) == (0, False), log
    (options,) = tmp_path.glob("build/*/*/*.vc")
    assert "--lint-only\n-Wall\n" in options.read_text()
    assert ("-GProgramRam=1" in options.read_text()) == bool(parameters)


@pytest.mark.parametrize(
    ("target", "program"),
    [
        pytest.param("sim", "constants.hex", marks=pytest.mark.slow),
        ("sim_axi --ProgramRam", "pairing.img"),
        pytest.param("sim_axi", "constants.hex", marks=pytest.mark.slow),
    ],
)
def test_the_sim_targets_pass_and_fail_on_a_wrong_program(export, tmp_path, target, program):
    name, *parameters = target.split()
    arguments = "run", "--target", name, "paircore", QUICK_BUILD, *parameters
    status, log = fusesoc(export.folder, tmp_path, *arguments)
    assert status == 0, log
    assert f"PASS: 108 result words are right, after {export.cycles} cycles" in log

    (copy,) = tmp_path.glob(f"build/*/*/{program}")
    copy.write_bytes(copy.read_bytes().replace(b"1", b"2"))
    (bench,) = copy.parent.glob("V*_bench")
    with pytest.raises(paircore.MismatchError, match="the test bench failed"):
        run_bench([bench], copy.parent)


def test_the_clusters_lint_target_takes_the_number_of_cores(export, tmp_path):
    arguments = "run", "--target", "lint_cluster", "paircore", "--Cores"
    status, log = fusesoc(export.folder, tmp_path, *arguments, "4")
    assert (status, "%Warning" in log) == (0, False), log
    status, log = fusesoc(export.folder, tmp_path, *arguments, "3")
    assert (status, "Cores must be 2, 4 or 8" in log) == (1, True), log


def test_another_core_can_depend_on_it(export, tmp_path):
    (tmp_path / "user").mkdir()
    (tmp_path / "user/user.core").write_text(USER)
    status, log = fusesoc(export.folder, tmp_path, "--cores-root", "user", "run", "user")
    assert status == 0, log
    assert list(tmp_path.glob("build/*/*/program.hex"))


def test_a_profiles_name_stays_text_in_the_core_file(export, tmp_path):
    (profile := tmp_path / 'a" ? ($x) #: {.toml').touch()
    folder = paircore.export(tmp_path / "export", profile=profile).folder
    ours, usual = (
        yaml.safe_load((f / "paircore.core").read_text()) for f in (folder, export.folder)
    )
    texts = {"name": "", "description": ""}
    assert ours | texts == usual | texts
    status, log = fusesoc(folder, tmp_path, "core", "show", "paircore")
    assert (status, ours["description"] in log) == (0, True), log


def full_name(folder):
    return yaml.safe_load((folder / "paircore.core").read_text())["name"]


def test_exports_that_differ_lie_side_by_side_under_their_own_names(export, tmp_path):
    cores = tmp_path / "cores"
    shutil.copytree(export.folder, cores / "usual")
    for place, setting in (("one", ""), ("two", "digit_bits = 16")):
        (tmp_path / place).mkdir()
        (profile := tmp_path / place / "mine.toml").write_text(setting)
        paircore.export(cores / place, profile=profile)
    names = {folder: full_name(folder) for folder in cores.iterdir()}
    assert len(set(names.values())) == 3

    status, log = fusesoc(cores, tmp_path, "run", "--target", "lint", "paircore")
    assert (status, "ambiguous" in log) == (1, True), log
    for folder, name in names.items():
        (work := tmp_path / f"for-{folder.name}").mkdir()
        (work / "user.core").write_text(USER.replace("::paircore", name))
        status, log = fusesoc(cores, work, "--cores-root", ".", "run", "--setup", "user")
        assert status == 0, log
        (rom,) = work.glob("build/*/*/program.hex")
        assert rom.read_bytes() == (folder / rom.name).read_bytes()


@pytest.mark.parametrize("on_path", ["nothing", "paircore", "verilator"])
def test_the_launcher_finds_a_verilator_whatever_is_on_the_path(export, tmp_path, on_path):
    folder = shutil.copytree(export.folder, tmp_path / "moved/further away")
    (programs := tmp_path / "bin").mkdir()
    places = {name: shutil.which(name) for name in ("dirname", "env", "perl")}
    places["paircore"] = Path(sys.executable).with_name("paircore")
    for name in {"dirname", "env", "perl", on_path} & set(places):
        (programs / name).symlink_to(places[name])
    path = [programs, *[Path(find_tool("verilator").command[0]).parent] * (on_path == "verilator")]
    environment = {"PATH": os.pathsep.join(map(str, path)), "HOME": tmp_path}
    if on_path == "nothing":  # then only the user who made the export has a way back to paircore
        environment["XDG_STATE_HOME"] = os.environ["XDG_STATE_HOME"]
    command = "./with-verilator", "verilator", "--version"
    assert subprocess.check_output(command, cwd=folder, env=environment).startswith(b"Verilator")


def test_an_export_names_no_path_of_its_maker(export):
    private = [Path(sys.prefix).name + "/bin", str(SOURCE_ROOT), str(export.folder)]
    for name in export.files:
        text = (export.folder / name).read_bytes()
        assert not [path for path in private if os.fsencode(path) in text], name


def test_the_launcher_lets_verilators_makefile_run_in_a_folder_with_a_space(export, tmp_path):
    (work := tmp_path / "my core").mkdir()
    (work / "top.sv").write_text("module top; endmodule")
    build = "verilator", "--cc", "--build", "-MAKEFLAGS", "--dry-run", "top.sv"
    status, log = run([export.folder / "with-verilator", *build], work, tmp_path)
    assert status == 0, log
    status, log = run([*COMMAND, "with-verilator", *build], work, tmp_path)
    assert status == 0, log


def test_the_lists_and_the_image_stand_alone(export, tmp_path):
    for top, files in (
        ("paircore_axi", "axi.f"),
        ("pc_axi_bench", "axi_bench.f"),
        ("pc_cluster_bench", "cluster_bench.f"),
    ):
        flags = "--lint-only", "--timing", "-Wall", "--top-module", top
        find_tool("verilator").run(*flags, "-F", export.folder / files, cwd=tmp_path)
    assert read_image(export.folder / "pairing.img").image.entries[0] == "optimal-ate"


@pytest.mark.slow
def test_the_readme_runs_the_drivers_example(tmp_path):
    folder = paircore.export(tmp_path / "export").folder
    script = re.search(r"```sh\n(cc .*?)```", (folder / "README.md").read_text(), re.S)[1]
    status, log = run(["sh", "-ec", script], folder, tmp_path)
    assert (status, "the pairing is right" in log) == (0, True), log
