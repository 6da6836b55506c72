"""BLS signatures, verified by a run of jobs: decompress, hash, and one product of pairings."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from paircore.api.checks import CheckResult, check_options
from paircore.api.hashing import hashed, require_bytes, suite_curve, take_dst
from paircore.curves import Curve
from paircore.formats.compressed import Compressed, compressed_size, parse_compressed
from paircore.formats.elements import Element, from_numbers
from paircore.formats.pairs import MAX_PAIRS
from paircore.formats.place import Place
from paircore.jobs.multiples import Term, public_sums
from paircore.jobs.session import Jobs
from paircore.jobs.stream import Stream
from paircore.machine import DEFAULT_PROFILE
from paircore.microcode.groups import G1, G2, Group
from paircore.microcode.groups.roots import degree
from paircore.microcode.programs.hashing import hash_program
from paircore.microcode.programs.pairings import PAIRINGS, pairing_program
from paircore.targets.choice import choose_target

SIGNATURE_CURVE = "bls12-381"
_BASIC, _AUGMENTED = b"_NUL_", b"_AUG_"  # how the BLS draft's tags end


@dataclass(frozen=True)
class VerifyResult(CheckResult):
    reason: str | None = None  # why it is false, where no pairing was needed to tell


def bls_verify(
    pk: bytes | Sequence[bytes],
    sig: bytes,
    message: bytes | Sequence[bytes],
    *,
    dst: str | bytes,
    curve: str | None = None,
    on: str = "rtl",
    profile: str | Path = DEFAULT_PROFILE,
    multiplier: str | None = None,
    kernel: str | None = None,
    validate: bool = True,
) -> VerifyResult:
    """Verifies a signature, or an aggregate. Points are compressed, with the keys in either group.

    Each key has its own message, or all share one. Keys that sign the same message must have
    proofs of possession, unless `dst` ends in _AUG_.
    """
    tag, keys, messages = take_dst(dst), _several(pk, "pk"), _several(message, "message")
    if len(messages) not in (1, len(keys)):
        cause = f"expected one for each key ({len(keys)}) or one for all, but got {len(messages)}"
        raise Place("message").refusal(cause)
    chosen = (suite_curve(tag) or SIGNATURE_CURVE) if curve is None else curve
    jobs = Jobs(choose_target(chosen, on, profile, multiplier, kernel), validate)
    p, (key_group, group) = jobs.curve.p, _groups(jobs.curve, *keys[0])
    packed_keys = [_parse_key(data, p, key_group, place) for data, place in keys]
    packed = parse_compressed(require_bytes(sig, Place("sig")), p, degree(group), Place("sig"))
    (negated,) = decompressed(jobs, group, [replace(packed, larger=not packed.larger)])
    points = decompressed(jobs, key_group, packed_keys)

    def verdict(result: bool, reason: str | None = None) -> VerifyResult:
        return VerifyResult(result, jobs.cycles, jobs.curve.name, reason)

    signed = [data for data, _ in messages] * (len(keys) // len(messages))
    if tag.endswith(_BASIC) and len(set(signed)) < len(signed):
        return verdict(False, "a message repeats, which a _NUL_ tag forbids")
    if tag.endswith(_AUGMENTED):
        signed = [key + data for (key, _), data in zip(keys, signed, strict=True)]
    elif len(messages) < len(keys):
        terms = [Term(1, point, Place("pk")) for point in points]
        points, signed = public_sums(jobs, key_group, [terms], trusted=True), signed[:1]
        if points == [None]:
            return verdict(False, "the keys add up to infinity")
    pairs = list(zip(points, hashed(jobs, group, signed, tag), strict=True))
    pairs.append((getattr(jobs.curve, key_group.name), negated))
    return verdict(_product_is_one(jobs, [pair if group is G2 else pair[::-1] for pair in pairs]))


def decompressed(jobs: Jobs, group: Group, points: Sequence[Compressed]) -> list[Element]:
    """The target sends both roots, and each point's flag says which to keep."""
    finite = [point for point in points if point.x]
    stream, size = Stream(jobs.target), degree(group)
    for point in finite:
        stream.numbers(point.x, point.place)
    numbers = jobs.run(stream, hash_program, "decompress", len(finite), [group.option])
    roots = (numbers[at : at + size] for at in range(0, len(numbers), size))

    def whole(point: Compressed) -> Element:
        both = sorted([next(roots), next(roots)], key=lambda y: y[::-1])
        return from_numbers([*point.x, *both[point.larger]])

    return [whole(point) if point.x else None for point in points]


def _several(given: object, name: str) -> list[tuple[bytes, Place]]:
    place, items = Place("", name), given if isinstance(given, list | tuple) else [given]
    if not 0 < len(items) <= MAX_PAIRS:
        raise place.refusal(f"{len(items)} given; expected 1 to {MAX_PAIRS}")
    places = [place] if len(items) == 1 else [place[i] for i in range(len(items))]
    return [(require_bytes(item, at), at) for item, at in zip(items, places, strict=True)]


def _groups(curve: Curve, key: bytes, place: Place) -> tuple[Group, Group]:
    """That of the keys, and that of the signature."""
    short, long = (compressed_size(curve.p, degree(group)) for group in (G1, G2))
    if len(key) not in (short, long):
        sizes = f"{short} in G1, or {long} in G2"
        raise place.refusal(f"{len(key)} bytes; a compressed key on {curve.name} has {sizes}")
    return (G1, G2) if len(key) == short else (G2, G1)


def _parse_key(data: bytes, p: int, group: Group, place: Place) -> Compressed:
    key = parse_compressed(data, p, degree(group), place)
    if not key.x:
        raise place.refusal("the point at infinity, which is no key")
    return key


def _product_is_one(jobs: Jobs, pairs: Sequence[tuple[Element, Element]]) -> bool:
    stream, options = Stream(jobs.target), check_options(validate=False)
    for p, q in pairs:
        stream.element(G1, p, Place("pairs"))
        stream.element(G2, q, Place("pairs"))
    return jobs.run(stream, pairing_program, PAIRINGS[0], len(pairs), options, trusted=True) == [1]
