"""The wipe leaves nothing of any earlier state, at full width.

Yosys simulates it with three values, from a state and inputs that are all unknown. A bit that ends
as 0 or 1 is then the same whatever the core held.
"""

import json
import re

import pytest
from proof import Fault

from paircore.compiler.image import Image
from paircore.machine.bits import widths
from paircore.targets.choice import configure
from paircore.targets.core import wipe_cycles
from paircore.toolchain.roms import Rom
from paircore.toolchain.sources import write_rtl
from paircore.toolchain.tools import find_tool
from tests.support.configurations import CONFIGURATIONS, slow

# These follow the program, and timing_proof shows that no operand reaches them.
PROGRAM_STATE = (
    *("u_sequencer.", "u_fetch.", "u_scoreboard."),
    *("u_program.", "u_program_check.", "u_guard.instructions_o"),
)
POOL = "u_entropy.pool_q"  # it takes only words that no job has used
SCRIPT = """
read_slang -j 1 --ignore-assertions --top pc_core {files}
connect -set start_i 1'b0
{cause}
opt_clean
# These drop the flip-flops that nothing reads, and give each row of a RAM one enable.
opt_expr -keepdc
opt_reduce
opt_clean
memory_collect
memory_map c:*u_ram*
async2sync
opt_expr -keepdc; opt_clean  # with no reset, this gives its flip-flops their names back
dffunmap
sim -q -clock clk_i {reset} -n {cycles} -w
write_json wiped.json
"""
RESET = {"cause": "", "reset": "-resetn rst_ni -rstlen 1"}
# With no reset, so that not even the controllers' phases are known.
ALERT = {
    "cause": "connect -set rst_ni 1'b1; setattr -set init 1'b1 w:*u_guard.al*_o",
    "reset": "",
}


def wiped_state(machine, folder, fault=None, cause=RESET):
    """Every flip-flop's bits, as 0, 1 or x, under all of its names."""
    files = write_rtl(machine, folder)
    if fault:
        fault.plant(folder)
    Image((), (), (), ()).save(folder, machine)
    cycles = 1 + wipe_cycles(Rom(machine, folder))
    (folder / "wipe.ys").write_text(SCRIPT.format(files=" ".join(files), cycles=cycles, **cause))
    find_tool("yosys").run("-q", "-s", "wipe.ys", cwd=folder)
    return flip_flops(json.loads((folder / "wiped.json").read_text())["modules"]["pc_core"])


def flip_flops(module):
    flops = [cell for cell in module["cells"].values() if "Q" in cell["connections"]]
    assert {cell["type"] for cell in flops} == {"$dff"}  # an unknown enable would count as 0
    values, names = {}, {bit: set() for cell in flops for bit in cell["connections"]["Q"]}
    for name, net in module["netnames"].items():
        known = zip(net["bits"], reversed(net["attributes"].get("init", "")), strict=False)
        values |= {bit: value for bit, value in known if value != "x"}
        for bit in names.keys() & net["bits"]:
            names[bit].add(name)
    return [(" ".join(sorted(own)), values.get(bit, "x")) for bit, own in names.items()]


def is_padding(name, machine):
    """A word's rows are rounded up to a power of two, and nothing ever writes the spare ones."""
    row = re.search(r"u_ram\.words\[(\d+)\]", name)
    return bool(row) and int(row[1]) % (1 << (machine.beats - 1).bit_length()) >= machine.beats


def leftovers(state):
    unknown = {name for name, value in state if value == "x"}
    spared = *PROGRAM_STATE, POOL
    return sorted(name for name in unknown if not any(part in name for part in spared))


def require_blank(state, machine):
    state = [bit for bit in state if not is_padding(bit[0], machine)]
    assert leftovers(state) == []
    memory = [value for name, value in state if "u_ram.words" in name]
    assert len(memory) >= machine.profile.registers * 2 * sum(
        widths(machine.arithmetic.stored_bounds)
    )
    assert set(memory) == {"0"}


@pytest.mark.parametrize("options", CONFIGURATIONS)
def test_no_flip_flop_or_memory_cell_keeps_anything(options, tmp_path):
    machine = configure(**options)
    require_blank(wiped_state(machine, tmp_path), machine)


@pytest.mark.parametrize("curve", ["bn258", slow("bls12-381")])
def test_an_alert_erases_everything_from_any_state_and_with_no_entropy(curve, tmp_path):
    machine = configure(curve, "hardened")
    state = wiped_state(machine, tmp_path, cause=ALERT)
    require_blank(state, machine)
    assert {value for name, value in state if "u_controller.must_wipe" in name} == {"0"}
    assert {value for name, value in state if POOL in name} == {"x"}


HARDENED_FAULTS = {
    "the noise stays": ("microcode/pc_wiper", "Test && scrambles_o", "Test && 1'b0", "u_ram.words"),
    "a random word stays": (
        "hardened/pc_entropy",
        *("(wiping_i) {last_q, owed_q} <= {IoWordBits'(0), ", "(wiping_i) owed_q <= {"),
        "u_entropy.last_q",
    ),
    "it waits": ("pc_core", "_i(io_free)", "_i(io_free && entropy_valid_i)", "u_ram.words"),
    "the wipe starts over": ("hardened/pc_guard", "detects && !alert_o", "detects", "u_ram.words"),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", HARDENED_FAULTS)
def test_what_a_hardened_core_might_keep_is_noticed(name, tmp_path):
    module, sound, faulty, place = HARDENED_FAULTS[name]
    fault = Fault(f"rtl/{module}.sv", sound, faulty)
    left = leftovers(wiped_state(configure(profile="hardened"), tmp_path, fault, ALERT))
    assert any(place in name for name in left)


def test_a_wipe_that_skips_the_multiplier_is_noticed(tmp_path):
    fault = Fault("rtl/microcode/pc_wiper.sv", "opcode = OpMul;", "opcode = OpTest;")
    assert any(
        "u_multiplier" in name for name in leftovers(wiped_state(configure(), tmp_path, fault))
    )


@pytest.mark.slow
def test_a_bank_whose_output_keeps_the_last_operand_is_noticed(tmp_path):
    sound = "= !(store.valid && "
    fault = Fault("rtl/pc_bank.sv", sound, f"= addresses_i[port] != '0 && {sound[2:]}")
    left = leftovers(wiped_state(configure("bn254n", "wide"), tmp_path, fault))
    assert any("u_bank.u_ram.read_data_o" in name for name in left)
