"""An export of a hardened core, and the routes to a cluster, which refuse one."""

import re
import subprocess
from itertools import islice
from unittest.mock import Mock

import pytest

import paircore
from paircore.cli import main
from paircore.exports.counts import constant_counts
from paircore.gate_level.hosts import supply_entropy
from paircore.jobs.catalog import all_layouts
from paircore.jobs.session import Session
from paircore.microcode.groups import G1, G2
from paircore.microcode.programs.catalog import suite_program
from paircore.targets.core import Job, simulate
from paircore.targets.testbench import Bench, entropy_words
from paircore.toolchain.tools import find_tool
from tests.support.configurations import slow
from tests.support.fusesoc import QUICK_BUILD, fusesoc
from tests.support.hardened import core, signing
from tests.support.small_hardened import small_image
from tests.support.verdict import run_bench

FLIP_A_CONSTANT = """
  always @(negedge clk_i) if (u_top.load.constant && u_top.load.row == 2) begin
    u_top.u_wrapper.g_ram.u_loader.data_q[1][3] <= !u_top.u_wrapper.g_ram.u_loader.data_q[1][3];
  end
"""


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    return small_image(tmp_path_factory.mktemp("image"))


@pytest.fixture(scope="module")
def small(image, tmp_path_factory):
    return paircore.export(tmp_path_factory.mktemp("small"), image=image)


def test_it_has_the_new_ports_and_no_cluster(small):
    readme, constraints = ((small.folder / x).read_text() for x in ("README.md", "constraints.sdc"))
    assert "`entropy_valid_i`" in readme and "get_ports entropy_i" in constraints
    assert not re.search("paircore_cluster|cluster.f|_cluster|^%", readme, re.M)
    assert "cluster" not in " ".join([*small.files, (small.folder / "paircore.core").read_text()])


def test_the_same_image_gives_the_same_export(image, small, tmp_path):
    paircore.export(tmp_path, image=image)
    sums = {(folder / "paircore.sha256").read_text() for folder in (tmp_path, small.folder)}
    assert len(sums) == 1


@pytest.mark.parametrize(
    ("top", "files"), [("pc_bench", "bench.f"), ("pc_axi_bench", "axi_bench.f")]
)
def test_the_benches_have_no_warning(small, top, files):
    flags = "--lint-only", "--timing", "-Wall", "--top-module", top, "-F", files
    assert "%Warning" not in find_tool("verilator").run(*flags, cwd=small.folder)


@pytest.mark.slow
@pytest.mark.parametrize("target", ["sim", "sim_axi", "sim_axi --ProgramRam"])
def test_the_benches_pass_with_an_answer_that_depends_on_the_entropy(small, target, tmp_path):
    name, *parameters = target.split()
    arguments = "run", "--target", name, "paircore", QUICK_BUILD, *parameters
    status, log = fusesoc(small.folder, tmp_path, *arguments)
    assert (status, f"right, after {small.cycles} cycles" in log) == (0, True), log


@pytest.mark.slow
def test_a_flip_in_the_loader_s_row_raises_the_alert(image, tmp_path):
    """The CRC has the word already, and the RAM's check bits are made later."""
    bench = paircore.export(tmp_path, image=image).folder / "sim/pc_axi_bench.sv"
    bench.write_text(bench.read_text().replace("endmodule", FLIP_A_CONSTANT + "endmodule"))
    flags = "--binary", "-Wno-fatal", "-GProgramRam=1", "-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0"
    find_tool("verilator").run(
        *flags, "--top-module", bench.stem, "-F", "axi_bench.f", cwd=tmp_path
    )
    with pytest.raises(paircore.MismatchError, match="register 030 is 0000000a"):
        run_bench([tmp_path / "obj_dir/Vpc_axi_bench"], tmp_path)


def test_a_netlist_s_host_offers_each_of_the_model_s_words_until_it_is_taken():
    top = Mock(read=Mock(side_effect=[0, 1, 0, 1]))
    supply_entropy(top, Bench(Job(entropy_seed=7), [], 1, 1))
    first, second, third = islice(entropy_words(7), 3)
    offered = [top.sources["entropy_i"]() for _ in range(7)]
    assert offered[2:] == [first, first, second, second, third]


@pytest.mark.parametrize("group", [G1, slow(G2)], ids=str)
def test_the_count_for_signing_is_the_core_s_own(group):
    target = core()
    rom = target.rom(suite_program)
    counts = {(x.entry, x.options): x for x in constant_counts(rom, all_layouts(target.design))}
    for validate in True, False:
        job = target.job(Session(target, validate).task(signing(target.design, group)), rom)
        (outcome,) = simulate(rom, [job], "model")
        assert counts[job.entry, job.options].instructions == outcome.instructions > 0


@pytest.mark.slow
def test_the_library_signs_only_with_the_right_count(tmp_path):
    paircore.export(tmp_path, curve="bn254", profile="hardened")
    readme, header = ((tmp_path / x).read_text() for x in ("README.md", "driver/pcaxi_jobs.h"))
    script = next(x for x in re.findall(r"```sh\n(.*?)```", readme, re.S) if "protocols/" in x)

    def example():
        return subprocess.run(["sh", "-ec", script], cwd=tmp_path, capture_output=True, text=True)

    assert example().stdout.splitlines()[-1].endswith("ok")
    device = tmp_path / "protocols/pclib_core_bn254.c"
    for count in re.findall(r"PCAXI_BLS_SIGN_G\d_INSTRUCTIONS\w* = (\d+)", header):
        device.write_text(device.read_text().replace(f" {count}}}", f" {count} + 1}}"))
    (tmp_path / "signature/Vpaircore_axi").unlink()
    assert example().stdout.splitlines()[-1] == "alert"


@pytest.mark.parametrize(
    "command",
    [
        "pair --cores 2",
        "pair --cores 2 --each --on model",
        "synth --top cluster",
        "export out --cores 4",
    ],
)
def test_every_route_to_a_cluster_is_refused(command, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main([*command.split(), "--curve", "bn254", "--profile", "hardened"]) == 2
    assert "a cluster cannot be hardened" in capsys.readouterr().err
