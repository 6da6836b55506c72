"""The jobs that verify BLS signatures, alone, in aggregates and in batches."""

from itertools import product
from random import Random

import pytest

from paircore import InputError
from paircore.compiler.link import compile_program
from paircore.curves.groups import add
from paircore.formats.place import Place
from paircore.jobs.session import Job, Session
from paircore.jobs.signatures import batch_layout, verify_layout
from paircore.microcode.design import Design
from paircore.microcode.groups import G1, G2
from paircore.microcode.groups.weights import WEIGHT_BITS
from paircore.microcode.programs.catalog import PROGRAMS
from paircore.microcode.programs.signatures import key_group, keys_in_chunk
from paircore.targets.choice import choose_target, configure
from tests.support.coded import (
    abscissas,
    compressing,
    interpreting,
    negated,
    numbers,
    outsiders,
    signed,
    times,
    total,
)
from tests.support.configurations import slow
from tests.support.vectors import CURVES

QUICK = [("bls12-381", "core", G2), ("bn254n", "cpu", G1)]
CASES = product(("bls12-381", "bn254n"), ("core", "cpu"), (G1, G2))
DESIGNS = pytest.mark.parametrize(
    ("name", "like", "group"),
    [*QUICK, *(slow(*each) for each in CASES if each not in QUICK)],
    ids=str,
)
KEYS, SIGNATURES, HERE = Place("", "keys"), Place("", "signatures"), Place("test")


def rows(group, items):
    rng = Random(len(items))
    return [
        {
            "key": (numbers(key_group(group), key), KEYS[i]),
            "signature": (numbers(group, signature), SIGNATURES[i]),
            "u": (u, HERE),
            "weight": ([rng.getrandbits(1) for _ in range(WEIGHT_BITS)], HERE),
        }
        for i, (key, u, signature) in enumerate(items)
    ]


def holds(session, layout, packed, *given):
    job = Job(compressing(session.curve, layout) if packed else layout, *given)
    return session.run(job) == [(1,)]


def verifies(session, group, items, *, packed=True):
    """The sum of the items' signatures, as one aggregate."""
    once = {"signature": (numbers(group, total(x for *_, x in items)), SIGNATURES[0])}
    return holds(session, verify_layout(session.design, group), packed, rows(group, items), once)


def batch_holds(session, group, items, *, packed=True):
    return holds(session, batch_layout(session.design, group), packed, rows(group, items))


def some(session, group, count):
    return [signed(session.curve, group, 3 + i, i % 2) for i in range(count)]


@DESIGNS
def test_only_the_signers_signature_holds(name, like, group):
    session = interpreting(name, like)
    (key, u, signature), (_, other_u, _) = some(session, group, 2)
    assert verifies(session, group, [(key, u, signature)])
    assert not verifies(session, group, [(key, other_u, signature)], packed=False)
    assert not verifies(session, group, [(key, u, None)])


@DESIGNS
def test_an_aggregate_holds_across_chunks(name, like, group):
    session = interpreting(name, like)
    count = keys_in_chunk(interpreting(name).design, batch=False) + 2
    assert verifies(session, group, some(session, group, count), packed=False)


@DESIGNS
def test_infinity_is_neutral(name, like, group):
    session = interpreting(name, like)
    ((key, u, signature),) = some(session, group, 1)
    half = len(u) // 2
    to_nothing = [*u[:half], *(session.curve.p - n for n in u[:half])]
    opposite = [(key, u, signature), (negated(key), u, negated(signature))]
    assert verifies(session, group, opposite, packed=False)
    assert batch_holds(session, group, [(None, u, None), (key, to_nothing, None)], packed=False)


@DESIGNS
def test_a_batch_sees_errors_that_cancel_in_a_sum(name, like, group):
    session = interpreting(name, like)
    items, error = some(session, group, 5), times(session.curve, group, 1)
    assert batch_holds(session, group, items)
    errors = zip(items, (error, negated(error)), strict=False)
    assert not batch_holds(session, group, [(k, u, add(x, e)) for (k, u, x), e in errors])


@DESIGNS
def test_a_bad_point_is_refused_by_name(name, like, group):
    session = interpreting(name, like)
    curve, (good, (key, u, signature)) = session.curve, some(session, group, 2)

    def bad_points(group):
        rootless = next(x for x, y in abscissas(curve, group) if not y), curve.field(1)
        return [(rootless, "not on"), *((x, ".*outside") for x in outsiders(curve, group)[:2])]

    for holds in (verifies, batch_holds):
        for point, cause in bad_points(key_group(group)):
            with pytest.raises(InputError, match=rf"keys\[1\]: {cause}"):
                holds(session, group, [good, (point, u, signature), good])
        for point, cause in bad_points(group):
            with pytest.raises(InputError, match=rf"signatures\[0\]: {cause}"):
                holds(interpreting(name, like, validate=False), group, [(key, u, point)])


@pytest.mark.parametrize("group", [G1, G2], ids=str)
def test_a_key_is_checked_even_if_its_hash_is_infinity(group):
    session = interpreting("bls12-381")
    size, (key, *_) = 1 + (group is G2), outsiders(session.curve, key_group(group))
    item = key, [5] * size + [session.curve.p - 5] * size, None
    with pytest.raises(InputError, match="outside the subgroup"):
        verifies(session, group, [item], packed=False)
    assert verifies(interpreting("bls12-381", validate=False), group, [item], packed=False)


def test_a_signature_without_keys_is_refused():
    with pytest.raises(InputError, match="refused"):
        verifies(interpreting("bn254n"), G1, [])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "on"),
    [("bls12-381", "rtl"), ("bls12-381", "x86-64"), *((name, None) for name in CURVES)],
)
def test_every_curve_and_back_end_agrees(name, on):
    session = Session(choose_target(name, on)) if on else interpreting(name)
    for group, holds in product((G1, G2), (verifies, batch_holds)):
        first, (key, u, signature) = some(session, group, 2)
        assert holds(session, group, [first, (key, u, signature)])
        assert not holds(session, group, [(key, u, negated(signature))], packed=False)


@pytest.mark.slow
@pytest.mark.parametrize("profile", ["compact", "fast"])
@pytest.mark.parametrize("curve", ["bls12-381", "bn254"])
def test_each_program_fits_a_small_rom(curve, profile):
    machine = configure(curve, profile)
    for name in ("sums", "verify-g1", "verify-g2", "batch-g1", "batch-g2"):
        assert compile_program(PROGRAMS[name](Design.of(machine)), machine, effort=0).entries


@pytest.mark.slow
def test_the_fast_core_is_within_its_budgets():
    target, spent = choose_target("bls12-381", "model", profile="fast"), []
    for holds, count in ((verifies, 1), (batch_holds, 64)):
        session = Session(target)
        assert holds(session, G2, some(session, G2, count))
        spent.append(session.cycles / count)
    alone, in_batch = spent
    print(f"alone {alone:,.0f}; each of a batch {in_batch:,.0f}")
    assert alone <= 140_000
    assert in_batch <= 0.6 * alone
