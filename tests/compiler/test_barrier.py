"""What a barrier keeps from the compiler, each beside the same source without it."""

from collections import Counter

import pytest

import paircore
from paircore import InputError
from paircore.compiler.link import compile_program
from paircore.compiler.trace import barrier, random, receive, send, trace
from paircore.machine.isa import Opcode
from paircore.targets.choice import configure
from tests.support.cpus import require_cpu

SOURCE = """
from paircore import language as pc

@pc.entry
def main():
    x, y = pc.receive(), {second}
    pc.send(pc.barrier(x + y) * pc.barrier(x) - y * x)
"""


def opcodes(main, profile):
    machine = configure("bn254", profile)
    image = compile_program(trace(machine.curve, {"main": main}), machine, effort=0)
    return Counter(machine.encoding.decode(word).opcode for word in image.words)


@pytest.mark.parametrize("profile", ["fast", "wide", "hardened"])
def test_a_repeated_product_is_computed_again(profile):
    def twice(hide):
        z = receive().with_upper(receive())
        send(z * z.conjugate() + hide(z) * z.conjugate())

    assert opcodes(lambda: twice(lambda z: z), profile)[Opcode.MUL] == 1
    assert opcodes(lambda: twice(barrier), profile)[Opcode.MUL] == 2


@pytest.mark.parametrize("hide", [barrier, lambda value: value], ids=["barrier", "none"])
def test_a_mask_is_added_and_taken_away_again(hide):
    """Without the barrier, the two sums cancel, and the mask is never read."""

    def main():
        mask, secret = random(), receive()
        send(hide(secret + mask) - mask)

    def unmasked():
        _, secret = random(), receive()
        send(secret + secret)

    more = opcodes(main, "hardened")[Opcode.ADD] - opcodes(unmasked, "hardened")[Opcode.ADD]
    assert (more > 0) == (hide is barrier)


@pytest.mark.parametrize(
    "where",
    [{"on": "model"}, {"on": "x86-64"}, {"on": "x86-64", "kernel": "hmm"}],
    ids=["model", "x86-64", "x86-64-hmm"],
)
def test_it_keeps_the_value_on_every_back_end(where, tmp_path):
    if where["on"] != "model":
        require_cpu(where["on"])
    (source := tmp_path / "own.py").write_text(SOURCE.format(second="pc.receive()"))
    paircore.compile_image(source, image := tmp_path / "own.img")
    assert paircore.run_image(image, [5, 3], **where).outputs == [25]


def test_only_a_hardened_core_has_random_numbers(tmp_path):
    (source := tmp_path / "own.py").write_text(SOURCE.format(second="pc.random()"))
    with pytest.raises(InputError, match="needs an entropy port; use --profile hardened"):
        paircore.compile_image(source, tmp_path / "plain.img")
    image = tmp_path / "own.img"
    paircore.compile_image(source, image, curve="bls12-381", profile="hardened")
    assert paircore.run_image(image, [5], on="model").outputs == [25]
    require_cpu("x86-64")
    with pytest.raises(InputError, match="a CPU's build has none"):
        paircore.run_image(image, [5], on="x86-64")
