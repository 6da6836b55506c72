"""Liberty's Boolean expressions, as truth tables and as Verilog."""

import re
from collections.abc import Mapping, Sequence
from typing import TypeAlias

# A name, or an operator with its operands.
Expression: TypeAlias = str | tuple[str, "Expression"] | tuple[str, "Expression", "Expression"]

_SPELLINGS = {"+": "|", "*": "&"}
_LOOSEST_FIRST = "|&^"


def parse(text: str) -> Expression:
    """Parse a `function` attribute. Raises ValueError if it is malformed."""
    tokens = [_SPELLINGS.get(token, token) for token in re.findall(r"[\w\[\]]+|\S", text)]
    tokens = ["end of text", *reversed(tokens)]

    def binary(level: int) -> Expression:
        if level == len(_LOOSEST_FIRST):
            return unary()
        operator, left = _LOOSEST_FIRST[level], binary(level + 1)
        # Two operands side by side also mean "and".
        while tokens[-1] == operator or (operator == "&" and re.match(r"[(!]|\w\S*$", tokens[-1])):
            if tokens[-1] == operator:
                tokens.pop()
            left = (operator, left, binary(level + 1))
        return left

    def unary() -> Expression:
        if len(tokens) == 1:
            raise ValueError(f"incomplete expression {text!r}")
        result: Expression = tokens.pop()
        if result == "!":
            return ("~", unary())
        if result == "(":
            result = binary(0)
            if tokens.pop() != ")":
                raise ValueError(f"unbalanced expression {text!r}")
        while tokens[-1] == "'":
            tokens.pop()
            result = ("~", result)
        return result

    expression = binary(0)
    if len(tokens) > 1:
        raise ValueError(f"malformed expression {text!r}")
    return expression


def verilog(expression: Expression) -> str:
    match expression:
        case (operator, left, right):
            return f"({verilog(left)} {operator} {verilog(right)})"
        case (_, operand):
            return f"(~{verilog(operand)})"
        case name:
            return f"1'b{name}" if name in ("0", "1") else name


def evaluate(expression: Expression, values: Mapping[str, int]) -> int:
    """Evaluate bitwise, so that each bit position of the values is a case of its own."""
    match expression:
        case (operator, left, right):
            a, b = evaluate(left, values), evaluate(right, values)
            return a & b if operator == "&" else a | b if operator == "|" else a ^ b
        case (_, operand):
            return ~evaluate(operand, values)
        case name:
            return -int(name) if name in ("0", "1") else values[name]


def truth_table(expression: Expression, names: Sequence[str]) -> int:
    """Bit k is the value when the names, first one lowest, spell k."""
    cases = range(1 << len(names))
    values = {name: sum(1 << k for k in cases if k >> i & 1) for i, name in enumerate(names)}
    return evaluate(expression, values) & ((1 << len(cases)) - 1)
