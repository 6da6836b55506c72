"""What a name may hold without quotes: nothing that can be meant as an operator.

Taken as part of a name, such a mark would lock readers out, or regroup a policy and let others in.
"""

import re
import unicodedata
from collections.abc import Iterator

_NAME_CATEGORIES = ("Lu", "Ll", "Lt", "Lm", "Lo", "Mn", "Mc", "Nd", "Nl")
# Letters and marks to Unicode, but drawn as bars, carets and quotes, or blank to the eye.
_DISGUISED = re.compile(
    "[\u01c0-\u01c3\u02ba\u02c6-\u02d1\u02ee\u2e2f\ua717-\ua71f\ua78f"
    "\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)
_SPELLING = re.compile(
    r"""(?<=\S) [-.:@'\u2019\u05be\u05f4] (?=\w)  # inside a word: on-call, O'Brien, role:admin
      | (?<=[lL]) \u00b7 (?=[lL])  # Catalan
      | (?<=[\u0590-\u1cff]) [\u05f3\u0f0b\u200c\u200d]  # Hebrew, Tibetan, Persian, Indic
      | (?<=[\u1820-\u18aa]) [\u180b-\u180d\u180f]  # Mongolian
      | \u02bb (?=\w)  # Hawaiian
      | _""",
    re.VERBOSE,
)
# Letters inside a word, but on their own a dash, a bar or an angle.
_STROKES = "_\u1433\u1438\u2d4f\u3161\u3163\u4e28\ua4f2\ua7fe"
_NEGATIONS = "not|nor|neither|except|unless|without"
_OPERATORS = re.compile(rf"(?:(?:and|or|xor|xnor|nand|either|implies|{_NEGATIONS})[-_.:]?)+")
# Cyrillic and Greek letters that pass for the Latin ones in those words.
_LATIN = str.maketrans("\u0430\u03b1\u0501\u043e\u03bf\u0445\u03c7\u03bd\u0442\u03c4", "aadooxxntt")


def slips(name: str) -> Iterator[tuple[int, str]]:
    """The offset and the cause of each thing in `name` that needs quotes."""
    for found in re.finditer(r"\S+", name):
        word, start = found[0], found.start()
        for at, character in enumerate(word):
            if not (_is_letter(character, at) or _SPELLING.match(word, at)):
                yield start + at, _explained(character)
        if not word.strip(_STROKES):
            yield start, _explained(word[0])
        # Chinese and Japanese put no space around a Latin word.
        spaced = "".join(" " if unicodedata.category(c) == "Lo" else c for c in word)
        for part in re.finditer(r"\S+", spaced):
            folded = unicodedata.normalize("NFKC", part[0]).casefold().translate(_LATIN)
            if _OPERATORS.fullmatch(folded):
                yield start + part.start(), _cause(repr(part[0]), re.search(_NEGATIONS, folded))


def _is_letter(character: str, at: int) -> bool:
    """Or a digit, or an accent or a modifier that follows something."""
    category = unicodedata.category(character)
    is_loose = category in ("Lm", "Mn", "Mc") and not at
    return category in _NAME_CATEGORIES and not is_loose and not _DISGUISED.match(character)


def _explained(character: str) -> str:
    shown = repr(character) + ("" if character.isascii() else f" (U+{ord(character):04X})")
    category = unicodedata.category(character)
    if category in ("Pi", "Pf") or character in "'`\u201a\u201e\uff02":
        return f"{shown}: only straight double quotes enclose a name"
    if category in ("Ps", "Pe"):
        return f"{shown}: only the ASCII parentheses ( and ) group"
    if character in "<=>\u2260\u2264\u2265":
        return f"{shown}: a policy cannot compare"
    return _cause(shown, character in "!~\u00ac")


def _cause(shown: str, negates: object) -> str:
    if negates:
        return f"{shown}: a policy cannot negate"
    return f"{shown}: the operators are the plain words and, or, and a list has commas"
