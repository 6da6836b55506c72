"""Compressed points in the ZCash encoding: x, big-endian, under three flag bits."""

from dataclasses import dataclass

from paircore.curves import Curve
from paircore.formats.place import Place

_COMPRESSED, _INFINITY, _LARGER = 0x80, 0x40, 0x20
_FLAG_BITS = 3


@dataclass(frozen=True)
class Compressed:
    x: tuple[int, ...]  # lowest coefficient first; none at infinity
    larger: bool  # of the two values of y, comparing the highest coefficients first
    place: Place


def compressed_size(p: int, degree: int) -> int:
    """In bytes, where x has `degree` coefficients."""
    return degree * ((p.bit_length() + _FLAG_BITS + 7) // 8)


def require_compressed(data: bytes, curve: Curve, place: Place) -> None:
    """Both coordinates in G1 are as long as x alone in G2, so the length does not tell."""
    size = (curve.p.bit_length() + 7) // 8
    degree = {2 * size: 1, 4 * size: 2}.get(len(data))
    if degree is None or data[0] & _COMPRESSED:
        return
    x, y = int.from_bytes(data[:size]), int.from_bytes(data[size:])
    if degree == 2 or curve.holds((x, y)):
        advice = f"give its compressed form, of {compressed_size(curve.p, degree)} bytes"
        raise place.refusal(f"{len(data)} bytes: an uncompressed point of G{degree}; {advice}")


def parse_compressed(data: bytes, curve: Curve, degree: int, place: Place) -> Compressed:
    """The job that decompresses x checks its range."""
    require_compressed(data, curve, place)
    if len(data) != (expected := compressed_size(curve.p, degree)):
        raise place.refusal(f"{len(data)} bytes; a compressed point of G{degree} has {expected}")
    flags = data[0] & (_COMPRESSED | _INFINITY | _LARGER)
    body, size = bytes([data[0] ^ flags]) + data[1:], compressed_size(curve.p, 1)
    if not flags & _COMPRESSED:
        raise place.refusal("wrong flags: the top bit, which marks a compressed point, is clear")
    if flags & _INFINITY:
        if flags & _LARGER or any(body):
            raise place.refusal("the flag for infinity is set, but so are stray bits")
        return Compressed((), False, place)
    x = tuple(int.from_bytes(body[at : at + size]) for at in reversed(range(0, len(body), size)))
    return Compressed(x, bool(flags & _LARGER), place)
