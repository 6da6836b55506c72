"""One pair (P, Q) in the register file: how it is laid out and received."""

from collections.abc import Iterator
from dataclasses import dataclass

from paircore.compiler.trace import (
    Ref,
    constant,
    local,
    public,
    receive,
    receive_flag,
    select,
    subroutine,
    the_curve,
)
from paircore.compiler.values import Value
from paircore.curves import Curve
from paircore.machine.isa import Fault
from paircore.microcode.design import the_design
from paircore.microcode.field import twist
from paircore.microcode.field.twist import Fq
from paircore.microcode.groups.elements import draw
from paircore.microcode.groups.g1 import receive_g1, receive_word, unpacked
from paircore.microcode.groups.points import Affine, Line, Projective
from paircore.microcode.options import when_validating

PAIR_WORDS = 6  # where the embedding degree is 12
Z_WORD = 5  # T's third coordinate, there


def pair_words(curve: Curve | None = None) -> int:
    return 1 + 5 * twist.twist_words(curve or the_curve())


@dataclass(frozen=True)
class Pair:
    """P in the two lanes of one word, then Q, then the Miller loop's running multiple T."""

    words: Ref

    def coordinates(self, first: int, count: int) -> Ref:
        """Of the five that Q and T have."""
        size = twist.twist_words(the_curve())
        return self.words.part(1 + first * size, count * size)

    @property
    def p(self) -> Affine:
        return unpacked(self.words[0])

    @property
    def q(self) -> Affine:
        return Affine(*twist.load(self.coordinates(0, 2)))

    @property
    def t(self) -> Projective:
        return Projective(*twist.load(self.coordinates(2, 3)))

    def set_q(self, q: Affine) -> None:
        self.coordinates(0, 2).store(twist.words_of(*q))

    def set_t(self, t: Projective) -> None:
        self.coordinates(2, 3).store(twist.words_of(*t))

    def move(self, *, add: bool) -> Line:
        """Adds Q to T, or else doubles T, and returns the line of that step."""
        t, line = self.t.add(self.q) if add else self.t.double(the_curve().twist_b)
        self.set_t(t)
        return line


def _generator() -> Iterator[Value]:
    curve = the_curve()
    for coordinate in curve.g2:
        yield from twist.words_of(twist.twist_constant(curve.twist_number(coordinate)))


def _one() -> Fq:
    return twist.twist_constant(the_curve().twist_number([1]))


@subroutine
def neutral_pair(words: Ref) -> None:
    """A pair that contributes 1: at P = (0, 0), every line lies in a proper subfield."""
    q = list(_generator())
    words.store([constant(0), *q, *q, *twist.words_of(_one())])


@subroutine
def _receive_number(word: Ref) -> None:
    word[0] = receive()


@subroutine
def receive_pair(words: Ref) -> None:
    receive_g1(words.part(0))
    receive_q(words)


def receive_secret_pairs(pairs: Ref) -> None:
    """A chunk, any of whose points may be a key."""
    if the_design().hardened:
        _receive_masked_pairs(pairs)
    else:
        receive_pair.each()(pairs)


@subroutine
def _receive_masked_pairs(pairs: Ref) -> None:
    mask = local("mask")
    draw(mask)
    receive_pair.each()(pairs)
    mask_t.each()(pairs, mask)


@subroutine
def mask_pairs(pairs: Ref) -> None:
    mask = local("mask")
    draw(mask)
    mask_t.each()(pairs, mask)


@subroutine
def mask_t(words: Ref, mask: Ref) -> None:
    """Every line then has a random factor, so neither point meets a known one in the loop."""
    t = Pair(words).coordinates(2, 3)
    t.store([word * mask[0].re() for word in t])


@subroutine
def receive_q(words: Ref) -> None:
    """x, y, then a flag for infinity."""
    q = Pair(words).coordinates(0, 2)
    for offset in range(q.words):
        (_receive_number if the_curve().twist_degree % 2 else receive_word)(q.part(offset))
    receive_flag()
    settle_q(words)


def settle_q(words: Ref) -> None:
    """Starts T at Q. If the flag is set, Q is infinity, which makes the pair neutral.

    The generator takes infinity's place, so that the same checks and loop run for every input.
    """
    pair = Pair(words)
    q = pair.coordinates(0, 2)
    words[0] = select(constant(0), words[0])
    for offset, word in enumerate(_generator()):
        q[offset] = select(word, q[offset])
    pair.set_t(Projective(pair.q.x, pair.q.y, _one()))
    when_validating(_check_twist)(words)


@public
@subroutine
def _check_twist(words: Ref) -> None:
    Pair(words).q.require_on_curve(the_curve().twist_b, Fault.NOT_ON_TWIST)
