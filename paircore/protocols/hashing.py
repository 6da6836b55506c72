"""Hashing to G1 and G2, by RFC 9380. The host hashes to the field, and the target does the rest."""

import re
from collections.abc import Sequence

from paircore.formats.elements import Element
from paircore.formats.hash_to_field import hash_to_field, require_dst
from paircore.formats.place import Place, describe
from paircore.jobs.hashing import mapped
from paircore.jobs.session import Session
from paircore.microcode.groups import Group
from paircore.microcode.groups.roots import degree

_SUITE_CURVES = {rb"BLS12381G[12]": "bls12-381", rb"BN254G[12]": "bn254"}


def require_bytes(given: object, place: Place) -> bytes:
    """Text is refused, since it could mean its letters or hex."""
    if not isinstance(given, bytes | bytearray | memoryview):
        raise place.refusal(f"{describe(given)}; expected bytes")
    return bytes(given)


def take_dst(dst: str | bytes) -> bytes:
    given = dst.encode(errors="surrogateescape") if isinstance(dst, str) else dst
    require_dst(tag := require_bytes(given, Place("dst")))
    return tag


def suite_curve(dst: bytes) -> str | None:
    return next((name for suite, name in _SUITE_CURVES.items() if re.search(suite, dst)), None)


def names_an_encoding(dst: bytes) -> bool:
    return bool(re.search(rb"_(SSWU|SVDW)_NU_", dst))


def hashed(
    session: Session, group: Group, messages: Sequence[bytes], dst: bytes, *, encode: bool = False
) -> list[Element]:
    """Each message's point, in G1 or G2."""
    session.curve.require_degree_12("hashing")
    count = degree(group) * (1 if encode else 2)
    numbers = [n for each in messages for n in hash_to_field(each, dst, session.curve.p, count)]
    return mapped(session, group, numbers, encode=encode)
