"""HMM on any BN or BLS12 seed and any profile. A multiplier needs no prime, so most give none."""

from dataclasses import replace
from itertools import product
from random import Random

import pytest

from paircore.compiler.image import Image, Note
from paircore.curves import BLS12, BN, curve_named
from paircore.curves.validity import BETAS, MAX_BITS
from paircore.errors import InputError
from paircore.machine import build_machine, load_profile
from paircore.machine.bits import signed_bits
from paircore.machine.headers import small_constants
from paircore.machine.isa import MAX_GAIN, Bank, Instruction, Opcode, Operand, SumMode, Term
from paircore.targets.choice import configure
from paircore.targets.core import simulate
from paircore.toolchain.sources import TOP, write_rtl
from paircore.toolchain.tools import find_tool
from tests.support.configurations import slow
from tests.support.edges import corners, rest_range, stages
from tests.support.operands import product_kinds
from tests.support.random_jobs import random_job
from tests.support.random_programs import save, to_integer

ALWAYS_FITS = 20  # bits of a seed's nearest power of two; smaller ones may be refused


def curve_of(family, seed, beta=-1):
    seed += (1 - seed) % family.modulus_factor
    return replace(curve_named("bn258"), name="seeded", family=family, seed=seed, beta=beta)


def random_curve(rng, least_bits):
    family = rng.choice([BN, BLS12])
    m = rng.choice([rng.randint(least_bits, 48), rng.randint(least_bits, 158)])
    m = min(m, (MAX_BITS - 8) // (len(family.modulus) - 1))
    # Both sides of each limit on a division by shifts.
    edge = 1 << max(rng.choice([m // 4, m // 2 - 11, min(m // 4, 16)]), 0)
    sparse = sum(rng.choice([1, -1]) << rng.randrange(m - 3) for _ in range(3))
    offset = rng.choice([0, 1, edge - 3, edge - 3, edge + 2, sparse, rng.getrandbits(m - 2)])
    # From 32/19 of a power of two, a stored coefficient takes a bit more.
    near = rng.choice([1 << m] * 4 + [3 << m - 1, (32 << m) // 19])
    seed = rng.choice([1, -1]) * (near + rng.choice([1, -1]) * offset)
    return curve_of(family, seed, rng.choice(BETAS))


def random_profile(rng):
    changes = rng.choice(
        [
            {"digit_bits": rng.randint(8, 64)},
            {"digit_bits": rng.randint(8, 32), "serial_words": True},
            {"digit_bits": 64, "unrolled": rng.random() < 0.5},
        ]
    )
    return replace(load_profile("fast"), **changes)


def random_machine(number):
    rng = Random(number)
    return build_machine(random_curve(rng, ALWAYS_FITS + 1), random_profile(rng), "hmm")


def test_a_seed_is_refused_as_too_small_or_else_every_number_fits():
    rng, kinds = Random(1), set()
    for _ in range(300):
        curve = random_curve(rng, 14)
        try:
            machine = build_machine(curve, random_profile(rng), "hmm")
        except InputError as error:
            assert abs(curve.seed) < 1 << ALWAYS_FITS
            assert "the seed is below 2^16" in str(error) or "seed is too small" in str(error)
            kinds.add("refused")
            continue
        check_widths(machine, rng)
        kinds.add((curve.family.name, curve.seed > 0, machine.arithmetic.divides_by_shifts))
    assert kinds == {"refused", *product(("bn", "bls12"), (True, False), (True, False))}


def check_widths(machine, rng):
    hmm, constants = machine.arithmetic, small_constants(machine)
    for name, value in constants.items():
        assert all(abs(n) < 1 << 31 for n in (value if isinstance(value, tuple) else [value])), name
    if not hmm.divides_by_shifts:
        assert max(map(abs, rest_range(hmm.reducer.barrett))) <= hmm.reducer.barrett.rest_bound
    for x, y in zip(corners(hmm.x_bounds), rng.choices(corners(hmm.y_bounds), k=4), strict=False):
        numbers = stages(hmm, x, y)
        (result,) = numbers["loose"] = numbers.pop("result")
        error = hmm.value(result) * hmm.montgomery_factor - hmm.value(x) * hmm.value(y)
        assert error % hmm.curve.p == 0
        for name, rows in numbers.items():
            for row in rows:
                pairs = zip(row, constants[f"{name}_bits"], strict=True)
                assert all(signed_bits(abs(number)) <= bits for number, bits in pairs), name


def check_corners(machine, folder, on):
    """Products and full sums of words at the bounds, through the normaliser and the converter."""
    rng, lanes = Random(1), corners(machine.arithmetic.stored_bounds)
    words = [(lanes[0], lanes[0]), (lanes[0], lanes[-1])]
    words += [(rng.choice(lanes), rng.choice(lanes)) for _ in range(30)]
    operands = [Operand(Bank.CONSTANT, n) for n in range(len(words))]
    result, turned, code = Operand(offset=0), Operand(offset=1), []
    for a, b in zip(operands, [operands[0], *operands], strict=False):
        for opcode, mode in (Opcode.MUL, 0), rng.choice(product_kinds(machine)):
            code += [
                Instruction(opcode, mode, result, a, b),
                Instruction(Opcode.ADD, 0, turned, result, term_a=Term(1, 1)),  # of both lanes
                *to_integer(turned, machine),
                Instruction(Opcode.SEND),
            ]
        pairs = MAX_GAIN // 16
        for n in range(pairs):
            mode = SumMode.CHAIN * (n > 0) | SumMode.HOLD * (n < pairs - 1)
            code.append(Instruction(Opcode.ADD, mode, result, a, a, Term(8), Term(8)))
        # The next sum enters the adder while this one is still being written.
        code.append(Instruction(Opcode.ADD, 0, turned, b, term_a=Term(1)))
        code += [*to_integer(result, machine), Instruction(Opcode.SEND)]
    encoded = tuple(map(machine.encoding.encode, [*code, Instruction(Opcode.HALT)]))
    image = Image(encoded, tuple(words), ("main",), (Note("corners"),) * len(encoded))
    job, expected = random_job(image, machine, rng)
    (outcome,) = simulate(save(image, machine, folder), [job], on)
    assert outcome.words == expected


@pytest.mark.parametrize("number", [*range(2), *map(slow, range(2, 40))])
def test_the_rtl_lints_and_the_model_is_right_at_the_corners(number, tmp_path):
    machine = random_machine(number)
    flags = "--lint-only", "-Wall", "--top-module", TOP
    log = find_tool("verilator").run(*flags, *write_rtl(machine, tmp_path), cwd=tmp_path)
    assert "%Warning" not in log
    check_corners(machine, tmp_path, "model")


@pytest.mark.slow
@pytest.mark.parametrize("number", range(6))
def test_the_rtl_is_right_at_the_corners(number, tmp_path):
    check_corners(random_machine(number), tmp_path, "rtl")


@pytest.mark.parametrize(
    ("family", "seed", "profile"),
    [slow(BN, 2**18 + 1, "fast"), (BLS12, -(2**16) + 5, "compact")],  # no other has six beats
)
def test_the_rtl_is_right_with_a_tiny_seed(family, seed, profile, tmp_path):
    machine = build_machine(curve_of(family, seed), load_profile(profile), "hmm")
    check_corners(machine, tmp_path, "rtl")


def test_a_number_takes_as_many_words_of_the_stream_as_hosts_were_written_for():
    words = {"bn254": 8, "bn254b": 8, "bn254n": 8, "bn256d": 9, "bn258": 9, "bn446": 14}
    words |= {"bn462": 15, "bn638": 20, "bls12-381": 12, "bls12-443": 14, "bls12-638": 20}
    assert {name: configure(name).arithmetic.integer_words for name in words} == words
