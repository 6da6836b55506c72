"""Inversion on a core without an inverter: the power p - 2, by sliding windows."""

import re
from dataclasses import replace

from paircore.compiler import ir
from paircore.compiler.trace import Ref, define, local, subroutine, the_curve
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


def windows_of(exponent: int, width: int = WINDOW) -> list[str]:
    """Its bits from the top, cut after each odd window."""
    return re.findall(f"0*1(?:[01]{{0,{width - 2}}}1)?|0+", f"{exponent:b}")


def _fp_inverse(x: Ref) -> None:
    first, *windows = windows_of(the_curve().p - 2)
    odd_powers = local("odd_powers", max(int(window, 2) for window in (first, *windows)) // 2 + 1)
    odd_powers[0] = power = x[0].re()
    for i in range(1, odd_powers.words):
        odd_powers[i] = power = power * x[0].re().square()
    x[0] = odd_powers[int(first, 2) // 2]
    for window in windows:
        _fp_inverse_square.times(len(window))(x)
        if digit := int(window, 2):
            x[0] = x[0].re() * odd_powers[digit // 2].re()
