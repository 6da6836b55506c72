"""Reads text and JSON from a file or standard input, however an editor saved it."""

import json
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO

from paircore.formats.place import Place, quote

MAX_BYTES = 16 << 20

# Beyond every number that a format accepts, and within what Python will convert.
_MAX_DIGITS = 600


def source_name(path: str | Path) -> str:
    """What messages call an input."""
    name = str(path)
    if name == "-":
        return "standard input"
    return name if name and name.isprintable() else ascii(name)


@contextmanager
def reporting(path: str | Path, verb: str) -> Iterator[None]:
    """Turns the system's failure into a refusal: the file cannot be read, or written."""
    try:
        yield
    except (OSError, ValueError) as error:  # the latter for a name that no file can have
        cause = getattr(error, "strerror", None) or error
        raise Place(source_name(path)).refusal(f"cannot be {verb}: {cause}") from None


def open_input(path: str | Path) -> AbstractContextManager[BinaryIO]:
    """A file, or standard input for `-`."""
    with reporting(path, "read"):
        if str(path) != "-":
            return Path(path).open("rb")
        if sys.stdin is None:
            raise OSError("it is closed")
        return nullcontext(sys.stdin.buffer)


def read_bytes(path: str | Path) -> bytes:
    place = Place(source_name(path))
    with reporting(path, "read"), open_input(path) as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise place.refusal(f"larger than {MAX_BYTES >> 20} MB")
    return data


def read_text(path: str | Path) -> str:
    return decoded(read_bytes(path))


def decoded(data: bytes) -> str:
    """The same as UTF-8, -16 or -32. Lines end in LF."""
    # All that matters is ASCII, so a note saved in a legacy code page need not be refused.
    text = data.decode(json.detect_encoding(data), errors="replace")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_json(path: str | Path) -> object:
    return parse_json(read_text(path), source_name(path))


def take_json(given: object, name: str = "input") -> tuple[object, str]:
    """From a file's name or a parsed file: the document, and what messages call it."""
    if isinstance(given, str | Path):
        return read_json(given), source_name(given)
    return given, name


def parse_json(text: str, source: str) -> object:
    """Floats, NaN and giant integers pass, for whoever reads them to refuse by their place."""
    place = Place(source)

    def unique_keys(members: list[tuple[str, object]]) -> dict[str, object]:
        result: dict[str, object] = {}
        for key, value in members:
            if key in result:
                raise place.refusal(f"the key {quote(key)} appears twice in one object")
            result[key] = value
        return result

    if not text.strip():
        raise place.refusal("empty; expected JSON")
    try:
        return json.loads(
            text,
            strict=False,  # a long number may be wrapped inside its quotes
            object_pairs_hook=unique_keys,
            parse_int=lambda digits: int(digits[:_MAX_DIGITS]),
        )
    except json.JSONDecodeError as error:
        raise place.refusal(f"line {error.lineno}, column {error.colno}: {_cause(error)}") from None
    except RecursionError:
        raise place.refusal("the JSON is nested too deeply") from None


def _cause(error: json.JSONDecodeError) -> str:
    rest = error.doc[error.pos :].strip()
    if not rest or error.msg.startswith("Unterminated"):
        return "the JSON ends too early; is it truncated?"
    if rest.startswith(("//", "/*", "#", "```")):
        reason = "remove comments and Markdown fences"
    elif rest[0] in "]}" and error.doc[: error.pos].rstrip().endswith(","):
        reason = "remove the trailing comma"
    elif rest[0] in "xX" and error.doc.endswith("0", 0, error.pos):
        reason = "put hex in double quotes"
    else:
        reason = error.msg.lower()
    return f"not valid JSON at {quote(rest.splitlines()[0])}: {reason}"
