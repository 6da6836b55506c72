"""The proofs that wrap a whole core, and leave out the arithmetic that it steers."""

from dataclasses import replace

from proof import CADICAL, PDR, YICES, Fault, Proof
from toys import montgomery_toy

from paircore.machine import Machine

CONTRACT, ROWS = "formal/core_contract.sv", "formal/rows_pkg.sv"
# The IO buffer needs two words.
HARDENED_TOY = montgomery_toy(
    2**33 - 9, "hardened", registers=32, constant_words=2, call_depth=2, divsteps=0
)
_FILES = "formal/stubs/pc_program_memory.sv", "formal/wipe_rule.sv"
_ARITHMETIC = (
    *("pc_adder", "pc_preadder", "pc_fp_mult", "pc_normaliser"),
    *("pc_converter", "pc_gcd_pair"),
)
_DATAPATH = *_ARITHMETIC, "pc_regfile", "pc_banked_regfile"


# What flip_proof may flip, in the order of its state_t.
_FLIPPED = (
    *("phase_q", "busy_o", "done_o", "odd_q", "error_q"),
    *(f"u_wiper.{name}" for name in ("stage_q", "register_q", "zeroes_q", "odd_q")),
)


def in_controller(module: str, sound: str, faulty: str) -> Fault:
    return Fault(f"rtl/microcode/pc_{module}.sv", sound, faulty)


def in_hardened(module: str, sound: str, faulty: str) -> Fault:
    return Fault(f"rtl/hardened/pc_{module}.sv", sound, faulty)


def controller(machine: Machine, part: str, fault: Fault, apart: str | None = None) -> Proof:
    proof = Proof(
        "controller_proof",
        machine,
        engine=PDR if part == "handshakes" else YICES,
        reach=(20 if part in ("hazards", "pacing") else 12) * machine.beats,
        fault=fault,
        files=(CONTRACT, *_FILES),
        cut=(*_DATAPATH, "pc_inverter", "pc_shadow"),
        parameters={"Part": f'"{part}"'},
        apart=apart,
    )
    return _for_width(proof)


def timing(machine: Machine, fault: Fault) -> Proof:
    cut = *_DATAPATH, "pc_shadow"
    return _for_width(
        Proof("timing_proof", machine, depth=1, reach=3, fault=fault, files=_FILES, cut=cut)
    )


def flips(machine: Machine, fault: Fault | None = None) -> Proof:
    wires = [f"dut.{name}" for name in _FLIPPED]
    script = (
        "dffunmap",  # so that a flip-flop that holds takes the flipped value
        "expose -cut " + " ".join(f"w:{wire}" for wire in wires),
        "delete -port w:dut.*",
        "connect -nomap -set stored " + ",".join(wires),
        "connect -nomap -set " + ",".join(f"{wire}.i" for wire in wires) + " seen",
    )
    return Proof(
        "flip_proof",
        machine,
        reach=8 * machine.beats,
        fault=fault,
        files=_FILES,
        script=script,
        hides_lemmas=True,
    )


def alert(machine: Machine, fault: Fault | None = None) -> Proof:
    cut = *_DATAPATH, "pc_multiplier", "pc_inverter", "pc_shadow"
    return Proof("alert_proof", machine, depth=4, reach=5, fault=fault, files=_FILES, cut=cut)


def quiet(machine: Machine, fault: Fault | None = None) -> Proof:
    return Proof(
        "quiet_proof",
        machine,
        engine=CADICAL,
        depth=1,
        reach=10,
        fault=fault,
        files=(*_FILES, ROWS),
        cut=("pc_adder", "pc_multiplier", "pc_normaliser", "pc_regfile"),
        hides_lemmas=True,
    )


def checks(machine: Machine, fault: Fault, *, ram: bool = False, units_only: bool = False) -> Proof:
    steering = "pc_controller", "pc_io_buffer", "pc_shadow", "pc_guard", "pc_entropy"
    return Proof(
        "checks_proof",
        machine,
        engine=CADICAL if units_only else YICES,
        depth=1 if units_only else 4,
        reach=5,
        fault=fault,
        files=("formal/stubs/pc_program_memory.sv", "formal/stubs/pc_ram.sv"),
        generated={"constants.hex": "0\n"},
        cut=steering,
        parameters={"ProgramRam": int(ram), "UnitsOnly": int(units_only)},
        script=("cutpoint t:$add t:$sub t:$mul %% a:src=*rtl/* %i",),
    )


def _for_width(proof: Proof) -> Proof:
    """A bundle has too many addresses for Yices."""
    if proof.machine.profile.is_wide and proof.engine == YICES:
        return replace(proof, engine=CADICAL, depth=1)
    return proof


def bundles(machine: Machine, fault: Fault) -> Proof:
    """A wide core's hazards and wipe."""
    reach = 8 + max(unit.latency for unit in machine.units)
    cut = *_DATAPATH, "pc_multiplier", "pc_inverter", "pc_fetch", "pc_sequencer"
    return Proof(
        "bundle_proof",
        machine,
        engine=CADICAL,
        depth=1,
        reach=reach,
        fault=fault,
        files=_FILES,
        cut=cut,
    )


def banks(machine: Machine, part: str, fault: Fault) -> Proof:
    # The values follow from any choice of taps that the other part allows.
    script = ("cutpoint w:dut.picks w:dut.reads",) if part == "values" else ()
    return Proof(
        "banks_proof",
        machine,
        mode="bmc",  # from any state, so for any number of cycles
        engine=CADICAL,
        depth=1 if part == "taps" else 2,
        reach=2,
        fault=fault,
        files=("formal/stubs/pc_ram.sv",),
        parameters={"Part": f'"{part}"'},
        script=script,
        timeout=900,  # at full width, the crossbar has 280,000 gates
    )
