"""Hashing to G1 and G2, by RFC 9380."""

from dataclasses import dataclass
from typing import Unpack

from paircore.formats.elements import Element
from paircore.formats.place import Place, require_bytes, require_choice
from paircore.formats.tags import parse_tag
from paircore.jobs.session import Session
from paircore.microcode.groups import GROUPS
from paircore.protocols.hashing import hashed, tag_curve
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

    A suite that `dst` names decides the curve, the expander and `encode`, and the arguments must
    agree with it. Where it names no curve, `curve` is required.
    """
    require_choice("group", group, HASH_GROUPS)
    message, tag = require_bytes(message, Place("message")), parse_tag(dst)
    session = Session(choose_target(tag_curve(tag, curve), **where))
    (point,) = hashed(session, GROUPS[group], [message], tag, encode)
    return HashResult(point, session.cycles, session.curve.name, session.curve.p)
