"""BLS signatures, verified by a run of jobs: decompress, hash, and one product of pairings."""

from dataclasses import replace

from paircore.curves import Curve
from paircore.formats.compressed import (
    Compressed,
    compressed_size,
    parse_compressed,
    require_compressed,
)
from paircore.formats.elements import Element
from paircore.formats.pairs import MAX_PAIRS
from paircore.formats.place import Place, require_bytes
from paircore.formats.tags import Scheme, Tag
from paircore.jobs.multiples import Term, public_sums
from paircore.jobs.pairings import CHECK, pairing_layout
from paircore.jobs.points import decompressed
from paircore.jobs.session import Job, Session
from paircore.microcode.groups import G1, G2, Group
from paircore.microcode.groups.coordinates import degree
from paircore.protocols.hashing import hashed, require_suite

_REPEATS = {
    Scheme.BASIC: "a message repeats, which a _NUL_ tag forbids",
    None: "a message repeats, which is safe only under a tag whose scheme is POP or AUG",
}


def verify(
    session: Session, pk: object, sig: object, message: object, tag: Tag
) -> tuple[bool, str | None]:
    """The verdict, and why it is false where no pairing was needed to tell."""
    curve, keys, messages = session.curve, _several(pk, "pk"), _several(message, "message")
    curve.require_degree_12("bls-verify")
    if len(messages) not in (1, len(keys)):
        cause = f"expected one for each key ({len(keys)}) or one for all, but got {len(messages)}"
        raise Place("message").refusal(cause)
    key_group, group = _groups(curve, tag, *keys[0])
    require_suite(tag, curve, group)
    packed_keys = [_parse_key(data, curve, key_group, place) for data, place in keys]
    packed = parse_compressed(require_bytes(sig, Place("sig")), curve, degree(group), Place("sig"))
    (negated,) = decompressed(session, group, [replace(packed, larger=not packed.larger)])
    points = decompressed(session, key_group, packed_keys)

    signed = [data for data, _ in messages] * (len(keys) // len(messages))
    signers: dict[bytes, list[Element]] = {}
    for (key, _), point, data in zip(keys, points, signed, strict=True):
        signers.setdefault(key + data if tag.scheme is Scheme.AUGMENTED else data, []).append(point)
    if len(signers) < len(keys) and tag.scheme in _REPEATS:
        return False, _REPEATS[tag.scheme]
    sums = _sums(session, key_group, list(signers.values()))
    if None in sums:
        return False, "the keys add up to infinity"
    pairs = list(zip(sums, hashed(session, group, list(signers), tag), strict=True))
    pairs.append((getattr(curve, key_group.name), negated))
    in_order = (pair if group is G2 else pair[::-1] for pair in pairs)
    rows = [{"p": (p, Place("pairs")), "q": (q, Place("pairs"))} for p, q in in_order]
    job = Job(pairing_layout(session.design), rows, options=CHECK, trusted=True)
    return session.run(job) == [(1,)], None


def _sums(session: Session, group: Group, lists: list[list[Element]]) -> list[Element]:
    terms = [[Term(1, key, Place("pk")) for key in keys] for keys in lists if len(keys) > 1]
    sums = iter(public_sums(session, group, terms, trusted=True) if terms else ())
    return [next(sums) if len(keys) > 1 else keys[0] for keys in lists]


def _several(given: object, name: str) -> list[tuple[bytes, Place]]:
    place, items = Place("", name), given if isinstance(given, list | tuple) else [given]
    if not 0 < len(items) <= MAX_PAIRS:
        raise place.refusal(f"{len(items)} given; expected 1 to {MAX_PAIRS}")
    places = [place] if len(items) == 1 else [place[i] for i in range(len(items))]
    return [(require_bytes(item, at), at) for item, at in zip(items, places, strict=True)]


def _groups(curve: Curve, tag: Tag, key: bytes, place: Place) -> tuple[Group, Group]:
    """That of the keys, and that of the signature."""
    require_compressed(key, curve, place)
    short, long = (compressed_size(curve.p, degree(group)) for group in (G1, G2))
    if len(key) not in (short, long):
        sizes = f"{short} in G1, or {long} in G2"
        raise place.refusal(f"{len(key)} bytes; a compressed key on {curve.name} has {sizes}")
    own, other = (G1, G2) if len(key) == short else (G2, G1)
    if tag.group == own.name:
        cause = f"the tag names {own} for signatures, which puts the keys in {other}"
        raise place.refusal(f"{len(key)} bytes, as in {own}; {cause}")
    return own, other


def _parse_key(data: bytes, curve: Curve, group: Group, place: Place) -> Compressed:
    key = parse_compressed(data, curve, degree(group), place)
    if not key.x:
        raise place.refusal("the point at infinity, which is no key")
    return key
