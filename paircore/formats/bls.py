"""The files of BLS signatures: a secret key, a list of public keys, and a batch."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from paircore.formats.binary import as_text
from paircore.formats.given import Given, one, require_count
from paircore.formats.output import BLS_KEY_FORMAT
from paircore.formats.place import Place, describe, quote, reading_secrets, require_list
from paircore.formats.precompile import parse_hex
from paircore.formats.slips import refuse_slips
from paircore.formats.text import decoded, parse_json, read_bytes, read_text, source_name, take_json

_VERSION = 1
_KEY_MEMBERS = ("format", "version", "curve", "group", "secret", "pk")
_SCALAR = re.compile("(0x)?[0-9a-f]{60,200}", re.IGNORECASE)
_BETWEEN_KEYS = re.compile("[][,;\ufeff]")  # the last is where two files were joined


@dataclass(frozen=True, repr=False)
class SecretKey:
    """A bare scalar has none of the rest."""

    secret: Given
    curve: str | None = None
    group: str | None = None  # of `pk`
    pk: Given | None = None


class Signed(NamedTuple):
    pk: Given
    message: Given
    sig: Given


def key_text(secret: bytes, curve: str, group: str, pk: bytes) -> str:
    values = BLS_KEY_FORMAT, _VERSION, curve, group, secret.hex(), pk.hex()
    return json.dumps(dict(zip(_KEY_MEMBERS, values, strict=True)), indent=2) + "\n"


def take_secret_key(given: object) -> SecretKey:
    """From the scalar's bytes, or a file's name."""
    if not isinstance(given, str | Path):
        return SecretKey(one(given, "key"))
    if _SCALAR.fullmatch(str(given)) and not Path(given).exists():
        raise Place("key").refusal("looks like the secret itself; give the name of a key file")
    data, place = read_bytes(given), Place(source_name(given))
    if BLS_KEY_FORMAT not in (text := decoded(data)) and as_text(data) is None:
        raise place.refusal("not text; a key file has the scalar as big-endian hex, or is JSON")
    with reading_secrets():
        if "{" not in text:
            return SecretKey(Given(parse_hex(text, place), place))
        members = _object(parse_json(text, place.source), place, _KEY_MEMBERS[:1])
        if members["format"] != BLS_KEY_FORMAT:
            raise place["format"].refusal(
                f"{describe(members['format'])}; expected {BLS_KEY_FORMAT!r}"
            )
        _object(members, place, _KEY_MEMBERS)
        if str(members["version"]) != str(_VERSION):
            raise place["version"].refusal(f"{quote(str(members['version']))}; expected {_VERSION}")
        curve, group = (str(members[key]).strip() for key in ("curve", "group"))
        if group.lower() not in ("g1", "g2"):
            raise place["group"].refusal(f"{quote(group)}; expected g1 or g2")
        secret, pk = (_bytes(members[key], place[key]) for key in ("secret", "pk"))
        return SecretKey(secret, curve, group.lower(), pk)


def read_keys(path: str | Path) -> list[Given]:
    """A key to a line, or commas between them, so a JSON list will do. # starts a comment."""
    source, found = source_name(path), []
    for n, line in enumerate(read_text(path).split("\n"), start=1):
        place, text = Place(source, f"line {n}"), line.partition("#")[0]
        keys = [key for part in _BETWEEN_KEYS.split(text) if (key := part.strip())]
        found += [(key, place[i] if len(keys) > 1 else place) for i, key in enumerate(keys)]
    require_count(len(found), Place(source, "keys"))
    return [_bytes(line, place) for line, place in found]


def take_batch(given: object) -> list[Signed]:
    """From a file's name or its parsed JSON, in which bytes may stand for hex."""
    document, source = take_json(given, "batch")
    place = Place(source)
    items = require_list(document, place, 'a list of {"pk", "message", "sig"}')
    require_count(len(items), Place(source, "signatures"))
    batch = []
    for i, item in enumerate(items):
        members = _object(item, place[i], Signed._fields)
        refuse_slips(members, place[i], Signed._fields)
        batch.append(Signed(*(_bytes(members[key], place[i][key]) for key in Signed._fields)))
    return batch


def _object(value: object, place: Place, keys: tuple[str, ...]) -> Mapping[str, object]:
    if not isinstance(value, Mapping):
        raise place.refusal(f"{describe(value)}; expected an object")
    if missing := next((key for key in keys if key not in value), None):
        raise place[missing].refusal("missing")
    return value


def _bytes(value: object, place: Place) -> Given:
    if not isinstance(value, str | bytes):
        raise place.refusal(f"{describe(value)}; expected hex in quotes")
    return Given(parse_hex(value, place) if isinstance(value, str) else value, place)
