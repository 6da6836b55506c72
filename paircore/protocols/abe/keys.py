"""The three kinds of key, and their JSON files."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from paircore.curves import Curve, built_in_curves, curve_named
from paircore.errors import InputError
from paircore.formats.curve_file import curve_text, parse_curve, signed_integer
from paircore.formats.elements import READERS, Element, flattened, to_json
from paircore.formats.numbers import NumberReader, to_hex
from paircore.formats.output import KEY_FORMAT
from paircore.formats.place import Place, describe, reading_secrets
from paircore.formats.text import parse_json, read_text, source_name
from paircore.protocols.abe.ciphertext import MAGIC
from paircore.protocols.abe.names import parse_attributes

VERSION = 1

_PUBLIC, _MASTER, _USER = "public", "master", "user"
_Member = TypeVar("_Member")


@dataclass(frozen=True)
class PublicKey:
    """The comb tables of the three fixed bases."""

    curve: Curve
    a: Sequence[Element]  # [a]P
    q: Sequence[Element]
    e: Sequence[Element]  # e(P, Q)^alpha
    place: Place

    @property
    def fingerprint(self) -> str:
        return _digest([*_defining(self.curve), *_numbers([*self.a, *self.q, *self.e])])


@dataclass(frozen=True)
class MasterKey:
    point: Element  # [alpha]P
    place: Place


@dataclass(frozen=True)
class UserKey:
    k: Element
    l: Element  # noqa: E741 (the paper's name)
    attributes: Mapping[str, Element]
    place: Place
    lines: Sequence[int] = ()  # of l


def same_groups(a: Curve, b: Curve) -> bool:
    return _defining(a) == _defining(b)


def public_bytes(key: PublicKey) -> bytes:
    curve, tables = key.curve, {"a": key.a, "q": key.q, "e": key.e}
    return _file(
        _PUBLIC,
        curve=curve.name if curve in built_in_curves() else json.loads(curve_text(curve)),
        fingerprint=key.fingerprint,
        **{name: [to_json(entry, curve.p) for entry in table] for name, table in tables.items()},
    )


def master_bytes(key: MasterKey, public: PublicKey) -> bytes:
    return _file(
        _MASTER,
        fingerprint=public.fingerprint,
        sha256=_master_digest(key, public),
        point=to_json(key.point, public.curve.p),
    )


def user_bytes(key: UserKey, public: PublicKey) -> bytes:
    p = public.curve.p
    return _file(
        _USER,
        fingerprint=public.fingerprint,
        sha256=_user_digest(key, public),
        attributes={name: to_json(point, p) for name, point in key.attributes.items()},
        k=to_json(key.k, p),
        l=to_json(key.l, p),
        lines=[to_hex(number, p) for number in key.lines],
    )


@reading_secrets()  # it may be given a secret key by mistake
def read_public(path: str | Path) -> PublicKey:
    file = _KeyFile(path, _PUBLIC)
    tables = file.table("a", "g1"), file.table("q", "g2"), file.table("e", "gt")
    key = PublicKey(file.curve(), *tables, file.place)
    file.require_digest("fingerprint", key.fingerprint)
    return key


@reading_secrets()
def read_master(path: str | Path, public: PublicKey) -> MasterKey:
    file = _KeyFile(path, _MASTER)
    require_setup(file.text("fingerprint"), file.place, public)
    key = MasterKey(file.element("point", "g1"), file.place)
    file.require_digest("sha256", _master_digest(key, public))
    return key


@reading_secrets()
def read_user(path: str | Path, public: PublicKey) -> UserKey:
    file = _KeyFile(path, _USER)
    require_setup(file.text("fingerprint"), file.place, public)
    key = UserKey(
        file.element("k", "g1"), file.element("l", "g2"), file.points(), file.place, file.lines()
    )
    file.require_digest("sha256", _user_digest(key, public))
    return key


def require_setup(fingerprint: str, place: Place, public: PublicKey) -> None:
    if fingerprint != public.fingerprint:
        raise place.refusal(
            f"from another set-up: it names the public key {fingerprint[:16]!a}, "
            f"and {public.place.source} is {public.fingerprint[:16]!a}"
        )


def _file(kind: str, **members: object) -> bytes:
    """All ASCII, so that names survive an editor that saves in a legacy code page."""
    document = {"format": f"paircore-abe-{kind}-key", "version": VERSION, **members}
    return (json.dumps(document, indent=1) + "\n").encode()


def _defining(curve: Curve) -> list[int]:
    return [curve.p, curve.b, curve.beta, *curve.xi, *_numbers([curve.g1, curve.g2])]


def _numbers(elements: Iterable[Element]) -> list[int]:
    return [number for element in elements for number in flattened(element)]


def _digest(values: Iterable[int | str]) -> str:
    """Of the values and not their spelling, so that a key may be saved again."""
    return hashlib.sha256("\n".join(map(str, values)).encode()).hexdigest()


def _master_digest(key: MasterKey, public: PublicKey) -> str:
    return _digest([public.fingerprint, *flattened(key.point)])


def _user_digest(key: UserKey, public: PublicKey) -> str:
    values: list[int | str] = [public.fingerprint, *_numbers([key.k, key.l]), *key.lines]
    for name in sorted(key.attributes):
        values += [name, *flattened(key.attributes[name])]
    return _digest(values)


class _KeyFile:
    def __init__(self, path: str | Path, kind: str) -> None:
        self.place, self._reader = Place(source_name(path)), NumberReader()
        text = read_text(path)
        if text.startswith(MAGIC.decode().strip()):
            raise self._mistaken("a ciphertext", kind)
        if not KEY_FORMAT.search(text):
            command = "keygen" if kind == _USER else "setup"
            raise self.place.refusal(f"not a {kind} key; `paircore abe {command}` writes one")
        document = parse_json(text, self.place.source)
        self.members: Mapping[str, object] = document if isinstance(document, Mapping) else {}
        found = KEY_FORMAT.fullmatch(self.text("format"))
        if not found or found[1] != kind:
            raise self._mistaken(f"a {found[1]} key" if found else "another kind of file", kind)
        version = signed_integer(self.members.get("version"), self.place["version"])
        if version != VERSION:
            cause = f"{version}, and this release reads version {VERSION}; update paircore"
            raise self.place["version"].refusal(cause)

    def member(self, key: str, kind: type[_Member]) -> _Member:
        if not isinstance(value := self.members.get(key), kind):
            found = describe(value) if key in self.members else "missing"
            raise self.place[key].refusal(f"{found}; the file is damaged")
        return value

    def text(self, key: str) -> str:
        return self.member(key, str).strip().lower()

    def curve(self) -> Curve:
        """A built-in curve's name, or a whole curve file."""
        value = self.members.get("curve")
        try:
            return curve_named(value) if isinstance(value, str) else parse_curve(value, "")
        except InputError as error:
            raise self.place["curve"].refusal(str(error)) from None

    def element(self, key: str, group: str) -> Element:
        return READERS[group](self.member(key, list), self.place[key], self._reader)

    def table(self, key: str, group: str) -> list[Element]:
        entries = enumerate(self.member(key, list))
        return [READERS[group](entry, self.place[key][i], self._reader) for i, entry in entries]

    def lines(self) -> list[int]:
        numbers = enumerate(self.member("lines", list))
        return [self._reader.read(number, self.place["lines"][i]) for i, number in numbers]

    def points(self) -> dict[str, Element]:
        points, place = self.member("attributes", dict), self.place["attributes"]
        names = zip(parse_attributes(points, place), points.values(), strict=False)
        return {name: READERS["g1"](point, place[name], self._reader) for name, point in names}

    def require_digest(self, key: str, digest: str) -> None:
        if self.text(key) != digest:
            raise self.place.refusal(f"damaged or edited: its {key} does not match its contents")

    def _mistaken(self, found: str, kind: str) -> InputError:
        return self.place.refusal(
            f"{found}, where the {kind} key belongs; check the order of the arguments"
        )
