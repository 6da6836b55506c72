"""The `lines` program: optimal ate pairings whose Q is known ahead of time.

A line is y + slope * x + free, and is stored as (slope, free). They depend on Q alone, so they
are computed once; a pairing then streams them in, and keeps only P in the register file.
"""

from paircore.compiler import ir
from paircore.compiler.trace import (
    Ref,
    constant,
    invert,
    local,
    receive,
    receive_flag,
    select,
    subroutine,
    take,
    the_curve,
)
from paircore.curves import Curve
from paircore.microcode.design import Design, the_design
from paircore.microcode.field.gt import gt_conjugate, send_word
from paircore.microcode.field.tower import Fp12
from paircore.microcode.groups.elements import draw
from paircore.microcode.groups.g1 import receive_g1, unpacked
from paircore.microcode.groups.points import Line
from paircore.microcode.options import when_validating
from paircore.microcode.pairing import walk
from paircore.microcode.pairing.pair import PAIR_WORDS, Pair, mask_t, neutral_pair, receive_q
from paircore.microcode.pairing.products import chunk_size, entry_points

FIXED_ARGUMENT = "fixed-argument"
LINE_WORDS = 2


def line_count(curve: Curve) -> int:
    steps = walk.later_steps(walk.optimal_count(curve))
    return 1 + sum(doublings + abs(digit) for doublings, digit in steps) + len(curve.family.closing)


@subroutine
def _send_line(line: Ref) -> None:
    norm = local("norm", 1)
    norm[0] = line[0] * line[0].conjugate()
    invert(norm)
    inverse = line[0].conjugate() * norm[0].re()
    line.part(1, LINE_WORDS).store([line[1] * inverse, line[2] * inverse])
    send_word(line.part(1))
    send_word(line.part(2))


@subroutine
def _send_step(words: Ref, *, add: bool = False) -> None:
    stored = local("line", 3)
    stored.store(Pair(words).move(add=add))
    _send_line(stored)


@subroutine
def _precompute_next() -> None:
    curve, pair = the_curve(), local("pair", PAIR_WORDS)
    take(1)
    neutral_pair(pair)
    if the_design().hardened:
        mask = local("mask")
        draw(mask)
        receive_q(pair)
        mask_t(pair, mask)
    else:
        receive_q(pair)
    _send_step(pair)
    walk.to_multiple(
        pair,
        walk.optimal_count(curve),
        double=lambda times: _send_step.times(times)(pair),
        add=lambda: _send_step(pair, add=True),
    )
    walk.closing_steps(pair, add=lambda: _send_step(pair, add=True))
    when_validating(walk.check_subgroup)(pair)


@subroutine
def _receive_point(p: Ref) -> None:
    """P, then a flag for Q's being at infinity."""
    receive_g1(p)
    receive_flag()
    p[0] = select(constant(0), p[0])


def _receive_line(line: Ref) -> None:
    line.part(0, LINE_WORDS).store(receive().with_upper(receive()) for _ in range(LINE_WORDS))


@subroutine
def apply_line(p: Ref, f: Ref, line: Ref) -> None:
    """Receives the next line meanwhile, so the host ends each chunk with one that is not used."""
    slope, free = line.load()
    _receive_line(line)
    f.store(Fp12.load(f) * Line(constant(1), slope, free).at(unpacked(p[0])))


@subroutine
def _apply_masked_line(p: Ref, f: Ref, line: Ref) -> None:
    """The line has a mask after it. Whichever of P and the line is secret meets no known factor."""
    slope, free, mask = line.load()
    _receive_line(line)
    masked = Line(constant(1), slope, free * mask.re()).at(unpacked(p[0] * mask.re()))
    f.store(Fp12.load(f) * masked)


def _apply_lines(points: Ref, f: Ref, line: Ref) -> None:
    (_apply_masked_line if the_design().hardened else apply_line).each()(points, f, line)


@subroutine
def _square_and_apply(points: Ref, f: Ref, line: Ref) -> None:
    f.store(Fp12.load(f).square())
    _apply_lines(points, f, line)


@subroutine
def fixed_chunk(f: Ref) -> None:
    """Receives the chunk's points and their lines, and sets f to their Miller function."""
    curve = the_curve()
    count = walk.optimal_count(curve)
    points = local("points", 1, items=chunk_size(the_design(), 1))
    line = local("line", LINE_WORDS + the_design().hardened)
    if the_design().hardened:
        draw(line.part(LINE_WORDS))
    _receive_point.each()(points)
    _receive_line(line)
    f.store(Fp12.sparse({0: constant(1)}))
    _apply_lines(points, f, line)
    for doublings, digit in walk.later_steps(count):
        _square_and_apply.times(doublings)(points, f, line)
        if digit:
            _apply_lines(points, f, line)
    if count < 0:
        gt_conjugate(f)
    for _ in curve.family.closing:
        _apply_lines(points, f, line)


def fixed_argument_program(design: Design) -> ir.Program:
    entries = entry_points(FIXED_ARGUMENT, fixed_chunk, chunk_size(design, 1))
    return design.trace(entries | {"precompute": lambda: _precompute_next.while_items_remain()()})
