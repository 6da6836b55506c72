"""No output of a hardened core is ever unknown, though most of its flip-flops have no reset.

Its checks compare such flip-flops, and Verilator has no unknown value. So Yosys simulates a job.
"""

import json

import pytest
from proof import Fault

from paircore.compiler.image import Image, Note
from paircore.machine.isa import Bank, Instruction, Opcode, Operand, Term
from paircore.targets.choice import configure
from paircore.targets.core import Job, simulate, wipe_cycles, words_of
from paircore.toolchain.roms import Rom
from paircore.toolchain.sources import copy_sources, write_rtl
from paircore.toolchain.tools import SOURCE_ROOT, find_tool

SCRIPT = """
read_slang -j 1 --ignore-assertions --top power_up {files}
setattr -set keep 1 w:digest_q w:ended_q w:sent_q
opt_expr -keepdc
opt_reduce
opt_clean
memory_collect
memory_map c:*u_ram*
async2sync
dffunmap
sim -q -clock clk_i -n {cycles} -w
write_json ended.json
"""
R1, LIMB = Operand(offset=1), Operand(Bank.LIMB)


def program(machine):
    """It uses the stack, every unit, both streams and the entropy."""
    code = [
        Instruction(Opcode.CALL, target=2, count=1),
        Instruction(Opcode.HALT),
        Instruction(Opcode.RECEIVE),
        Instruction(Opcode.RANDOM),
        Instruction(Opcode.ADD, 0, R1, LIMB, Operand(), Term(1), Term(1)),
        Instruction(Opcode.MUL, 0, R1, R1, R1),
        Instruction(Opcode.HORNER, a=R1, count=machine.arithmetic.coefficients - 1),
        Instruction(Opcode.TEST),
        Instruction(Opcode.SELECT, 0, R1, R1, Operand(), Term(1), Term(1)),
        Instruction(Opcode.SEND),
        Instruction(Opcode.RETURN),
    ]
    words = tuple(map(machine.encoding.encode, code))
    return Image(words, (), ("main",), (Note("power-up"),) * len(code))


def final_values(curve, folder, fault=None):
    machine = configure(curve, "hardened")
    files = [
        *write_rtl(machine, folder),
        *copy_sources([SOURCE_ROOT / "formal/power_up.sv"], folder),
    ]
    if fault:
        fault.plant(folder)
    program(machine).save(folder, machine)
    rom = Rom(machine, folder)
    (outcome,) = simulate(rom, [Job(words=words_of([0], machine))], "model")
    cycles = wipe_cycles(rom) + outcome.cycles + 10
    (folder / "run.ys").write_text(SCRIPT.format(files=" ".join(files), cycles=cycles))
    find_tool("yosys").run("-q", "-s", "run.ys", cwd=folder)
    nets = json.loads((folder / "ended.json").read_text())["modules"]["power_up"]["netnames"]
    return [nets[name]["attributes"].get("init", "x") for name in ("digest_q", "ended_q", "sent_q")]


@pytest.mark.slow
@pytest.mark.parametrize("curve", ["bn258", "bls12-381"])
def test_no_output_is_unknown_from_the_reset_to_the_end_of_a_job(curve, tmp_path):
    digest, *others = final_values(curve, tmp_path)
    assert digest in ("0", "1")
    assert others == ["1", "1"]


@pytest.mark.slow
def test_a_comparison_of_flip_flops_that_nothing_has_set_is_noticed(tmp_path):
    fault = Fault("rtl/hardened/pc_guard.sv", "(running && (flipped_i", "(1'b1 && (flipped_i")
    digest, *_ = final_values("bn258", tmp_path, fault)
    assert digest == "x"
