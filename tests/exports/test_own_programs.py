"""`export --image` and `synth --image`: a user's own program leaves the simulator."""

import json
import re
import subprocess
from pathlib import Path

import pytest
import yaml

import paircore
from paircore.cli import main
from paircore.curves import curve_named
from paircore.formats.image_file import read_image
from paircore.jobs.sample import sample_job
from paircore.toolchain.cpus import ARCHITECTURES
from paircore.toolchain.library import LIBRARY
from paircore.toolchain.tools import find_tool
from tests.support.cpus import build_program
from tests.support.no_code import no_code
from tests.support.plain_groups import g1_multiple
from tests.support.verdict import run_bench

HOST = next(each for each in ARCHITECTURES.values() if each.is_host)
CURVE, STORED = curve_named("bn254"), Path(__file__).parents[1] / "stored"
UNOPTIMISED = ("-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0")
SMALL = "digit_bits = 32\nregisters = 32\nconstant_words = 16\nprogram_words = 512"
AWKWARD = 'a|b */ `c` $own "d" \\'
SOURCE = f"""
from paircore.language import *

@entry
def triple():
    p, q = local("p", G1.words), local("q", G1.words)
    G1.receive(p)
    G1.double(q, p)
    G1.add(p, p, q)
    G1.send(p)

globals()[{AWKWARD!r}] = entry(lambda: send(constant(5)))

@entry
@public
def silent():
    require_nonzero(receive())
"""
RIDDLE = """
from paircore.language import *

@entry
@public
def main():
    require_zero(receive() - 12345)
"""


def compiled(folder, text):
    (folder / "own.py").write_text(text)
    (folder / "small.toml").write_text(SMALL)
    image = folder / "own.img"
    paircore.compile_image(folder / "own.py", image, curve="bn254", profile=folder / "small.toml")
    return image


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    """For a profile that cannot hold the pairing."""
    return compiled(tmp_path_factory.mktemp("image"), SOURCE)


def built_bench(folder, top="pc_bench", files="bench.f", *more):
    options = ("--binary", "-Wall", "--top-module", top, *UNOPTIMISED, *more)
    find_tool("verilator").run(*options, "-F", files, cwd=folder)
    return [folder / f"obj_dir/V{top}"]


def test_the_bench_runs_the_image_s_own_program_and_fails_on_another(image, tmp_path, capsys):
    assert main(["export", str(tmp_path), "--image", str(image), "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["curve"], report["profile"]) == ("bn254", "small")
    assert (tmp_path / "program.img").read_bytes() == image.read_bytes()
    bench, cycles = built_bench(tmp_path), paircore.run_image(image, [1, 2, 0], on="model").cycles
    assert run_bench(bench, tmp_path) == report["cycles"] == cycles
    constants = tmp_path / "constants.hex"
    constants.write_text(re.sub("[1-9a-f]", "0", constants.read_text()))
    with pytest.raises(paircore.MismatchError, match="the test bench failed"):
        run_bench(bench, tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("job", [{"entry": AWKWARD}, {"entry": "silent", "inputs": [1]}])
def test_the_axi_bench_loads_the_image_for_a_job_without_input_or_output(image, job, tmp_path):
    cycles = paircore.export(tmp_path, image=image, job=job).cycles
    bench = built_bench(tmp_path, "pc_axi_bench", "axi_bench.f", "-GProgramRam=1")
    assert run_bench(bench, tmp_path) == cycles


@pytest.mark.parametrize("job", [{"entry": AWKWARD}, {"entry": "silent", "inputs": [1]}])
def test_a_cluster_is_dealt_the_given_job_unless_it_has_no_input(image, job, tmp_path):
    paircore.export(tmp_path, image=image, job=job)
    entry = 2 if "inputs" in job else 0
    assert f"deals 3 copies of a job of entry {entry} " in (tmp_path / "README.md").read_text()
    assert f"Entry = {entry};" in (tmp_path / "sim/pc_cluster_job_pkg.sv").read_text()


@pytest.mark.slow
def test_the_clusters_bench_runs_the_image_s_own_program(image, tmp_path):
    cycles = paircore.export(tmp_path, image=image).cycles
    assert (
        run_bench(built_bench(tmp_path, "pc_cluster_bench", "cluster_bench.f"), tmp_path) > cycles
    )


def test_the_readme_and_the_header_name_each_entry_and_only_files_that_exist(image, tmp_path):
    paircore.export(tmp_path, image=image)
    readme = (tmp_path / "README.md").read_text()
    assert "| 0 | `triple` | `PCAXI_ENTRY_TRIPLE` | 0 | 2 numbers, 1 flag | 2 numbers |" in readme
    assert r"| 1 | a\|b \*\/ \`c\` \$own \"d\" \\ | " in readme
    assert not re.search("optimal ate|pairing.img|^%", readme, re.M)
    names = enumerate(re.findall(r"`(PCAXI_ENTRY_\w+)`", readme))
    checks = "".join(f'_Static_assert({name} == {number}, "");\n' for number, name in names)
    assert checks.count("\n") == 3
    source = f'#include "driver/pcaxi_jobs.h"\n{checks}int main(void) {{ return 0; }}\n'
    (tmp_path / "check.c").write_text(source)
    build_program(HOST, tmp_path, "check.c")
    assert not missing_files(tmp_path)


def missing_files(folder):
    """Of those that the README's table and FuseSoC name."""
    table = (folder / "README.md").read_text().partition("## Files")[2].partition("##")[0]
    names = re.findall("`(.*?)`", " ".join(re.findall(r"^\|(.*?)\|", table, re.M)))
    core = yaml.safe_load((folder / "paircore.core").read_text())
    for name in {name for target in core["targets"].values() for name in target["filesets"]}:
        names += (
            f if isinstance(f, str) else next(iter(f)) for f in core["filesets"][name]["files"]
        )
    return [name for name in names if not (folder / name).exists()]


def test_a_library_s_example_checks_the_image_s_answer(image, tmp_path):
    paircore.export(tmp_path, image=image, on=HOST.name)
    assert "paircore_pairing(" not in (tmp_path / "paircore.h").read_text()
    said = subprocess.check_output([build_program(HOST, tmp_path, "example.c", LIBRARY)], text=True)
    *numbers, verdict = said.splitlines()
    assert tuple(int(number, 16) for number in numbers) == g1_multiple(CURVE, CURVE.g1, 3)
    assert verdict == "the answer is right"
    job = tmp_path / "example_job.h"
    job.write_text(re.sub(r"(example_out\[\] = {\s*)\w+", r"\g<1>0", job.read_text()))
    assert subprocess.run([build_program(HOST, tmp_path, "example.c", LIBRARY)]).returncode == 1


def test_without_a_job_that_it_accepts_a_program_gets_no_bench_and_says_so(tmp_path, capsys):
    image, folder = compiled(tmp_path, RIDDLE), tmp_path / "core"
    assert main(["export", str(folder), "--image", str(image)]) == 0
    assert "add --job" in capsys.readouterr().out
    readme = (folder / "README.md").read_text()
    assert "There is no bench" in readme and "The cluster has no bench" in readme
    assert not [*folder.rglob("*bench*"), *folder.rglob("example*"), *missing_files(folder)]
    with pytest.raises(paircore.InputError, match=r"refused by main after inputs\[0\]"):
        paircore.export(folder, image=image, job=[1])
    files = paircore.export(folder, image=image, job=[12345]).files
    assert {"bench.f", "cluster_bench.f"} <= set(files)


@pytest.mark.parametrize("command", [["export", "folder"], ["synth"]])
@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--curve=bn258", "built for the curve bn254, not bn258"),
        ("--profile=fast", "built for the profile small, with digit_bits = 32"),
        ("--multiplier=montgomery", "built for the hmm multiplier"),
    ],
)
def test_an_option_that_disagrees_is_refused(image, command, option, cause, capsys, monkeypatch):
    monkeypatch.chdir(image.parent)
    assert main([*command, "--image", str(image), option]) == 2
    assert cause in capsys.readouterr().err
    assert not Path("folder").exists()


def test_what_has_no_meaning_with_or_without_an_image_is_refused(image, tmp_path):
    with pytest.raises(paircore.InputError, match="leave out --image or --cores"):
        paircore.export(tmp_path, image=image, cores=2)
    with pytest.raises(paircore.InputError, match="add --image"):
        paircore.export(tmp_path, job=[1])
    with pytest.raises(paircore.InputError, match="--program or --image, not both"):
        paircore.synth(image=image, program="pairing")


def test_synthesis_is_given_the_image_s_rom(image, monkeypatch):
    given = []
    monkeypatch.setattr(
        "paircore.api.synthesis._fpga", lambda rom, *_: (given.append(rom) or {}, {})
    )
    result, file = paircore.synth("xc7", image=image), read_image(image)
    assert [(rom.machine, rom.image) for rom in given] == [(file.machine, file.image)]
    unvalidated = paircore.run_image(image, {"inputs": [1, 2, 0], "options": 16}, on="model")
    assert (result.program, result.cycles) == ("triple of own.img", unvalidated.cycles)


def test_the_sample_job_of_a_pairing_has_valid_points():
    program = read_image(STORED / "bn254-pairing-v1.img", no_code).program
    assert sample_job(program).interpreted(program) == list(CURVE.gt)


def test_an_old_image_of_a_built_in_program_gets_its_layouts(tmp_path):
    paircore.export(tmp_path, image=STORED / "bn254-groth16-v1.img")
    assert "PCAXI_GROTH16_CHUNK" in (tmp_path / "driver/pcaxi_jobs.h").read_text()
    assert (tmp_path / "bench.f").exists()
