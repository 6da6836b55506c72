"""Inversion on a core without an inverter: the power p - 2, by sliding windows."""

import re
from dataclasses import replace

from paircore.compiler import ir
from paircore.compiler.trace import Ref, Subroutine, define, local, subroutine, the_curve
from paircore.errors import SourceError

WINDOW = 4
_ROUTINE = "fp_inverse"


def invert_by_powers(program: ir.Program) -> ir.Program:
    """Replaces each Invert by a call."""
    if not any(isinstance(s, ir.Invert) for routine in program.routines for s in routine.body):
        return program
    added: dict[str, ir.Routine] = {}
    word = Ref(ir.Location(ir.Variable("x", 1), 0), 1)
    define(_ROUTINE, _fp_inverse, program.curve, added, [word])
    for routine in program.routines:
        if routine.name in added:
            raise SourceError(f"invert uses the name {routine.name}; choose another", routine.line)
    rewritten = [replace(r, body=tuple(map(_as_call, r.body))) for r in program.routines]
    return replace(program, routines=(*added.values(), *rewritten))


def _as_call(statement: ir.Statement) -> ir.Statement:
    return ir.Call(_ROUTINE, (statement.place,)) if isinstance(statement, ir.Invert) else statement


@subroutine
def _fp_inverse_square(x: Ref) -> None:
    x[0] = x[0].re().square()


def _fp_inverse(x: Ref) -> None:
    fp_power(x, x, the_curve().p - 2, _fp_inverse_square)


def fp_power(out: Ref, base: Ref, exponent: int, square: Subroutine, entries: int = 0) -> None:
    """By sliding windows, with a table of that many odd powers, or else of as many as it needs."""
    first, *windows = re.findall(f"0*1(?:[01]{{0,{WINDOW - 2}}}1)?|0+", f"{exponent:b}")
    needed = max(int(window, 2) for window in (first, *windows)) // 2 + 1
    odd_powers = local("odd_powers", entries or needed)
    odd_powers[0] = power = base[0].re()
    for i in range(1, odd_powers.words):
        odd_powers[i] = power = power * base[0].re().square()
    out[0] = odd_powers[int(first, 2) // 2]
    for window in windows:
        square.times(len(window))(out)
        if digit := int(window, 2):
            out[0] = out[0].re() * odd_powers[digit // 2].re()
