"""The cluster's benches and FuseSoC targets."""

import re
import shutil
from dataclasses import replace

import pytest

import paircore
from paircore.exports.cluster_answer import dealt, dealt_pairings
from paircore.exports.known_answer import pairing_bench
from paircore.targets.choice import configure
from paircore.toolchain.roms import pairing_rom
from paircore.toolchain.tools import find_tool
from tests.support.fusesoc import QUICK_BUILD, fusesoc
from tests.support.verdict import run_bench


def test_the_dealt_pairings_differ_and_come_round_to_the_first_core():
    rom = pairing_rom(configure())
    single, bench = pairing_bench(rom), dealt_pairings(rom, 2)
    size = len(single.results)
    answers = [tuple(bench.results[at : at + size]) for at in range(0, len(bench.results), size)]
    assert len(set(answers)) == bench.job.items == 3
    assert answers[0] == tuple(single.results)
    assert 2 * single.cycles < bench.cycles < 2.1 * single.cycles


def test_a_cluster_that_disagrees_with_one_core_gets_no_bench():
    rom = pairing_rom(configure())
    single = pairing_bench(rom)
    with pytest.raises(paircore.MismatchError, match="give different answers"):
        dealt(rom, 2, [single, replace(single, results=single.results[::-1])])


@pytest.fixture(scope="module")
def split_export(tmp_path_factory):
    return paircore.export(tmp_path_factory.mktemp("export"), cores=2).folder


@pytest.mark.slow
@pytest.mark.parametrize(
    ("target", "roms", "other_roms", "words"),
    [
        ("sim_cluster", ".", "cluster/optimal-ate", 3 * 108),
        ("sim_optimal_ate", "cluster/optimal-ate", "cluster/beta-weil", 108),
        ("sim_beta_weil", "cluster/beta-weil", ".", 108),
    ],
)
def test_each_mode_passes_and_fails_on_wrong_roms(
    split_export, tmp_path, target, roms, other_roms, words
):
    status, log = fusesoc(
        split_export, tmp_path, "run", "--target", target, "paircore", QUICK_BUILD
    )
    assert (status, f"PASS: {words} result words are right" in log) == (0, True), log
    (bench,) = tmp_path.glob("build/*/*/Vpc_cluster_bench")
    folder = bench.parent / roms

    constants = folder / "constants.hex"
    constants.write_text(constants.read_text().replace("1", "2"))
    with pytest.raises(paircore.MismatchError, match="the test bench failed"):
        run_bench([bench], bench.parent)
    for name in ("program.hex", "constants.hex"):
        shutil.copyfile(split_export / other_roms / name, folder / name)
    with pytest.raises(paircore.MismatchError, match="the test bench failed"):
        run_bench([bench], bench.parent)
    constants.unlink()
    with pytest.raises(paircore.MismatchError, match="no ROM images"):
        run_bench([bench], bench.parent)


@pytest.mark.slow
def test_the_readme_of_a_split_export_names_lists_that_stand_alone(split_export, tmp_path):
    lists = set(re.findall(r"[\w-]+_bench\.f", (split_export / "README.md").read_text()))
    assert lists == {path.name for path in split_export.glob("*_bench.f")}
    for name in ("cluster", "optimal-ate", "beta-weil"):
        flags = "--lint-only", "--timing", "-Wall", "--top-module", "pc_cluster_bench"
        find_tool("verilator").run(*flags, "-F", split_export / f"{name}_bench.f", cwd=tmp_path)
