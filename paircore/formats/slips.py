"""Tells a note in a JSON object, which is passed over, from a key that was meant for paircore."""

import re
from collections.abc import Collection, Mapping
from difflib import SequenceMatcher
from unicodedata import normalize

from paircore.curves.catalog import spelling
from paircore.formats.place import Place, quote

# Of the commands that read JSON. A test compares this list with theirs.
_OPTIONS = (
    *("validate", "no-validate", "on", "profile", "multiplier", "kernel", "json", "waves"),
    *("gt-power", "each", "lines", "coordinates", "squaring", "cores", "public", "comb", "format"),
    "order-from",
)
_HOMES = {
    "curve": "at the top of the file",
    **dict.fromkeys(("pairs", "pairing"), "at the top of an input to `pair`"),
    **dict.fromkeys(("p", "q"), 'inside "pairs", in an input to `pair`'),
    **dict.fromkeys(("k", "g1", "g2"), "in an input to `mul`"),
    **dict.fromkeys(("inputs", "entry", "items", "options"), "in a job for `run`"),
}
_SYNONYMS = {
    "p": ("g1",),
    "q": ("g2",),
    "g1": ("p", "point", "points", "base"),
    "g2": ("q",),
    "k": ("scalar", "scalars", "exponent"),
    "inputs": ("args", "arguments"),
    "entry": ("entries", "entrypoint", "routine", "function", "program"),
    "items": ("count", "numitems", "itemcount"),
    "options": ("opts", "flags", "optionbits"),
    "validate": ("validation", "subgroupcheck", "checksubgroup", "trusted"),
    "gt-power": ("power",),
    "on": ("backend",),
    "cores": ("threads",),
}
_NOTES = {"note", "notes", "comment", "comments", "description", "expected", "result"}
_FILLERS = {"name", "id", "type", "kind", "point", "value", "mode", "use"}
_NEGATIONS = {"no", "skip", "disable"}
_CHANGE_RESULTS = ("validate", "gt-power", "pairing", "curve")  # so a slip in these counts anywhere
_LIKENESS = 0.76  # one slip in five letters leaves 0.8


def refuse_slips(
    members: Mapping[str, object], place: Place, own: Collection[str], notes: Collection[str] = ()
) -> None:
    """`own` are the keys that the object may have, and `notes` only look like ours."""
    for key, value in members.items():
        if key in own or key in notes:
            continue
        words = re.findall(r"[A-Z]?[a-z]+[0-9]*|[^\W_a-z]+", normalize("NFKC", str(key)))
        words = [word.lower() for word in words]
        is_modulus = key == "p" and "p" not in own and isinstance(value, int | str)
        if is_modulus or _NOTES.intersection(words):
            continue
        bare = "".join(word for word in words if word not in _FILLERS | _NEGATIONS)
        if meant := _meant(["".join(words), bare, re.sub("[0-9]$", "", bare)], own):
            raise place.refusal(f"unknown key {quote(str(key))}; {_advice(meant, own)}")


def _meant(spellings: list[str], own: Collection[str]) -> str | None:
    for name in (*own, *_OPTIONS, *_HOMES):
        synonyms = _SYNONYMS.get(name, ()) if name in own or name in _OPTIONS else ()
        if {spelling(name), *synonyms}.intersection(spellings):
            return name
    likeness, name = max(
        (_likeness(text, spelling(name)), name)
        for name in (*own, *_CHANGE_RESULTS)
        for text in spellings
    )
    return name if likeness >= _LIKENESS else None


def _likeness(text: str, name: str) -> float:
    if len(name) == 2 and name[0] == "g" and re.fullmatch(f"g.?|{name[::-1]}", text):
        return 1  # too short for a ratio to tell
    room = 1 + (text[:1] == name[0])
    return SequenceMatcher(None, text, name).ratio() if abs(len(text) - len(name)) <= room else 0


def _advice(meant: str, own: Collection[str]) -> str:
    if meant in own:
        return f'did you mean "{meant}"?'
    if meant in _OPTIONS:
        return f"--{meant} is a command-line option, which no file can set"
    return f'"{meant}" belongs {_HOMES[meant]}'
