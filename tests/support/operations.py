"""The timed operations, on Python's integers."""

from functools import cache

from paircore.compiler.interpret import Interpreter
from paircore.microcode.design import Design


@cache
def traced(source, curve):
    return source(Design(curve, 128))


def interpret(source, curve, entry, inputs, items=1, options=0):
    return Interpreter(traced(source, curve), inputs, items, options).run(entry)
