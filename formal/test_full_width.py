"""Every multiplier and normaliser at full width, by algebra. docs/algebra.md says what is shown."""

import random
from itertools import product

import pytest
from algebra.failures import BoundError, IdentityError, NotUnderstoodError
from algebra.multiplier import products, prove_multiplier
from algebra.netlist import read_netlist
from algebra.normaliser import prove_normaliser
from algebra.vectors import wrong_products
from proof import Fault

from paircore.machine import MULTIPLIERS
from paircore.machine.profile import profile_names
from paircore.targets.choice import configure

CURVES = ("bn258", "bn254", "bls12-381")
MACHINES = list(product(CURVES, profile_names(), MULTIPLIERS))
SHIFTS, BARRETT = ("bn258", "fast", "hmm"), ("bls12-381", "fast", "hmm")
MONTGOMERY = ("bn254", "fast", "montgomery")
WIDE = ("bn258", "wide", "hmm")
SAMPLE = (SHIFTS, BARRETT, MONTGOMERY)


def cases(choices, quick=SAMPLE):
    return [
        pytest.param(choice, id="-".join(choice), marks=() if choice in quick else pytest.mark.slow)
        for choice in choices
    ]


def machine_for(choice):
    curve, profile, multiplier = choice
    return configure(curve, profile, multiplier=multiplier)


every_machine = pytest.mark.parametrize("choice", cases(MACHINES))

# The middle column of a half product loses two bits, which only the largest operands need.
NARROW_COLUMN = Fault(
    "rtl/hmm_mult/pc_half_mult.sv", "[PartBits[k]-1:0]", "[PartBits[k]-(k == Half-1 ? 3 : 1):0]"
)
# The digit that the reduction clears is taken to carry, as it does unless it was zero already.
CERTAIN_CARRY = Fault(
    "rtl/mont_mult/pc_fp_mult.sv",
    "total = total_t'(sum_q) +",
    "total = total_t'($signed({sum_q[$bits(sum_t)-1:DigitBits], {DigitBits{1'b1}}})) + 1 +",
)
RARE = {"hmm": NARROW_COLUMN, "montgomery": CERTAIN_CARRY}


def revealing_pair(machine):
    bounds = machine.arithmetic.stored_bounds
    if machine.multiplier == "montgomery":
        return [(0,)] * 2, [bounds] * 2
    apart = tuple(bound if 2 * i < len(bounds) else -bound for i, bound in enumerate(bounds))
    return [apart] * 2, [apart] * 2


@pytest.mark.parametrize("choice", cases(MACHINES, quick=(*SAMPLE, WIDE)))
def test_every_product_is_right_and_no_word_overflows(choice, tmp_path):
    machine = machine_for(choice)
    netlist = read_netlist("pc_multiplier", machine, tmp_path)
    prove_multiplier(machine, netlist)
    assert wrong_products(machine, netlist, [revealing_pair(machine)]) == 0


@every_machine
def test_a_rare_fault_is_real_and_is_caught(choice, tmp_path):
    machine = machine_for(choice)
    netlist = read_netlist("pc_multiplier", machine, tmp_path, RARE[machine.multiplier])
    assert wrong_products(machine, netlist, [revealing_pair(machine)]) == 1
    result = next(products(machine, netlist))
    if machine.multiplier == "hmm":
        result.check_identity()
        with pytest.raises(BoundError, match="reads a word of"):
            result.check_bounds()
    else:
        with pytest.raises(IdentityError):
            result.check_identity()


@pytest.mark.parametrize("count", [50, pytest.param(1000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("choice", cases(SAMPLE))
def test_random_operands_miss_the_rare_fault(choice, count, tmp_path):
    machine, rng = machine_for(choice), random.Random(1)
    netlist = read_netlist("pc_multiplier", machine, tmp_path, RARE[machine.multiplier])

    def element():
        return [machine.arithmetic.encode(rng.randrange(machine.curve.p)) for _ in range(2)]

    assert wrong_products(machine, netlist, [(element(), element()) for _ in range(count)]) == 0


def fault(module, sound, faulty):
    return Fault(f"rtl/{module}.sv", sound, faulty)


FAULTS = {
    "a sign in Fp2's Karatsuba": (
        MONTGOMERY,
        fault("pc_multiplier", "{2'b01, 4'b1000, 2'b10,", "{2'b10, 4'b1000, 2'b10,"),
        (IdentityError, "lane 1 of mul"),
    ),
    "a square's doubling": (
        MONTGOMERY,
        fault("pc_preadder", "a1 << 1)", "a1)"),
        (IdentityError, "lane 1 of square"),
    ),
    "a wide core's upper lane": (
        WIDE,
        fault("pc_multiplier", "results[lane+1][i]", "results[1][i]"),
        (IdentityError, "lane 1 of mul"),
    ),
    "the polynomials' Karatsuba": (
        SHIFTS,
        fault("hmm_mult/pc_half_mult", "if (i < k - i)", "if (i <= k - i)"),
        (IdentityError, "lane 0 of mul"),
    ),
    "a carry in the last step": (
        SHIFTS,
        fault("hmm_mult/pc_shift_reducer", " + result_t'(i == 0)", ""),
        (IdentityError, "lane 0 of mul"),
    ),
    "a poor quotient": (
        ("bn254", "fast", "hmm"),
        fault("hmm_mult/pc_barrett_divider", "n < BarrettRows; n++", "n < BarrettRows - 4; n++"),
        (BoundError, "reads a word of"),
    ),
    "an instruction that arrives as another starts": (
        MONTGOMERY,
        fault("pc_multiplier", "if (loaded) begin", "if (loaded && !start) begin"),
        (NotUnderstoodError, "not settled"),
    ),
    "state from before a clear": (
        MONTGOMERY,
        fault("pc_multiplier", "if (clear_i) {pending_d, pace_d}", "if (clear_i) pending_d"),
        (NotUnderstoodError, "not settled"),
    ),
    "another unit's operand": (
        MONTGOMERY,
        fault("pc_multiplier", "if (arrives && tag_i.first)", "if (tag_i.first)"),
        (NotUnderstoodError, "not settled"),
    ),
    "a sum left from the product before": (
        MONTGOMERY,
        fault("mont_mult/pc_fp_mult", "(first_row ? '0 : window_t'(sum_q))", "window_t'(sum_q)"),
        (NotUnderstoodError, "not settled|may be anything"),
    ),
    "a choice by an operand": (
        MONTGOMERY,
        fault("mont_mult/pc_fp_mult", "if (multiplying) row_q", "if (digit != '0) row_q"),
        (NotUnderstoodError, "not settled"),
    ),
    "a cell with no rule": (
        MONTGOMERY,
        fault("pc_preadder", "from_b0 + from_b1", "from_b0 ^ from_b1"),
        (NotUnderstoodError, r"\$xor"),
    ),
    "two drivers": (
        MONTGOMERY,
        fault(
            "pc_multiplier",
            "wire unused_tag = ^tag_i;",
            "(* keep *) wire n = !clk_i; assign n = clear_i;",
        ),
        (NotUnderstoodError, "several drivers"),
    ),
    "another clock": (
        MONTGOMERY,
        fault(
            "pc_multiplier",
            "posedge clk_i) begin\n        if (route",
            "negedge clk_i) begin\n        if (route",
        ),
        (NotUnderstoodError, "another clock"),
    ),
}


@pytest.mark.parametrize(("choice", "planted", "failure"), FAULTS.values(), ids=FAULTS)
def test_each_kind_of_fault_is_caught(choice, planted, failure, tmp_path):
    machine, (error, words) = machine_for(choice), failure
    with pytest.raises(error, match=words):
        prove_multiplier(machine, read_netlist("pc_multiplier", machine, tmp_path, planted))


@every_machine
def test_the_normaliser_keeps_the_value_and_restores_the_bounds(choice, tmp_path):
    machine = machine_for(choice)

    def prove(planted=None):
        prove_normaliser(machine, read_netlist("pc_normaliser", machine, tmp_path, planted))

    prove()
    # The value survives a quotient that is rounded down, but the top coefficient's bound does not.
    with pytest.raises(BoundError):
        prove(fault("pc_fold", "+ estimate_t'(1 << (FoldShift - 1))", ""))
    change = ("coef_t'(quotient) * coef_t'(Prime)", "coef_t'(quotient) * coef_t'(Prime - 2)")
    if machine.multiplier == "hmm":
        change = ("kept + coef_t'(carry_in)", "kept - coef_t'(carry_in)")
    with pytest.raises(IdentityError):
        prove(fault(f"{machine.arithmetic.name}_mult/pc_normaliser", *change))
