"""Waters' ciphertext-policy scheme in Sanchez et al.'s asymmetric form, carrying a secret in GT.

The names are the paper's. Attributes come already hashed, and nothing here touches a file.
"""

from __future__ import annotations

import secrets
from collections.abc import Callable, Mapping

from paircore.errors import UnsatisfiedPolicyError
from paircore.formats.elements import Element
from paircore.formats.place import Place
from paircore.jobs.mixed import mixed_product
from paircore.jobs.multiples import (
    Term,
    comb_products,
    comb_products_plus,
    comb_table,
    products,
    public_sums,
)
from paircore.jobs.session import Jobs
from paircore.jobs.stream import Stream
from paircore.microcode.groups import G1, G2, GT
from paircore.microcode.options import Option
from paircore.microcode.programs.pairings import PAIRINGS, pairing_program
from paircore.protocols.abe.ciphertext import Capsule
from paircore.protocols.abe.keys import MasterKey, PublicKey, UserKey
from paircore.protocols.abe.policy import Policy, leaves, policy_text
from paircore.protocols.abe.secret_sharing import Recombination, recombination, shares

Below = Callable[[int], int]
"""Gives a random number below its argument."""

_POWER = [Option.PEER_POWER]  # any fixed power of a pairing is a pairing, and this one is cheaper
_MADE = Place("a value computed here")
_SHOWN = 200  # characters of a policy in a message


def setup(jobs: Jobs, below: Below = secrets.randbelow) -> tuple[PublicKey, MasterKey]:
    curve, scalar = jobs.curve, _scalars(jobs, below)
    terms = [Term(scalar(), curve.g1, _MADE) for _ in range(2)]
    master, a = products(jobs, G1, terms, trusted=True)
    stream = Stream(jobs.target)
    stream.element(G1, master, _MADE)
    stream.element(G2, curve.g2, _MADE)
    e = tuple(jobs.run(stream, pairing_program, PAIRINGS[0], 1, _POWER, trusted=True))
    public = PublicKey(
        curve,
        a=comb_table(jobs, G1, a, _MADE, trusted=True),
        q=comb_table(jobs, G2, curve.g2, _MADE, trusted=True),
        e=comb_table(jobs, GT, e, _MADE, trusted=True),
        place=Place("the public key"),
    )
    return public, MasterKey(master, Place("the master key"))


def generate_key(
    jobs: Jobs,
    public: PublicKey,
    master: MasterKey,
    hashes: Mapping[str, Element],
    below: Below = secrets.randbelow,
) -> UserKey:
    """For the attributes in `hashes`. The key has no lines yet."""
    t = _scalars(jobs, below)()
    row = t, Term(1, master.point, master.place["point"])
    (k,) = comb_products_plus(jobs, public.a, public.place["a"], [row])
    (t_q,) = comb_products(jobs, G2, public.q, public.place["q"], [t])
    points = products(jobs, G1, [Term(t, h, _MADE) for h in hashes.values()], trusted=True)
    return UserKey(k, t_q, dict(zip(hashes, points, strict=True)), Place("the key"))


def encapsulate(
    jobs: Jobs,
    public: PublicKey,
    policy: Policy,
    hashes: Mapping[str, Element],
    below: Below = secrets.randbelow,
) -> tuple[Capsule, Element]:
    """The capsule, and its secret e(P, Q)^(-alpha s). The sign spares decryption an inversion."""
    scalar = _scalars(jobs, below)
    s = scalar()
    lambdas = shares(policy, s, jobs.curve.r, scalar)
    blinds = [scalar() for _ in lambdas]
    rows = [
        (share, Term(-blind, hashes[name], _MADE))
        for share, blind, name in zip(lambdas, blinds, leaves(policy), strict=True)
    ]
    cs = comb_products_plus(jobs, public.a, public.place["a"], rows, trusted=True)
    c_prime, *ds = comb_products(jobs, G2, public.q, public.place["q"], [s, *blinds])
    (secret,) = comb_products(jobs, GT, public.e, public.place["e"], [-s])
    return Capsule(policy, c_prime, list(zip(cs, ds, strict=True)), Place("the capsule")), secret


def decapsulate(jobs: Jobs, key: UserKey, capsule: Capsule) -> Element:
    """(e(sum of omega C, L) e(-Delta K, C') product of e(omega K_x, D))^(1 / Delta)"""
    plan, names = plan_for(key, capsule, jobs.curve.r), leaves(capsule.policy)
    rows = capsule.place["rows"]
    shared = [Term(omega, capsule.rows[i][0], rows[i]["c"]) for i, omega in plan.omegas.items()]
    terms = [Term(-plan.delta, key.k, key.place["k"])]
    partners = [(capsule.c_prime, capsule.place["c_prime"])]
    for i, omega in plan.omegas.items():
        terms.append(Term(omega, key.attributes[names[i]], key.place["attributes"][names[i]]))
        partners.append((capsule.rows[i][1], rows[i]["d"]))

    sums = iter(public_sums(jobs, G1, [shared, *([term] for term in terms if term.k != 1)]))
    total = next(sums), rows
    points = [(term.element if term.k == 1 else next(sums), term.place) for term in terms]
    pairs = list(zip(points, partners, strict=True))
    product = mixed_product(jobs, total, (key.lines, key.place["lines"]), pairs, _POWER)
    if plan.delta == 1:
        return product
    root = Term(pow(plan.delta, -1, jobs.curve.r), product, _MADE)
    return public_sums(jobs, GT, [[root]], trusted=True)[0]


def plan_for(key: UserKey, capsule: Capsule, r: int) -> Recombination:
    if plan := recombination(capsule.policy, key.attributes, r):
        return plan
    text = policy_text(capsule.policy)
    held = {name.casefold() for name in key.attributes}
    alike = {name for name in leaves(capsule.policy) if name.casefold() in held}
    hint = "; upper and lower case differ" if recombination(capsule.policy, alike, r) else ""
    raise UnsatisfiedPolicyError(
        f"{key.place.source} does not satisfy the policy of {capsule.place.source}: "
        f"{text[:_SHOWN]}{'...' * (len(text) > _SHOWN)}{hint}"
    )


def _scalars(jobs: Jobs, below: Below) -> Callable[[], int]:
    return lambda: 1 + below(jobs.curve.r - 1)
