"""Other people's figures, as they published them."""

from __future__ import annotations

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
