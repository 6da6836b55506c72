"""The inputs of Ethereum's pairing precompiles, as hex text."""

import re
from dataclasses import dataclass
from pathlib import Path

from paircore.formats.pairs import MAX_PAIRS, Pair, PairsInput
from paircore.formats.place import Place, quote, require_bytes
from paircore.formats.text import read_text, source_name

_NUMBERS = 6  # in a pair


@dataclass(frozen=True)
class Precompile:
    """Numbers are big-endian, and a point whose bytes are all zero is at infinity."""

    name: str
    curve: str
    number_bytes: int
    padding_bytes: int  # of those, at the front, which must be zero
    imaginary_first: bool
    takes_empty: bool

    def parse(self, data: bytes, source: str) -> PairsInput:
        place, size = Place(source), _NUMBERS * self.number_bytes
        if len(data) % size or not (data or self.takes_empty):
            multiple = "a multiple" if self.takes_empty else "a positive multiple"
            expected = f"{self.name} takes {multiple} of {size}"
            raise place.refusal(f"invalid input length: {len(data)} bytes, and {expected}")
        count = len(data) // size
        if count > MAX_PAIRS:
            raise place.refusal(f"too many pairs: {count}, and the limit is {MAX_PAIRS}")
        pairs = (self._pair(data, i * size, place["pairs"][i]) for i in range(count))
        return PairsInput(source, self.curve, None, tuple(pairs))

    def numbers(self, data: bytes, start: int, count: int, place: Place) -> list[int]:
        numbers = []
        for at in range(start, start + count * self.number_bytes, self.number_bytes):
            if any(data[at : at + self.padding_bytes]):
                top = f"the top {self.padding_bytes} bytes"
                raise place.refusal(f"{top} of the number at byte {at} are not zero")
            numbers.append(int.from_bytes(data[at : at + self.number_bytes]))
        return numbers

    def _pair(self, data: bytes, start: int, place: Place) -> Pair:
        x, y = self.numbers(data, start, 2, place["p"])
        a, b, c, d = self.numbers(data, start + 2 * self.number_bytes, 4, place["q"])
        q = ((b, a), (d, c)) if self.imaginary_first else ((a, b), (c, d))
        return Pair((x, y) if x or y else None, q if a or b or c or d else None)


PRECOMPILES = {
    "eip197": Precompile("EIP-197", "bn254", 32, 0, imaginary_first=True, takes_empty=True),
    "eip2537": Precompile(
        "EIP-2537", "bls12-381", 64, 16, imaginary_first=False, takes_empty=False
    ),
    "eip2539": Precompile(
        "EIP-2539", "bls12-377", 64, 16, imaginary_first=False, takes_empty=False
    ),
}


def take_hex(given: object) -> tuple[bytes, str]:
    """From bytes or the name of a file of hex text: the bytes, and what messages call them."""
    if isinstance(given, str | Path):
        return parse_hex(read_text(given), Place(source_name(given))), source_name(given)
    return require_bytes(given, Place("input")), "input"


def parse_hex(text: str, place: Place) -> bytes:
    """Whitespace is ignored. The text may be in quotes, and it or each piece may start with 0x."""
    text = text.strip()
    if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'":
        text = text[1:-1]
    first, *rest = ("".join(piece.split()) for piece in re.split(r"(?<!\S)0[xX]", text))
    digits = first + "".join(rest)
    if stray := re.search(r"[^0-9a-fA-F]", digits):
        at = stray.start()
        raise place.refusal(f"not hex after {at} digits: {quote(digits[at:])}")
    if any(len(piece) % 2 for piece in (first, *rest)):
        raise place.refusal("an odd number of hex digits; is it truncated?")
    return bytes.fromhex(digits)
