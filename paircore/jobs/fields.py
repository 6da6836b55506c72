"""The fields that hold elements of G1, G2 and GT, and the shape of a public scalar."""

from typing import NamedTuple

from paircore.curves import Curve
from paircore.formats.elements import Element, flattened
from paircore.jobs.layout import Field
from paircore.microcode.groups import G1, G2, GT, Group, recoding
from paircore.microcode.groups.coordinates import degree
from paircore.microcode.groups.hashing import NUMBERS

_NUMBERS = {
    G1: "A point of G1: x and y",
    G2: "A point of G2: the coefficients of x and then of y, lowest first",
    GT: "An element of GT: the coefficients of w^0, w^2, w^4, w^1, w^3 and w^5, each lowest first",
}


def numbers_in(curve: Curve, group: Group) -> int:
    return {G1: 2, G2: 2 * curve.twist_degree, GT: curve.degree}[group]


def _taken(curve: Curve, name: str, group: Group, flags: int, about: str) -> Field:
    """The last flag marks infinity."""
    size = numbers_in(curve, group)

    def encode(given: Element) -> list[int]:
        return (flattened(given) or [0] * size) + [0] * (flags - 1) + [given is None] * bool(flags)

    return Field(name, _NUMBERS[group] + about * bool(flags), size, flags, encode, group)


def element(curve: Curve, name: str, group: Group) -> Field:
    about = ". A flag follows, which is 1 for the point at infinity"
    return _taken(curve, name, group, int(group is not GT), about)


def coded(curve: Curve, name: str, group: Group) -> Field:
    """A point that the protocol library may send compressed."""
    flags = "that y is left as zeros, that it is the larger root, and infinity"
    return _taken(curve, name, group, 3, f". Three flags follow: {flags}")


class DigitShape(NamedTuple):
    parts: int
    width: int
    places: int


def digit_shape(curve: Curve, group: Group) -> DigitShape:
    parts = len(group.lattice(curve).basis)
    return DigitShape(parts, recoding.naf_width(group), recoding.naf_places(curve, group))


def hashed(group: Group, encode: bool = False) -> Field:
    about = "The field elements from RFC 9380's hash_to_field: two, or one to encode"
    return Field("u", about, degree(group) * (1 if encode else NUMBERS))


def result(curve: Curve, name: str, group: Group) -> Field:
    """As a job sends it."""
    about = _NUMBERS[group] + ". The point at infinity is all zeros" * (group is not GT)
    return Field(name, about, numbers_in(curve, group), group=group)
