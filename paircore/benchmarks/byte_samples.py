"""Valid inputs for calls of the C library, as calls.c and the peers' drivers take them."""

from functools import cache
from itertools import accumulate

from paircore.benchmarks import samples
from paircore.curves import Curve
from paircore.curves.groups import add
from paircore.formats.elements import Element, flattened
from paircore.machine.bits import ceiling
from paircore.microcode.groups import G1, G2, Group
from paircore.microcode.groups.coordinates import degree
from paircore.protocols.messages import COMPRESSED
from paircore.protocols.points import to_uncompressed

CURVE = "bls12-381"  # of all but the Groth16 proof
TERMS, KEYS, BATCH = 128, 512, 64

_FLAG_BITS, _LARGER = 3, 0x20
_TAG = b"BLS_SIG_BLS12381G2_XMD:SHA-256_SSWU_RO_POP_"
_MESSAGE = bytes(range(32))
# The peers need it too, and only a target can hash to the curve. It is what `bls-sign` gives.
_SIGNATURE = bytes.fromhex(
    "b6af6a158da988cf81d540826223dde6081004bf7446a6401e97e3da2d82eb927f3d66222abce88649988564893fb704"
    "006f075116a07b444280b7d7e32bfbe55e7c60dd9993c7264cb97e644bdd13491e0687d649fd8471d173097d83af6db2"
)

Strings = tuple[bytes, ...]


def whole(curve: Curve, point: Element, group: Group = G1) -> bytes:
    number = ceiling(curve.p.bit_length() + _FLAG_BITS, 8)
    data = to_uncompressed(point, group, 2 * degree(group) * number)
    assert data
    return data


def compressed(curve: Curve, point: Element, group: Group = G1) -> bytes:
    data, top_of_y = whole(curve, point, group), flattened(point)[-1]
    flags = COMPRESSED | _LARGER * (top_of_y > curve.p // 2)
    return bytes([data[0] | flags]) + data[1 : len(data) // 2]


def _scalar(curve: Curve, k: int) -> bytes:
    return k.to_bytes(ceiling(curve.r.bit_length(), 8))


def _secret(curve: Curve) -> int:
    return samples.numbers("secret", 1, curve.r)[0]


def _multiples(curve: Curve, k: int, count: int) -> list[Element]:
    """k, 2k and so on times the generator of G1."""
    x, y = samples.in_g1(curve, k)
    points = accumulate([(curve.field(x), curve.field(y))] * count, add)
    return [(x.re, y.re) for x, y in filter(None, points)]


def signing(curve: Curve) -> Strings:
    return _TAG, _scalar(curve, _secret(curve)), _MESSAGE


@cache
def signed(curve: Curve) -> Strings:
    return _TAG, compressed(curve, samples.in_g1(curve, _secret(curve))), _MESSAGE, _SIGNATURE


@cache
def signed_by_many(curve: Curve) -> Strings:
    """The keys are uncompressed, and add up to the one that signed."""
    k = _secret(curve) * pow(KEYS * (KEYS + 1) // 2, -1, curve.r)
    return _TAG, _MESSAGE, _SIGNATURE, *(whole(curve, key) for key in _multiples(curve, k, KEYS))


def batch(curve: Curve) -> Strings:
    """A seed, and then one signature many times over: the library does not look for repeats."""
    tag, *item = signed(curve)
    return tag, bytes(32), *(part for part in item for _ in range(BATCH))


@cache
def opening(curve: Curve) -> Strings:
    """Whoever knows tau can open any commitment to any value."""
    tau, commitment, z, y = samples.numbers("kzg", 4, curve.r)
    proof = (commitment - y) * pow(tau - z, -1, curve.r)
    first, last = (compressed(curve, samples.in_g1(curve, k)) for k in (commitment, proof))
    setup = compressed(curve, samples.in_g2(curve, tau), G2)
    return setup, first, _scalar(curve, z), _scalar(curve, y), last


@cache
def terms(curve: Curve) -> Strings:
    k, *scalars = samples.numbers("msm", 1 + TERMS, curve.r)
    points = (whole(curve, point) for point in _multiples(curve, k, TERMS))
    return *points, *(_scalar(curve, scalar) for scalar in scalars)


@cache
def groth16(curve: Curve) -> Strings:
    """The key, the proof and the inputs, in the plain format and uncompressed."""
    key, proof, inputs = samples.groth16_case(curve)
    named = {**key.named, **proof.named}

    def joined(**groups: Group) -> bytes:
        return b"".join(whole(curve, named[name][0], group) for name, group in groups.items())

    ic = b"".join(whole(curve, point) for point, _ in key.ic)
    numbers = b"".join(_scalar(curve, k) for k in inputs.numbers)
    return joined(alpha=G1, beta=G2, gamma=G2, delta=G2) + ic, joined(a=G1, b=G2, c=G1), numbers
