"""Sums: how a lane matrix becomes adder terms, and which partial sums are worth storing."""

from collections.abc import Callable
from functools import cache
from math import gcd

from paircore.compiler.ir import Matrix
from paircore.machine.bits import ceiling
from paircore.machine.isa import MAX_GAIN, Lanes, Term

Form = dict[int, Matrix]
"""A sum: the matrix applied to each value."""

_ZERO: Matrix = (0, 0, 0, 0)
_MAX_TERMS_PER_VALUE = 2
_SPLIT = 8


def _gaussian_terms(scale: int, turn: int, lanes: Lanes) -> list[Term]:
    count = max(ceiling(abs(scale), Term.MAX_SCALE), ceiling(abs(turn), Term.MAX_TURN))
    return [Term((scale + i) // count, (turn + i) // count, lanes) for i in range(count)]


@cache
def terms_of(matrix: Matrix) -> list[Term]:
    """The fewest terms that add up to the matrix."""
    a, b, c, d = matrix
    options = (
        _gaussian_terms(a, c, Lanes.BOTH) + _gaussian_terms(d - a, -b - c, Lanes.UPPER),
        _gaussian_terms(a, c, Lanes.CONJUGATE) + _gaussian_terms(d + a, c - b, Lanes.UPPER),
        _gaussian_terms(a, c, Lanes.LOWER) + _gaussian_terms(d, -b, Lanes.UPPER),
    )
    return min(options, key=len)


def _terms(form: Form) -> list[Term]:
    return [term for matrix in form.values() for term in terms_of(matrix)]


def _substituted(form: Form, value: int, definition: Form) -> Form:
    a, b, c, d = form[value]
    result = {other: matrix for other, matrix in form.items() if other != value}
    for inner, (e, f, g, h) in definition.items():
        w, x, y, z = result.get(inner, _ZERO)
        result[inner] = (w + a * e + b * g, x + a * f + b * h, y + c * e + d * g, z + c * f + d * h)
    return {other: matrix for other, matrix in result.items() if matrix != _ZERO}


def small_factors(form: Form, define: Callable[[Form], int]) -> Form:
    """The same sum, with each large factor built up through sums of its own."""
    result: Form = {}
    for value, matrix in form.items():
        if len(terms_of(matrix)) <= _MAX_TERMS_PER_VALUE:
            result[value] = matrix
            continue
        common = max(k for k in range(1, Term.MAX_SCALE + 1) if gcd(*matrix) % k == 0)
        factor = common if common > 1 else _SPLIT
        a, b, c, d = (round(entry / factor) for entry in matrix)
        if (a, b, c, d) != _ZERO:
            result[define(small_factors({value: (a, b, c, d)}, define))] = (factor, 0, 0, factor)
        w, x, y, z = matrix
        rest = (w - factor * a, x - factor * b, y - factor * c, z - factor * d)
        if rest != _ZERO:
            result[value] = rest
    return result


def issue_slots(form: Form, read_ports: int) -> float:
    """What a sum costs on the core."""
    terms = _terms(form)
    if sum(term.gain for term in terms) > MAX_GAIN:
        return float("inf")
    # A single port also spends a slot on the write.
    return len(terms) + 1 if read_ports == 1 else ceiling(len(terms), 2) + len(terms) / 64


def merge_sums(forms: dict[int, Form], needed: set[int], cost: Callable[[Form], float]) -> None:
    """Folds partial sums into their users wherever that costs less.

    `needed` are the values that something other than a sum reads.
    """
    changed = True
    while changed:
        changed = False
        for value in list(forms):
            users = [user for user, form in forms.items() if value in form]
            merged = {user: _substituted(forms[user], value, forms[value]) for user in users}
            extra = {user: cost(merged[user]) - cost(forms[user]) for user in users}
            if value not in needed and sum(extra.values()) < cost(forms[value]):
                del forms[value]
            else:
                merged = {user: form for user, form in merged.items() if extra[user] < 0}
            forms.update(merged)
            changed |= bool(merged) or value not in forms
