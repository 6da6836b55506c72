"""A hardened core's check bits see a flip, and the guard hears of it. See docs/proofs.md."""

import pytest
from control import HARDENED_TOY, ROWS, in_hardened
from proof import Fault, Proof, check, check_fault

from paircore.compiler.image import Image
from paircore.errors import ToolError
from paircore.targets.choice import configure
from paircore.toolchain.sources import write_rtl
from paircore.toolchain.tools import find_tool
from tests.support.configurations import slow

BLIND = {
    "register": in_hardened("parity", "half > 0;", "half > 1;"),
    "second": in_hardened("parity", "flipped != '0", "flipped[0]"),
    "row": in_hardened("row_check", "syndrome_q != '0", "syndrome_q > 1"),
    "address": in_hardened("program_check", "(addresses_q[1])", "(addresses_q[1] >> 1 << 1)"),
}
CHECKS = "w:*parity.flipped_o w:*.u_row_check.flipped_o"


def detection(fault=None):
    # It starts from any state, and no check looks back more than two cycles.
    return Proof(
        "detection_proof", HARDENED_TOY, "bmc", depth=5, reach=5, fault=fault, files=(ROWS,)
    )


def test_each_kind_of_check_fails_just_when_a_bit_has_flipped(tmp_path):
    check(detection(), tmp_path)


@pytest.mark.parametrize("name", [name if name == "row" else slow(name) for name in BLIND])
def test_that_proof_notices_a_check_that_misses_a_bit(name, tmp_path):
    check_fault(detection(BLIND[name]), tmp_path)


def heard_checks(machine, folder, fault=None):
    """Yosys proves of each check that it raises pc_core's `flipped`, whatever the others say."""
    files, yosys = write_rtl(machine, folder), find_tool("yosys")
    if fault:
        fault.plant(folder)
    Image((), (), (), ()).save(folder, machine)
    read = f"read_slang -j 1 --ignore-assertions --top pc_core {' '.join(files)}"
    yosys.run("-q", "-p", f"{read}; select -write checks.txt {CHECKS}", cwd=folder)
    checks = [line.removeprefix("pc_core/") for line in (folder / "checks.txt").read_text().split()]
    script = [read, f"expose -input {CHECKS}", "select w:flipped %cie*"]
    script += (f"sat -verify -set {name} 1 -prove flipped 1" for name in checks)
    (folder / "heard.ys").write_text("\n".join(script))
    yosys.run("-q", "-s", "heard.ys", cwd=folder)
    return checks


@pytest.mark.slow
@pytest.mark.parametrize(
    "choice",
    [("bls12-381", "hmm"), ("bn258", "hmm"), ("bn254", "montgomery")],
    ids="-".join,
)
def test_every_check_of_the_datapath_reaches_the_guard(choice, tmp_path):
    curve, multiplier = choice
    checks = heard_checks(configure(curve, "hardened", multiplier), tmp_path)
    for unit in ("u_regfile", "u_constants", "u_adder", "u_fp_mult", "u_normaliser"):
        assert any(unit in name for name in checks)


@pytest.mark.slow
def test_a_check_that_nothing_hears_is_noticed(tmp_path):
    fault = Fault("rtl/hmm_mult/pc_fp_mult.sv", "|| factor_flipped ", "")
    with pytest.raises(ToolError, match="proof did fail"):
        heard_checks(configure(profile="hardened"), tmp_path, fault)
