"""Single operations, for timing on any back end.

Every entry point receives its operands, runs its operation once for each of the job's items, and
sends the result. A job of no items therefore costs all but the operation. Each run starts from the
result of the one before, so that none can be left out or overlapped with the next.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from paircore.compiler import ir
from paircore.compiler.trace import Ref, invert, local, receive, send, subroutine, take, the_curve
from paircore.compiler.values import Value
from paircore.microcode.design import Design
from paircore.microcode.field.gt import gt_inverse, gt_send, send_words
from paircore.microcode.field.tower import Fp12, gt_words
from paircore.microcode.field.twist import Cubic
from paircore.microcode.groups.g1 import receive_word
from paircore.microcode.pairing import miller
from paircore.microcode.pairing.final_exponentiation import final_exponentiation
from paircore.microcode.pairing.pair import pair_words, receive_pair

DEGREES = {"fp": 1, "fp2": 2, "fp6": 6, "fp12": 12}


def _fp(word: Ref) -> Value:
    """The word holds an Fp value already, so clearing its upper lane would only add time."""
    return replace(word[0], real=True)


def _add(x: Ref, y: Ref) -> None:
    x.store(a + b for a, b in zip(x.load(), y.load(), strict=True))


def _invert_fp2(x: Ref) -> None:
    norm = local("norm", 1)
    norm[0] = x[0].re().square() - the_curve().beta * x[0].im().square()
    invert(norm)
    x[0] = x[0].conjugate() * _fp(norm)


def _invert_fp6(x: Ref) -> None:
    norm = local("norm", 1)
    adjugate, norm[0] = Cubic.of(x).adjugate()
    x.store(adjugate)
    _invert_fp2(norm)
    x.store(Cubic.of(x).scale(norm[0]))


FIELD_OPERATIONS: dict[str, Callable[[Ref, Ref], None]] = {
    "fp-add": lambda x, y: x.store([x[0].re() + y[0].re()]),
    "fp-multiply": lambda x, y: x.store([_fp(x) * _fp(y)]),
    "fp-square": lambda x, _: x.store([_fp(x).square()]),
    "fp-invert": lambda x, _: invert(x),
    "fp2-add": _add,
    "fp2-multiply": lambda x, y: x.store([x[0] * y[0]]),
    "fp2-square": lambda x, _: x.store([x[0].square()]),
    "fp2-invert": lambda x, _: _invert_fp2(x),
    "fp6-add": _add,
    "fp6-multiply": lambda x, y: x.store(Cubic.of(x) * Cubic.of(y)),
    "fp6-square": lambda x, _: x.store(Cubic.of(x) * Cubic.of(x)),
    "fp6-invert": lambda x, _: _invert_fp6(x),
    "fp12-add": _add,
    "fp12-multiply": lambda x, y: x.store(Fp12.load(x) * Fp12.load(y)),
    "fp12-square": lambda x, _: x.store(Fp12.load(x).square()),
    "fp12-invert": lambda x, _: gt_inverse(x, x),
}


def degree_of(operation: str) -> int:
    return DEGREES[operation.partition("-")[0]]


@subroutine
def _receive_operand(word: Ref) -> None:
    receive_word(word)


def _receive(variable: Ref) -> None:
    for offset in range(variable.words):
        _receive_operand(variable.part(offset))


@subroutine
def _next(x: Ref, y: Ref, *, operation: str) -> None:
    take(1)
    FIELD_OPERATIONS[operation](x, y)


def _field_entry(operation: str) -> None:
    """x and y come in, and x goes out."""
    words = degree_of(operation) // 2
    x, y = (local(name, words or 1) for name in "xy")
    if words:
        _receive(x)
        _receive(y)
    else:
        x[0], y[0] = receive(), receive()
    _next.while_items_remain()(x, y, operation=operation)
    if words:
        send_words(x)
    else:
        send(x[0])


def field_program(design: Design) -> ir.Program:
    return design.trace({name: partial(_field_entry, name) for name in FIELD_OPERATIONS})


@subroutine
def _next_loop(given: Ref, f: Ref) -> None:
    pair = local("pair", pair_words())
    take(1)
    pair.store(given.load())
    miller.optimal_ate(pair, f)


def _miller_entry() -> None:
    given, f = local("given", pair_words()), local("f", gt_words())
    receive_pair(given)
    f.store([given[0]] * gt_words())  # for a job of no items to send
    _next_loop.while_items_remain()(given, f)
    gt_send(f)


@subroutine
def _next_power(f: Ref) -> None:
    take(1)
    final_exponentiation(f)


def _power_entry() -> None:
    f = local("f", gt_words())
    _receive(f)
    _next_power.while_items_remain()(f)
    gt_send(f)


def halves_program(design: Design) -> ir.Program:
    """The two halves of an optimal ate pairing."""
    entries = {"miller-loop": _miller_entry, "final-exponentiation": _power_entry}
    return design.trace(entries, any_degree=True)
