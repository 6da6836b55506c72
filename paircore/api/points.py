"""Points as bytes in the ZCash encoding. An input may be compressed or not."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Unpack

from paircore.api.hashing import HASH_GROUPS
from paircore.api.signatures import SIGNATURE_CURVE
from paircore.formats.given import several
from paircore.formats.place import Place, describe, require_choice, require_list
from paircore.jobs.session import Session
from paircore.microcode.groups import GROUPS, Group
from paircore.protocols.points import converted, total
from paircore.targets.choice import Where, choose_target

Points = bytes | Sequence[bytes]


class Choices(Where, total=False):
    curve: str | None  # bls12-381 by default
    validate: bool


@dataclass(frozen=True)
class PointsResult:
    points: list[bytes]
    cycles: int | None  # None on a CPU
    curve: str

    @property
    def point(self) -> bytes:
        """The only one."""
        (point,) = self.points
        return point


def compress(points: Points, *, group: str, **choices: Unpack[Choices]) -> PointsResult:
    """Validates each point, and returns its compressed form."""
    session, own = _opened(group, **choices)
    return _result(session, converted(session, own, several(points, "points", 0), compressed=True))


def decompress(points: Points, *, group: str, **choices: Unpack[Choices]) -> PointsResult:
    """Validates each point, and returns its uncompressed form."""
    session, own = _opened(group, **choices)
    return _result(session, converted(session, own, several(points, "points", 0), compressed=False))


def add_points(
    points: Points, *, group: str, compressed: bool = True, **choices: Unpack[Choices]
) -> PointsResult:
    session, own = _opened(group, **choices)
    given = several(points, "points", 0)
    return _result(session, [total(session, own, given, compressed=compressed)])


def msm(
    points: Points,
    scalars: Sequence[int],
    *,
    group: str,
    compressed: bool = True,
    **choices: Unpack[Choices],
) -> PointsResult:
    """The sum of each point times its scalar. The time depends on them, so they must be public."""
    session, own = _opened(group, **choices)
    given, place = several(points, "points", 0), Place("", "scalars")
    require_list(scalars, place, f"an integer for each point ({len(given)})", len(given))
    for i, k in enumerate(scalars):
        if type(k) is not int:
            raise place[i].refusal(f"{describe(k)}; expected an integer")
    return _result(session, [total(session, own, given, scalars, compressed=compressed)])


def _opened(
    group: str, curve: str | None = None, validate: bool = True, **where: Unpack[Where]
) -> tuple[Session, Group]:
    require_choice("group", group, HASH_GROUPS)
    target = choose_target(SIGNATURE_CURVE if curve is None else curve, **where)
    return Session(target, validate), GROUPS[group]


def _result(session: Session, points: list[bytes]) -> PointsResult:
    return PointsResult(points, session.cycles, session.curve.name)
