"""Reads numbers as people write them, and writes them as fixed-width hex."""

import re
from collections.abc import Iterable

from paircore.formats.place import Place, describe, quote

# Only a guard against absurd sizes: the core compares coordinates with the modulus.
MAX_BITS = 1024

_ADVICE = 'write an integer, a decimal string or "0x" hex'
_NEGATIVE = "a negative number; residues are modulo p for a coordinate, and r for a scalar"
_TOO_LARGE = f"a number of more than {MAX_BITS} bits"
_INTEGER = re.compile(r"\+?(?:(?P<prefix>0x|0o(?=[0-7_]+$))_?)?(?P<digits>[0-9a-f](?:_?[0-9a-f])*)")
_MISTAKES = {  # the first that matches the whole text
    r"[-+]?(?:[0-9]+\.[0-9]*|\.[0-9]+|[0-9]+(?=e))(?:e[-+]?[0-9]+)?": "looks like a float",
    r"\+?(?:0b[01_]+|0b[0-9]{1,37}|[01]{3,}b)": "could be binary or hex",
    r"[0-9]+(?:[,.'][0-9]+)+(?:e[-+]?[0-9]+)?": "has separators, which could mark a fraction",
    r"[0-9a-f]+h|[#$][0-9a-f]+|[0-9]*'h[0-9a-f_]+": "marks hex in another way than 0x",
    r"0[xo]": "is not a number: it has no digits",
}

# Hex this long has no letter less than once in 10^8 numbers.
_SURELY_DECIMAL_DIGITS = 40


class NumberReader:
    """Reads the numbers of one document.

    A string without 0x is hex if it has a letter, and decimal otherwise. Beside such hex, "10"
    could be either, so the reader remembers what it has met and refuses to guess.
    """

    def __init__(self) -> None:
        self._met_bare_hex = False
        self._doubtful: tuple[Place, str] | None = None

    def read(self, value: object, place: Place) -> int:
        if isinstance(value, str):
            value = self._read_string(value, place)
        if isinstance(value, bool) or not isinstance(value, int):
            raise place.refusal(f"{describe(value)}; {_ADVICE}")
        if value < 0:
            raise place.refusal(_NEGATIVE)
        if value.bit_length() > MAX_BITS:
            raise place.refusal(_TOO_LARGE)
        return value

    def read_all(self, values: Iterable[object], place: Place) -> tuple[int, ...]:
        return tuple(self.read(value, place[i]) for i, value in enumerate(values))

    def _read_string(self, text: str, place: Place) -> int:
        compact = "".join(text.split()).lower()
        if re.match("[-\N{MINUS SIGN}][0-9a-f]+(?:$|[xo_,.])", compact):
            raise place.refusal(_NEGATIVE)
        cause = next((c for form, c in _MISTAKES.items() if re.fullmatch(form, compact)), None)
        if odd := [character for character in compact if not character.isascii()]:
            cause = f"is not a number: U+{ord(odd[0]):04X} is no ASCII digit"
        if cause or not (parts := _INTEGER.fullmatch(compact)):
            raise place.refusal(f"{quote(text)} {cause or 'is not a number'}; {_ADVICE}")
        written = parts["digits"].replace("_", "")
        digits = written.lstrip("0") or "0"
        if len(digits) > MAX_BITS // 3:  # converting decimal takes quadratic time
            raise place.refusal(_TOO_LARGE)
        if parts["prefix"]:
            return int(parts["prefix"] + digits, 0)
        if digits.isdigit() and 1 < len(digits) < _SURELY_DECIMAL_DIGITS <= len(written):
            raise place.refusal(f"{quote(text)} is padded like hex, but has no 0x; add it")
        if not digits.isdigit():
            self._met_bare_hex = True
        elif 1 < len(digits) < _SURELY_DECIMAL_DIGITS:
            self._doubtful = place, text
        self._refuse_ambiguity()
        return int(digits, 10 if digits.isdigit() else 16)

    def _refuse_ambiguity(self) -> None:
        if self._met_bare_hex and self._doubtful:
            place, text = self._doubtful
            raise place.refusal(
                f"{quote(text)} could be decimal or, like others here, hex; start hex with 0x"
            )


def to_hex(value: int, modulus: int) -> str:
    """`0x` and as many whole bytes as the modulus takes."""
    return "0x" + value.to_bytes((modulus.bit_length() + 7) // 8).hex()
