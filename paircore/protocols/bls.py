"""BLS signatures, verified by a run of jobs: decompress, hash, and one product of pairings."""

from dataclasses import replace

from paircore.curves import Curve
from paircore.formats.compressed import Compressed, compressed_size, parse_compressed
from paircore.formats.pairs import MAX_PAIRS
from paircore.formats.place import Place
from paircore.jobs.hashing import decompressed
from paircore.jobs.multiples import Term, public_sums
from paircore.jobs.pairings import CHECK, pairing_layout
from paircore.jobs.session import Job, Session
from paircore.microcode.groups import G1, G2, Group
from paircore.microcode.groups.roots import degree
from paircore.protocols.hashing import hashed, require_bytes

_BASIC, _AUGMENTED = b"_NUL_", b"_AUG_"  # how the BLS draft's tags end


def verify(
    session: Session, pk: object, sig: object, message: object, tag: bytes
) -> tuple[bool, str | None]:
    """The verdict, and why it is false where no pairing was needed to tell."""
    curve, keys, messages = session.curve, _several(pk, "pk"), _several(message, "message")
    curve.require_degree_12("bls-verify")
    if len(messages) not in (1, len(keys)):
        cause = f"expected one for each key ({len(keys)}) or one for all, but got {len(messages)}"
        raise Place("message").refusal(cause)
    key_group, group = _groups(curve, *keys[0])
    packed_keys = [_parse_key(data, curve.p, key_group, place) for data, place in keys]
    packed = parse_compressed(
        require_bytes(sig, Place("sig")), curve.p, degree(group), Place("sig")
    )
    (negated,) = decompressed(session, group, [replace(packed, larger=not packed.larger)])
    points = decompressed(session, key_group, packed_keys)

    signed = [data for data, _ in messages] * (len(keys) // len(messages))
    if tag.endswith(_BASIC) and len(set(signed)) < len(signed):
        return False, "a message repeats, which a _NUL_ tag forbids"
    if tag.endswith(_AUGMENTED):
        signed = [key + data for (key, _), data in zip(keys, signed, strict=True)]
    elif len(messages) < len(keys):
        terms = [Term(1, point, Place("pk")) for point in points]
        points, signed = public_sums(session, key_group, [terms], trusted=True), signed[:1]
        if points == [None]:
            return False, "the keys add up to infinity"
    pairs = list(zip(points, hashed(session, group, signed, tag), strict=True))
    pairs.append((getattr(curve, key_group.name), negated))
    in_order = (pair if group is G2 else pair[::-1] for pair in pairs)
    rows = [{"p": (p, Place("pairs")), "q": (q, Place("pairs"))} for p, q in in_order]
    job = Job(pairing_layout(session.design), rows, options=CHECK, trusted=True)
    return session.run(job) == [(1,)], None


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
