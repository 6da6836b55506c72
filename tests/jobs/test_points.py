"""Decompression, sums and multi-scalar products, against plain arithmetic."""

from dataclasses import replace
from itertools import product
from random import Random

import pytest

from paircore import InputError
from paircore.compiler import trace as t
from paircore.compiler.interpret import Interpreter
from paircore.curves.groups import add, multiple
from paircore.formats.elements import flattened, from_numbers
from paircore.jobs.points import decompress_layout, msm_layout, sum_layout
from paircore.jobs.session import Session
from paircore.microcode.groups import G1, G2, jacobian
from paircore.microcode.groups.coordinates import degree, receive_coordinate
from paircore.microcode.groups.elements import send_element
from paircore.microcode.groups.subgroups import clear_cofactor
from paircore.microcode.programs.sums import terms_in_chunk
from paircore.targets.choice import choose_target
from tests.support import plain_hashing
from tests.support.coded import (
    abscissas,
    interpreting,
    negated,
    numbers,
    outsiders,
    points_job,
    times,
    total,
)
from tests.support.configurations import slow
from tests.support.vectors import CURVES

QUICK = [("bls12-381", "core"), ("bn254", "cpu")]
DESIGNS = pytest.mark.parametrize(
    ("name", "like"),
    [*QUICK, *(slow(*each) for each in product(CURVES, ("core", "cpu")) if each not in QUICK)],
)
BOTH_GROUPS = pytest.mark.parametrize("group", [G1, G2], ids=str)


def checking_layouts(design, group):
    return [each(design, group) for each in (decompress_layout, sum_layout, msm_layout)]


@DESIGNS
@BOTH_GROUPS
def test_a_point_is_the_same_however_it_is_coded(name, like, group):
    session = interpreting(name, like)
    point, layout = times(session.curve, group, 5), decompress_layout(session.design, group)
    points = [point, None, negated(point)]
    for packed in (False, True):
        job = points_job(session.curve, layout, group, points, packed=packed)
        assert session.elements(job) == [numbers(group, each) for each in points]


@DESIGNS
@BOTH_GROUPS
def test_a_sum_takes_equal_opposite_and_infinite_points(name, like, group):
    session = interpreting(name, like, validate=False)
    a, b = (times(session.curve, group, k) for k in (3, 11))
    lists = [], [None], [a, a], [a, negated(a)], [None, a, negated(a), b, None, b, a]
    for (packed, points), curve_only in product(enumerate(lists), (False, True)):
        layout = sum_layout(session.design, group, curve_only)
        job = points_job(session.curve, layout, group, points, packed=packed % 2)
        assert session.elements(job) == [numbers(group, total(points))]


@pytest.mark.parametrize(
    ("name", "group"),
    [("bls12-381", G1), ("bls12-377", G1), slow("bls12-381", G2), slow("bls12-443", G1)],
    ids=str,
)
def test_a_curve_sum_is_right_for_points_of_any_order(name, group):
    session = interpreting(name, "cpu")
    layout, (large, *small) = (
        sum_layout(session.design, group, True),
        outsiders(session.curve, group),
    )
    for x in small:
        for points in ([x, x], [x, None, negated(x)], [large, add(large, x)], [x, large, *small]):
            assert session.elements(points_job(session.curve, layout, group, points)) == [
                numbers(group, total(points))
            ]


@DESIGNS
@BOTH_GROUPS
def test_a_product_is_the_sum_of_its_terms(name, like, group):
    session, rng = interpreting(name, like, validate=False), Random(name)
    curve, layout = session.curve, msm_layout(session.design, group)
    k = rng.randrange(curve.r)
    cancelling = [(7, k), (7, curve.r - k)]
    mixed = [(1, 0), (0, k), (2, k), (2, k), (-2, 1), (3, curve.r - 1), (5, 2**256 - 1)]
    for terms in ([], cancelling, mixed):
        points, scalars = [times(curve, group, n) for n, _ in terms], [k for _, k in terms]
        expected = times(curve, group, sum(n * k for n, k in terms))
        job = points_job(
            session.curve, layout, group, points, packed=terms is cancelling, scalars=scalars
        )
        assert session.elements(job) == [numbers(group, expected)]


@pytest.mark.parametrize("odd_one", [0, 2, -2], ids=["infinity", "equal", "opposite"])
def test_a_full_chunk_on_a_cpu_takes_any_term(odd_one):
    session = interpreting("bn254", "cpu", validate=False)
    curve, count = session.curve, terms_in_chunk(session.design, G1)
    factors, scalars = [2, odd_one, *range(3, count + 2)], [7**20, 7**20, *range(1, count)]
    points = [times(curve, G1, n) for n in factors]
    expected = times(curve, G1, sum(n * k for n, k in zip(factors, scalars, strict=True)))
    job = points_job(session.curve, msm_layout(session.design, G1), G1, points, scalars=scalars)
    assert session.elements(job) == [numbers(G1, expected)]


@DESIGNS
@BOTH_GROUPS
def test_a_point_outside_the_subgroup_is_refused_by_name(name, like, group):
    session = interpreting(name, like)
    good, bad = times(session.curve, group, 2), outsiders(session.curve, group)
    first, *others = checking_layouts(session.design, group)
    cases = [(first, [x, good], 0) for x in bad] + [(first, [None, add(x, good)], 1) for x in bad]
    cases += [(layout, [None, x], 1) for layout in others for x in bad[-1:]]
    for layout, points, guilty in cases:
        with pytest.raises(InputError, match=rf"points\[{guilty}\]: .*outside the subgroup"):
            session.run(points_job(session.curve, layout, group, points, scalars=[0, 0]))
    trusting = replace(session, validate=False)
    assert trusting.elements(points_job(session.curve, first, group, bad)) == [
        numbers(group, x) for x in bad
    ]


@DESIGNS
@BOTH_GROUPS
def test_a_point_off_the_curve_is_refused_by_name(name, like, group):
    session = interpreting(name, like)
    curve, design = session.curve, session.design
    rootless = next(x for x, y in abscissas(curve, group) if not y), curve.field(1)
    layouts = [*checking_layouts(design, group), sum_layout(design, group, True)]
    for layout, (bad, packed) in product(
        layouts, [(rootless, True), ((curve.field(0),) * 2, False)]
    ):
        job = points_job(session.curve, layout, group, [bad, None], packed=packed, scalars=[0, 0])
        with pytest.raises(InputError, match=r"points\[0\]: not on the"):
            session.run(job)


@DESIGNS
@BOTH_GROUPS
def test_clearing_a_cofactor_is_right_where_a_sum_is_exceptional(name, like, group):
    """A chosen number maps to any of these, though a hash does not."""

    def entry():
        point, result = t.local("point", jacobian.WORDS), t.local("result", group.words)
        for offset in range(jacobian.WORDS):
            receive_coordinate(point.part(offset), group=group)
        jacobian.multiply_by_seed(clear_cofactor(point, group))
        result.store(jacobian.homogeneous(point, group))
        send_element(result, group=group)

    design = interpreting(name, like).design
    curve, program, size = design.curve, design.trace({"clear": entry}), degree(group)
    member, others = times(curve, group, 1), outsiders(curve, group)
    torsion = [multiple(x, curve.r) for x in others]
    for point in (None, member, *torsion, *(add(x, member) for x in others)):
        given = [*flattened(numbers(group, point)), 1, 0] if point else [0] * 3 * size
        cleared = from_numbers(Interpreter(program, given).run("clear"))
        assert cleared == numbers(group, plain_hashing.clear_cofactor(curve, size, point))


@pytest.mark.slow
@pytest.mark.parametrize("on", ["rtl", "x86-64"])
def test_the_back_ends_agree(on):
    session = Session(choose_target("bls12-381", on))
    for group, packed in product((G1, G2), (False, True)):
        design, points = session.design, [times(session.curve, group, k) for k in (3, 0, -5)]
        jobs = {
            decompress_layout(design, group): points,
            sum_layout(design, group): [total(points)],
            sum_layout(design, group, True): [total(points)],
            msm_layout(design, group): [times(session.curve, group, 3 * 7**90 + 5)],
        }
        for layout, expected in jobs.items():
            job = points_job(
                session.curve, layout, group, points, packed=packed, scalars=[7**90, 9, -1]
            )
            assert session.elements(job) == [numbers(group, x) for x in expected]
