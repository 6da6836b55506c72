"""Valid inputs for any curve. They are the same in every run."""

from collections.abc import Callable, Sequence
from functools import cache
from hashlib import shake_128

from paircore.curves import G1, G2, Curve
from paircore.curves.groups import multiple
from paircore.formats import Pair
from paircore.formats.place import Named, Place
from paircore.formats.snarkjs import Points, PublicInputs
from paircore.jobs.layout import Layout
from paircore.jobs.pairings import pair_rows, pairing_layout
from paircore.jobs.session import Job, Session
from paircore.jobs.task import Target, Task

PLACE = Place("sample")


def numbers(label: str, count: int, modulus: int) -> list[int]:
    size = modulus.bit_length() // 8 + 8
    digests = (shake_128(f"{label} {i}".encode()).digest(size) for i in range(count))
    return [int.from_bytes(digest) % modulus for digest in digests]


def in_g1(curve: Curve, k: int) -> G1:
    point = multiple((curve.field(curve.g1[0]), curve.field(curve.g1[1])), k % curve.r)
    assert point
    return point[0].re, point[1].re


def in_g2(curve: Curve, k: int) -> G2:
    x, y = map(curve.twist_number, curve.g2)
    point = multiple((x, y), k % curve.r)
    assert point
    return curve.twist_coefficients(point[0]), curve.twist_coefficients(point[1])


@cache
def pairs(curve: Curve, count: int) -> tuple[Pair, ...]:
    """The first is the generators."""
    return tuple(Pair(in_g1(curve, k), in_g2(curve, k)) for k in range(1, count + 1))


@cache
def cancelling_pairs(curve: Curve) -> tuple[Pair, ...]:
    a, b = numbers("check", 2, curve.r)
    return Pair(in_g1(curve, a), in_g2(curve, b)), Pair(in_g1(curve, -a * b), curve.g2)


@cache
def groth16_case(curve: Curve) -> tuple[Points, Points, PublicInputs]:
    """With one public input. Whoever knows the key's logarithms can solve for the proof's C."""
    alpha, beta, gamma, delta, first, second, a, b, public = numbers("groth16", 9, curve.r)
    c = (a * b - alpha * beta - (first + public * second) * gamma) * pow(delta, -1, curve.r)

    def named(group: Callable[[Curve, int], object], **logarithms: int) -> dict[str, Named]:
        return {name: (group(curve, k), PLACE) for name, k in logarithms.items()}

    key = named(in_g1, alpha=alpha) | named(in_g2, beta=beta, gamma=gamma, delta=delta)
    proof = Points(PLACE, curve.name, named(in_g1, a=a, c=c) | named(in_g2, b=b))
    ic = [(in_g1(curve, k), PLACE) for k in (first, second)]
    return Points(PLACE, curve.name, key, ic), proof, PublicInputs(PLACE, [public])


def in_gt(target: Target) -> tuple[int, ...]:
    """The generators' pairing, which a curve file need not give."""
    curve = target.design.curve
    job = Job(pairing_layout(target.design), pair_rows(pairs(curve, 1), PLACE), trusted=True)
    return curve.gt or Session(target).run(job)[0]


def pair_tasks(target: Target, layout: Layout, given: Sequence[Pair]) -> list[Task]:
    """Without validation."""
    return [Session(target, validate=False).task(Job(layout, pair_rows(given, PLACE)))]
