"""Signed-digit forms of public exponents."""


def signed_digits(number: int, width: int = 2) -> list[int]:
    """Odd digits below 2^(width - 1) in magnitude, or zero; the highest first."""
    digits = []
    while number:
        digit = 0
        if number % 2:
            digit = (number + (1 << width - 1)) % (1 << width) - (1 << width - 1)
        digits.append(digit)
        number = (number - digit) // 2
    digits.reverse()
    if digits[:3] == [1, 0, -1]:  # the same weight, one doubling shorter
        digits[:3] = [1, 1]
    return digits


def runs(digits: list[int]) -> list[tuple[int, int]]:
    """After the leading digit: (doublings, the digit then added); only the last digit can be 0."""
    steps, doublings = [], 0
    for digit in digits[1:]:
        doublings += 1
        if digit:
            steps.append((doublings, digit))
            doublings = 0
    return [*steps, (doublings, 0)] if doublings else steps


def rising_runs(number: int) -> list[tuple[int, int]]:
    """From the lowest nonzero digit up: (doublings since the one before, the digit)."""
    steps, last = [], 0
    for place, digit in enumerate(reversed(signed_digits(number))):
        if digit:
            steps.append((place - last, digit))
            last = place
    return steps
