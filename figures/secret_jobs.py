"""The cycles of the jobs that a hardened core changes, on bls12-381."""

from paircore import bls_verify, pair
from paircore.formats import Pair
from paircore.formats.elements import Element
from paircore.formats.place import Place
from paircore.jobs import hashing, multiples, signatures
from paircore.jobs.session import Job, Session
from paircore.microcode.groups import G1, G2, GT, Group
from paircore.targets.choice import choose_target, configure
from paircore.targets.core import wipe_cycles
from paircore.targets.inclusive import cycles_within
from paircore.toolchain.roms import pairing_rom

CURVE, _HERE = "bls12-381", Place("figures")


def verify_cycles(group: str, profile: str | None = None) -> int:
    """A BLS signature in this group. Any valid points take the same time, so generators serve."""
    curve = configure(CURVE).curve
    (x, _), ((x0, x1), _), compressed = curve.g1, curve.g2, 1 << 383
    g1, g2 = (x | compressed).to_bytes(48), (x1 | compressed).to_bytes(48) + x0.to_bytes(48)
    key, signature = {"g1": (g2, g1), "g2": (g1, g2)}[group]
    verdict = bls_verify(key, signature, b"abc", dst="x", curve=CURVE, on="model", profile=profile)
    assert verdict.cycles is not None
    return verdict.cycles


def secrets(profile: str) -> dict[str, int | float]:
    """No count depends on a scalar or a point, so the scalar is 1."""
    core = choose_target(CURVE, "model", profile)
    curve, cycles = core.design.curve, dict[str, int | None]()
    bases: dict[Group, Element] = {G1: curve.g1, G2: curve.g2, GT: curve.gt}
    for group, base in bases.items():
        variable, fixed = Session(core, validate=False), Session(core)
        multiples.products(variable, group, [multiples.Term(1, base, _HERE)])
        table = multiples.comb_table(Session(core), group, base, _HERE)
        multiples.comb_products(fixed, group, table, _HERE, [1])
        cycles |= {f"multiply {group}": variable.cycles, f"comb {group}": fixed.cycles}

    signer, row = Session(core, validate=False), {"u": ([1, 2, 3, 4], _HERE)}
    if core.design.hardened:
        given = {"scalar": (1, _HERE), "key": (curve.g1, _HERE)}
        signer.run(Job(signatures.sign_layout(core.design, G2), once=row | given))
        cycles["check"] = cycles_within(f"check_signature_{G2}", signer)
    else:
        (hashed,) = signer.elements(Job(hashing.hash_layout(core.design, G2), [row]))
        multiples.products(signer, G2, [multiples.Term(1, hashed, _HERE)])
    pairs = [Pair(curve.g1, curve.g2)]
    cycles |= {
        "sign g2": signer.cycles,
        "pairing": pair(pairs, curve=CURVE, on="model", profile=profile, validate=False).cycles,
        **{f"verify {group}": verify_cycles(group, profile) for group in ("g1", "g2")},
        "wipe": wipe_cycles(pairing_rom(configure(CURVE, profile))),
    }
    return {name: count for name, count in cycles.items() if count is not None}
