"""Waters' ciphertext-policy scheme in Sanchez et al.'s asymmetric form, carrying a secret in GT.

The names are the paper's. Nothing here touches a file.
"""

import secrets
from collections.abc import Callable, Iterable, Mapping

from paircore.errors import UnsatisfiedPolicyError
from paircore.formats.elements import Element
from paircore.formats.place import Place
from paircore.formats.tags import parse_tag
from paircore.jobs.multiples import Term, comb_products, comb_table, products, public_sums
from paircore.jobs.pairings import mixed_product, pairing_layout
from paircore.jobs.session import Job, Session
from paircore.microcode.groups import G1, G2, GT
from paircore.microcode.options import Option
from paircore.protocols.abe.ciphertext import Capsule
from paircore.protocols.abe.keys import MasterKey, PublicKey, UserKey
from paircore.protocols.abe.policy import Policy, leaves, policy_text
from paircore.protocols.abe.secret_sharing import Recombination, recombination, shares
from paircore.protocols.hashing import hashed

Below = Callable[[int], int]
"""Gives a random number below its argument."""

_ATTRIBUTE_DST = b"PAIRCORE-ABE-V01-ATTRIBUTE"
_POWER = [Option.PEER_POWER]  # any fixed power of a pairing is a pairing, and this one is cheaper
_MADE = Place("a value computed here")
_SHOWN = 200  # characters of a policy in a message


def attribute_points(session: Session, names: Iterable[str]) -> dict[str, Element]:
    distinct = list(dict.fromkeys(names))
    points = hashed(session, G1, [name.encode() for name in distinct], parse_tag(_ATTRIBUTE_DST))
    return dict(zip(distinct, points, strict=True))


def setup(session: Session, below: Below = secrets.randbelow) -> tuple[PublicKey, MasterKey]:
    curve, scalar = session.curve, _scalars(session, below)
    terms = [Term(scalar(), curve.g1, _MADE) for _ in range(2)]
    master, a = products(session, G1, terms, trusted=True)
    pair = {"p": (master, _MADE), "q": (curve.g2, _MADE)}
    (e,) = session.run(Job(pairing_layout(session.design), [pair], options=_POWER, trusted=True))
    public = PublicKey(
        curve,
        a=comb_table(session, G1, a, _MADE, trusted=True),
        q=comb_table(session, G2, curve.g2, _MADE, trusted=True),
        e=comb_table(session, GT, e, _MADE, trusted=True),
        place=Place("the public key"),
    )
    return public, MasterKey(master, Place("the master key"))


def generate_key(
    session: Session,
    public: PublicKey,
    master: MasterKey,
    hashes: Mapping[str, Element],
    below: Below = secrets.randbelow,
) -> UserKey:
    """For the attributes in `hashes`. The key has no lines yet."""
    t = _scalars(session, below)()
    alpha = Term(1, master.point, master.place["point"])
    (k,) = comb_products(session, G1, public.a, public.place["a"], [t], [alpha])
    (t_q,) = comb_products(session, G2, public.q, public.place["q"], [t])
    points = products(session, G1, [Term(t, h, _MADE) for h in hashes.values()], trusted=True)
    return UserKey(k, t_q, dict(zip(hashes, points, strict=True)), Place("the key"))


def encapsulate(
    session: Session,
    public: PublicKey,
    policy: Policy,
    hashes: Mapping[str, Element],
    below: Below = secrets.randbelow,
) -> tuple[Capsule, Element]:
    """The capsule, and its secret e(P, Q)^(-alpha s). The sign spares decryption an inversion."""
    scalar = _scalars(session, below)
    s = scalar()
    lambdas = shares(policy, s, session.curve.r, scalar)
    blinds = [scalar() for _ in lambdas]
    masks = [Term(-k, hashes[name], _MADE) for k, name in zip(blinds, leaves(policy), strict=True)]
    cs = comb_products(session, G1, public.a, public.place["a"], lambdas, masks, trusted=True)
    c_prime, *ds = comb_products(session, G2, public.q, public.place["q"], [s, *blinds])
    (secret,) = comb_products(session, GT, public.e, public.place["e"], [-s])
    return Capsule(policy, c_prime, list(zip(cs, ds, strict=True)), Place("the capsule")), secret


def decapsulate(session: Session, key: UserKey, capsule: Capsule) -> Element:
    """(e(sum of omega C, L) e(-Delta K, C') product of e(omega K_x, D))^(1 / Delta)"""
    plan, names = plan_for(key, capsule, session.curve.r), leaves(capsule.policy)
    rows = capsule.place["rows"]
    shared = [Term(omega, capsule.rows[i][0], rows[i]["c"]) for i, omega in plan.omegas.items()]
    terms = [Term(-plan.delta, key.k, key.place["k"])]
    partners = [(capsule.c_prime, capsule.place["c_prime"])]
    for i, omega in plan.omegas.items():
        terms.append(Term(omega, key.attributes[names[i]], key.place["attributes"][names[i]]))
        partners.append((capsule.rows[i][1], rows[i]["d"]))

    scaled = [term for term in terms if term.k != 1]
    if session.design.hardened:  # the sender picks these scalars, and the points are the key
        sums = iter([*public_sums(session, G1, [shared]), *products(session, G1, scaled)])
    else:
        sums = iter(public_sums(session, G1, [shared, *([term] for term in scaled)]))
    total = next(sums), rows
    points = [(term.element if term.k == 1 else next(sums), term.place) for term in terms]
    pairs = list(zip(points, partners, strict=True))
    product = mixed_product(session, total, (key.lines, key.place["lines"]), pairs, _POWER)
    if plan.delta == 1:
        return product
    root = Term(pow(plan.delta, -1, session.curve.r), product, _MADE)
    if session.design.hardened:
        return products(session, GT, [root], trusted=True)[0]
    return public_sums(session, GT, [[root]], trusted=True)[0]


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


def _scalars(session: Session, below: Below) -> Callable[[], int]:
    return lambda: 1 + below(session.curve.r - 1)
