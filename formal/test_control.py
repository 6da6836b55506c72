"""Unbounded proofs of the controller and of the AXI top. docs/proofs.md states them."""

import pytest
from proof import PDR, YICES, Fault, Proof, check

from paircore.targets.choice import configure
from paircore.toolchain.sources import axi_files
from paircore.toolchain.tools import SOURCE_ROOT

CONTRACT = "formal/core_contract.sv"
STUBS = ("formal/stubs/pc_program_memory.sv", "formal/stubs/pc_regfile.sv")
CONTROLLER, ISSUE, SEQUENCER = (
    f"rtl/microcode/pc_{name}.sv" for name in ("controller", "issue", "sequencer")
)
PROFILES = [
    "fast",
    *(pytest.param(name, marks=pytest.mark.slow) for name in ("compact", "turbo", "fpga")),
]
FAULTS = {
    "stack": Fault(SEQUENCER, "frame_q <= caller;", "frame_q.runs <= caller.runs;"),
    "hazards": Fault(ISSUE, "pending[i+1] || barred[i];", "pending[i+1];"),
    "pacing": Fault(ISSUE, "(UnitLead[unit])", "(UnitLead[unit] + 1)"),
    "handshakes": Fault(ISSUE, ".waits_for_io && ", ".waits_for_io && opcode != OpHalt && "),
    "wipe": Fault(CONTROLLER, "phase_d = halts ? Idle", "phase_d = halts || abort_i ? Idle"),
}


@pytest.mark.parametrize("part", FAULTS)
@pytest.mark.parametrize("profile", PROFILES)
def test_controller(profile, part, tmp_path):
    machine = configure(profile=profile)
    proof = Proof(
        "controller_proof",
        machine,
        engine=PDR if part == "handshakes" else YICES,
        reach=(20 if part in ("hazards", "pacing") else 12) * machine.beats,
        fault=FAULTS[part],
        files=(CONTRACT, *STUBS),
        parameters={"Part": f'"{part}"'},
        apart="g_hazards" if (profile, part) == ("turbo", "hazards") else None,
    )
    check(proof, tmp_path)


@pytest.mark.parametrize("profile", PROFILES)
def test_timing_does_not_depend_on_operands(profile, tmp_path):
    early_exit = Fault(ISSUE, "goes && wanted[is_b]", "goes && wanted[is_b] && !dropped")
    proof = Proof(
        "timing_proof", configure(profile=profile), depth=1, reach=3, fault=early_exit, files=STUBS
    )
    check(proof, tmp_path)


@pytest.mark.parametrize(
    ("ram", "fault"),
    [
        (0, Fault("rtl/axi/pc_job.sv", "end else if (has_room) begin", "end else begin")),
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
