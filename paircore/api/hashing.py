"""Hashing to G1 and G2, by RFC 9380."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from paircore.curves.maps import sgn0
from paircore.formats.elements import Element
from paircore.formats.hash_to_field import hash_to_field, require_dst
from paircore.formats.place import Place, describe
from paircore.jobs.multiples import elements_of
from paircore.jobs.session import Jobs
from paircore.jobs.stream import Stream
from paircore.machine import DEFAULT_PROFILE
from paircore.microcode.groups import GROUPS, Group
from paircore.microcode.groups.roots import degree
from paircore.microcode.programs.hashing import HashOption, hash_program
from paircore.targets.choice import choose_target, require_choice

HASH_GROUPS = ("g1", "g2")
_SUITE_CURVES = {rb"BLS12381G[12]": "bls12-381", rb"BN254G[12]": "bn254"}
_ENCODING_SUITE = rb"_(SSWU|SVDW)_NU_"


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
    on: str = "rtl",
    profile: str | Path = DEFAULT_PROFILE,
    multiplier: str | None = None,
    kernel: str | None = None,
) -> HashResult:
    """The RFC's hash_to_curve, or with `encode` its nonuniform encode_to_curve.

    Where `curve` or `encode` is None, a suite that `dst` names decides.
    """
    require_choice("group", group, HASH_GROUPS)
    message, tag = require_bytes(message, Place("message")), take_dst(dst)
    if encode is None:
        encode = bool(re.search(_ENCODING_SUITE, tag))
    chosen = suite_curve(tag) if curve is None else curve
    jobs = Jobs(choose_target(chosen, on, profile, multiplier, kernel))
    (point,) = hashed(jobs, GROUPS[group], [message], tag, encode=encode)
    return HashResult(point, jobs.cycles, jobs.curve.name, jobs.curve.p)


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


def hashed(
    jobs: Jobs, group: Group, messages: Sequence[bytes], dst: bytes, *, encode: bool = False
) -> list[Element]:
    """Each message's point, in G1 or G2."""
    count = degree(group) * (1 if encode else 2)
    numbers = [n for each in messages for n in hash_to_field(each, dst, jobs.curve.p, count)]
    return mapped(jobs, group, numbers, encode=encode)


def mapped(jobs: Jobs, group: Group, numbers: Sequence[int], *, encode: bool) -> list[Element]:
    """A point for every two field elements in `numbers`, or with `encode`, for each."""
    if not numbers:
        return []
    size, place = degree(group), Place("hash")
    count, first, second = len(numbers) // size, Stream(jobs.target), Stream(jobs.target)
    first.numbers(numbers, place)
    points = jobs.run(first, hash_program, "hash", count, [group.option], trusted=True)
    for at in range(0, len(numbers), size):
        u, point = numbers[at : at + size], points[2 * at : 2 * (at + size)]
        second.numbers(point, place)
        second.flags([sgn0(*u) ^ sgn0(*point[size:])])
    options = [group.option, HashOption.FINISH, *[HashOption.ENCODE] * encode]
    items = count if encode else count // 2
    return elements_of(group, jobs.run(second, hash_program, "hash", items, options))
