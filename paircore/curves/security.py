"""How much security a curve offers, allowing for the exTNFS attack of 2016."""

from paircore.curves.curve import Curve
from paircore.curves.families import BLS12, BN

# Bits of security by bits of p: Barbulescu and Duquesne, and the CFRG draft on pairing curves.
_LEVELS = {BN: {254: 100, 446: 128, 462: 134}, BLS12: {381: 126, 443: 128}}


def security(curve: Curve) -> str:
    """The curve's own estimate, or else that of the next smaller size that has one."""
    if curve.security:
        return curve.security
    if not (levels := _LEVELS.get(curve.family)):
        return f"at most {curve.r.bit_length() // 2} bits by its size; no outside review"
    reached = [level for size, level in levels.items() if size <= curve.p.bit_length()]
    ceiling = min(*levels.values(), curve.r.bit_length() // 2)  # Pollard's rho
    estimate = f"{max(reached)} bits or more" if reached else f"at most {ceiling} bits"
    return f"{estimate} by its size; no outside review"


def weakness(curve: Curve) -> str | None:
    """Why it must guard no secret. By its sizes alone: a curve file may claim any security."""
    least_p, level = min(_LEVELS[BN].items())
    p, r = curve.p.bit_length(), curve.r.bit_length()
    if p >= least_p and r >= 2 * level:  # the latter against Pollard's rho
        return None
    return (
        f"{curve.name} is too small to protect anything: its p has {p} bits and its r {r}, "
        f"and {level} bits of security take {least_p} and {2 * level}"
    )
