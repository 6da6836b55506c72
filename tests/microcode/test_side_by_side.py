"""Roots and weights, whose methods differ from one design to another."""

from itertools import product
from random import Random

import pytest

from paircore.compiler import trace as t
from paircore.compiler.interpret import Interpreter
from paircore.microcode.groups import G1, G2, jacobian
from paircore.microcode.groups.coordinates import degree, generator, receive_coordinate
from paircore.microcode.groups.elements import send_element
from paircore.microcode.groups.roots import inverse_root, take_roots
from paircore.microcode.groups.subgroups import require_in_subgroup
from paircore.microcode.groups.weights import (
    WEIGHT_BITS,
    has_seed_digits,
    keeping_seed_multiple,
    weigh,
)
from tests.support.coded import interpreting, mapped


@pytest.mark.parametrize("like", ["core", "cpu"])
@pytest.mark.parametrize("name", ["bls12-381", "bn254b"])
def test_roots_taken_together_are_each_right(name, like):
    groups = G2, G1, G2, G1

    @t.public
    def entry():
        states = [t.local("state", degree(group)) for group in groups]
        for state, group in zip(states, groups, strict=True):
            receive_coordinate(state.part(0), group=group)
        take_roots(
            *(inverse_root(x, g, is_public=True) for x, g in zip(states, groups, strict=True))
        )
        for state, group in zip(states, groups, strict=True):
            t.send(state[0])
            t.send(state[0].im() if group is G2 else t.constant(0))

    design, rng = interpreting(name, like).design, Random(name)
    curve, program = design.curve, design.trace({"roots": entry})
    field, excess = curve.field, {G1: curve.field(curve.beta), G2: curve.field(*curve.xi)}
    cases = [[field(0)] * 4]
    for re, im in product((0, 1, -1, 2, 7), (0, 1, 3)):
        cases.append([field(re, im), field(re), field(rng.randrange(curve.p), im), field(im)])
    for squares in cases:
        given = [n for a, g in zip(squares, groups, strict=True) for n in (a.re, a.im)[: degree(g)]]
        sent = Interpreter(program, given).run("roots")
        for a, group, w in zip(squares, groups, map(field, sent[::2], sent[1::2]), strict=True):
            assert w == a if a == field(0) else field(1) in (a * w * w, a * w * w * excess[group])


@pytest.mark.parametrize("group", [G1, G2], ids=str)
def test_a_hash_is_the_same_in_either_design(group):
    core, cpu = interpreting("bls12-381"), interpreting("bls12-381", "cpu")
    numbers = [0, 0, 0, 1, 1, 0, core.curve.p - 1, 0, 5, 6, 5, 6, 0, 2, 3, 4]
    assert mapped(core, group, numbers, encode=False) == mapped(cpu, group, numbers, encode=False)


@pytest.mark.parametrize(("name", "group"), [("bls12-381", G2), ("bn254", G1)], ids=str)
def test_every_bit_of_a_weight_counts(name, group):
    def entry():
        signature, key = t.local("signature", jacobian.WORDS), t.local("key", jacobian.WORDS)
        signature.store([*generator(group), t.constant(1)])
        key.store([*generator(G1), t.constant(1)])
        if has_seed_digits(t.the_curve(), group):
            jacobian.multiply_by_seed(keeping_seed_multiple(key, require_in_subgroup(key, G1)))
        weigh(signature, key, group=group)
        result = t.local("result", G1.words)
        result.store(jacobian.homogeneous(key, G1))
        send_element(result, group=G1)

    program, results = interpreting(name).design.trace({"weigh": entry}), {(0, 0)}
    for one in range(WEIGHT_BITS + 1):
        job = Interpreter(program, [at == one for at in range(WEIGHT_BITS)])
        results.add(tuple(job.run("weigh")))
        assert len(job.is_flag) == WEIGHT_BITS
    assert len(results) == WEIGHT_BITS + 2
