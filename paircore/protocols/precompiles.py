"""Ethereum's precompiles, by the C library."""

from collections.abc import Sequence
from functools import partial
from itertools import count

from paircore.curves import Curve
from paircore.errors import InputError, PaircoreError
from paircore.formats.elements import Element, flattened, from_numbers
from paircore.formats.given import Given
from paircore.formats.pairs import MAX_PAIRS
from paircore.formats.place import Place
from paircore.formats.precompile import Precompile
from paircore.jobs.multiples import Term
from paircore.jobs.session import Session
from paircore.microcode.groups import G1, G2, GROUPS
from paircore.microcode.groups.coordinates import degree
from paircore.protocols import kzg
from paircore.protocols.binding import Library
from paircore.protocols.messages import of_point
from paircore.protocols.points import from_uncompressed

_SCALAR_BYTES = 32
_PADDING_BYTES = 16
_PAIR_NUMBERS = 6


def run_precompile(session: Session, precompile: Precompile, given: Given) -> bytes:
    library, pairs = Library(session), len(given.data) // (_PAIR_NUMBERS * precompile.number_bytes)
    if precompile.address.endswith("PAIRING") and pairs > MAX_PAIRS:
        raise given.place.refusal(f"too many pairs: {pairs}, and the limit is {MAX_PAIRS}")
    address = getattr(library.c, f"PCLIB_{precompile.address}")
    out = library.output(library.c.pclib_precompile_bytes(address))
    arguments = out, len(out), library.device, address, library.span(given.data), library.trust()
    explain = partial(_refusal, precompile, given, session.curve)
    if library.call_with(explain, "precompile", *arguments):
        raise given.place["proof"].refusal("false for this commitment, z and y")
    return bytes(out)


def read_terms(
    session: Session, choices: Sequence[Precompile], given: Given
) -> tuple[Precompile, list[Term]]:
    """By the first of the choices whose length and encoding the input has."""
    fitting = [x for x in choices if given.data and len(given.data) % _term_bytes(x) == 0]
    if not fitting and len(choices) > 1:
        takes = ", or ".join(choice.takes for choice in choices)
        raise _wrong_length(choices[0].name, takes, given)
    refusals = []
    for choice in fitting or choices:
        try:
            return choice, _terms(Library(session), choice, given)
        except InputError as refusal:
            refusals.append(refusal)
    raise refusals[0]


def written_point(precompile: Precompile, point: Element) -> bytes:
    numbers = flattened(point) or [0] * _point_numbers(precompile)
    return b"".join(number.to_bytes(precompile.number_bytes) for number in numbers)


def read_point(precompile: Precompile, output: bytes) -> Element:
    size = precompile.number_bytes
    starts = range(0, len(output), size)
    return from_numbers([int.from_bytes(output[at : at + size]) for at in starts])


def _point_numbers(precompile: Precompile) -> int:
    return 2 * degree(GROUPS[precompile.group])


def _term_bytes(precompile: Precompile) -> int:
    return _point_numbers(precompile) * precompile.number_bytes + _SCALAR_BYTES


def _terms(library: Library, precompile: Precompile, given: Given) -> list[Term]:
    group, terms = GROUPS[precompile.group], []
    point, k = map(library.output, (library.point_bytes(group, False), _SCALAR_BYTES))
    source = getattr(library.c, f"PCLIB_{precompile.address}"), library.span(given.data)
    explain = partial(_refusal, precompile, given, library.session.curve)
    for i in count():
        if library.call_with(explain, "precompile_term", point, k, library.device, *source, i):
            break
        if i == MAX_PAIRS:
            raise given.place.refusal(f"too many terms; the limit is {MAX_PAIRS}")
        place = _located(precompile, given, "point", i)[0]
        terms.append(Term(int.from_bytes(bytes(k)), from_uncompressed(bytes(point), group), place))
    return terms


def _wrong_length(name: str, takes: str, given: Given) -> InputError:
    cause = f"invalid input length: {len(given.data)} bytes, and {name} takes {takes}"
    return given.place.refusal(cause)


def _located(
    precompile: Precompile, given: Given, element: str, index: int
) -> tuple[Place, int, int]:
    """An element's name, its first byte, and how many numbers it has."""
    size, numbers, place = precompile.number_bytes, _point_numbers(precompile), given.place
    if element == "number":
        return place["u"], 0, numbers // 2
    if element == "pair_p":
        return place["pairs"][index]["p"], index * _PAIR_NUMBERS * size, 2
    if element == "pair_q":
        return place["pairs"][index]["q"], (index * _PAIR_NUMBERS + 2) * size, 4
    if precompile.address.endswith("ADD"):
        return place["points"][index], index * numbers * size, numbers
    if precompile.address.endswith("MSM") and len(given.data) > _term_bytes(precompile):
        place = place["terms"][index]
    return place[precompile.group], index * _term_bytes(precompile), numbers


def _refusal(
    precompile: Precompile, given: Given, curve: Curve, error: str, element: str, index: int
) -> PaircoreError | None:
    if element == "input" and error == "bad_count":
        return given.place.refusal("too many terms; the limit is 65535")
    if element == "input":
        return _wrong_length(precompile.name, precompile.takes, given)
    if element == "versioned_hash":
        cause = "not that of the commitment: the byte 01, then the rest of its SHA-256"
        return given.place[element].refusal(cause)
    if element in kzg.NAMES:
        return kzg.refusal(error, element, given.place[kzg.NAMES[element]], curve)
    if element not in ("number", "point", "pair_p", "pair_q"):
        return None
    place, first, length = _located(precompile, given, element, index)
    size = precompile.number_bytes
    starts = range(first, first + length * size, size)
    if error == "wrong_padding":
        at = next(at for at in starts if any(given.data[at : at + _PADDING_BYTES]))
        top = f"the top {_PADDING_BYTES} bytes"
        return place.refusal(f"{top} of the number at byte {at} are not zero")
    if element == "number":
        return of_point(error, G1, place, curve)
    numbers = [int.from_bytes(given.data[at : at + size].ljust(size, b"\0")) for at in starts]
    if precompile.address == "BN254_PAIRING" and element == "pair_q":
        numbers = [numbers[at ^ 1] for at in range(length)]
    return of_point(error, G1 if length == 2 else G2, place, curve, from_numbers(numbers))
