"""Stored words that strain the datapath, and what it must make of them, in plain integers."""

from functools import cache
from random import Random

from paircore.compiler.image import Word
from paircore.machine import Machine
from paircore.machine.isa import MAX_GAIN, Lanes, Opcode, ProductMode, Term

Residues = tuple[int, int]  # a word's two lanes modulo p, Montgomery factor and all

LANE_SIGNS = {
    Lanes.BOTH: (1, 1),
    Lanes.CONJUGATE: (1, -1),
    Lanes.LOWER: (1, 0),
    Lanes.UPPER: (0, 1),
}
TERMS = [
    Term(scale, turn, lanes)
    for scale in range(-Term.MAX_SCALE, Term.MAX_SCALE + 1)
    for turn in range(-Term.MAX_TURN, Term.MAX_TURN + 1)
    for lanes in Lanes
]


def corner_words(machine: Machine) -> list[Word]:
    """Every coefficient at its bound, with equal and with alternating signs."""
    bounds = machine.arithmetic.stored_bounds
    patterns = [(1, 1), (-1, -1), (1, -1), (-1, 1)]
    lanes = sorted({tuple(b * signs[i % 2] for i, b in enumerate(bounds)) for signs in patterns})
    return [(lower, upper) for lower in lanes for upper in lanes]


def random_word(machine: Machine, rng: Random) -> Word:
    """A third each: at the bounds, at other edges, and uniform."""
    kind = rng.randrange(3)

    def coefficient(bound: int) -> int:
        power = 1 << rng.choice([bound.bit_length() - 1, rng.randrange(bound.bit_length())])
        sizes = bound, rng.choice([0, 1, power - 1, power, bound]), rng.randint(0, bound)
        return rng.choice([1, -1]) * sizes[kind]

    bounds = machine.arithmetic.stored_bounds
    return tuple(map(coefficient, bounds)), tuple(map(coefficient, bounds))


def random_terms(rng: Random, most: int) -> list[Term]:
    """Up to `most` terms, as many as the accumulator has room for."""
    terms = rng.choices(TERMS, k=most)
    while sum(term.gain for term in terms) > MAX_GAIN:
        terms.pop()
    return terms


def product_kinds(machine: Machine) -> list[tuple[Opcode, int]]:
    """Every opcode and mode that the multiplier defines."""
    same, upper = ProductMode.SAME, ProductMode.UPPER
    kinds = [(Opcode.MUL, 0), (Opcode.MUL, same)]
    kinds += [(Opcode.SQUARE, same)] if machine.curve.beta == -1 else []
    modes = 0, same, upper, same | upper
    return kinds + [(opcode, mode) for opcode in (Opcode.SCALE, Opcode.MULFP) for mode in modes]


def residues(machine: Machine, word: Word) -> Residues:
    seed, p = abs(machine.curve.seed), machine.curve.p
    lower, upper = (sum(c * seed**i for i, c in enumerate(lane)) % p for lane in word)
    return lower, upper


def is_within(word: Word, bounds: tuple[int, ...]) -> bool:
    return all(abs(c) <= bound for lane in word for c, bound in zip(lane, bounds, strict=True))


def sum_of(machine: Machine, parts: list[tuple[Term, Residues]]) -> Residues:
    lower = upper = 0
    for term, word in parts:
        x, y = (sign * lane for sign, lane in zip(LANE_SIGNS[term.lanes], word, strict=True))
        lower += term.scale * x - term.turn * y
        upper += term.scale * y + term.turn * x
    return lower % machine.curve.p, upper % machine.curve.p


def product_of(machine: Machine, opcode: Opcode, mode: int, a: Residues, b: Residues) -> Residues:
    p, beta = machine.curve.p, machine.curve.beta
    if opcode in (Opcode.SCALE, Opcode.MULFP):
        b = b[bool(mode & ProductMode.UPPER)], 0
    if opcode is Opcode.MULFP:
        a = a[0], 0
    unit = _inverse(machine.arithmetic.montgomery_factor, p)
    return (a[0] * b[0] + beta * a[1] * b[1]) * unit % p, (a[0] * b[1] + a[1] * b[0]) * unit % p


@cache
def _inverse(value: int, p: int) -> int:
    return pow(value, -1, p)


def decoded(stored: tuple[int, ...], machine: Machine) -> int:
    """The field element that a lane holds."""
    arithmetic, p = machine.arithmetic, machine.curve.p
    return arithmetic.value(stored) * pow(arithmetic.montgomery_factor, -1, p) % p
