"""Hashing to G1 and G2, by RFC 9380."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Unpack

from paircore.formats.elements import Element
from paircore.formats.place import Place, require_choice
from paircore.jobs.session import Session
from paircore.microcode.groups import GROUPS
from paircore.protocols.hashing import (
    hashed,
    names_an_encoding,
    require_bytes,
    suite_curve,
    take_dst,
)
from paircore.targets.choice import Where, choose_target

HASH_GROUPS = ("g1", "g2")


@dataclass(frozen=True)
class HashResult:
    point: Element
    cycles: int | None  # None on a CPU
    curve: str
    p: int


def hash_to_curve(
    message: bytes,
    *,
    group: str,
    dst: str | bytes,
    encode: bool | None = None,
    curve: str | None = None,
    **where: Unpack[Where],
) -> HashResult:
    """The RFC's hash_to_curve, or with `encode` its nonuniform encode_to_curve.

    Where `curve` or `encode` is None, a suite that `dst` names decides.
    """
    require_choice("group", group, HASH_GROUPS)
    message, tag = require_bytes(message, Place("message")), take_dst(dst)
    if encode is None:
        encode = names_an_encoding(tag)
    chosen = suite_curve(tag) if curve is None else curve
    session = Session(choose_target(chosen, **where))
    (point,) = hashed(session, GROUPS[group], [message], tag, encode=encode)
    return HashResult(point, session.cycles, session.curve.name, session.curve.p)
