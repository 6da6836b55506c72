"""Only public routines branch on a value: tracing says so, and the checker, from the words."""

from dataclasses import replace
from random import Random

import pytest

from paircore import InputError, MismatchError
from paircore.compiler import trace as t
from paircore.compiler.check import check_image
from paircore.compiler.link import compile_program
from paircore.curves import curve_named
from paircore.machine.isa import Fault, Opcode, Repeat
from paircore.microcode.design import Design
from paircore.microcode.programs.catalog import PROGRAMS
from paircore.targets.choice import configure
from paircore.targets.core import Job, simulate, words_of
from tests.support.random_programs import save

MACHINE = configure()


@t.subroutine
def square(x):
    x[0] = x[0].square()


@t.subroutine
def copy(out, x):
    out[0] = x[0]


@t.subroutine
def next_bit(x):
    t.take(1)
    t.receive_flag()
    x[0] = t.select(x[0] * x[0], x[0] + 1)


@t.public
@t.subroutine
def branch(x):
    t.require_nonzero(x[0])
    t.receive_flag()
    square.if_flag()(x)


def main():
    x, y = t.local("x"), t.local("y")
    x[0] = t.receive()
    branch(x)
    t.flag_if_zero(x[0])
    copy(y, x)
    square.times(3)(y)
    next_bit.while_items_remain()(y)
    t.invert(y)
    t.send(y[0])


@pytest.fixture(scope="module")
def image():
    return compile_program(t.trace(MACHINE.curve, {"main": main}), MACHINE, effort=0)


def edited(image, routine, opcode, *, calling=None, **fields):
    """Changes the routine's first such instruction."""
    code = list(map(MACHINE.encoding.decode, image.words))
    pc = next(
        pc
        for pc, this in enumerate(code)
        if (image.notes[pc].routine, this.opcode) == (routine, opcode)
        and calling in (None, image.notes[this.target].routine)
    )
    code[pc] = replace(code[pc], **{k.rstrip("_"): v for k, v in fields.items()})
    return replace(image, words=tuple(map(MACHINE.encoding.encode, code)))


def test_cycles_depend_on_the_public_flag_and_on_no_other_value(image, tmp_path):
    rng, p = Random(1), MACHINE.curve.p
    rom, cycles = save(image, MACHINE, tmp_path), []
    for flag in (0, 1):
        jobs = [
            Job(words=[*words_of([x], MACHINE), flag, *rng.choices((0, 1), k=5)], items=5)
            for x in (1, 2, p - 1, *(rng.randrange(p) for _ in range(8)))
        ]
        first, *others = simulate(rom, jobs, "model")
        assert first.fault == Fault.NONE
        assert all(other.cycles_at == first.cycles_at for other in others)
        cycles.append(first.cycles)
    assert cycles[0] < cycles[1]


@pytest.mark.parametrize("mistake", [t.require_zero, t.require_nonzero, None])
def test_tracing_refuses_a_branch_outside_a_public_routine_even_under_a_public_caller(mistake):
    @t.subroutine
    def secret(x):
        mistake(x[0]) if mistake else square.if_flag()(x)

    with pytest.raises(InputError, match="mark secret @public"):
        t.trace(MACHINE.curve, {"main": t.public(lambda: secret(t.local("x")))})


@pytest.mark.parametrize("curve", ["bn258", "bls12-381"])
@pytest.mark.parametrize("name", ["pairing", "lines", "mixed", "groth16", "weil"])
def test_the_pairing_programs_branch_only_to_refuse_their_input(name, curve):
    program = PROGRAMS[name](Design(curve_named(curve), 64))
    inputs = {"add_bit_multiples_12"} if name == "groth16" else set()
    assert set(program.public) == {"validate_g1", "check_twist", "require_t_is_psi_q", *inputs}
    assert all(call.repeat is not Repeat.FLAG for r in program.routines for call in r.calls)


NOT_PUBLIC = "it branches on a value, and the routine is not public"
TAMPERINGS = [
    (NOT_PUBLIC, "main", Opcode.CALL, {"calling": "square", "mode": Repeat.FLAG, "count": 1}),
    (NOT_PUBLIC, "main", Opcode.TEST, {"opcode_": Opcode.REQUIRE}),
    (NOT_PUBLIC, "main", Opcode.TEST, {"opcode_": Opcode.REQUIRE, "count": Fault.ALERT}),
    ("an entry must call one routine", "entry", Opcode.CALL, {"mode": Repeat.FLAG}),
    ("an entry must call one routine", "entry", Opcode.HALT, {"opcode_": Opcode.REQUIRE}),
    ("a take depends on the flag", "square", Opcode.SQUARE, {"opcode_": Opcode.TAKE}),
    ("the loop may never end", "next_bit", Opcode.TAKE, {"count": 0}),
    ("it repeats from outside", "square", Opcode.RETURN, {"target": 0}),
    ("the routine before it does not return", "branch", Opcode.RETURN, {"opcode_": Opcode.GETFLAG}),
    ("it halts inside a routine", "branch", Opcode.REQUIRE, {"opcode_": Opcode.HALT}),
    ("its fault is not a refusal", "branch", Opcode.REQUIRE, {"count": Fault.NONE}),
    ("its fault is not a refusal", "branch", Opcode.REQUIRE, {"count": len(Fault)}),
    ("the flag is undefined", "branch", Opcode.GETFLAG, {"opcode_": Opcode.ADJUST}),
    ("the instruction is illegal", "branch", Opcode.CALL, {"count": 2}),
    ("the instruction is illegal", "branch", Opcode.CALL, {"mode": 7}),
]


@pytest.mark.parametrize(("complaint", "routine", "opcode", "fields"), TAMPERINGS)
def test_the_checker_catches_a_tampered_image(image, complaint, routine, opcode, fields):
    with pytest.raises(MismatchError, match=complaint):
        check_image(edited(image, routine, opcode, **fields), MACHINE)


def test_the_checker_catches_a_missing_mark(image):
    with pytest.raises(MismatchError, match=f"in branch: {NOT_PUBLIC}"):
        check_image(replace(image, public=()), MACHINE)


def test_the_checker_catches_a_call_into_the_middle_of_a_public_routine(image):
    inside = [note.routine for note in image.notes].index("branch") + 1
    with pytest.raises(MismatchError, match="not the start of an earlier routine"):
        check_image(edited(image, "main", Opcode.CALL, target=inside), MACHINE)


@pytest.mark.parametrize("is_set", [False, True])
@pytest.mark.parametrize("inside", [False, True])
def test_the_checker_takes_both_ways_of_a_call_on_the_flag(is_set, inside):
    """One way reads what is unwritten: in the routine if it runs, or after it if it does not."""

    @t.public
    def unsound():
        x, y = t.local("x"), t.local("y")
        x[0] = t.constant(1)
        t.receive_flag()
        copy.if_flag(is_set=is_set)(*((x, y) if inside else (y, x)))
        t.send(x[0] if inside else y[0])

    with pytest.raises(MismatchError, match="is read before it is written"):
        compile_program(t.trace(MACHINE.curve, {"main": unsound}), MACHINE, effort=0)
