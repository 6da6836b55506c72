"""A scalar as the flags that steer its multiplication. This is all that the host does to it."""

from dataclasses import dataclass
from itertools import dropwhile, product
from random import Random

from paircore.curves import Curve
from paircore.curves.lattices import Lattice
from paircore.machine.bits import ceiling
from paircore.microcode.design import TEMPORARIES, Design
from paircore.microcode.digits import signed_digits
from paircore.microcode.groups import GROUPS, GT, Group

_TEETH = 4
_GT_COMB_TEETH = 3  # a fourth would not fit in 64 words
_MOST_BLINDING_FLAGS = 64  # for each share


@dataclass(frozen=True)
class Comb:
    """A walk over a secret scalar's parts, whose digits are all 1 or -1 (Hamburg).

    The *teeth* are 2^(rank * spacing) x for each rank, each under `images` powers of the
    endomorphism. The table holds the first tooth plus or minus each of the others. A step doubles,
    then adds one entry for every `images` parts.
    """

    name: str
    group: Group
    lattice: Lattice
    images: int
    ranks: int
    spacing: int
    doublings: int  # in a step
    steps: int

    def __str__(self) -> str:
        return f"{self.group}_{self.name}"

    @property
    def index_bits(self) -> int:
        return self.images * self.ranks - 1

    @property
    def entries(self) -> int:
        return 1 << self.index_bits

    @property
    def passes(self) -> range:
        """The first part of each, which is also the power that its entry is mapped by."""
        return range(0, len(self.lattice.basis), self.images)

    def flags(self, k: int) -> list[int]:
        """For each entry: whether each later tooth's sign differs, then whether the first is +."""
        top = 1 << self.steps * self.ranks
        parts = [(part + top) // 2 for part in self.lattice.odd_parts(k)]  # a 0 bit stands for -1
        flags = []
        for step in reversed(range(self.steps)):
            for start in self.passes:
                first, *others = (
                    part >> step * self.doublings + rank * self.spacing & 1
                    for rank in range(self.ranks)
                    for part in parts[start : start + self.images]
                )
                flags += [*(bit ^ first for bit in others), first]
        return flags

    @property
    def step_flags(self) -> int:
        return len(self.lattice.basis) * self.ranks

    @property
    def blinding_steps(self) -> int:
        return _MOST_BLINDING_FLAGS // self.step_flags

    def blinding(self, flags: list[int]) -> int:
        """What the flags of those steps add to a scalar, when they come before its own."""
        total, rest = 0, iter(flags)
        for _ in range(self.blinding_steps):
            total <<= self.doublings
            for start in self.passes:
                *others, first = (next(rest) for _ in range(self.images * self.ranks))
                teeth = product(range(self.ranks), range(start, start + self.images))
                for differs, (rank, power) in zip([0, *others], teeth, strict=True):
                    weight = self.lattice.eigenvalue**power << rank * self.spacing
                    total += weight if differs ^ first else -weight
        return (total << self.steps * self.doublings) % self.lattice.r

    def shared_flags(self, k: int, rng: Random) -> list[int]:
        """For a hardened core: two shares that add up to k, each after random steps of its own.

        Each share by itself is uniform. Its blinding gives it many forms, as adding a random
        multiple of r would, and also suits a stored table.
        """
        first, flags = rng.randrange(self.lattice.r), []
        for share in (first, k - first):
            blind = [rng.getrandbits(1) for _ in range(self.blinding_steps * self.step_flags)]
            flags += blind + self.flags(share - self.blinding(blind))
        return flags


def variable_comb(design: Design, group: Group) -> Comb:
    """GLV in G1 and GS in the others, with half the teeth if storage is short."""
    lattice = group.lattice(design.curve)
    images, ranks = len(lattice.basis), _TEETH // len(lattice.basis)
    if ((1 << _TEETH - 1) + 3) * group.words + TEMPORARIES > design.words:
        images //= 2
    steps = ceiling(lattice.bits, ranks)
    return Comb("variable", group, lattice, images, ranks, 1, ranks, steps)


def fixed_comb(curve: Curve, group: Group) -> Comb:
    """Public keys store these tables, so their shape depends on the curve alone."""
    lattice, ranks = group.lattice(curve), _GT_COMB_TEETH if group is GT else _TEETH
    steps = ceiling(lattice.bits, ranks)
    return Comb("fixed", group, lattice, 1, ranks, steps, 1, steps)


def all_combs(design: Design) -> list[Comb]:
    curve, groups = design.curve, GROUPS.values()
    return [comb for g in groups for comb in (variable_comb(design, g), fixed_comb(curve, g))]


def naf_width(group: Group) -> int:
    return 3 if group is GT else 4


def naf_places(curve: Curve, group: Group) -> int:
    return group.lattice(curve).bits + 1


def _naf_columns(curve: Curve, group: Group, k: int) -> list[tuple[int, ...]]:
    """From the top place down, the digit of each part."""
    width, places = naf_width(group), naf_places(curve, group)
    rows = [
        [digit if part > 0 else -digit for digit in signed_digits(abs(part), width)]
        for part in group.lattice(curve).shortest_parts(k)
    ]
    return list(zip(*([0] * (places - len(row)) + row for row in rows), strict=True))


def _column_flags(column: tuple[int, ...], width: int) -> list[int]:
    """For each part, whether it has a digit, and if so its index and whether it is positive."""
    flags = []
    for digit in column:
        index = [abs(digit) >> bit & 1 for bit in range(1, width - 1)]
        flags += [1, *index, int(digit > 0)] if digit else [0]
    return flags


def place_flags(curve: Curve, group: Group, k: int) -> list[list[int]]:
    """For a public scalar of `msm`: the flags of each place, from the top down."""
    return [_column_flags(column, naf_width(group)) for column in _naf_columns(curve, group, k)]


def naf_flags(curve: Curve, group: Group, k: int) -> list[int]:
    """For one of `public-sums`: at each place, whether the digits have begun, and if so those."""
    columns = list(dropwhile(lambda column: not any(column), _naf_columns(curve, group, k)))
    flags = [0] * (naf_places(curve, group) - len(columns))
    for column in columns:
        flags += [1, *_column_flags(column, naf_width(group))]
    return flags
