"""Attribute names, and the tokens that policies and lists of attributes are made of."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from paircore.errors import InputError
from paircore.formats.place import Place
from paircore.protocols.abe.unquoted import slips

MAX_NAME = 200  # characters
MAX_TEXT = 1 << 18
MAX_ATTRIBUTES = 1024  # of one key

NAME, THRESHOLD, END = "a name", "a threshold", "the end"

_JOINERS = "\u200c\u200d"  # invisible, but Persian and the Indic scripts spell with them
_TOKEN = re.compile(
    r"""(?P<quoted> " (?:[^"]|"")*+ " )
      | (?P<threshold> [0-9]+ ) \s+ of (?![^\s(),"])
      | (?P<word> [^\s(),"]+ )
      | \S""",
    re.VERBOSE | re.IGNORECASE,
)


@dataclass(frozen=True)
class Token:
    kind: str  # NAME, THRESHOLD, END, a keyword or a mark
    text: str
    column: int

    def __str__(self) -> str:
        return END if self.kind == END else shown(self.text)


def shown(name: str) -> str:
    """For a message: clipped, and with letters of any script left readable."""
    return repr(name[:40]) + "..." * (len(name) > 40)


def refusal(place: Place, column: int, cause: str) -> InputError:
    return place.refusal(f"column {column}: {cause}")


def normal_name(name: str, place: Place, column: int = 1, *, quoted: bool = False) -> str:
    """One spelling for names that look alike: composed accents, and single spaces."""
    for offset, character in enumerate(name):
        category = unicodedata.category(character)
        if category == "Cs":
            raise refusal(place, column + offset, "not valid Unicode; use UTF-8")
        if category in ("Cc", "Cf", "Zl", "Zp") and character not in _JOINERS:
            cause = f"a name cannot hold the control character U+{ord(character):04X}"
            raise refusal(place, column + offset, cause)
    name = " ".join((name.replace('""', '"') if quoted else name).split())
    # No character has more than four parts, and normalising can take quadratic time.
    normal = unicodedata.normalize("NFC", name[: 4 * MAX_NAME + 1])
    if not 0 < len(normal) <= MAX_NAME:
        raise refusal(place, column, f"a name has 1 to {MAX_NAME} characters")
    return normal


def written(name: str) -> str:
    """As `tokens` reads it back."""
    return _quoted(name) if " " in name or any(slips(name)) else name


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def tokens(text: str, place: Place, most_names: int, *, stored: bool = False) -> list[Token]:
    """Bare words in a row make one name. The last token is END.

    A ciphertext's policy is `stored`: it means what it meant when it was sealed, slips and all.
    What is typed is read in the same way, or refused.
    """
    if len(text) > MAX_TEXT:
        raise place.refusal(f"longer than {MAX_TEXT:,} characters")
    found: list[Token] = []
    matches, names = _TOKEN.finditer(text), 0
    match = next(matches, None)
    while match:
        first, start, end = match, match.start(), match.end()
        while (match := next(matches, None)) and _is_bare(first) and _is_bare(match):
            end = match.end()
        if first["quoted"]:
            name = normal_name(text[start + 1 : end - 1], place, start + 2, quoted=True)
            found.append(Token(NAME, name, start + 1))
        elif _is_bare(first):
            name = normal_name(text[start:end], place, start + 1)
            if not stored and (slip := min(slips(text[start:end]), default=None)):
                advice = f"if this is part of a name, write it in double quotes: {_quoted(name)}"
                raise refusal(place, start + 1 + slip[0], f"{slip[1]}; {advice}")
            found.append(Token(NAME, name, start + 1))
        elif first[0] == '"':
            raise refusal(place, start + 1, "this quote is never closed")
        else:
            kind = THRESHOLD if first["threshold"] else first[0].lower()
            found.append(Token(kind, first[0], start + 1))
        if (names := names + (found[-1].kind == NAME)) > most_names:
            raise refusal(place, start + 1, f"more than {most_names} attributes")
    return [*found, Token(END, "", len(text) + 1)]


def _is_bare(match: re.Match[str]) -> bool:
    """Whether this is a word of a name without quotes."""
    return (match["word"] or "").lower() not in ("", "and", "or")


def parse_attributes(given: str | Iterable[str], place: Place) -> list[str]:
    """A text with commas between the names, or the names themselves. Repeats count once."""
    if isinstance(given, str):
        names = _listed(tokens(given, place, MAX_ATTRIBUTES), place)
    else:
        names = [normal_name(name, place[index]) for index, name in enumerate(given)]
    if not 0 < len(names) <= MAX_ATTRIBUTES:
        raise place.refusal(f"{len(names)} names; a key has 1 to {MAX_ATTRIBUTES} attributes")
    return list(dict.fromkeys(names))


def _listed(found: list[Token], place: Place) -> list[str]:
    for index, token in enumerate(found):
        if token.kind not in ((",", END) if index % 2 else (NAME,)):
            wanted = "a comma" if index % 2 else "an attribute"
            advice = "" if token.kind in (",", END) else "; if it is part of a name, quote the name"
            raise refusal(place, token.column, f"expected {wanted}, found {token}{advice}")
    return [token.text for token in found[::2]]
