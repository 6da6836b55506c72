"""Other people's figures, as they published them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Published:
    """A 130 nm design in Table 5 of Fan et al.; neither used the SG13G2 library."""

    system: str
    curve: str
    pairing: str
    kge: float
    mhz: float
    milliseconds: float
    cycles: int | None = None


ASICS = (
    Published("Fan et al.", "bn258", "r-ate", 183, 204, 2.91, 592_976),
    Published("Fan et al.", "bn258", "ate", 183, 204, 4.22, 861_724),
    Published("Kammler et al.", "bn256d", "r-ate", 97, 338, 15.8),
    Published("Kammler et al.", "bn256d", "ate", 97, 338, 22.8),
)
FASTEST_ASICS = tuple(design for design in ASICS if design.pairing == "r-ate")

FAN_CURVE = "bn258"
FAN_REGISTER_KGE, FAN_CONTROLLER_KGE = 70, 25  # of their total; the controller has the program ROM
FAN_CYCLES = {
    "Fp product": 23,
    "2T": 574,
    "T+Q": 984,
    "l(T,T)": 422,
    "l(T,Q)": 260,
    "f^2": 1541,
    "f*l": 1239,
    "final exponentiation": 281_558,
} | {design.pairing: design.cycles for design in ASICS if design.cycles}
"""Their Table 4, and the multiplier's time from their section 5."""


@dataclass(frozen=True)
class Software:
    """One paper's figures on one processor, by the names of our operations."""

    system: str
    curve: str
    mhz: float
    gt_power: str
    cycles: Mapping[str, float]
    prints_times: bool = False  # and not cycles


def _acar(fields: Sequence[Sequence[float]], pairings: Sequence[float]) -> dict[str, float]:
    """Their ARM rows: microseconds in each field, and milliseconds per pairing, at 1 GHz.

    On bn254n, our copy of the paper cuts off digits of six inversions and Fp12 operations. They are
    restored from its I/M ratios and from the quotation in Sanchez et al.
    """
    cycles: dict[str, float] = {
        f"{field}-{operation}": round(time * 1e3)
        for field, row in zip(("fp", "fp2", "fp6", "fp12"), fields, strict=True)
        for operation, time in zip(("add", "multiply", "square", "invert"), row, strict=True)
    }
    for (name, pairs), time in zip(_ACAR_PAIRINGS.items(), pairings, strict=True):
        cycles[name] = round(time * 1e6) * pairs
    return cycles


_ACAR_PAIRINGS = {
    "pairing": 1,
    "affine-pairing": 1,
    "affine-20-at-once": 20,
    "fixed-20-at-once": 20,
    "affine-product-of-20": 20,
    "fixed-product-of-20": 20,
    "final-exponentiation": 1,
}


def _summary(*cycles: float) -> dict[str, float]:
    names = ("pairing", "final-exponentiation", "miller-loop", "fp2-square", "fp2-multiply")
    return dict(zip((*names, "fp2-add", "fp2-invert"), cycles, strict=False))


def _protocols(table5: Sequence[int], table6: Sequence[int]) -> dict[str, float]:
    """From thousands of cycles."""
    names = ["g1-wnaf", "g1-glv", "g1-comb", "g2-wnaf", "g2-gs", "g2-comb"]
    names += ["gt-wnaf", "gt-gs", "gt-comb"]
    names += ["abe-keygen", "abe-encrypt", "abe-decrypt", "abe-decrypt-threshold"]
    return {name: 1000 * n for name, n in zip(names, (*table5, *table6), strict=True)}


def on_cores(operation: str, cores: int) -> str:
    return operation if cores == 1 else f"{operation}-on-{cores}"


def _by_cores(ate: Sequence[float], weil: Sequence[float], unit: int = 1) -> dict[str, float]:
    """Each row of Aranha et al. ends at 8 threads, and some start after 1."""
    return {
        on_cores(name, cores): figure if unit == 1 else round(figure * unit)
        for name, row in (("pairing", ate), ("beta-weil", weil))
        for cores, figure in zip((1, 2, 4, 8)[-len(row) :], row, strict=True)
    }


def _aranha(cpu: str, mhz: int, rows: Mapping[str, Sequence[Sequence[float]]]) -> list[Software]:
    """Table 10, in millions of cycles. Past a processor's cores, they estimated the figures."""
    return [
        Software(f"Aranha et al., {cpu}", curve, mhz, "peer", _by_cores(ate, weil, 10**6))
        for curve, (ate, weil) in rows.items()
    ]


SOFTWARE = (
    # Acar et al., Tables 2 and 4.
    Software(
        "Acar et al., Cortex-A9",
        "bn254n",
        1000,
        "exact",
        _acar(
            [
                (0.67, 1.72, 1.68, 18.35),
                (1.42, 8.18, 5.20, 26.61),
                (4.43, 69.83, 48.24, 136.68),
                (9.00, 228.27, 161.43, 379.09),
            ],
            (55.19, 51.01, 50.71, 46.06, 17.44, 12.72, 24.69),
        ),
        prints_times=True,
    ),
    Software(
        "Acar et al., Cortex-A9",
        "bn446",
        1000,
        "exact",
        _acar(
            [
                (1.17, 4.01, 3.92, 35.85),
                (2.37, 17.24, 10.84, 54.23),
                (7.77, 152.79, 109.74, 302.34),
                (15.65, 498.58, 364.34, 846.21),
            ],
            (195.56, 184.28, 183.54, 167.83, 62.33, 46.50, 86.75),
        ),
        prints_times=True,
    ),
    Software(
        "Acar et al., Core 2 x86-64",
        "bn254n",
        2400,
        "exact",
        {
            "affine-pairing": 14_125_439,
            "affine-20-at-once": 20 * 13_697_623,
            "fixed-20-at-once": 20 * 12_491_536,
            "affine-product-of-20": 20 * 4_688_080,
            "fixed-product-of-20": 20 * 3_466_350,
            "final-exponentiation": 6_633_846,
        },
    ),
    # Beuchat et al., Table 3.
    Software(
        "Beuchat et al., Core i7",
        "bn254b",
        2800,
        "exact",
        _summary(2_330_000, 1_000_000, 1_330_000, 342, 435),
    ),
    # Sanchez et al., Tables 4 to 6: the rows with NEON.
    Software(
        "Sanchez et al., Cortex-A9",
        "bn254n",
        1400,
        "peer",
        _summary(9_477_000, 3_794_000, 5_758_000, 2_000, 2_290, 160, 60_370)
        | _protocols(
            (676, 1698, 556, 1493, 2933, 1214, 1827, 4102, 1863), (15333, 24167, 43980, 50808)
        ),
    ),
    Software(
        "Sanchez et al., Cortex-A15",
        "bn254n",
        1700,
        "peer",
        # Their encryption figure looks misprinted: by Table 5, its operations add up to more.
        _summary(5_838_000, 2_353_000, 3_388_000, 860, 1_360, 140, 29_010)
        | _protocols((337, 822, 251, 797, 1571, 636, 1125, 2522, 1121), (7617, 7634, 26638, 31161)),
    ),
    *_aranha(
        "Core i5-540M",
        2530,
        {
            "kss18-508": ((23.40, 20.91, 19.75, 19.17), (15.04, 9.18)),
            "bn638": ((23.22, 17.28, 14.63, 13.40), (16.65, 11.17)),
            "bls12-638": ((18.67, 15.15, 13.49, 12.58), (19.38, 10.80, 7.24)),
            "bls24-477": ((26.32, 24.00, 22.82, 22.27), (17.83, 10.26)),
        },
    ),
    *_aranha(
        "Core i7-2630QM",
        2000,
        {
            "kss18-508": ((17.73, 15.76, 14.95, 14.52), (11.36, 6.97)),
            "bn638": ((17.43, 13.00, 10.98, 10.05), (12.58, 8.45)),
            "bls12-638": ((14.08, 11.41, 10.11, 9.48), (14.58, 8.13, 5.47)),
            "bls24-477": ((19.97, 18.27, 17.21, 16.86), (13.75, 7.90)),
        },
    ),
)

BEUCHAT_CURVE = "bn254b"
BEUCHAT_COUNTS = {
    "miller-loop": (1952, 568, 6912, 0, 400),
    "final-exponentiation": (403, 1719, 7021, 1, 898),
    "pairing": (2355, 2287, 13933, 1, 1298),
}
"""Their Table 2, in Fp2: products, squares, additions, inversions and products by xi."""

ARANHA_BASE = "kss18-508"  # whose serial optimal ate pairing their speed-ups are against
ARANHA_COUNTS = {
    "kss18-508": (13168 + 534, 23821, 8),
    "bn638": (16387 + 166, 7218, 4),
    "bls12-638": (10865, 8464, 6),
    "bls24-477": (14927, 25412, 10),
}
"""Their Table 7: Fp products in the Miller loop with its final step, and in the final
exponentiation. The inversions are from their text."""

ARANHA_ESTIMATES = {
    "kss18-508": _by_cores((1.00, 1.17, 1.28, 1.33), (0.47, 0.91, 1.54, 2.51)),
    "bn638": _by_cores((1.02, 1.36, 1.61, 1.76), (0.41, 0.81, 1.42, 2.16)),
    "bls12-638": _by_cores((1.26, 1.56, 1.76, 1.88), (0.64, 1.25, 2.20, 3.29)),
    "bls24-477": _by_cores((0.93, 1.05, 1.12, 1.14), (0.40, 0.78, 1.49, 2.39)),
}
"""Their Table 8."""
