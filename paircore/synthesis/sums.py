"""Turn Yosys's additions and multiplications into sums of weighted bits, and merge chains.

A sum gives every net one integer weight. Shifts, constant factors and sign extensions (one net
in many places) then need no cases of their own.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from paircore.synthesis.netlist import ONE, ZERO


@dataclass(frozen=True)
class Product:
    """weight * a * b, of two's-complement operands, lowest bit first."""

    a: tuple[int, ...]
    b: tuple[int, ...]
    weight: int = 1


@dataclass(eq=False)
class Sum:
    """outputs = the weighted nets plus the products, modulo 2^len(outputs)."""

    outputs: list[int]
    block: str
    weights: dict[int, int] = field(default_factory=dict)  # the constant is ONE's weight
    products: list[Product] = field(default_factory=list)

    def add(self, terms: Iterable[tuple[int, int]], factor: int) -> None:
        for net, weight in terms:
            if net != ZERO:
                self.weights[net] = self.weights.get(net, 0) + factor * weight

    def factors(self) -> set[int]:
        return {net for product in self.products for net in product.a + product.b}

    def inputs(self) -> set[int]:
        return self.factors() | self.weights.keys()

    def bounds(self) -> tuple[int, int]:
        """The least and the greatest value before the modulus."""
        low, high = _bounds(self.weights.items())
        for product in self.products:
            a, b = _bounds(weighted(product.a)), _bounds(weighted(product.b))
            corners = [product.weight * x * y for x in a for y in b]
            low, high = low + min(corners), high + max(corners)
        return low, high

    def width(self) -> int:
        """Outputs beyond the range of the value only repeat its sign."""
        low, high = self.bounds()
        return min(len(self.outputs), max(high, ~low, 1).bit_length() + (low < 0))


def weighted(bits: Sequence[int]) -> list[tuple[int, int]]:
    """Each bit of a two's-complement number with its weight."""
    return [(bit, -(1 << i) if i == len(bits) - 1 else 1 << i) for i, bit in enumerate(bits)]


def _bounds(terms: Iterable[tuple[int, int]]) -> tuple[int, int]:
    live = [(net, weight) for net, weight in terms if net != ZERO]
    return (
        sum(weight for net, weight in live if weight < 0 or net == ONE),
        sum(weight for net, weight in live if weight > 0 or net == ONE),
    )


def operand(bits: Sequence[int], signed: bool, width: int) -> tuple[int, ...]:
    """The shortest two's-complement form of an operand whose result has `width` bits."""
    bits = list(bits[:width]) or [ZERO]
    # At the full width either reading is right, and a repeated top bit tells which is meant.
    extended = len(bits) == width > 1 and bits[-1] == bits[-2]
    if not signed and not extended:
        bits.append(ZERO)
    while len(bits) > 1 and bits[-1] == bits[-2]:
        bits.pop()
    return tuple(bits)


def from_operator(
    kind: str, operands: Sequence[tuple[int, ...]], outputs: list[int], block: str
) -> Sum:
    """The sum for one `$add`, `$sub`, `$neg` or `$mul` cell."""
    result = Sum(outputs, block)
    if kind == "$mul":
        a, b = sorted(operands, key=lambda bits: set(bits) <= {ZERO, ONE})
        if set(b) <= {ZERO, ONE}:
            result.add(weighted(a), _bounds(weighted(b))[0])
        else:
            result.products.append(Product(a, b))
    else:
        signs = {"$add": (1, 1), "$sub": (1, -1), "$neg": (-1,)}[kind]
        for bits, sign in zip(operands, signs, strict=True):
            result.add(weighted(bits), sign)
    return result


def nets(bits: Sequence[int | str]) -> list[int]:
    """Of a bus in Yosys's JSON."""
    return [bit if isinstance(bit, int) else ONE if bit == "1" else ZERO for bit in bits]


def from_cell(cell: Mapping[str, Any], block: str) -> Sum:
    buses = {pin: nets(bits) for pin, bits in cell["connections"].items()}
    outputs = buses.pop("Y")
    signed = all(int(cell["parameters"][f"{pin}_SIGNED"], 2) for pin in buses)
    operands = [operand(buses[pin], signed, len(outputs)) for pin in sorted(buses)]
    return from_operator(cell["type"], operands, outputs, block)


def merge(sums: Sequence[Sum], read_elsewhere: set[int]) -> list[Sum]:
    """Fold each sum into its only reader, saving a carry chain. Writers come before readers."""
    readers = Counter(net for each in sums for net in each.inputs())
    readers.update(read_elsewhere)
    by_lowest_bit = {each.outputs[0]: each for each in sums}
    merged = set()
    for outer in sums:
        for inner in [by_lowest_bit[net] for net in outer.weights if net in by_lowest_bit]:
            private = all(readers[net] == (net in outer.weights) for net in inner.outputs)
            if private and outer.factors().isdisjoint(inner.outputs) and _absorb(outer, inner):
                merged.add(inner)
    return [each for each in sums if each not in merged]


def _absorb(outer: Sum, inner: Sum) -> bool:
    """Put inner's terms in place of its output bits, if that leaves outer's value the same."""
    modulus = 1 << len(outer.outputs)
    factor = outer.weights[inner.outputs[0]]
    if abs(factor).bit_count() != 1:
        return False  # every digit of the factor would repeat all of inner's rows
    width = sum(net in outer.weights for net in inner.outputs)
    used = inner.outputs[:width]
    excess = [(outer.weights.get(net, 0) - (factor << i)) % modulus for i, net in enumerate(used)]
    if any(excess[:-1]) or not all(net in outer.weights for net in used):
        return False
    low, high = inner.bounds()
    half = 1 << (width - 1)
    overflow = (factor << width) % modulus  # what a wrap-around of inner is worth to outer
    as_unsigned = excess[-1] == 0 and (overflow == 0 or (low >= 0 and high < 2 * half))
    as_signed = (excess[-1] + overflow) % modulus == 0 and -half <= low and high < half
    if not (as_unsigned or as_signed):
        return False
    for net in used:
        del outer.weights[net]
    outer.add(inner.weights.items(), factor)
    outer.products += [replace(each, weight=each.weight * factor) for each in inner.products]
    return True
