"""Inputs for the pairing precompiles."""

from paircore.curves import curve_named
from tests.support.plain_groups import g1_multiple, g2_multiple

CURVES = {
    "eip197": curve_named("bn254"),
    "eip2537": curve_named("bls12-381"),
    "eip2539": curve_named("bls12-377"),
}


def encoded(format, *pairs):
    size, order = (32, -1) if format == "eip197" else (64, 1)
    numbers = [n for p, (x, y) in pairs for n in (*p, *x[::order], *y[::order])]
    return b"".join(number.to_bytes(size) for number in numbers)


def balanced(format, error=0):
    """e(6 G1, G2) e(-2 G1, (3 + error) G2)"""
    curve = CURVES[format]
    left = g1_multiple(curve, curve.g1, 6), curve.g2
    right = g1_multiple(curve, curve.g1, curve.r - 2), g2_multiple(curve, curve.g2, 3 + error)
    return encoded(format, left, right)


PUBLIC_FILES = {
    "bn254-add": ["eip196/bn256Add.json", "eip196/fail-bn256Add.json"],
    "bn254-mul": ["eip197/bn256ScalarMul.json"],
    "bn254-pairing": ["eip197/bn256Pairing.json"],
} | {
    f"bls12-{name}": [
        f"eip2537/{kind}{x}_bls.json" for x in stems.split() for kind in ("", "fail-")
    ]
    for name, stems in {
        "g1add": "add_G1",
        "g2add": "add_G2",
        "g1msm": "mul_G1 msm_G1",
        "g2msm": "mul_G2 msm_G2",
        "pairing": "pairing_check",
        "map-fp-to-g1": "map_fp_to_G1",
        "map-fp2-to-g2": "map_fp2_to_G2",
    }.items()
}
