"""A point as x and the choice of y, which is how a job takes a compressed one."""

from dataclasses import dataclass

from paircore.formats.place import Place


@dataclass(frozen=True)
class Compressed:
    x: tuple[int, ...]  # lowest coefficient first; none at infinity
    larger: bool  # of the two values of y, comparing the highest coefficients first
    place: Place
