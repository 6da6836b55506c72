"""The proofs of the datapath. docs/proofs.md says what each one shows."""

import pytest
from bounds import bounds_package
from proof import Fault, Proof, check
from toys import hmm_toy, montgomery_toy

from paircore.machine import Machine
from paircore.machine.bits import signed_bits
from paircore.machine.hmm import Hmm
from paircore.targets.choice import configure

FAST, COMPACT, TURBO = (configure("bn258", profile) for profile in ("fast", "compact", "turbo"))
MONTGOMERY = configure("bn254")
FREE_PRODUCTS = ("cutpoint w:*.u_mult.product_o",)
FREE_COLUMNS = ("cutpoint w:*.column_d",)


def datapath(harness: str, machine: Machine, fault: Fault, **settings) -> Proof:
    shared = {
        "depth": 1,
        "files": ("formal/exact_sum.sv",),
        "generated": {"bounds_pkg.sv": bounds_package(machine)},
    }
    return Proof(harness, machine, fault=fault, **shared | settings)


def adder(machine: Machine) -> Proof:
    fault = Fault("rtl/pc_adder.sv", "upper, !flip)", "upper, 1)")
    return datapath("adder_proof", machine, fault)


def normaliser(machine: Machine) -> Proof:
    # The value survives a quotient that is rounded down, but the top coefficient's bound does not.
    fault = Fault("rtl/pc_fold.sv", "+ estimate_t'(1 << (FoldShift - 1))", "")
    harness = f"{machine.arithmetic.name}_normaliser_proof"
    return datapath(harness, machine, fault, mode="bmc", depth=1 + (machine.beats > 1))


def io_buffer(machine: Machine) -> Proof:
    # This lets p itself through the range check.
    fault = Fault("rtl/pc_io_buffer.sv", "p_carry_q  <= subtracts;", "p_carry_q <= 1'b0;")
    return datapath("io_buffer_proof", machine, fault, reach=30)


def limbs(machine: Machine) -> Proof:
    fault = Fault("rtl/pc_regfile.sv", "CoefBits'(limbs_i[i])", "CoefBits'($signed(limbs_i[i]))")
    return datapath("limb_proof", machine, fault)


def hmm_row(machine: Machine, row: int) -> Proof:
    fault = Fault("rtl/hmm_mult/pc_hmm_row.sv", "$signed(product[", "$unsigned(product[")
    settings = {"parameters": {"Row": row}, "script": FREE_PRODUCTS, "reach": 2}
    return datapath("hmm_row_proof", machine, fault, mode="bmc", depth=2, **settings)


def hmm_result(machine: Machine) -> Proof:
    fault = Fault("rtl/hmm_mult/pc_fp_mult.sv", " + result_t'(i == 0)", "")
    defines = {"UNROLLED": 1} if machine.profile.unrolled else {}
    reach = machine.arithmetic.latency + 2
    return datapath("hmm_proof", machine, fault, defines=defines, script=FREE_COLUMNS, reach=reach)


def product(machine: Machine) -> Proof:
    arithmetic = machine.arithmetic
    x, y, factor = arithmetic.x_bounds, arithmetic.y_bounds, arithmetic.montgomery_factor
    largest = arithmetic.value(arithmetic.product_bounds(x, y)) * factor
    parameters = {
        "Modulus": arithmetic.value(arithmetic.modulus_digits),
        "Factor": factor,
        "ValueBits": signed_bits(largest + arithmetic.value(x) * arithmetic.value(y)),
        "Adds": int(not isinstance(arithmetic, Hmm)),  # hmm_proof has HMM's addend
    }
    if not isinstance(arithmetic, Hmm):
        fault = Fault("rtl/mont_mult/pc_fp_mult.sv", "last_digit && y_q[DigitBits-1]", "1'b0")
    elif arithmetic.halved:
        fault = Fault("rtl/hmm_mult/pc_halved_mult.sv", " + high_t'(borrowed)", "")
    else:
        fault = Fault("rtl/hmm_mult/pc_digit_mult.sv", "sum_t'(x_i)", "sum_t'($unsigned(x_i))")
    cycles = arithmetic.interval + arithmetic.latency + 1
    settings = {"depth": cycles, "reach": cycles, "parameters": parameters}
    return datapath("product_proof", machine, fault, mode="bmc", **settings)


def units(machine: Machine) -> list[Proof]:
    return [adder(machine), normaliser(machine), io_buffer(machine), limbs(machine)]


def hmm(machine: Machine) -> list[Proof]:
    rows = range(machine.arithmetic.coefficients)
    return [*(hmm_row(machine, row) for row in rows), hmm_result(machine)]


QUICK = [
    *units(FAST),
    *hmm(FAST),
    product(hmm_toy(3, "fast")),
    product(montgomery_toy(13, "fast", digit_bits=2)),
]
SLOW = [
    *units(COMPACT),
    *hmm(COMPACT),
    adder(TURBO),  # its normaliser and IO buffer are `fast`'s
    limbs(TURBO),
    *hmm(TURBO),
    *units(MONTGOMERY),
    product(hmm_toy(5, "fast")),
    product(hmm_toy(3, "compact", digit_bits=32)),
    product(hmm_toy(3, "turbo")),
    product(montgomery_toy(61, "fast", digit_bits=3)),
    product(montgomery_toy(13, "turbo")),
]


def case(proof: Proof, *marks: pytest.MarkDecorator):
    row = [f"row{proof.parameters['Row']}"] if "Row" in proof.parameters else []
    machine = proof.machine
    name = [proof.harness.removesuffix("_proof"), machine.multiplier, machine.curve.name]
    return pytest.param(proof, marks=marks, id="-".join([*name, machine.profile.name, *row]))


@pytest.mark.parametrize("proof", [*map(case, QUICK), *(case(p, pytest.mark.slow) for p in SLOW)])
def test_proof_holds(proof, tmp_path):
    check(proof, tmp_path)
