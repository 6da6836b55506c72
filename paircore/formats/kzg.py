"""Blobs and trusted set-ups. Of a set-up, verifying needs only the second point of G2."""

from collections.abc import Mapping
from pathlib import Path

from paircore.formats.binary import is_json, take_file, unhexed
from paircore.formats.given import Given, one
from paircore.formats.place import Named, Place, describe, require_list
from paircore.formats.precompile import parse_hex
from paircore.formats.text import parse_json, read_text, source_name

_LISTS = ("g2_monomial", "setup_G2")  # the consensus specifications', now and formerly
_LONGEST_COUNT = 9  # digits


def take_blob(given: object, size: int) -> Given:
    file = take_file(given, "blob")
    return unhexed(file, size) if isinstance(given, str | Path) else file


def take_setup(given: object) -> tuple[Given | None, Given]:
    """From a file's name or the point itself: the generator of G2, if it is there, and [tau]."""
    if not isinstance(given, str | Path):
        return None, one(given, "setup")
    text, place = read_text(given), Place(source_name(given))
    if is_json(text):
        first, tau = _of_json(parse_json(text, place.source), place)
    elif (words := text.split()) and words[0].isdecimal() and len(words[0]) <= _LONGEST_COUNT:
        first, tau = _of_counted(words, place)
    else:
        first, tau = None, (text, place)
    return first and _point(*first), _point(*tau)


def _of_json(document: object, place: Place) -> tuple[Named | None, Named]:
    members = document if isinstance(document, Mapping) else {}
    for key in (key for key in _LISTS if key in members):
        points = require_list(members[key], place[key], "a list of points")
        if len(points) < 2:
            raise place[key].refusal(f"{describe(points)}; expected at least two points")
        return (points[0], place[key][0]), (points[1], place[key][1])
    first, tau = ((members[k], place[k]) if k in members else None for k in _numbered())
    if tau is None:
        raise place.refusal(f'{describe(document)}; expected an object with a "{_LISTS[0]}" list')
    return first, tau


def _numbered() -> list[str]:
    return [f"{_LISTS[0]}_{power}" for power in range(2)]


def _of_counted(words: list[str], place: Place) -> tuple[Named, Named]:
    """c-kzg's text: the counts in G1 and G2, those points, and in later versions G1's again."""
    in_g1, points = int(words[0]), words[2:]
    is_count = len(words) > 1 and words[1].isdecimal() and len(words[1]) <= _LONGEST_COUNT
    if not is_count or (in_g2 := int(words[1])) < 2:
        raise place.refusal("its second number must count the points of G2, and be at least 2")
    if len(points) not in (in_g1 + in_g2, 2 * in_g1 + in_g2):
        expected = f"{in_g1 + in_g2} or {2 * in_g1 + in_g2}"
        raise place.refusal(f"{len(points)} points, but its counts call for {expected}")
    return (points[in_g1], place["g2"][0]), (points[in_g1 + 1], place["g2"][1])


def _point(value: object, place: Place) -> Given:
    if not isinstance(value, str):
        raise place.refusal(f"{describe(value)}; expected a point as hex text")
    return Given(parse_hex(value, place), place)
