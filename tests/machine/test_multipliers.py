"""The choice of multiplier, and both of them on curves and profiles beyond the paper's."""

import random
from dataclasses import replace

import pytest

from paircore.compiler.link import compile_program
from paircore.compiler.trace import local, receive, send, subroutine, trace
from paircore.curves import built_in_curves, curve_named
from paircore.errors import InputError
from paircore.machine import MULTIPLIERS
from paircore.targets.choice import configure
from paircore.targets.core import Job, numbers_of, simulate, words_of
from paircore.toolchain.roms import Rom
from tests.support.configurations import SIZES

ROUNDS = 20


def formulas(a, b, re):
    """Every shape of product, fed back so that stored values of both signs are multiplied."""
    return a * b - b * b * 3, a * re(b) + b * re(a * a) + re(a) * re(b)


@subroutine
def one_round(words):
    words.store(formulas(words[0], words[1], lambda value: value.re()))


def mix():
    words = local("words", 2)
    words.store([receive().with_upper(receive()) for _ in range(2)])
    one_round.times(ROUNDS)(words)
    for value in words.load():
        send(value.re())
        send(value.im())


def check_products(machine, folder, on):
    curve, rng = machine.curve, random.Random(1)
    p = curve.p
    edges = (0, 1, p - 1, p // 2, p // 2 + 1, (1 << p.bit_length() - 1) - 1)
    inputs = [[rng.choice(edges) for _ in range(4)] for _ in range(20)]
    inputs += [[rng.randrange(p) for _ in range(4)] for _ in range(10)]
    compile_program(trace(curve, {"mix": mix}), machine).save(folder, machine)
    jobs = [Job(words=words_of(numbers, machine)) for numbers in inputs]
    for numbers, outcome in zip(inputs, simulate(Rom(machine, folder), jobs, on), strict=True):
        a, b = curve.field(*numbers[:2]), curve.field(*numbers[2:])
        for _ in range(ROUNDS):
            a, b = formulas(a, b, lambda value: curve.field(value.re))
        assert numbers_of(outcome.words, machine) == [a.re, a.im, b.re, b.im]


def test_hmm_is_chosen_on_every_bn_and_bls12_curve():
    for curve in built_in_curves():
        assert configure(curve).multiplier == ("hmm" if curve.degree == 12 else "montgomery")
    assert configure("bn258", multiplier="Montgomery").multiplier == "montgomery"


def test_a_multiplier_is_refused_with_the_reason():
    with pytest.raises(InputError, match=r"kss18-508 cannot use the hmm .* BN and BLS12 curves"):
        configure("kss18-508", multiplier="hmm")
    with pytest.raises(InputError, match="unknown multiplier 'barrett'"):
        configure(multiplier="barrett")
    with pytest.raises(InputError, match=r"too small: .* would overflow"):
        configure(replace(curve_named("bn258"), seed=2**16 + 2**9), multiplier="hmm")


@pytest.mark.parametrize(
    ("curve", "profile", "multiplier", "interval"),
    [
        ("bn254", "compact", "montgomery", 8),
        ("bn254", "fast", "montgomery", 4),
        ("bls12-381", "fast", "montgomery", 6),
        ("bn462", "turbo", "montgomery", 1),
        ("bn254", "compact", "hmm", 8),
        ("bls12-381", "fast", "hmm", 3),
        ("bn462", "fast", "hmm", 6),
        ("bn462", "turbo", "hmm", 1),
    ],
)
def test_cycles_between_products(curve, profile, multiplier, interval):
    assert configure(curve, profile, multiplier).arithmetic.interval == interval


@pytest.mark.parametrize("curve", ["bn254b", "bn256d", "bn462"])
def test_montgomery_products_on_the_model(curve, tmp_path):
    check_products(configure(curve, "fast", "montgomery"), tmp_path, "model")


def test_products_in_lock_step(machine, tmp_path):
    check_products(machine, tmp_path, "rtl")


@pytest.mark.slow
@pytest.mark.parametrize("profile", SIZES)
@pytest.mark.parametrize("multiplier", MULTIPLIERS)
def test_the_widest_prime_in_lock_step(profile, multiplier, tmp_path):
    check_products(configure("bn638", profile, multiplier), tmp_path, "rtl")
