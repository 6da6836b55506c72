"""An inversion runs beside the work that follows it, and that work sees what it would have seen."""

from dataclasses import replace
from random import Random

import pytest

from paircore import MismatchError
from paircore.compiler import trace as t
from paircore.compiler.check import check_image
from paircore.compiler.estimate import estimate
from paircore.compiler.interpret import Interpreter
from paircore.compiler.link import compile_program
from paircore.machine import build_machine
from paircore.machine.isa import Instruction, Opcode
from paircore.targets.choice import configure
from paircore.targets.core import Job, numbers_of, simulate, words_of
from tests.support.random_programs import save

MACHINE = configure()
WORDS, SQUARINGS = 2, 20


@t.subroutine
def square(x):
    x[0] = x[0].square() + 1


@t.subroutine
def show(x):
    t.send(x[0])


@t.subroutine
def calls_show(x):
    show(x)


def compiled(main):
    program = t.trace(MACHINE.curve, {"main": main})
    return program, compile_program(program, MACHINE, effort=0)


def random_main(rng):
    """Each inversion is followed by statements that may reach its word, or the IO buffer."""

    def statement(variables):
        a, b = (rng.choice(variables).part(rng.randrange(WORDS)) for _ in range(2))
        rng.choice(
            [
                lambda: t.invert(a),
                lambda: t.invert(a),
                lambda: (a.store([a[0] * b[0]]), t.take(1, fixed=True)),
                lambda: (t.invert(a), b.store([a[0] + b[0]]), t.take(1, fixed=True)),
                lambda: (t.invert(a), a.store([b[0] + 3]), t.take(1, fixed=True)),
                lambda: t.send(b[0]),
                lambda: square(a),
                lambda: calls_show(a),
            ]
        )()

    @t.subroutine
    def routine(x, y):
        own = t.local("own", WORDS)
        own.store(a * b for a, b in zip(x, y, strict=True))
        for _ in range(8):
            statement([x, y, own])
        for word in own:
            t.send(word)

    def main():
        variables = t.local("x", WORDS), t.local("y", WORDS)
        for variable in variables:
            variable.store([t.receive().with_upper(t.receive()) for _ in range(WORDS)])
        routine(*rng.choices(variables, k=2))
        for word in (*variables[0], *variables[1]):
            t.send(word)
            t.send(word.im())

    return main


@pytest.mark.parametrize("seed", range(16))
def test_inversions_among_random_statements_run_as_they_are_interpreted(seed, tmp_path):
    rng = Random(seed)
    program, image = compiled(random_main(rng))
    numbers = [rng.randrange(MACHINE.curve.p) for _ in range(4 * WORDS)]
    job = Job(words=words_of(numbers, MACHINE))
    (outcome,) = simulate(save(image, MACHINE, tmp_path), [job], "model")
    assert numbers_of(outcome.words, MACHINE) == Interpreter(program, numbers).run("main")
    assert outcome.cycles == estimate(image, MACHINE, 0).total()


def inline(y):
    for _ in range(SQUARINGS):
        square.function(y)


def beside_an_inversion(work):
    def main():
        x, y = t.local("x"), t.local("y")
        x[0] = y[0] = t.receive()
        t.invert(x)
        work(y)
        x[0] = x[0].re() * y[0]
        show(x)

    return compiled(main)[1]


@pytest.mark.parametrize("work", [inline, square.times(SQUARINGS)], ids=["block", "calls"])
def test_independent_products_take_no_time_beside_an_inversion(work):
    idle, busy = (estimate(beside_an_inversion(w), MACHINE, 0).total() for w in (bool, work))
    assert busy - idle < SQUARINGS


@pytest.mark.parametrize(
    ("routine", "old", "new", "complaint"),
    [
        ("main", Opcode.INVERT, Opcode.GETFLAG, "it reads a limb of an integer that it did not"),
        ("square", Opcode.ADD, Opcode.RECEIVE, "it reads a limb of an integer that it did not"),
        ("main", Opcode.ADJUST, Opcode.GETFLAG, r"the value may lie outside \[0, p\)"),
    ],
)
def test_the_checker_refuses_a_spoilt_inversion(routine, old, new, complaint):
    image, encoding = beside_an_inversion(square), MACHINE.encoding
    words = [
        encoding.encode(Instruction(new))
        if (note.routine, encoding.decode(word).opcode) == (routine, old)
        else word
        for word, note in zip(image.words, image.notes, strict=True)
    ]
    with pytest.raises(MismatchError, match=f"in main: {complaint}"):
        check_image(replace(image, words=tuple(words)), MACHINE)


def test_the_checker_refuses_an_inversion_for_a_core_without_an_inverter():
    without = build_machine(MACHINE.curve, replace(MACHINE.profile, divsteps=0))
    with pytest.raises(MismatchError, match="no unit runs it"):
        check_image(beside_an_inversion(square), without)
