"""Widths and digits of signed integers, and bounds on them."""

from collections.abc import Iterable, Iterator

Bounds = tuple[int, ...]  # magnitudes, one for each coefficient


def signed_bits(magnitude: int) -> int:
    return magnitude.bit_length() + 1


def widths(bounds: Iterable[int]) -> tuple[int, ...]:
    return tuple(map(signed_bits, bounds))


def ceiling(numerator: int, denominator: int) -> int:
    return -(-numerator // denominator)


def scaled(bounds: Bounds, factor: int) -> Bounds:
    return tuple(bound * factor for bound in bounds)


def largest(cases: Iterable[Bounds]) -> Bounds:
    return tuple(map(max, zip(*cases, strict=True)))


def signed_digits(number: int) -> Iterator[tuple[int, int]]:
    """(position, 1 or -1) for the fewest signed powers of two that add up to the number."""
    while number:
        position = (number & -number).bit_length() - 1
        # Three is 2 + 1 rather than 4 - 1: as short, with no negative row.
        rest = number >> position
        digit = rest // 3 if abs(rest) == 3 else 2 - rest % 4
        yield position, digit
        number -= digit << position
