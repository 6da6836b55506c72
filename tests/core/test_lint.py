"""The sources, with each configuration's generated files, pass the strictest settings."""

import re
from pathlib import Path

import pytest
from pyslang import ast

from paircore.compiler.image import Image
from paircore.targets.choice import configure
from paircore.toolchain.simulators import sim_top
from paircore.toolchain.sources import (
    CLUSTER_SIZES,
    CLUSTER_TOP,
    TOP,
    TOPS,
    copy_sources,
    top_named,
    write_cluster_rtl,
    write_model,
    write_rtl,
)
from paircore.toolchain.tools import SOURCE_ROOT, find_tool
from verification.operators import elaborate

STRICT = ("-Wall", "-Wextra", "-Werror", "-pedantic", "-Imodel")
THROUGH_LOGIC = "%coe*"  # Yosys's output cone, up to the flip-flops


def write_harness(folder):
    return copy_sources((SOURCE_ROOT / "sim").iterdir(), folder)


@pytest.mark.parametrize("top", [name for name, top in TOPS.items() if top.cores == 1])
def test_verilator_has_no_warning(machine, top, tmp_path):
    top = TOPS[top]
    flags = (
        "--lint-only",
        "-Wall",
        "--top-module",
        top.name,
        *(f"-G{name}=1" for name in top.switches),
    )
    log = find_tool("verilator").run(*flags, *top.write(machine, tmp_path), cwd=tmp_path)
    assert "%Warning" not in log


@pytest.mark.parametrize("cores", CLUSTER_SIZES)
def test_verilator_and_slang_have_no_warning_for_the_cluster(cores, tmp_path):
    rtl = write_cluster_rtl(configure(), tmp_path)
    flags = "--lint-only", "-Wall", "--top-module", CLUSTER_TOP, f"-GCores={cores}"
    assert "%Warning" not in find_tool("verilator").run(*flags, *rtl, cwd=tmp_path)
    sources = {name: (tmp_path / name).read_text() for name in rtl}
    design = elaborate(sources, CLUSTER_TOP, [f"Cores={cores}"])
    files = (design.sourceManager.getFileName(d.location) for d in design.getAllDiagnostics())
    assert not [name for name in files if name.startswith("rtl/cluster/")]


def test_the_cluster_that_is_synthesised_has_the_chosen_number_of_cores(tmp_path):
    top = top_named("cluster", 4)
    sources = {name: (tmp_path / name).read_text() for name in top.write(configure(), tmp_path)}
    (cluster,) = elaborate(sources, top.name, []).getRoot().topInstances
    assert len(cluster.body.find("g_node").entries) == 4


def test_a_cluster_of_three_fails_elaboration(tmp_path):
    rtl = write_cluster_rtl(configure(), tmp_path)
    sources = {name: (tmp_path / name).read_text() for name in rtl}
    with pytest.raises(ValueError, match="Cores must be 2, 4 or 8"):
        elaborate(sources, CLUSTER_TOP, ["Cores=3"])


def test_no_slice_of_a_signed_typedef_is_widened(machine, tmp_path):
    """Yosys would extend its sign, where the standard and Verilator add zeros."""
    widened = []

    def note(node):
        part = node.operand if isinstance(node, ast.ConversionExpression) else None
        if isinstance(part, ast.RangeSelectExpression) and node.type.bitWidth > part.type.bitWidth:
            whole = part.value.type
            widened.extend([str(part.syntax)] * (whole.isAlias and whole.isSigned))

    sources = {name: (tmp_path / name).read_text() for name in write_rtl(machine, tmp_path)}
    elaborate(sources, TOP, []).getRoot().visit(note)
    assert widened == []


def run_yosys(machine, top, folder, *commands):
    Image((), (), (), ()).save(folder, machine)
    choice = [top.name, *(f"-G {name}=1" for name in top.switches), *top.write(machine, folder)]
    read = f"read_slang -j 1 --ignore-assertions --top {' '.join(choice)}"
    find_tool("yosys").run("-q", "-p", "; ".join([read, *commands]), cwd=folder)


@pytest.mark.parametrize("top", ["bare", "axi-ram"])
def test_yosys_reads_the_core_and_finds_no_latch_or_loop(machine, top, tmp_path):
    checks = "check -assert", "select -assert-none t:$*latch*", "select -assert-any t:$mul"
    run_yosys(machine, TOPS[top], tmp_path, *checks)


@pytest.mark.parametrize("top", ["axi", "axi-ram"])
def test_no_output_of_the_axi_top_depends_on_an_input_of_the_same_cycle(top, tmp_path):
    checks = (
        "opt_clean -purge; splitnets -driver",
        f"select -assert-any i:s_axil_awvalid {THROUGH_LOGIC} t:$logic_and %i",
        f"select -assert-none i:* {THROUGH_LOGIC} o:* %i",
    )
    run_yosys(configure(), TOPS[top], tmp_path, *checks)


def test_a_streamed_operand_reaches_no_flip_flop_of_the_wrapper(tmp_path):
    reached = f"i:s_axis_tdata* {THROUGH_LOGIC} %co1 t:$*ff* %i"
    checks = (
        "splitnets -ports; opt_clean -purge",  # or it would share a wire with every other input
        f"select -assert-any {reached.replace('s_axis_tdata', 's_axil_wdata')} c:*u_core.* %d",
        f"select -assert-any {reached}",
        f"select -assert-none {reached} c:*u_core.* %d",
    )
    run_yosys(configure(), TOPS["axi"], tmp_path, *checks)


def test_the_model_and_its_host_are_clean_c(machine, tmp_path):
    host = [name for name in write_harness(tmp_path) if name.endswith(".c")]
    sources = *write_model(machine, tmp_path), *host
    # Some warnings need the optimiser's analysis.
    find_tool("cc").run("-std=c11", "-O2", *STRICT, *sources, "-o", "model/run", cwd=tmp_path)


def test_the_lockstep_harness_is_clean_cpp(machine, tmp_path):
    check_harness(machine, 1, tmp_path)


def test_the_lockstep_harness_is_clean_cpp_around_a_cluster(tmp_path):
    check_harness(configure(), 2, tmp_path)


def check_harness(machine, cores, tmp_path):
    write_harness(tmp_path)
    write_model(machine, tmp_path)
    design = sim_top((write_rtl if cores == 1 else write_cluster_rtl)(machine, tmp_path), cores)
    find_tool("verilator").run("--cc", "--trace-fst", *design, cwd=tmp_path)
    makefile = (tmp_path / "obj_dir/Vsimulated.mk").read_text()
    include = Path(re.search(r"^VERILATOR_ROOT = (.*)$", makefile, re.MULTILINE)[1], "include")
    theirs = [f"-isystem{folder}" for folder in (include, include / "vltstd", "obj_dir")]
    flags = "-std=c++17", "-fsyntax-only", "-DVM_TRACE=1", f"-DPC_CORES={cores}", *STRICT, *theirs
    find_tool("c++").run(*flags, "sim/lockstep_device.cpp", cwd=tmp_path)
