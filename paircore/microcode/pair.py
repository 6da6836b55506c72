"""One pair (P, Q) in the register file: how it is laid out, received and validated."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum

from paircore.compiler.trace import (
    Ref,
    constant,
    receive,
    receive_flag,
    require_zero,
    select,
    subroutine,
    the_curve,
)
from paircore.machine.isa import Fault
from paircore.microcode.points import Affine, Projective

PAIR_WORDS = 6


class Option(IntEnum):
    """Bits of a job's options."""

    VALIDATE = 0


@dataclass(frozen=True)
class Pair:
    """P in the two lanes of one word, then Q, then the Miller loop's running multiple T."""

    words: Ref

    @property
    def p(self) -> Affine:
        return Affine(self.words[0].re(), self.words[0].im())

    @property
    def q(self) -> Affine:
        return Affine(*self.words.part(1, 2).load())

    @property
    def t(self) -> Projective:
        return Projective(*self.words.part(3, 3).load())

    def set_q(self, q: Affine) -> None:
        self.words.part(1, 2).store(q)

    def set_t(self, t: Projective) -> None:
        self.words.part(3, 3).store(t)


@subroutine
def _receive_word(word: Ref) -> None:
    word[0] = receive().with_upper(receive())


@subroutine
def neutral_pair(words: Ref) -> None:
    """A pair that contributes 1: at P = (0, 0), every line lies in a proper subfield."""
    curve = the_curve()
    q = [constant(curve.field(*coordinate)) for coordinate in curve.g2]
    words.store([constant(0), *q, *q, constant(1)])


@subroutine
def receive_pair(words: Ref) -> None:
    """P, a flag for its being at infinity, then Q and its flag.

    A point at infinity is replaced by its generator, so that the same checks and the same loop
    run for every input. Its partner is kept, to be validated, and the pair is made neutral.
    """
    curve = the_curve()
    p_to_check = words.part(3)
    _receive_word(words.part(0))
    receive_flag()
    p_to_check[0] = select(constant(curve.field(*curve.g1)), words[0])
    words[0] = select(constant(0), words[0])

    _receive_word(words.part(1))
    _receive_word(words.part(2))
    receive_flag()
    words[0] = select(constant(0), words[0])
    for offset, coordinate in enumerate(curve.g2, start=1):
        words[offset] = select(constant(curve.field(*coordinate)), words[offset])

    _check_equations.when(Option.VALIDATE)(words, p_to_check)
    pair = Pair(words)
    pair.set_t(Projective(pair.q.x, pair.q.y, constant(1)))


@subroutine
def _check_equations(words: Ref, p: Ref) -> None:
    curve = the_curve()
    for (x, y), b, fault in (
        (Affine(p[0].re(), p[0].im()), curve.field(curve.b), Fault.NOT_ON_CURVE),
        (Pair(words).q, curve.twist_b, Fault.NOT_ON_TWIST),
    ):
        require_zero(y.square() - x.square() * x - constant(b), fault)
