"""The operations that `bench` times compute what their names say."""

import pytest

from paircore.benchmarks import byte_samples, samples
from paircore.benchmarks.counts import count_halves
from paircore.benchmarks.workloads import WORKLOADS
from paircore.compiler.interpret import Interpreter
from paircore.curves import curve_named
from paircore.microcode.design import Design
from paircore.microcode.options import Option
from paircore.microcode.programs.operations import (
    DEGREES,
    field_program,
    halves_program,
)
from paircore.targets.choice import configure
from tests.support.coded import interpreting
from tests.support.operations import interpret


def generators(curve):
    return [*curve.g1, 0, *curve.g2[0], *curve.g2[1], 0]


@pytest.mark.parametrize("field", DEGREES)
@pytest.mark.parametrize("curve", ["bn254b", "bls12-381"])
def test_field_operations_obey_the_laws_of_a_field(curve, field):
    curve = curve_named(curve)
    x, y = (samples.numbers(label, DEGREES[field], curve.p) for label in "xy")

    def run(operation, a, b, items=1):
        return interpret(field_program, curve, f"{field}-{operation}", a + b, items)

    assert run("add", x, y, items=3) == [(a + 3 * b) % curve.p for a, b in zip(x, y, strict=True)]
    assert run("square", x, y) == run("multiply", x, x)
    assert run("multiply", run("multiply", x, y), run("invert", y, x)) == x
    assert run("multiply", x, y, items=0) == x


@pytest.mark.parametrize("curve", ["bn254b", "bls12-381"])
def test_the_halves_make_a_pairing_and_their_counts_are_what_runs(curve):
    curve = curve_named(curve)
    numbers, program = generators(curve), halves_program(Design.of(configure(curve)))
    for row in count_halves(curve, "exact")[:2]:
        interpreter = Interpreter(program, numbers, 1, 1 << Option.NO_VALIDATE)
        numbers = interpreter.run(row.operation)
        # The interpreter also multiplies for results that nothing reads.
        counted = 3 * row.products + 2 * row.squares + row.fp_products
        assert 0.98 * interpreter.products <= counted <= interpreter.products
    assert tuple(numbers) == curve.gt


def test_the_sample_signature_is_what_signing_gives():
    target = interpreting(byte_samples.CURVE, "cpu").target
    session, signature = WORKLOADS["bls-sign"].call.on(target)
    assert signature == int.from_bytes(byte_samples.signed(session.curve)[-1])
