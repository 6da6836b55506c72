"""The three files of a Groth16 proof, in any format. The C library reads the binary ones."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from paircore.formats import gnark, snarkjs
from paircore.formats.binary import as_text, is_json, take_file, unhexed
from paircore.formats.given import Given
from paircore.formats.place import Place, require_choice
from paircore.formats.snarkjs import Points, PublicInputs
from paircore.formats.text import decoded, parse_json
from paircore.machine.bits import ceiling

FORMATS = ("snarkjs", "gnark", "arkworks")
_BINARY_FORMATS = FORMATS[1:]
_ADVICE = f"for a binary file, add --format {' or --format '.join(_BINARY_FORMATS)}"


@dataclass(frozen=True)
class Binary:
    place: Place
    format: str
    data: bytes
    may_be_hex: bool = False
    curve = None

    def raw(self, size: int | None = None) -> "Binary":
        """`size` is the one that raw data would have, where that is known."""
        if not self.may_be_hex:
            return self
        return Binary(self.place, self.format, unhexed(Given(self.data, self.place), size).data)


@dataclass(frozen=True)
class Document:
    place: Place
    value: object

    @property
    def is_gnarks(self) -> bool:
        members = self.value if isinstance(self.value, Mapping) else ()
        is_snarkjs = any(key in members for key in ("vk_alpha_1", "pi_a"))
        return not is_snarkjs and any(key in members for key in gnark.KEYS)


def take(given: object, name: str, format: str | None) -> Binary | Document:
    """From a file's name, a binary file's bytes, or parsed JSON."""
    if format is not None:
        require_choice("format", format, FORMATS)
    if not isinstance(given, str | Path | bytes | bytearray | memoryview):
        return Document(Place(name), given)
    file, is_named = take_file(given, name), isinstance(given, str | Path)
    text = decoded(file.data)
    if format in _BINARY_FORMATS and not (is_json(text) and as_text(file.data)):
        return Binary(file.place, format, file.data, is_named)
    if not is_json(text) and (as_text(file.data) is None or _looks_like_hex(text)):
        raise file.place.refusal(f"not JSON; {_ADVICE}")
    return Document(file.place, parse_json(text, file.place.source))


def _looks_like_hex(text: str) -> bool:
    return len(text) >= 64 and set(text.lower()) <= set("0123456789abcdefx\"' \t\n")


def format_of(key: Binary | Document, format: str | None) -> str | None:
    """That of the other files: the one that was asked for, or the one that gnark's JSON implies."""
    if isinstance(key, Binary) or not key.is_gnarks:
        return format
    if format not in (None, "gnark"):
        raise key.place.refusal(f"JSON from gnark, but --format is {format}")
    return "gnark"


def require_use_of(format: str | None, *given: Binary | Document) -> None:
    """`given` starts with the key."""
    of_snarkjs = (isinstance(file, Document) and not file.is_gnarks for file in given)
    if format in _BINARY_FORMATS and all(of_snarkjs):
        raise given[0].place.refusal(f"JSON from snarkjs, but --format is {format}")


def parse_key(file: Binary | Document) -> Binary | Points:
    if isinstance(file, Binary):
        return file.raw()
    parse = gnark.parse_key if file.is_gnarks else snarkjs.parse_key
    return parse(file.value, file.place.source)


def parse_proof(file: Binary | Document) -> Binary | Points:
    if isinstance(file, Binary):
        return file.raw()
    parse = gnark.parse_proof if file.is_gnarks else snarkjs.parse_proof
    return parse(file.value, file.place.source)


def parse_public(
    file: Binary | Document, format: str | None, schema: object, r: int, count: int
) -> Binary | PublicInputs:
    """The key takes `count` inputs. A `schema` is a file's name, parsed JSON, or None."""
    if isinstance(file, Document) and format == "gnark":
        own = None if schema is None else take(schema, "schema", None)
        named = (own.value, own.place) if isinstance(own, Document) else None
        return gnark.parse_public((file.value, file.place), named, r)
    if schema is not None:
        raise file.place.refusal("not a JSON witness from gnark, so --order-from has no use")
    if isinstance(file, Binary):
        return file.raw(count * ceiling(r.bit_length(), 8))
    return snarkjs.parse_public(file.value, file.place.source)
