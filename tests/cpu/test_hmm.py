"""HMM in software against Python's integers, with operands at the bounds of the format."""

import struct
from itertools import cycle, product
from random import Random

import pytest

from paircore.api.pairing import pair
from paircore.cpu.hmm import MAX_GAIN, OFFSET_LIMIT, HmmFormat, suits
from paircore.cpu.prime import Prime, header
from paircore.curves import built_in_curves, curve_named
from tests.support.cpus import DRIVERS, FIRMWARE, build_program, require_cpu, run_program

BOUNDS = (*[(1 << 62) + (1 << 32)] * 4, 18)  # of each coefficient, as firmware/hmm.h gives them
BN258 = curve_named("bn258").seed
# The arithmetic does not need p to be prime, so any seed serves to try the limits of s.
EXTREME_SEEDS = (2**63 + OFFSET_LIMIT - 1, -(2**63 - OFFSET_LIMIT + 1))
# Signed overflow would often give the right answer all the same.
TRAP = ("-fsanitize=undefined", "-fsanitize-undefined-trap-on-error")


def operand_pairs(form, random):
    corners = list(product(*((-bound, bound) for bound in BOUNDS)))
    plain = [form.encode(x) for x in (0, 1, -1, 2)]
    multiples = [(1, 0, 0, 0, 0), (-1, 0, 0, 0, 0)]

    def any_element():
        return [random.choice((-b, b, 0, -1, *[random.randint(-b, b)] * 4)) for b in BOUNDS]

    randoms = [(any_element(), any_element()) for _ in range(1000)]
    return [*product([*corners, *plain, *multiples], repeat=2), *randoms]


@pytest.mark.parametrize(
    ("cpu", "seed"), [("aarch64", BN258), *(("x86-64", seed) for seed in (BN258, *EXTREME_SEEDS))]
)
def test_results_are_exact_and_within_the_bounds(cpu, seed, tmp_path):
    architecture, form, random = require_cpu(cpu), HmmFormat(seed), Random(seed)
    p = form.p
    (tmp_path / "pc_prime.h").write_text(header(Prime(p, 64).defines() | form.defines()))
    sources = (DRIVERS / "hmm_driver.c", FIRMWARE / "hmm.c")
    program = build_program(architecture, tmp_path, "-O2", *TRAP, *sources)

    half = MAX_GAIN // 2
    factors = [(1, 1), (1, -1), (half, half), (-half, half), (MAX_GAIN, 0), (0, -MAX_GAIN), (0, 0)]
    integers = [0, p - 1, p // 2, p // 2 + 1, *((1 << i) - k for i in range(258) for k in (0, 1))]
    integers += [random.randrange(p) for _ in range(500)]
    records = list(zip(operand_pairs(form, random), cycle(factors), cycle(integers)))
    stdin = b"".join(
        struct.pack("<12q", *a, *b, *jk) + x.to_bytes(40, "little") for (a, b), jk, x in records
    )
    outputs = struct.iter_unpack("<15q40s", run_program(architecture, [program], stdin))
    inverse_radix = pow(form.radix, -1, p)

    def value(element):
        assert all(abs(c) <= bound for c, bound in zip(element, BOUNDS, strict=True))
        return sum(c * form.t**i for i, c in enumerate(element)) * inverse_radix % p

    for ((a, b), (j, k), x), out in zip(records, outputs, strict=True):
        assert value(out[:5]) == value(a) * value(b) % p
        assert value(out[5:10]) == (j * value(a) + k * value(b)) % p
        assert value(out[10:15]) == x
        assert int.from_bytes(out[15], "little") == value(a)


def test_only_bn258_on_a_64_bit_cpu_suits_it():
    suited = [(c.name, bits) for c in built_in_curves() for bits in (32, 64) if suits(c, bits)]
    assert suited == [("bn258", 64)]


@pytest.mark.parametrize("cpu", ["x86-64", pytest.param("aarch64", marks=pytest.mark.slow)])
def test_a_whole_pairing_is_right(cpu):
    require_cpu(cpu)
    assert pair(curve="bn258", on=cpu, kernel="hmm").gts == (curve_named("bn258").gt,)
