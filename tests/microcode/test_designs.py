"""Affine coordinates and compressed squaring change the work, and never the answer."""

from dataclasses import replace

import pytest

from paircore import InputError, pair
from paircore.compiler import trace as t
from paircore.compiler.estimate import estimate
from paircore.compiler.frames import lay_out
from paircore.compiler.interpret import Interpreter
from paircore.compiler.inversion import lower_inversions
from paircore.compiler.link import compile_program
from paircore.curves.catalog import curve_named
from paircore.curves.groups import square_root
from paircore.formats import Pair, parse_pairs
from paircore.machine import build_machine, load_profile
from paircore.microcode.costs import CORE_COSTS, CPU_COSTS
from paircore.microcode.design import SQUARINGS, Design
from paircore.microcode.field import compressed
from paircore.microcode.field.gt import gt_frobenius, gt_one, gt_send
from paircore.microcode.field.tower import GT_WORDS, Fp12
from paircore.microcode.pairing.final_exponentiation import final_exponentiation
from paircore.microcode.pairing.power_plans import Chain, Windows, cheapest_plan
from paircore.microcode.programs.pairings import PAIRINGS, pairing_program, pairs_in_chunk
from paircore.targets.choice import configure
from tests.support.configurations import slow
from tests.support.interpreted import CORE_WORDS, CPU_WORDS, Interpreted, traced
from tests.support.vectors import (
    CURVES,
    assert_vectors_hold,
    case_named,
    numbers,
    only_pair,
    refusal,
    vectors,
)

BOTH = {"coordinates": "affine", "squaring": "compressed"}
ONE = (1,) + (0,) * 11


@pytest.fixture
def interpret(monkeypatch):
    """Makes `pair` run a design on the interpreter."""

    def use(curve, words=CORE_WORDS, **choices):
        target = Interpreted(Design(curve_named(curve), words, **choices))
        monkeypatch.setattr("paircore.api.pairing.choose_target", lambda *_, **__: target)
        return target

    return use


def gt(case):
    return numbers(case["gt"])


def generators(name):
    return Pair(curve_named(name).g1, curve_named(name).g2)


@pytest.mark.parametrize(
    "name", ["bn254", "bn254b", "bn256d", "bls12-381", "bls12-377", "bls12-443"]
)
def test_each_kind_of_seed_pairs_its_generators(interpret, name):
    interpret(name, CPU_WORDS, **BOTH)
    assert pair(curve=name).gt == curve_named(name).gt


@pytest.mark.parametrize("name", ["infinity among others", "cancelling pair", "ate", "r-ate"])
def test_products_and_the_other_pairings_hold(interpret, name):
    interpret("bn254n", **BOTH)
    case = case_named("bn254n", name)
    assert pair(case, curve="bn254n").gt == gt(case)


@pytest.mark.slow
@pytest.mark.parametrize("words", [CORE_WORDS, CPU_WORDS])
@pytest.mark.parametrize("name", CURVES)
def test_every_known_answer_and_refusal_holds(interpret, name, words):
    interpret(name, words, **BOTH)
    assert_vectors_hold(name)


def test_the_peer_power_is_the_same_when_compressed(interpret):
    results = []
    for squaring in ("full", "compressed"):
        target = interpret("bls12-381", CPU_WORDS, squaring=squaring)
        results.append((pair(curve="bls12-381", gt_power="peer").gt, target.jobs[0].products))
    (full, before), (quick, after) = results
    assert quick == full
    assert after < 0.92 * before


@pytest.mark.parametrize(
    ("name", "pairing"),
    [
        ("bn254n", "optimal-ate"),
        ("bn254n", "r-ate"),
        slow("bn254n", "ate"),
        *(slow(name, "optimal-ate") for name in ("bn254", "bls12-381", "bls12-443")),
    ],
)
def test_a_batch_gives_each_pair_its_own_value(interpret, name, pairing):
    """Three pairs fill one chunk, and leave a slot of the next one unused."""
    interpret(name, **BOTH)
    case = case_named(name, "random" if pairing == "optimal-ate" else pairing)
    (points,) = parse_pairs(case, "case").pairs
    batch = pair([points, Pair(points.p, None), points], curve=name, pairing=pairing, each=True)
    assert batch.gts == (gt(case), ONE, gt(case))


@pytest.mark.parametrize("each", [False, True])
@pytest.mark.parametrize("pairing", [PAIRINGS[0], slow(PAIRINGS[1]), PAIRINGS[2]])
def test_a_point_outside_g2_is_named_among_good_ones(interpret, pairing, each):
    interpret("bn254n", coordinates="affine")
    pairs = [only_pair(case_named("bn254n", "q of small order")), generators("bn254n")]
    message = refusal(pairs, curve="bn254n", pairing=pairing, each=each)
    assert "pairs[0].q: on the twist, but outside the subgroup G2" in message


def test_a_zero_denominator_is_refused_and_spoils_no_other_pair(interpret):
    """A walk from a point of small order comes back to it, and y = 0 has a vertical tangent."""
    name = "bls12-381"
    interpret(name, coordinates="affine")
    good, small = generators(name), only_pair(case_named(name, "q of small order"))
    assert "pairs[1].q: on the twist, but outside" in refusal([good, small], curve=name, each=True)
    flat = Pair(good.p, (good.q[0], (0, 0)))
    batch = pair([flat, good], curve=name, each=True, validate=False)
    assert batch.gts[1] == curve_named(name).gt


def test_pairs_share_their_inversions(interpret):
    name = "bn254n"
    target = interpret(name, CPU_WORDS, coordinates="affine")
    for count, each in ((1, False), (3, False), (3, True)):
        result = pair([generators(name)] * count, curve=name, each=each)
    assert result.gts == (curve_named(name).gt,) * 3
    alone, product, batch = (job.inversions for job in target.jobs)
    assert alone > curve_named(name).seed.bit_length()
    assert (product, batch) == (alone, alone + 2)  # each final exponentiation has one


def test_lines_take_no_coordinates():
    with pytest.raises(InputError, match="leave out --coordinates"):
        pair(lines="lines.json", coordinates="affine")


def test_sparse_exponents_are_compressed_and_dense_ones_are_not():
    assert isinstance(cheapest_plan(-curve_named("bn254n").seed, 8, CPU_COSTS), Chain)
    dense = curve_named("bn254").seed
    assert [cheapest_plan(dense, room, CPU_COSTS) for room in (0, 2, 8)] == [
        Windows(dense, width) for width in (2, 3, 4)
    ]


def test_the_cost_of_an_inversion_decides_whether_squarings_are_compressed():
    sparse = -curve_named("bn254n").seed
    with_gcd = replace(CORE_COSTS, inversion=CPU_COSTS.inversion)
    for costs, kind in (CORE_COSTS, Windows), (with_gcd, Chain):
        assert isinstance(cheapest_plan(sparse, 8, costs), kind)


@pytest.mark.parametrize(
    ("name", "profile", "divsteps", "cheaper"),
    [
        ("bn258", "fast", 1, "full"),
        ("bn258", "compact", 1, "compressed"),
        slow("bn258", "compact", 0, "full"),
        *(slow(name, "fast", 1, "full") for name in ("bn254", "bls12-381")),
        *(slow(name, "turbo", 2, "full") for name in ("bn258", "bls12-381")),
    ],
)
def test_a_core_takes_the_squarings_that_need_fewer_cycles(name, profile, divsteps, cheaper):
    machine = build_machine(curve_named(name), replace(load_profile(profile), divsteps=divsteps))

    def main():
        f = t.local("f", GT_WORDS)
        gt_one(f)
        final_exponentiation(f)

    def program(**choice):
        return replace(Design.of(machine), **choice).trace({"main": main})

    def cycles(squaring):
        image = compile_program(program(squaring=squaring), machine, effort=0.1)
        return estimate(image, machine, 0).total()

    assert min(SQUARINGS, key=cycles) == cheaper
    assert program() == program(squaring=cheaper)


def element_without_g1(curve):
    """Solves the cyclotomic subgroup's equations with g1 = 0, which no pairing is likely to meet.

    With g5 = s g2 they leave (g2 (3 + xi s^2) / 2)^3 = (1 + 3 xi s^2) / xi, here a small cube.
    """
    one, xi = curve.field(1), curve.field(*curve.xi)
    c, s = next((c, s) for c in range(1, 20) if (s := square_root((xi * c**3 - one) / (xi * 3))))
    g2 = one * 2 * c / (one * 3 + xi * s * s)
    g4, g5 = g2 * c, g2 * s
    g0, g3 = (g2 * g2 + xi * g5 * g5) / g4 - one, g2 * g5 * 2 / g4
    return tuple(n for g in (g0, g2, g4, one * 0, g3, g5) for n in (g.re, g.im))


def run_on(curve, elements, body):
    def main():
        variables = [t.local("f", GT_WORDS) for _ in elements]
        for f in variables:
            f.store(t.receive().with_upper(t.receive()) for _ in range(GT_WORDS))
        body(*variables)
        for f in variables:
            gt_send(f)

    program = Design(curve, CORE_WORDS, squaring="compressed").trace({"main": main})
    job = Interpreter(program, [n for element in elements for n in element])
    numbers = job.run("main")
    return [tuple(numbers[i : i + 12]) for i in range(0, len(numbers), 12)], job.inversions


def test_decompression_restores_the_zero_cases_beside_an_ordinary_element():
    curve = curve_named("bn254n")
    rare = element_without_g1(curve)

    def cyclotomic_sides(a, b):
        gt_frobenius(b, a, power=2)
        a.store(Fp12.load(a) * Fp12.load(b).frobenius(2))

    (left, right), _ = run_on(curve, [rare, rare], cyclotomic_sides)
    assert left == right

    def round_trip(*variables):
        norms = t.local("norms", 1)
        norms[0] = t.constant(1)
        for f in variables:
            compressed.compress(f, f)
            compressed.suspend(f, f, norms)
        t.invert(norms)
        for f in reversed(variables):
            compressed.decompress(f, norms)

    elements = [curve.gt, ONE, rare, curve.gt]
    assert run_on(curve, elements, round_trip) == (elements, 1)


@pytest.mark.parametrize("name", ["bn254n", "bls12-381"])
def test_the_call_stack_and_the_variables_fit_the_core(name):
    machine = configure(name, "compact")  # whose inversions take two levels
    design = Design(machine.curve, machine.profile.registers, **BOTH)
    lay_out(lower_inversions(traced(pairing_program, design), machine), machine)


@pytest.mark.parametrize(
    ("name", "profile"),
    [
        ("bn258", "fast"),
        *(slow("bn258", profile) for profile in ("compact", "turbo")),
        *(slow(name, "fast") for name in ("bn254", "bn254n", "bls12-381", "bls12-443")),
    ],
)
def test_the_core_runs_both_choices_in_constant_time(name, profile):
    choices = {"curve": name, "profile": profile, **BOTH}
    products = [case_named(name, case) for case in ("same pair twice", "cancelling pair")]
    results = [
        pair(case, on=on, **choices) for case, on in zip(products, ("rtl", "model"), strict=True)
    ]
    assert [result.gt for result in results] == list(map(gt, products))
    nothing = pair([Pair(None, None)] * 2, on="model", **choices)
    assert nothing.gt == ONE
    assert {result.cycles for result in results} == {nothing.cycles}

    longest = max(vectors(name)["cases"], key=lambda case: len(case["pairs"]))
    assert pair(longest, on="model", **choices).gt == gt(longest)

    count = pairs_in_chunk(Design(curve_named(name), CORE_WORDS, **BOTH), "optimal-ate each") + 1
    pairs = [generators(name)] * count
    assert pair(pairs, each=True, on="model", **choices).gts == (curve_named(name).gt,) * count
    pairs[0] = only_pair(case_named(name, "q outside the subgroup"))
    assert "pairs[0].q: on the twist, but" in refusal(pairs, each=True, on="model", **choices)
