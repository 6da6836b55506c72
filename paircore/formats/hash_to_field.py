"""From bytes to numbers below p: RFC 9380's hash_to_field, and its expanders."""

import hashlib
from collections.abc import Callable
from functools import partial
from typing import Any

_SECURITY_BITS = 128  # the RFC's k, which bounds the bias of a reduced number
_LONGEST_DST = 255
_OVERSIZE = b"H2C-OVERSIZE-DST-"


def _xmd(new: Callable[[bytes], Any], message: bytes, dst: bytes, length: int) -> bytes:
    if len(dst) > _LONGEST_DST:
        dst = new(_OVERSIZE + dst).digest()
    suffix, padding = dst + bytes([len(dst)]), bytes(new(b"").block_size)
    seed = new(padding + message + length.to_bytes(2) + b"\0" + suffix).digest()
    blocks = [bytes(len(seed))]
    for index in range(1, -(-length // len(seed)) + 1):
        mixed = bytes(a ^ b for a, b in zip(seed, blocks[-1], strict=True))
        blocks.append(new(mixed + bytes([index]) + suffix).digest())
    return b"".join(blocks[1:])[:length]


def _xof(new: Callable[[bytes], Any], message: bytes, dst: bytes, length: int) -> bytes:
    if len(dst) > _LONGEST_DST:
        dst = new(_OVERSIZE + dst).digest(2 * _SECURITY_BITS // 8)
    return bytes(new(message + length.to_bytes(2) + dst + bytes([len(dst)])).digest(length))


DEFAULT_EXPANDER = "XMD:SHA-256"
EXPANDERS = {  # by the names that suites give them; the RFC allows no hash of under 2k bits
    DEFAULT_EXPANDER: partial(_xmd, hashlib.sha256),
    "XMD:SHA-384": partial(_xmd, hashlib.sha384),
    "XMD:SHA-512": partial(_xmd, hashlib.sha512),
    "XMD:SHA3-256": partial(_xmd, hashlib.sha3_256),
    "XMD:SHA3-384": partial(_xmd, hashlib.sha3_384),
    "XMD:SHA3-512": partial(_xmd, hashlib.sha3_512),
    "XOF:SHAKE-128": partial(_xof, hashlib.shake_128),
    "XOF:SHAKE-256": partial(_xof, hashlib.shake_256),
}


def hash_to_field(message: bytes, dst: bytes, expander: str, p: int, count: int) -> list[int]:
    """`count` numbers; an element of Fp2 is two in a row."""
    size = (p.bit_length() + _SECURITY_BITS + 7) // 8
    data = EXPANDERS[expander](message, dst, count * size)
    return [int.from_bytes(data[at : at + size]) % p for at in range(0, len(data), size)]
