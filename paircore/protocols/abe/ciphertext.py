"""A ciphertext file: a header with the policy and the points, then the data in sealed chunks."""

from __future__ import annotations

import hashlib
import hmac
import struct
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from paircore.curves import Curve
from paircore.formats.elements import Element, flattened
from paircore.formats.place import Place
from paircore.protocols.abe.names import MAX_TEXT
from paircore.protocols.abe.policy import Policy, leaves, parse_policy

MAGIC, VERSION = b"paircore-abe\r\n", 1
CHUNK_BYTES, TAG_BYTES = 1 << 16, 16

_START = struct.Struct(f">{len(MAGIC)}sH32sII")
_MAX_HEADER = 8 * MAX_TEXT  # any policy in UTF-8, and its points on any curve
_HASH_BYTES = 32
_PURPOSE = b"paircore-abe 1 data key"

Read = Callable[[int], bytes]
"""Gives fewer bytes than asked only at the end of the file."""


@dataclass(frozen=True)
class Capsule:
    """What Waters' scheme sends: C', and (C, D) for each leaf of the policy."""

    policy: Policy
    c_prime: Element
    rows: Sequence[tuple[Element, Element]]
    place: Place


@dataclass(frozen=True)
class Header:
    fingerprint: str
    policy: bytes
    points: bytes

    @staticmethod
    def of(fingerprint: str, policy: str, capsule: Capsule, curve: Curve) -> Header:
        points = [capsule.c_prime, *(point for row in capsule.rows for point in row)]
        return Header(fingerprint, policy.encode(), b"".join(_packed(p, curve) for p in points))

    def __bytes__(self) -> bytes:
        sizes = len(self.policy), len(self.points)
        start = _START.pack(MAGIC, VERSION, bytes.fromhex(self.fingerprint), *sizes)
        return start + self.policy + self.points

    @property
    def digest(self) -> bytes:
        return hashlib.sha256(bytes(self)).digest()

    def capsule(self, curve: Curve, place: Place) -> Capsule:
        """Its points are for the back end to check."""
        text = self.policy.decode(errors="surrogateescape")
        policy = parse_policy(text, place["policy"], stored=True)
        width, rows = _width(curve), len(leaves(policy))
        if len(self.points) != (4 + 6 * rows) * width:
            raise place.refusal(f"its points do not fit a policy of {rows} attributes")
        starts = range(0, len(self.points), width)
        numbers = (int.from_bytes(self.points[at : at + width]) for at in starts)
        twos = zip(numbers, numbers, strict=True)
        c_prime = next(twos), next(twos)
        points = [(c, (x, y)) for c, x, y in zip(twos, twos, twos, strict=True)]
        return Capsule(policy, c_prime, points, place)


def read_header(read: Read, place: Place) -> Header:
    """The checksum comes first, so that a damaged policy is never taken for a key's failing it."""
    start = read(_START.size)
    if not start.startswith(MAGIC):
        raise place.refusal(
            "not a ciphertext from `paircore abe encrypt`, or changed at its start; "
            "the arguments are PUB KEY IN OUT"
        )
    if len(start) < _START.size:
        raise place.refusal("cut short in its header")
    _, version, fingerprint, policy_bytes, point_bytes = _START.unpack(start)
    if version != VERSION:
        cause = f"{version}, and this release reads version {VERSION}; update paircore"
        raise place["version"].refusal(cause)
    if policy_bytes + point_bytes > _MAX_HEADER:
        raise place.refusal("damaged: its header claims an impossible size")
    header = Header(fingerprint.hex(), read(policy_bytes), read(point_bytes))
    if read(_HASH_BYTES) != header.digest:
        raise place.refusal("damaged or cut short: its header does not match its checksum")
    return header


def sealed(header: Header, secret: Element, curve: Curve, read: Read) -> Iterator[bytes]:
    """The whole file. Only the last chunk is short, if need be empty."""
    (cipher, commitment), digest = _derived(header, secret, curve), header.digest
    yield bytes(header) + digest + commitment
    for nonce, chunk in _chunks(read, CHUNK_BYTES):
        yield cipher.encrypt(nonce, chunk, digest)


def opened(
    header: Header, secret: Element, curve: Curve, read: Read, place: Place
) -> Iterator[bytes]:
    """The data that follows `read_header`. It is whole only once the iteration has ended."""
    (cipher, commitment), digest = _derived(header, secret, curve), header.digest
    if not hmac.compare_digest(read(_HASH_BYTES), commitment):
        raise place.refusal("does not open: its header or the key was changed, or it is cut short")
    for index, (nonce, chunk) in enumerate(_chunks(read, CHUNK_BYTES + TAG_BYTES)):
        try:
            yield cipher.decrypt(nonce, chunk, digest)
        except InvalidTag:
            raise place["chunks"][index].refusal("changed, moved, cut short or extended") from None


def _chunks(read: Read, size: int) -> Iterator[tuple[bytes, bytes]]:
    """Each with a nonce that fixes its position and marks the end (Hoang et al.'s STREAM)."""
    for index in count():
        chunk = read(size)
        is_last = len(chunk) < size
        yield index.to_bytes(11) + bytes([is_last]), chunk
        if is_last:
            return


def _derived(header: Header, secret: Element, curve: Curve) -> tuple[ChaCha20Poly1305, bytes]:
    """The commitment keeps a sender from showing different data to different keys."""
    derivation = HKDF(SHA256(), 2 * _HASH_BYTES, salt=header.digest, info=_PURPOSE)
    material = derivation.derive(_packed(secret, curve))
    return ChaCha20Poly1305(material[:_HASH_BYTES]), material[_HASH_BYTES:]


def _width(curve: Curve) -> int:
    return (curve.p.bit_length() + 7) // 8


def _packed(element: Element, curve: Curve) -> bytes:
    return b"".join(number.to_bytes(_width(curve)) for number in flattened(element))
