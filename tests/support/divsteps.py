"""Divsteps on plain integers, and numbers that are hard for the inverter."""

from paircore.machine.inverter import Inverter

_BEAM = 40


def _divstep(level: int, f: int, g: int, odd: int) -> tuple[int, int, int]:
    """`level` is delta - 1/2. It leaves the halving of g to the caller."""
    if odd and level >= 0:
        return -level, g, g - f
    return level + 1, f, g + f * odd


def divsteps_needed(p: int, x: int) -> int:
    level, f, g, steps = 0, p, x, 0
    while g:
        level, f, twice_g = _divstep(level, f, g, g % 2)
        g, steps = twice_g // 2, steps + 1
    return steps


def overshoots(p: int, x: int, inverter: Inverter) -> bool:
    """Whether the closing steps leave the inverse above p, which is rare even for small ones."""
    halvings = inverter.closing_cycles * inverter.divsteps
    level, f, g, d, e = 0, p, x, 0, 1 << halvings
    while g:
        _, d, twice_e = _divstep(level, d, e, g % 2)
        level, f, twice_g = _divstep(level, f, g, g % 2)
        g, e = twice_g // 2, (twice_e + twice_e % 2 * p) // 2
    closed = f * d + (p if e > 0 else 0)  # e is a multiple of p, and halves to one of these
    return closed + -closed * pow(p, -1, 1 << halvings) % (1 << halvings) * p >= p << halvings


def slow_to_invert(p: int, count: int) -> list[int]:
    """Bit n of x decides step n, so a search can pick the steps under which f and g shrink least.

    A state is x so far, the level, and the factors of p and of x in 2^n f and in 2^n g.
    """
    beam = [(0, 0, 1, 0, 0, 1)]
    for n in range(p.bit_length() - 1):
        grown = []
        for low, level, *rows in beam:
            for x in low, low + (1 << n):
                odd = (rows[2] * p + rows[3] * x) >> n & 1
                (after, u, q), (_, v, r) = (_divstep(level, *rows[i::2], odd) for i in (0, 1))
                grown.append((x, after, 2 * u, 2 * v, q, r))
        beam = sorted(grown, key=_size)[-_BEAM:]
    return sorted((x for x, *_ in beam), key=lambda x: divsteps_needed(p, x))[-count:]


def _size(state: tuple[int, ...]) -> float:
    """The coming steps shrink f by about delta more bits than g."""
    _, level, u, v, q, r = state
    return (u * u + v * v) * 2.0 ** -(level + 0.5) + (q * q + r * r) * 2.0 ** (level + 0.5)
