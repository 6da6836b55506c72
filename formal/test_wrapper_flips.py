"""No single flip in the logic around a core gives a false success. docs/proofs.md states it."""

from dataclasses import replace

import pytest
from proof import CADICAL, Fault, Proof, check, check_fault
from strikes import struck

from paircore.targets.choice import configure
from paircore.toolchain.sources import axi_files, cluster_files
from paircore.toolchain.tools import SOURCE_ROOT
from tests.support.configurations import slow

CORE = "formal/stubs/upset/pc_core.sv"
JOB = [*(f"*.u_job.{name}_q" for name in ("state", "facts", "odd")), "*.u_control.*done_q"]
LOADER = [f"*.u_loader.{x}" for x in ("state_q", "done_o", "error_o", "has_program_o", "odd_q")]
WRAPPERS = ["dut.u_wrapper.*", "dut.g_hardened.*"]
CLUSTER = [
    *(
        f"dut.{name}"
        for name in ("busy_o", "done_o", "error_q", "odd*", "dealt_q", "to_*", "*turn_q")
    ),
    *(f"*.u_node.{name}" for name in ("state_q", "fault_o", "odd_q", "was_busy_q", "alarm_o")),
    "*.u_joiner.source_q",
]


def in_axi(module, sound, faulty):
    return Fault(f"rtl/axi/pc_{module}.sv", sound, faulty)


def in_cluster(file, sound, faulty):
    return Fault(f"rtl/cluster/{file}.sv", sound, faulty)


def from_root(files):
    return tuple(path.relative_to(SOURCE_ROOT).as_posix() for path in files)


def under_one_flip(harness, profile, files, registers, depth, faults, folder, **parameters):
    """Each of the `faults` takes away one measure, and must break an assertion."""
    names = (*from_root(files), CORE)
    machine = configure("bn254", profile)
    proof = Proof(harness, machine, "bmc", CADICAL, depth, depth, files=names, timeout=900)
    proof = struck(replace(proof, parameters=parameters), registers, folder / "registers")
    check(proof, folder)
    for number, fault in enumerate(faults):
        check_fault(replace(proof, fault=fault), folder / str(number))


def on_the_bus(profile, registers, depth, faults, folder, ram=0):
    parameters = {"ProgramRam": ram, "Streams": int(depth >= 16 and not ram)}
    design = "bus_flips_proof", profile, axi_files()
    under_one_flip(*design, registers, depth, faults, folder, **parameters)


JOB_FAULTS = [
    in_axi("job", "facts_flipped ? Alert : facts_q.error;", "facts_q.error;"),
    in_axi("job", "facts_flipped || ^state_q;", "facts_flipped;"),
    in_axi("control", "done_q && !undone_q;", "done_q;"),
    in_axi("wrapper", "core_i.done && core_i.fault == FaultAlert", "1'b0"),
]
GUARD_FAULTS = [
    in_axi("bus_guard", "if (answers_i[0].r != answers_i[1].r)", "if (1'b0)"),
    in_axi("bus_guard", "answers_i[0].m != answers_i[1].m || ", ""),
    in_axi("bus_guard", " || orders_i[0] != orders_i[1]", ""),
]
CLUSTER_FAULTS = [
    in_cluster("paircore_cluster", " || miscounted", ""),
    in_cluster("paircore_cluster", "flipped ? FaultAlert : error_q;", "error_q;"),
    in_cluster("pc_node", " || (done && !was_busy_q)", ""),
    in_cluster("pc_node", "^{odd_q, state_q, fault_o} || ", ""),
]


# `make mutation` takes the runs with no planted fault.
@pytest.mark.parametrize(("depth", "faults"), [(16, 1), slow(16, 0), slow(24, None)])
def test_no_flip_of_a_job_s_state_gives_a_success_or_an_early_end(depth, faults, tmp_path):
    on_the_bus("fast", JOB, depth, JOB_FAULTS[:faults], tmp_path)


@pytest.mark.parametrize("faults", [1, slow(0)])
def test_no_flip_of_the_loader_s_state_gives_a_success_or_a_program(faults, tmp_path):
    fault = in_axi("loader", "^{odd_q, state_q, done_o, has_program_o, error_o};", "1'b0;")
    on_the_bus("fast", LOADER, 16, [fault][:faults], tmp_path, ram=1)


@pytest.mark.parametrize(("depth", "faults"), [(11, 1), slow(11, 0), slow(16, None)])
def test_no_flip_in_a_hardened_wrapper_lets_a_wrong_word_or_job_through(depth, faults, tmp_path):
    on_the_bus("hardened", WRAPPERS, depth, GUARD_FAULTS[:faults], tmp_path)


@pytest.mark.parametrize("faults", [1, slow(0)])
def test_no_flip_makes_the_two_wrappers_differ_unnoticed(faults, tmp_path):
    fault = in_axi("bus_guard", "differ || loads_differ", "differ") if faults else None
    machine, names = configure("bn254", "hardened"), from_root(axi_files())
    check(Proof("bus_guard_proof", machine, reach=4, fault=fault, files=names), tmp_path)


@pytest.mark.parametrize(("depth", "faults"), [(14, 1), slow(14, 0), slow(18, None)])
def test_no_flip_in_a_cluster_gives_a_success(depth, faults, tmp_path):
    design = "cluster_flips_proof", "fast", cluster_files(), CLUSTER
    under_one_flip(*design, depth, CLUSTER_FAULTS[:faults], tmp_path, Together=int(depth >= 18))
