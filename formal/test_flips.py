"""No single flip of a controller's state gives a success or skips the wipe. See docs/proofs.md."""

import pytest
from control import flips, in_controller
from proof import check, check_fault

from paircore.machine.profile import profile_names
from paircore.targets.choice import configure
from tests.support.configurations import slow

FAULTS = {
    "phase-unchecked": ("^{odd_q, phase_q, busy_o, done_o} || ", ""),
    "error-unchecked": (" || ^error_q", ""),
    "wiper-unchecked": (" || (from_wiper && wiper_flipped)", ""),
    "error-comes-late": ("flipped ? FaultAlert : ", ""),
    "wiping-comes-late": ("must_wipe || flipped", "must_wipe"),
    "no-new-wipe": ("alarm_i) begin\n      phase_q <= Flush;", "alarm_i) begin phase_q <= Wipe;"),
    "refusal-of-zero": ("refusal == FaultNone ? FaultRefused : refusal", "refusal"),
}
QUICK = "fast", "phase-unchecked", "refusal-of-zero"


def cases(names):
    return [name if name in QUICK else slow(name) for name in names]


@pytest.mark.parametrize("profile", cases(profile_names()))
def test_no_flip_or_failed_require_gives_a_success_or_skips_the_wipe(profile, tmp_path):
    check(flips(configure("bn254n", profile)), tmp_path)


@pytest.mark.parametrize("name", cases(FAULTS))
def test_that_proof_notices_each_check_that_is_left_out(name, tmp_path):
    check_fault(flips(configure("bn254n"), in_controller("controller", *FAULTS[name])), tmp_path)
