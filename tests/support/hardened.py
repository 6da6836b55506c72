"""Jobs on bls12-381 that hold a secret or give a verdict, for `hardened` and for `suite`."""

from functools import cache
from random import Random

from paircore.curves import curve_named
from paircore.formats import Pair
from paircore.formats.place import Place
from paircore.jobs import hashing, multiples, pairings, signatures
from paircore.jobs.session import Job, Session
from paircore.microcode.groups import G1, G2, GT
from paircore.targets.choice import choose_target

CURVE, HERE = curve_named("bls12-381"), Place("test")
SECRET = Random(1).randrange(CURVE.r)
BASES = {G1: CURVE.g1, G2: CURVE.g2, GT: CURVE.gt}
OTHER = {G1: G2, G2: G1}


def core(profile="hardened", on="model"):
    return choose_target(CURVE, on, profile)


def row(**values):
    return {name: (value, HERE) for name, value in values.items()}


def numbers(group, message=0):
    """In place of a message's hash_to_field."""
    rng = Random(message)
    return [rng.randrange(CURVE.p) for _ in range(2 if group is G1 else 4)]


@cache
def product(group, element, k=SECRET):
    (result,) = multiples.products(
        Session(core("suite")), group, [multiples.Term(k, element, HERE)]
    )
    return result


def key(group, k=SECRET):
    """For signatures in this group."""
    return product(OTHER[group], BASES[OTHER[group]], k)


@cache
def signature(group, k=SECRET, message=0):
    plain = core("suite")
    job = Job(hashing.hash_layout(plain.design, group), [row(u=numbers(group, message))])
    return product(group, *Session(plain).elements(job), k)


@cache
def table(group):
    return multiples.comb_table(Session(core("suite")), group, BASES[group], HERE)


@cache
def lines():
    plain = core("suite")
    (sent,) = Session(plain).run(Job(pairings.precompute_layout(plain.design), [row(q=CURVE.g2)]))
    return sent


def signing(design, group, k=SECRET, **changes):
    given = {"u": numbers(group), "scalar": k, "key": key(group, k)} | changes
    return Job(signatures.sign_layout(design, group), once=row(**given))


def verifying(design, group, message=0):
    item = row(u=numbers(group, message), key=key(group))
    return Job(signatures.verify_layout(design, group), [item], row(signature=signature(group)))


def multiplying(design, group, k=SECRET):
    item = row(element=BASES[group], scalar=k)
    return Job(multiples.multiply_layout(design, group), [item], trusted=True)


def combing(design, group):
    item = row(comb_scalar=SECRET, no_base=[False])
    return Job(multiples.comb_layout(design, group), [item], row(table=table(group)))


def _pair():
    return pairings.pair_rows([Pair(CURVE.g1, CURVE.g2)], HERE)


def _stored():
    return row(p=CURVE.g1, no_q=[False], line=lines(), lines=lines())


SECRET_JOBS = {
    **{f"multiply-{g}": lambda design, g=g: multiplying(design, g) for g in BASES},
    **{f"comb-{g}": lambda design, g=g: combing(design, g) for g in BASES},
    "comb-plus": lambda design: Job(
        multiples.comb_plus_layout(design),
        [row(comb_scalar=SECRET, no_base=[False], element=CURVE.g1, scalar=5)],
        row(table=table(G1)),
    ),
    "pairing": lambda design: Job(pairings.pairing_layout(design), _pair(), trusted=True),
    "lines": lambda design: Job(pairings.lines_layout(design), [_stored()], trusted=True),
    "mixed": lambda design: Job(pairings.mixed_layout(design), _pair(), _stored(), trusted=True),
    "precompute": lambda design: Job(
        pairings.precompute_layout(design), [row(q=CURVE.g2)], trusted=True
    ),
}
"""Each takes a design, and gives a job that `suite` has too."""
