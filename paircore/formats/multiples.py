"""The input of `mul`: a JSON document, or the bytes of an Ethereum multiplication precompile."""

from collections.abc import Mapping
from dataclasses import dataclass

from paircore.formats.elements import READERS, Element, flattened, from_numbers
from paircore.formats.numbers import NumberReader
from paircore.formats.pairs import read_name
from paircore.formats.place import Place, describe
from paircore.formats.precompile import PRECOMPILES, Precompile
from paircore.formats.slips import refuse_slips

_SCALAR_BYTES = 32
_POINT_NUMBERS = {"g1": 2, "g2": 4}
_OF_A_PAIRING = ("pairs", "pairing", "kernel", "cores")  # where `pair --json` says its gt came from


@dataclass(frozen=True)
class MultipleInput:
    source: str
    curve: str | None
    k: int
    elements: dict[str, Element]  # by group


def parse_multiple(document: object, source: str) -> MultipleInput:
    top, wanted = Place(source), 'expected an object with "k" and any of "g1", "g2" and "gt"'
    if not isinstance(document, Mapping):
        raise top.refusal(f"{describe(document)}; {wanted}")
    refuse_slips(document, top, ("k", *READERS, "curve"), _OF_A_PAIRING * ("gt" in document))
    if "k" not in document:
        raise top["k"].refusal(f"missing; {wanted}")
    if not any(group in document for group in READERS):
        raise top.refusal(f"nothing to multiply; {wanted}")
    numbers = NumberReader()
    return MultipleInput(
        source,
        read_name(document.get("curve"), top["curve"]),
        numbers.read(document["k"], top["k"]),
        {g: read(document[g], top[g], numbers) for g, read in READERS.items() if g in document},
    )


@dataclass(frozen=True)
class MultiplicationPrecompile:
    """A point, then a scalar. The input's length says which group it is in."""

    name: str
    encoding: Precompile
    groups: tuple[str, ...]
    pads: bool  # whether the input is cut, or filled with zeros, to the right length

    def parse(self, data: bytes, source: str) -> MultipleInput:
        sizes = {self._point_bytes(group) + _SCALAR_BYTES: group for group in self.groups}
        if self.pads:
            data = data[: min(sizes)].ljust(min(sizes), b"\0")
        if len(data) not in sizes:
            expected = f"{self.name} takes {' or '.join(map(str, sizes))}"
            raise Place(source).refusal(f"invalid input length: {len(data)} bytes, and {expected}")
        group = sizes[len(data)]
        numbers = self.encoding.numbers(data, 0, _POINT_NUMBERS[group], Place(source)[group])
        k = int.from_bytes(data[-_SCALAR_BYTES:])
        return MultipleInput(source, self.encoding.curve, k, {group: from_numbers(numbers)})

    def output(self, group: str, point: Element) -> bytes:
        data = b"".join(number.to_bytes(self.encoding.number_bytes) for number in flattened(point))
        return data or bytes(self._point_bytes(group))

    def _point_bytes(self, group: str) -> int:
        return _POINT_NUMBERS[group] * self.encoding.number_bytes


MULTIPLICATIONS = {
    "eip196": MultiplicationPrecompile("EIP-196", PRECOMPILES["eip197"], ("g1",), pads=True),
    "eip2537": MultiplicationPrecompile(
        "EIP-2537", PRECOMPILES["eip2537"], ("g1", "g2"), pads=False
    ),
    "eip2539": MultiplicationPrecompile(
        "EIP-2539", PRECOMPILES["eip2539"], ("g1", "g2"), pads=False
    ),
}
