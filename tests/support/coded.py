"""Points in plain numbers, of any order, and the jobs that take them coded."""

from dataclasses import replace
from functools import cache, partial, reduce
from itertools import count

from sympy import primefactors

from paircore.curves import curve_named
from paircore.curves.groups import add, multiple
from paircore.formats.elements import flattened
from paircore.formats.place import Place
from paircore.jobs import fields
from paircore.jobs.hashing import hash_layout
from paircore.jobs.layout import Chunks, Each, Field
from paircore.jobs.points import decompress_layout
from paircore.jobs.session import Job, Session
from paircore.microcode.costs import CPU_COSTS
from paircore.microcode.design import Design
from paircore.microcode.groups import G1
from paircore.microcode.groups.coordinates import degree
from paircore.microcode.programs.signatures import key_group
from paircore.targets.choice import configure
from tests.support import plain_hashing
from tests.support.interpreted import CPU_WORDS, Interpreted

_SMALL = 1 << 12


def interpreting(name, like="core", validate=True):
    """A core takes several roots at once, and a CPU takes them one by one."""
    core = Design.of(configure(name, "fast"))
    cpu = Design(curve_named(name), CPU_WORDS, costs=CPU_COSTS)
    return Session(Interpreted(core if like == "core" else cpu), validate)


def lifted(curve, group, element):
    return element and tuple(curve.field(c) if group is G1 else curve.field(*c) for c in element)


def numbers(group, point):
    return point and tuple(c.re if group is G1 else (c.re, c.im) for c in point)


def times(curve, group, k):
    """Of the generator."""
    return multiple(lifted(curve, group, getattr(curve, group.name)), k % curve.r)


def negated(point):
    return point and (point[0], -point[1])


def total(points):
    return reduce(add, points, None)


def _compressed(p, size, point):
    given = flattened(point) or [0] * 2 * size
    x, y = given[:size], given[size:][::-1]
    return [*x, *[0] * size, 1, y > [-n % p for n in y], point is None]


def compressing(curve, layout):
    """The same job, which is sent its coded points compressed."""

    def changed(part):
        match part:
            case Each(own):
                return Each(tuple(map(changed, own)))
            case Chunks(_, parts):
                return replace(part, parts=tuple(map(changed, parts)))
            case Field(flags=3, group=group) if group:
                return replace(part, encode=partial(_compressed, curve.p, degree(group)))
        return part

    return replace(layout, inputs=tuple(map(changed, layout.inputs)))


def mapped(session, group, numbers, *, encode):
    """A point for every two field elements in `numbers`, or with `encode`, for each."""
    size = fields.hashed(group, encode).numbers
    rows = [{"u": (numbers[at : at + size], Place("u"))} for at in range(0, len(numbers), size)]
    return session.elements(Job(hash_layout(session.design, group, encode), rows))


def decompressed(session, group, points):
    layout = decompress_layout(session.design, group)
    return session.elements(points_job(session.curve, layout, group, points, packed=True))


def abscissas(curve, group):
    """Each with its y, or None."""
    for n in count(1):
        x = curve.field(n, degree(group) - 1)
        yield x, plain_hashing.sqrt(plain_hashing.cubic(curve, degree(group), x), degree(group))


@cache
def outsiders(curve, group):
    """Points of the curve outside the group: one of a large order, and some of each small one."""
    family = curve.family
    cofactor = (family.cofactor if group is G1 else family.twist_cofactor)(curve.seed)
    if cofactor == 1:
        return []
    points = ((x, y) for x, y in abscissas(curve, group) if y)
    found = [next(point for point in points if multiple(point, curve.r))]
    for prime in (n for n in primefactors(cofactor, limit=_SMALL) if n < _SMALL):
        rest = cofactor * curve.r
        while rest % prime == 0:
            rest //= prime
        point = next(filter(None, (multiple(point, rest) for point in points)))
        while further := multiple(point, prime):
            point = further
        found.append(point)
    return found


def points_job(curve, layout, group, points, *, packed=False, scalars=None):
    place = Place("", "points")
    rows = [{"point": (numbers(group, x), place[i])} for i, x in enumerate(points)]
    for row, k in zip(rows, scalars or (), strict=False):
        row["digits"] = k, place
    return Job(compressing(curve, layout) if packed else layout, rows)


def signed(curve, group, secret, seed):
    """A key, the numbers of a hash, and the signature."""
    key = times(curve, key_group(group), secret)
    u = [pow(seed + 2, 1000 + at, curve.p) for at in range(2 * degree(group))]
    return key, u, multiple(_hashed(curve.name, group, tuple(u)), secret)


@cache
def _hashed(name, group, u):
    session = interpreting(name, "cpu")
    return lifted(session.curve, group, mapped(session, group, u, encode=False)[0])
