"""Waters' scheme, apart from files."""

import random
from dataclasses import replace
from functools import cache

import pytest

from paircore import UnsatisfiedPolicyError
from paircore.curves import curve_named
from paircore.formats.place import Place
from paircore.jobs.pairings import lines_of
from paircore.jobs.session import Session
from paircore.microcode.design import Design
from paircore.protocols.abe import scheme
from paircore.protocols.abe.policy import parse_policy
from paircore.targets.choice import choose_target
from tests.support.interpreted import CORE_WORDS, Interpreted
from tests.support.plain_groups import g1_multiple, g2_multiple, gt_power

CURVE, HERE = curve_named("bn254n"), Place("test")
LOGS = {name: random.Random(name).randrange(CURVE.r) for name in "abcdefg"}
HASHES = {name: g1_multiple(CURVE, CURVE.g1, k) for name, k in LOGS.items()}


def interpreted():
    return Session(Interpreted(Design(CURVE, CORE_WORDS)))


def dealing(*scalars):
    rest = iter(scalars)
    return lambda _: next(rest) - 1


@cache
def authority():
    return scheme.setup(interpreted(), dealing(5, 7))


def key_for(names, below, session=None):
    hashes = {name: HASHES[name] for name in names}
    key = scheme.generate_key(session or interpreted(), *authority(), hashes, below)
    return replace(key, lines=lines_of(interpreted(), [(key.l, HERE)])[0])


def capsule_for(policy, below, session=None):
    tree = parse_policy(policy, HERE)
    return scheme.encapsulate(session or interpreted(), authority()[0], tree, HASHES, below)


def test_every_value_is_the_papers():
    alpha, a, t, s, y, r1, r2, z = 5, 7, 11, 1000, 13, 17, 19, CURVE.seed

    def p(k):
        return g1_multiple(CURVE, CURVE.g1, k % CURVE.r)

    def q(k):
        return g2_multiple(CURVE, CURVE.g2, k)

    key = key_for("a", dealing(t))
    assert (key.k, key.l, key.attributes) == (p(alpha + a * t), q(t), {"a": p(t * LOGS["a"])})
    capsule, secret = capsule_for("a and b", dealing(s, y, r1, r2))
    assert capsule.c_prime == q(s)
    assert capsule.rows == [
        (p(a * (s - y) - r1 * LOGS["a"]), q(r1)),
        (p(a * y - r2 * LOGS["b"]), q(r2)),
    ]
    peer = 2 * z * (6 * z * z + 3 * z + 1)
    assert secret == gt_power(CURVE, CURVE.gt, -alpha * s * peer % CURVE.r)


def test_exactly_the_keys_that_satisfy_the_policy_get_the_secret():
    below = random.Random(1).randrange
    capsule, secret = capsule_for("a and 2 of (b, c, a and d) or e", below)
    for names in ("abc", "abd", "be"):
        assert scheme.decapsulate(interpreted(), key_for(names, below), capsule) == secret
    with pytest.raises(UnsatisfiedPolicyError):
        scheme.decapsulate(interpreted(), key_for("bcd", below), capsule)


@pytest.mark.parametrize(
    ("policy", "names", "delta"),
    [("a and b and c and d and e and f", "abcdef", 1), ("6 of (a,b,c,d,e,f,g)", "abcdfg", 5)],
)
def test_the_core_decrypts_with_one_product_of_pairings(policy, names, delta):
    below, target = random.Random(2).randrange, choose_target(CURVE, "model")
    keygen, encryption, decryption = (Session(target, validate=False) for _ in range(3))
    key = key_for(names, below, keygen)
    capsule, secret = capsule_for(policy, below, encryption)
    assert scheme.plan_for(key, capsule, CURVE.r).delta == delta
    assert scheme.decapsulate(decryption, key, capsule) == secret
    assert [task.entry for task in decryption.done].count("mixed-product") == 1
