"""Which core computes which pieces of which Miller functions, by the compiler's own cycles."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import accumulate

from paircore.compiler.estimate import estimate
from paircore.compiler.link import compile_program
from paircore.compiler.trace import Ref, constant, local, subroutine
from paircore.machine import Machine
from paircore.microcode.design import Design
from paircore.microcode.field.gt import cyclotomic_square, gt_multiply, gt_square
from paircore.microcode.field.tower import gt_words
from paircore.microcode.options import Option
from paircore.microcode.pairing.final_exponentiation import easy_part
from paircore.microcode.pairing.pair import pair_words
from paircore.microcode.pairing.pieces import (
    POINTS_WORDS,
    Function,
    Piece,
    Walk,
    full_step,
    line_storage,
    multiple_of_p,
    step_digits,
)

_RUNS = 8  # of a move that is timed, so that filling the pipeline hardly counts


@dataclass(frozen=True)
class Cycles:
    """Of one function's moves, without validation."""

    begin: int  # finding R, and multiplying the piece in
    skip: int  # a doubling without its line
    skip_addition: int
    step: int
    addition: int
    square: int
    cyclotomic_square: int
    close: int
    easy_part: int


_MOVES: dict[str, Callable[[Ref, Walk, int], object]] = {
    "begin": lambda f, walk, index: (
        multiple_of_p(walk.points.part(0, 3), walk.pair, power=index),
        gt_multiply(f, f, f),
    ),
    "skip": lambda _, walk, __: walk.double(1),
    "skip_addition": lambda _, walk, __: walk.add(None, line_storage(), 1),
    "step": lambda f, walk, _: full_step(f, walk.pair, walk.points, side=walk.side),
    "addition": lambda f, walk, _: walk.add(f, line_storage(), 1),
    "square": lambda f, *_: gt_square(f),
    "cyclotomic_square": lambda f, *_: cyclotomic_square(f, f),
    "easy_part": lambda f, *_: easy_part(f),
    "close": lambda f, walk, index: walk.close(f, line_storage(), index),
}


@subroutine
def _move(f: Ref, pair: Ref, points: Ref, *, name: str, side: str, index: int) -> None:
    _MOVES[name](f, Walk(side, pair, points), index)


@subroutine
def _moves(f: Ref, pair: Ref, points: Ref, *, name: str, side: str, index: int) -> None:
    _move.times(_RUNS)(f, pair, points, name=name, side=side, index=index)


def _timed(name: str, function: Function) -> None:
    """Runs the move only if option 1 is set: the difference is its time."""
    sizes = {"f": gt_words(), "pair": pair_words(), "points": POINTS_WORDS}
    variables = [local(*size) for size in sizes.items()]
    for variable in variables:
        variable.store([constant(1)] * variable.words)
    _moves.when(1)(*variables, name=name, side=function.side, index=function.index)


@cache
def cycles_of(function: Function, machine: Machine) -> Cycles:
    entries = {f"timed {name}": partial(_timed, name, function) for name in _MOVES}
    image = compile_program(Design.of(machine).trace(entries, any_degree=True), machine, effort=0)

    def time(entry: int) -> int:
        jobs = (1 << Option.NO_VALIDATE | runs << 1 for runs in (False, True))
        idle, busy = (estimate(image, machine, entry, 0, options).total() for options in jobs)
        return (busy - idle) // _RUNS

    return Cycles(**{name: time(entry) for entry, name in enumerate(_MOVES)})


def partition(design: Design, functions: Sequence[Function]) -> list[list[Piece]]:
    """Each core's pieces. They are all eased or none is, whichever ends sooner."""
    if not (machine := design.timed_on):
        return [[Piece(function, 0, len(step_digits(design.curve))) for function in functions]]
    late, at_end = _balanced(machine, design.cores, functions, eased=False)
    early, in_pieces = _balanced(machine, design.cores, functions, eased=True)
    shares = in_pieces if early < late + cycles_of(functions[0], machine).easy_part else at_end
    return shares + [[] for _ in range(design.cores - len(shares))]


def _balanced(
    machine: Machine, cores: int, functions: Sequence[Function], *, eased: bool
) -> tuple[int, list[list[Piece]]]:
    """Fills one core after another, up to the least time that leaves no step over."""
    digits = step_digits(machine.curve)
    steps, additions = len(digits), [0, *accumulate(map(abs, digits))]

    @cache
    def time(piece: Piece) -> int:
        of, start, stop = cycles_of(piece.function, machine), piece.start, piece.stop
        before = of.begin + start * of.skip + additions[start] * of.skip_addition
        own = (stop - start) * of.step + (additions[stop] - additions[start]) * of.addition
        squarings = (steps - stop) * (of.cyclotomic_square if eased else of.square)
        return before + own - of.square + (squarings or of.close) + eased * of.easy_part

    def filled(limit: int) -> list[list[Piece]]:
        shares: list[list[Piece]] = [[]]
        for function in functions:
            start = 0
            while start < steps and len(shares) <= cores:
                room = limit - sum(map(time, shares[-1]))
                pieces = (Piece(function, start, stop, eased) for stop in range(steps, start, -1))
                if piece := next((each for each in pieces if time(each) <= room), None):
                    shares[-1].append(piece)
                    start = piece.stop
                else:
                    shares.append([])
        return shares

    limits = range(sum(time(Piece(function, 0, steps, eased)) for function in functions) + 1)
    least = bisect_left(limits, True, key=lambda limit: len(filled(limit)) <= cores)
    return least, filled(least)
