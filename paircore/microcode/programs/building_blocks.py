"""The subroutines of Fan et al.'s Table 4, each on its own so that it can be timed.

The pairings fuse several of them into one block. Every entry point here prepares operands, and
then runs its subroutine only if option 0 is set: the difference is the subroutine's time.
"""

from functools import partial

from paircore.compiler import ir
from paircore.compiler.trace import Ref, local, subroutine, the_curve
from paircore.microcode.design import Design
from paircore.microcode.field.tower import GT_WORDS, Fp12
from paircore.microcode.groups.points import Line
from paircore.microcode.pairing.final_exponentiation import final_exponentiation
from paircore.microcode.pairing.pair import PAIR_WORDS, Pair, neutral_pair


@subroutine
def _point_double(pair: Ref, _: Ref) -> None:
    Pair(pair).move(add=False)


@subroutine
def _point_add(pair: Ref, _: Ref) -> None:
    Pair(pair).move(add=True)


def _store_line(line: Line, pair: Pair, out: Ref) -> None:
    out.part(0, 3).store(word for word in line.at(pair.p) if not word.is_zero)


@subroutine
def _tangent_line(pair: Ref, out: Ref) -> None:
    _store_line(Pair(pair).t.double(the_curve().twist_b)[1], Pair(pair), out)


@subroutine
def _chord_line(pair: Ref, out: Ref) -> None:
    _store_line(Pair(pair).t.add(Pair(pair).q)[1], Pair(pair), out)


@subroutine
def _square(_: Ref, f: Ref) -> None:
    f.store(Fp12.load(f).square())


@subroutine
def _multiply_by_line(line: Ref, f: Ref) -> None:
    f.store(Fp12.load(f) * Line(*line.part(0, 3).load()).untwisted())


@subroutine
def _exponentiate(_: Ref, f: Ref) -> None:
    final_exponentiation.function(f)  # inline: the call stack has no level to spare


@subroutine
def _fp2_products(pair: Ref, f: Ref) -> None:
    f.store(word * pair[1] for word in f.load())


_RUNS = 100  # so that the pipeline's filling and draining hardly count

BLOCKS = {
    "2T": _point_double.times(_RUNS),
    "T+Q": _point_add.times(_RUNS),
    "l(T,T)": _tangent_line.times(_RUNS),
    "l(T,Q)": _chord_line.times(_RUNS),
    "f^2": _square.times(_RUNS),
    "f*l": _multiply_by_line.times(_RUNS),
    "final exponentiation": _exponentiate,
    "products": _fp2_products.times(_RUNS),
}


@subroutine
def _timed(pair: Ref, f: Ref, *, block: str) -> None:
    BLOCKS[block](pair, f)


def _entry(block: str) -> None:
    pair, f = local("pair", PAIR_WORDS), local("f", GT_WORDS)
    neutral_pair(pair)
    neutral_pair(f)  # any value will do, as no time depends on it
    _timed.when(0)(pair, f, block=block)


def building_blocks_program(design: Design) -> ir.Program:
    return design.trace({block: partial(_entry, block) for block in BLOCKS})
