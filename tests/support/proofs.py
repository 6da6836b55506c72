"""Groth16 proofs, forged with a known trapdoor."""

import random

from paircore.curves import curve_named
from tests.support.plain_groups import g1_multiple, g2_multiple


def forged(name, inputs, ic=None):
    """The three files. Knowing every discrete logarithm, C can be solved for."""
    curve, rng = curve_named(name), random.Random(len(inputs))
    # Small logarithms keep the plain arithmetic quick; C's is full-size.
    alpha, beta, gamma, delta, a, b = (rng.randrange(2, 1 << 16) for _ in range(6))
    ic = ic or [rng.randrange(2, 1 << 16) for _ in range(len(inputs) + 1)]
    combination = sum(x * k for x, k in zip([1, *inputs], ic, strict=True))
    c = (a * b - alpha * beta - combination * gamma) * pow(delta, -1, curve.r)

    def g1(k):
        point = g1_multiple(curve, curve.g1, k % curve.r) if k % curve.r else None
        return [str(n) for n in ((*point, 1) if point else (0, 1, 0))]

    def g2(k):
        return [[str(n) for n in c] for c in (*g2_multiple(curve, curve.g2, k), (1, 0))]

    common = {"protocol": "groth16", "curve": name}
    key = {"vk_alpha_1": g1(alpha), "vk_beta_2": g2(beta), "vk_gamma_2": g2(gamma)}
    key |= {"vk_delta_2": g2(delta), "IC": [g1(k) for k in ic], "nPublic": len(inputs)}
    proof = {"pi_a": g1(a), "pi_b": g2(b), "pi_c": g1(c)}
    return common | key, common | proof, [str(x) for x in inputs]
