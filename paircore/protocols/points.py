"""Points on bytes, by the C library."""

from collections.abc import Sequence

from paircore.formats.elements import Element, flattened, from_numbers
from paircore.formats.given import Given
from paircore.formats.place import Place
from paircore.jobs.session import Session
from paircore.microcode.groups import G1, G2, Group
from paircore.microcode.groups.coordinates import degree
from paircore.protocols.binding import Library
from paircore.protocols.messages import COMPRESSED

_INFINITY, _FLAG_BITS = 0x40, 3


def group_of(session: Session, point: Given, noun: str, likely: Group = G1) -> Group:
    """By its length. Uncompressed in G1 is as long as compressed in G2, and there the flag tells.

    Where the flag is clear and G2 is `likely`, it is the flag that is wrong.
    """
    library, size = Library(session), len(point.data)
    short, long = (library.point_bytes(group) for group in (G1, G2))
    if size not in (short, long, 2 * long):
        sizes = f"{short} in G1, or {long} in G2"
        cause = f"{size} bytes; a compressed {noun} on {session.curve.name} has {sizes}"
        raise point.place.refusal(cause)
    if size == long and not point.data[0] & COMPRESSED:
        return likely
    return G1 if size == short else G2


def converted(
    session: Session, group: Group, points: Sequence[Given], *, compressed: bool
) -> list[bytes]:
    library = Library(session, point=group)
    size = library.point_bytes(group, compressed)
    out, given = library.output(size * len(points)), (library.spans(points), len(points))
    library.call(
        "convert", out, size, library.device, degree(group), *given, library.trust(), point=points
    )
    return [bytes(out[at : at + size]) for at in range(0, len(out), size)]


def total(
    session: Session,
    group: Group,
    points: Sequence[Given],
    scalars: Sequence[int] | None = None,
    *,
    compressed: bool,
    trusted: bool = False,
) -> bytes:
    """The sum of the points, each times its public scalar if there are any."""
    library = Library(session, point=group)
    out, lists = library.output(library.point_bytes(group, compressed)), [points]
    if scalars is not None:
        r, size = session.curve.r, library.scalar_bytes
        terms = zip(scalars, points, strict=True)
        lists.append([Given((k % r).to_bytes(size), point.place) for k, point in terms])
    given = degree(group), *map(library.spans, lists), len(points), library.trust(trusted)
    function = "add" if scalars is None else "msm"
    library.call(function, out, len(out), library.device, *given, point=points)
    return bytes(out)


def sum_of_results(session: Session, group: Group, points: Sequence[Element]) -> Element:
    """Of earlier jobs, so they are not validated again."""
    if len(points) == 1:
        return points[0]
    size = Library(session).point_bytes(group, compressed=False)
    given = [Given(to_uncompressed(x, group, size) or b"", Place("result")) for x in points]
    return from_uncompressed(total(session, group, given, compressed=False, trusted=True), group)


def to_uncompressed(point: Element, group: Group, size: int) -> bytes | None:
    """In `size` bytes. None if a number leaves no room for the flags."""
    numbers = flattened(point)
    if not numbers:
        return bytes([_INFINITY]).ljust(size, b"\0")
    each = size // len(numbers)
    if max(numbers) >> 8 * each - _FLAG_BITS:
        return None
    return b"".join(number.to_bytes(each) for number in _upper_first(numbers, group))


def from_uncompressed(data: bytes, group: Group) -> Element:
    if data[0] & _INFINITY:
        return None
    each = len(data) // (2 * degree(group))
    numbers = [int.from_bytes(data[at : at + each]) for at in range(0, len(data), each)]
    return from_numbers(_upper_first(numbers, group))


def _upper_first(numbers: Sequence[int], group: Group) -> list[int]:
    return [numbers[at ^ degree(group) - 1] for at in range(len(numbers))]
