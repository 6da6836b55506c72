"""Elements of G1, G2 and GT, as JSON and as the numbers that a job takes and gives."""

from collections.abc import Sequence

from paircore.curves import G1, G2
from paircore.formats.numbers import NumberReader, to_hex
from paircore.formats.pairs import read_g1, read_g2
from paircore.formats.place import Place, require_list

GT = tuple[int, ...]
Element = G1 | G2 | GT | None
"""None is the point at infinity."""

GT_NUMBERS = 12


def read_gt(value: object, place: Place, numbers: NumberReader) -> GT:
    shape = f"a list of {GT_NUMBERS} numbers"
    return numbers.read_all(require_list(value, place, shape, GT_NUMBERS), place)


READERS = {"g1": read_g1, "g2": read_g2, "gt": read_gt}


def to_json(element: Element, p: int) -> list[object] | None:
    if element is None:
        return None
    return [to_hex(part, p) if isinstance(part, int) else to_json(part, p) for part in element]


def flattened(element: Element) -> list[int]:
    """Nothing, for infinity."""
    return [n for part in element or () for n in ([part] if isinstance(part, int) else part)]


def from_numbers(numbers: Sequence[int]) -> Element:
    """A point of zeros is infinity, since it lies on no curve here. GT has no such element."""
    if len(numbers) != GT_NUMBERS and not any(numbers):
        return None
    if len(numbers) == 4:
        return (numbers[0], numbers[1]), (numbers[2], numbers[3])
    return tuple(numbers)
