"""Unbounded proofs of a hardened core. docs/proofs.md states them."""

import pytest
from control import HARDENED_TOY as TOY
from control import alert, checks, controller, in_controller, in_hardened, quiet, timing
from proof import Fault, check, check_fault

from paircore.targets.choice import configure
from tests.support.configurations import slow

ALERT_FAULTS = {
    "alert-falls": in_hardened("guard", "detects || alert_o || ", "detects || "),
    "word-leaves": in_hardened("guard", "if (!agree || alert_o)", "if (alert_o)"),
    "word-leaves-later": in_hardened("guard", "if (!agree || alert_o)", "if (!agree)"),
    "endless-wipe": in_hardened("guard", "<= detects && !alert_o", "<= detects"),
    "no-wipe": in_controller("controller", "flipped || alarm_i", "flipped"),
    "jobs-go-on": Fault("rtl/pc_core.sv", "abort_i || alert_o", "abort_i"),
    "datapath-unheeded": in_hardened("guard", "(flipped_i || orders_i", "(orders_i"),
}
FALSE_ALERTS = {
    "stale-address": in_hardened("guard", "if (!running) {", "if (1'b0) {"),
    "stale-tag": in_hardened("guard", "orders.clear || orders.tag.to == '0", "orders.clear"),
    "stale-row": in_hardened("program_check", "valid_q && ", ""),
    "stack-bit": in_controller("sequencer", "^{following_i, saved}", "^saved"),
}


def first_is_quick(names):
    first, *others = names
    return [first, *map(slow, others)]


def test_the_alert_holds_and_nothing_leaves(tmp_path):
    check(alert(TOY), tmp_path)


@pytest.mark.parametrize("name", first_is_quick(ALERT_FAULTS))
def test_that_proof_notices_each_way_round_the_alert(name, tmp_path):
    check_fault(alert(TOY, ALERT_FAULTS[name]), tmp_path)


def test_the_two_copies_never_differ_without_a_flip(tmp_path):
    check(quiet(TOY), tmp_path)


@pytest.mark.parametrize("name", first_is_quick(FALSE_ALERTS))
def test_that_proof_notices_each_false_alert(name, tmp_path):
    check_fault(quiet(TOY, FALSE_ALERTS[name]), tmp_path)


CHECKS = {
    "ram": checks(TOY, in_hardened("parity", "if (enable_i[n]) ", ""), ram=True),
    "rom": checks(TOY, in_hardened("row_check", "valid_q && ", "")),
    "bls12-381": checks(
        configure("bls12-381", "hardened"),
        Fault("rtl/hmm_mult/pc_barrett_reducer.sv", ".enable_i(divided)", ".enable_i(~divided)"),
        units_only=True,
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", CHECKS)
def test_no_check_bit_of_the_datapath_fails_without_a_flip(name, tmp_path):
    check(CHECKS[name], tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("part", ["stack", "wipe"])
def test_controller(part, tmp_path):
    faults = {
        "stack": in_controller("sequencer", "^{following_i, saved}", "^saved"),
        "wipe": in_controller("wiper", "immediate[0] = scrambles_o", "immediate[0] = 1'b0"),
    }
    check(controller(TOY, part, faults[part]), tmp_path)


@pytest.mark.slow
def test_timing_depends_on_neither_operands_nor_entropy(tmp_path):
    fault = in_hardened("entropy", "entropy_i != last_q", "entropy_i > last_q")
    check(timing(TOY, fault), tmp_path)
