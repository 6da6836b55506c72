"""BLS keys and signatures, made by py_ecc."""

from functools import cache, reduce
from hashlib import sha256

from py_ecc import optimized_bls12_381 as ecc
from py_ecc.bls.g2_primitives import G1_to_pubkey, G2_to_signature
from py_ecc.bls.hash_to_curve import hash_to_G1, hash_to_G2

OTHER = {"g1": "g2", "g2": "g1"}
PACK = {"g1": G1_to_pubkey, "g2": G2_to_signature}


def tag(keys, scheme="POP"):
    return f"BLS_SIG_BLS12381{OTHER[keys].upper()}_XMD:SHA-256_SSWU_RO_{scheme}_"


def key(keys, secret):
    return PACK[keys](ecc.multiply(getattr(ecc, keys.upper()), secret))


def unpacked(point):
    """In the uncompressed ZCash encoding."""
    coefficients = (getattr(c, "coeffs", [c])[::-1] for c in ecc.normalize(point))
    return b"".join(int(number).to_bytes(48) for each in coefficients for number in each)


def uncompressed(keys, secret):
    return unpacked(ecc.multiply(getattr(ecc, keys.upper()), secret))


@cache
def hashed(keys, message, dst):
    return (hash_to_G2 if keys == "g1" else hash_to_G1)(message, dst.encode(), sha256)


def sign(keys, signed, scheme="POP"):
    """The aggregate for each (secret, message)."""
    points = (ecc.multiply(hashed(keys, m, tag(keys, scheme)), secret) for secret, m in signed)
    return PACK[OTHER[keys]](reduce(ecc.add, points))
