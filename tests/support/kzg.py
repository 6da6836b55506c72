"""KZG proofs on BLS12-381 under a known tau, by the definitions."""

from functools import cache
from hashlib import sha256
from random import Random

from py_ecc import optimized_bls12_381 as bls
from py_ecc.bls.g2_primitives import G1_to_pubkey, G2_to_signature

R, TAU, SIZE = bls.curve_order, 0x7A0, 4096


def in_g1(k):
    return bytes(G1_to_pubkey(bls.multiply(bls.G1, k % R)))


def in_g2(k):
    return bytes(G2_to_signature(bls.multiply(bls.G2, k)))


SETUP = in_g2(TAU)


def opening(at_tau, z, y):
    """The arguments of `kzg_verify`, for a polynomial with those two values."""
    proof = in_g1((at_tau - y) * pow(TAU - z, -1, R))
    return {"commitment": in_g1(at_tau), "proof": proof, "z": z.to_bytes(32), "y": y.to_bytes(32)}


@cache
def domain():
    w = pow(7, (R - 1) // SIZE, R)
    return [pow(w, int(f"{i:012b}"[::-1], 2), R) for i in range(SIZE)]


def value_at(values, z):
    terms = (value * x * pow(z - x, -1, R) for value, x in zip(values, domain(), strict=True))
    return sum(terms) * (pow(z, SIZE, R) - 1) * pow(SIZE, -1, R) % R


@cache
def blob_case(seed):
    random = Random(seed)
    values = [R - 1, R - 1, 0, R - 1, *(random.randrange(R) for _ in range(SIZE - 4))]
    blob, at_tau = b"".join(value.to_bytes(32) for value in values), value_at(values, TAU)
    challenge = sha256(b"FSBLOBVERIFY_V1_" + SIZE.to_bytes(16) + blob + in_g1(at_tau))
    z = int.from_bytes(challenge.digest()) % R
    own = opening(at_tau, z, value_at(values, z))
    return {"commitment": own["commitment"], "proof": own["proof"], "blob": blob}


def counted_text(in_first_group):
    """c-kzg's file. Only its first two points of G2 are those of a set-up."""
    g1, g2 = [in_g1(1).hex()] * in_first_group, [in_g2(1).hex(), *[SETUP.hex()] * 64]
    return "\n".join([str(len(g1)), str(len(g2)), *g1, *g2, *g1, ""])


def evaluation_input(commitment, proof, z, y):
    return b"\1" + sha256(commitment).digest()[1:] + z + y + commitment + proof


def constant_opening(y):
    """It holds under every set-up, Ethereum's too."""
    return opening(y, 5, y)
