"""Unbounded proofs of the controller and of the AXI top. docs/proofs.md states them."""

import pytest
from control import CONTRACT, controller, in_controller, timing
from proof import Fault, Proof, check

from paircore.targets.choice import configure
from paircore.toolchain.sources import axi_files
from paircore.toolchain.tools import SOURCE_ROOT
from tests.support.configurations import slow

PROFILES = ["fast", slow("compact"), slow("turbo"), slow("fpga")]
FAULTS = {
    "stack": in_controller("sequencer", "frame_q <= caller;", "frame_q.runs <= caller.runs;"),
    "hazards": in_controller("issue", "pending[i+1] || barred[i];", "pending[i+1];"),
    "pacing": in_controller("issue", "(UnitLead[unit])", "(UnitLead[unit] + 1)"),
    "handshakes": in_controller(
        "issue", ".waits_for_io && ", ".waits_for_io && opcode != OpHalt && "
    ),
    "wipe": in_controller("controller", "= halts ? Idle", "= halts || abort_i ? Idle"),
}


@pytest.mark.parametrize("part", FAULTS)
@pytest.mark.parametrize("profile", PROFILES)
def test_controller(profile, part, tmp_path):
    apart = "g_hazards" if (profile, part) == ("turbo", "hazards") else None
    check(controller(configure(profile=profile), part, FAULTS[part], apart), tmp_path)


@pytest.mark.parametrize("profile", PROFILES)
def test_timing_does_not_depend_on_operands(profile, tmp_path):
    early_exit = in_controller("issue", "goes && wanted[is_b]", "goes && wanted[is_b] && !dropped")
    check(timing(configure(profile=profile), early_exit), tmp_path)


@pytest.mark.parametrize(
    ("ram", "fault"),
    [
        (0, Fault("rtl/axi/pc_job.sv", "if (has_room) word_q <=", "word_q <=")),
        (1, Fault("rtl/axi/pc_axil_port.sv", " && !s_axil_bvalid;", ";")),
    ],
    ids=["rom", "ram"],
)
def test_both_buses(ram, fault, tmp_path):
    rtl = (path.relative_to(SOURCE_ROOT).as_posix() for path in axi_files())
    files = (*rtl, CONTRACT, "formal/channel_rule.sv", "formal/stubs/pc_core.sv")
    parameters = {"ProgramRam": ram}
    proof = Proof(
        "bus_proof",
        configure(),
        depth=4,
        fault=fault,
        files=files,
        parameters=parameters,
    )
    check(proof, tmp_path)
