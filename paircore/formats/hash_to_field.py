"""From bytes to numbers below p: RFC 9380's hash_to_field, with SHA-256."""

from __future__ import annotations

from hashlib import sha256

from paircore.formats.place import Place

_SECURITY_BITS = 128  # the RFC's k, which bounds the bias of a reduced number
_LONGEST_DST = 255


def hash_to_field(message: bytes, dst: bytes, p: int, count: int) -> list[int]:
    """`count` numbers; an element of Fp2 is two in a row."""
    size = (p.bit_length() + _SECURITY_BITS + 7) // 8
    data = expand_message_xmd(message, dst, count * size)
    return [int.from_bytes(data[at : at + size]) % p for at in range(0, len(data), size)]


def require_dst(dst: bytes) -> None:
    if not dst:
        raise Place("dst").refusal("empty; RFC 9380 requires a domain separation tag")


def expand_message_xmd(message: bytes, dst: bytes, length: int) -> bytes:
    require_dst(dst)
    if len(dst) > _LONGEST_DST:
        dst = sha256(b"H2C-OVERSIZE-DST-" + dst).digest()
    suffix, padding = dst + bytes([len(dst)]), bytes(sha256().block_size)
    seed = sha256(padding + message + length.to_bytes(2) + b"\0" + suffix).digest()
    blocks = [bytes(len(seed))]
    for index in range(1, -(-length // len(seed)) + 1):
        mixed = bytes(a ^ b for a, b in zip(seed, blocks[-1], strict=True))
        blocks.append(sha256(mixed + bytes([index]) + suffix).digest())
    return b"".join(blocks[1:])[:length]
