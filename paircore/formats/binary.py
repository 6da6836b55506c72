"""Files of bytes, which people keep raw or as hex text."""

import re
from pathlib import Path

from paircore.formats.given import Given, one
from paircore.formats.place import Place
from paircore.formats.precompile import parse_hex
from paircore.formats.text import decoded, read_bytes, source_name

_NEVER_IN_TEXT = re.compile("[\0-\b\x0e-\x19\x1b-\x1f\ufffd]")


def take_file(given: object, name: str) -> Given:
    """From a file's name, or from its bytes."""
    if isinstance(given, str | Path):
        return Given(read_bytes(given), Place(source_name(given)))
    return one(given, name)


def as_text(data: bytes) -> str | None:
    """None for binary data. Even 32 random bytes pass for text less than once in 10^10."""
    text = decoded(data)
    is_mostly_ascii = 4 * len(text.encode("ascii", "ignore")) >= 3 * len(text)
    return text if is_mostly_ascii and not _NEVER_IN_TEXT.search(text) else None


def is_json(text: str) -> bool:
    """Or JSON after a comment or a fence, which its parser then names."""
    return text.lstrip().startswith(("{", "[", "null", "//", "/*", "```"))


def unhexed(file: Given, raw_size: int | None = None) -> Given:
    """A file of `raw_size` bytes is raw, even if they look like text."""
    text = None if len(file.data) == raw_size else as_text(file.data)
    return file if text is None else Given(parse_hex(text, file.place), file.place)
