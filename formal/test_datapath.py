"""The proofs of the datapath. docs/proofs.md says what each one shows."""

import pytest
from bounds import bounds_package, estimate_bounds, stage_bounds
from proof import Fault, Proof, check
from toys import barrett_toy, montgomery_toy, shifts_toy

from paircore.machine import Machine
from paircore.machine.bits import signed_bits
from paircore.machine.hmm import Hmm
from paircore.targets.choice import configure

FAST, COMPACT, TURBO = (configure("bn258", profile) for profile in ("fast", "compact", "turbo"))
BLS, MONTGOMERY = configure("bls12-381"), configure("bn254", multiplier="montgomery")
WIDE = configure("bn254n", "wide")
SUMS = tuple(f"formal/{kind}_sum.sv" for kind in ("congruent", "exact", "termwise"))


def datapath(harness: str, machine: Machine, fault: Fault, bounds=None, **settings) -> Proof:
    generated = {"bounds_pkg.sv": bounds_package(machine, **bounds or {})}
    shared = {"depth": 1, "files": SUMS, "generated": generated}
    return Proof(harness, machine, fault=fault, **shared | settings)


def adder(machine: Machine) -> Proof:
    fault = Fault("rtl/pc_adder.sv", "upper, !flip)", "upper, 1)")
    return datapath("adder_proof", machine, fault)


def normaliser(machine: Machine) -> Proof:
    # The value survives a quotient that is rounded down, but the top coefficient's bound does not.
    fault = Fault("rtl/pc_fold.sv", "+ estimate_t'(1 << (FoldShift - 1))", "")
    harness = f"{machine.arithmetic.name}_normaliser_proof"
    bounds = estimate_bounds(machine.arithmetic) if machine.multiplier == "hmm" else None
    return datapath(harness, machine, fault, bounds, mode="bmc", depth=2)


def io_buffer(machine: Machine) -> Proof:
    # This lets p itself through the range check.
    fault = Fault("rtl/pc_io_buffer.sv", "p_carry_q  <= subtracts;", "p_carry_q <= 1'b0;")
    return datapath("io_buffer_proof", machine, fault, reach=30)


def limbs(machine: Machine) -> Proof:
    fault = Fault("rtl/pc_regfile.sv", "CoefBits'(limbs_i[i])", "CoefBits'($signed(limbs_i[i]))")
    return datapath("limb_proof", machine, fault)


def stage(name: str, machine: Machine, fault: Fault, *cut: str, cycles=2, **parameters) -> Proof:
    """The `cut` wires may take any value."""
    script = tuple(f"cutpoint w:{wire}" for wire in cut)
    settings = {"depth": cycles, "reach": cycles, "script": script, "parameters": parameters}
    bounds = stage_bounds(machine.arithmetic)
    return datapath(f"hmm_{name}_proof", machine, fault, bounds, mode="bmc", **settings)


def hmm_fault(module: str, sound: str, faulty: str) -> Fault:
    return Fault(f"rtl/hmm_mult/pc_{module}.sv", sound, faulty)


def word(machine: Machine) -> Proof:
    fault = hmm_fault("word_mult", "turn_i[Passes] && y_q[DigitBits-1]", "1'b0")
    if machine.arithmetic.passes == 1:
        fault = hmm_fault("word_mult", "n == Tiles - 1 && slice[Bits-1]", "1'b0")
    cycles = machine.arithmetic.half_latency + 2 * machine.arithmetic.passes
    return stage("word", machine, fault, cycles=cycles)


def half(machine: Machine) -> Proof:
    fault = hmm_fault("half_mult", "if (i < k - i)", "if (i <= k - i)")
    return stage("half", machine, fault, "*.u_mult.product_o")


def columns(machine: Machine) -> Proof:
    # A slot that is a bit too narrow loses only the largest numbers.
    fault = hmm_fault("hmm_columns", "[slot_bits(First)-1:0]", "[slot_bits(First)-2:0]")
    return stage("columns", machine, fault)


def divider(machine: Machine, whole: bool = False) -> Proof:
    fault = hmm_fault("barrett_divider", ">>> BarrettShifts[n]", ">> BarrettShifts[n]")
    return stage("divider", machine, fault, Whole=int(whole))


def reducer(machine: Machine) -> list[Proof]:
    if machine.arithmetic.divides_by_shifts:
        fault = hmm_fault("shift_reducer", " + result_t'(i == 0)", "")
        return [stage("shift", machine, fault, "dut.columns")]
    fault = hmm_fault("barrett_reducer", "$signed(rests[i+1])", "rests[i+1]")
    cut = "dut.columns", "dut.g_divider*.u_divider.*_o"
    cycles = machine.arithmetic.reducer.latency + 2
    return [stage("barrett", machine, fault, *cut, cycles=cycles), divider(machine)]


def product(machine: Machine, adds: bool = False) -> Proof:
    arithmetic = machine.arithmetic
    x, y, factor = arithmetic.x_bounds, arithmetic.y_bounds, arithmetic.montgomery_factor
    largest = arithmetic.value(arithmetic.product_bounds(x, y)) * factor
    parameters = {
        "Modulus": arithmetic.value(arithmetic.modulus_digits),
        "Factor": factor,
        "ValueBits": signed_bits(largest + arithmetic.value(x) * arithmetic.value(y)) + adds,
        "Adds": int(adds),
    }
    file = f"rtl/{arithmetic.name}_mult/pc_fp_mult.sv"
    if adds:
        fault = Fault(file, "start_i ? role_i : role_t'(0)", "role_t'(0)")
    elif isinstance(arithmetic, Hmm):
        fault = Fault(file, "if (start_i) {x_q, y_q} <= {x_i, y_i}", "{x_q, y_q} <= {x_i, ~y_i}")
    else:
        fault = Fault(file, "last_digit && y_q[DigitBits-1]", "1'b0")
    cycles = arithmetic.interval + arithmetic.latency + 1
    settings = {"depth": cycles, "reach": cycles, "parameters": parameters}
    return datapath("product_proof", machine, fault, mode="bmc", **settings)


def units(machine: Machine) -> list[Proof]:
    return [adder(machine), normaliser(machine), io_buffer(machine), limbs(machine)]


def hmm(machine: Machine) -> list[Proof]:
    return [half(machine), columns(machine), *reducer(machine)]


QUICK = [
    *units(FAST),
    *hmm(FAST),
    word(FAST),
    normaliser(BLS),
    *reducer(BLS),
    product(shifts_toy(3, "fast")),
    product(barrett_toy(3, "fast"), adds=True),
    product(montgomery_toy(13, "fast", digit_bits=2)),
]
SLOW = [
    *units(COMPACT),
    *hmm(COMPACT),
    word(COMPACT),
    adder(TURBO),  # its normaliser and IO buffer are `fast`'s
    limbs(TURBO),
    *hmm(TURBO),
    adder(WIDE),  # its normaliser has no part of its own
    io_buffer(WIDE),  # banks_proof has its limbs
    half(BLS),
    columns(BLS),
    adder(BLS),
    io_buffer(BLS),
    limbs(BLS),
    io_buffer(configure("bls12-381", "hardened")),
    *hmm(configure("bn254")),
    *reducer(configure("bls12-381", "compact")),
    *hmm(configure("bls12-381", "turbo")),
    word(configure("bn446")),  # tiles, in several passes
    *units(MONTGOMERY),
    divider(barrett_toy(45, "fast"), whole=True),
    product(shifts_toy(3, "fast"), adds=True),
    product(shifts_toy(3, "compact")),
    product(shifts_toy(3, "turbo")),
    product(shifts_toy(5, "fast")),
    product(barrett_toy(5, "fast")),
    product(barrett_toy(3, "turbo")),
    product(montgomery_toy(13, "fast", digit_bits=2), adds=True),
    product(montgomery_toy(61, "fast", digit_bits=3)),
    product(montgomery_toy(13, "turbo")),
    product(shifts_toy(3, "wide")),
    product(barrett_toy(3, "wide")),
    product(montgomery_toy(13, "wide")),
]


def case(proof: Proof, *marks: pytest.MarkDecorator):
    machine = proof.machine
    kind = type(machine.arithmetic).__name__.removeprefix("_Toy").lower()
    name = [proof.harness.removesuffix("_proof"), kind, machine.curve.name, machine.profile.name]
    adds = ["adds"] if proof.parameters.get("Adds") else []
    return pytest.param(proof, marks=marks, id="-".join([*name, *adds]))


@pytest.mark.parametrize("proof", [*map(case, QUICK), *(case(p, pytest.mark.slow) for p in SLOW)])
def test_proof_holds(proof, tmp_path):
    check(proof, tmp_path)
