"""From a target's fault to a message that names the input. The target alone decides to refuse."""

from collections.abc import Iterable
from typing import Any

from paircore.curves import G1, G2, Curve, built_in_curves
from paircore.curves.groups import multiple
from paircore.errors import MismatchError, PaircoreError
from paircore.formats.elements import flattened
from paircore.formats.place import Named, Place
from paircore.jobs.fields import element
from paircore.jobs.layout import Layout, Piece
from paircore.jobs.task import Answer, Target
from paircore.machine.isa import IO_WORD_BITS, Fault
from paircore.microcode import groups
from paircore.microcode.groups.elements import OFF_CURVE, OUTSIDE

_GROUP_OF = {faults[g]: g for faults in (OFF_CURVE, OUTSIDE) for g in (groups.G1, groups.G2)}


def require_sendable(piece: Piece, curve: Curve, integer_words: int) -> None:
    """Refuses only what the words cannot carry. The target checks the range of the rest."""
    if piece.field.group is groups.G2 and piece.field.flags:
        for i, coordinate in enumerate(piece.value or ()):
            if len(coordinate) != curve.twist_degree:
                expected = f"on {curve.name} a coordinate has {curve.twist_degree} numbers"
                raise piece.place[i].refusal(f"a list of {len(coordinate)}; {expected}")
    if max(piece.numbers, default=0) >> integer_words * IO_WORD_BITS:
        raise _refusal(Fault.OUT_OF_RANGE, piece, curve)


def explain(
    answer: Answer, layout: Layout, pieces: Iterable[Piece], target: Target
) -> PaircoreError:
    curve, taken, end = target.design.curve, [], 0
    if answer.fault < Fault.OUT_OF_RANGE or answer.fault is Fault.ALERT:
        return MismatchError(f"the job stopped with the fault {answer.fault.name.lower()}")
    for piece in pieces:
        taken.append(piece)
        end += len(piece.numbers) * target.integer_words + len(piece.flags)
        if end >= answer.words_taken:
            break
    group = _GROUP_OF.get(answer.fault)
    if points := [piece for piece in taken if group and piece.field.group is group and piece.value]:
        *earlier, last = points[-layout.checked_together :]
        taken.append(next((x for x in earlier if _fault_of(x, curve) is answer.fault), last))
    return _refusal(answer.fault, taken[-1], curve)


def _fault_of(piece: Piece, curve: Curve) -> Fault:
    """Of a finite point, to tell it from others that the job checked at the same time."""
    group, numbers = piece.field.group, flattened(piece.value)
    assert group
    number = (lambda n: curve.field(*n)) if group is groups.G1 else curve.twist_number
    b, size = curve.field(curve.b) if group is groups.G1 else curve.twist_b, len(numbers) // 2
    x, y = number(numbers[:size]), number(numbers[size:])
    if y * y != x * x * x + b:
        return OFF_CURVE[group]
    return Fault.NONE if multiple((x, y), curve.r) is None else OUTSIDE[group]


def _is_in_g1(p: G1, curve: Curve) -> bool:
    return multiple((curve.field(p[0]), curve.field(p[1])), curve.r) is None


def _is_in_g2(q: G2, curve: Curve) -> bool:
    return multiple((curve.twist_number(q[0]), curve.twist_number(q[1])), curve.r) is None


def cause_of(fault: Fault, curve: Curve) -> str:
    return {
        Fault.OUT_OF_RANGE: f"out of range: not below the modulus p of {curve.name}",
        Fault.NOT_ON_CURVE: f"not on the curve {curve.name}",
        Fault.NOT_ON_TWIST: f"not on the twist of {curve.name}",
        Fault.NOT_IN_G1: "on the curve, but outside the subgroup G1",
        Fault.NOT_IN_G2: "on the twist, but outside the subgroup G2",
        Fault.REFUSED: f"not in the subgroup GT of {curve.name}",
    }[fault]


def refusal_of_point(
    fault: Fault, group: groups.Group, point: Named, curve: Curve
) -> PaircoreError:
    return _refusal(fault, Piece(element(curve, "point", group), *point, (), ()), curve)


def _refusal(fault: Fault, piece: Piece, curve: Curve) -> PaircoreError:
    group, place = piece.field.group, piece.place
    cause = cause_of(fault, curve) * (fault is not Fault.REFUSED or group is groups.GT)
    if fault is Fault.OUT_OF_RANGE and group:
        place = _out_of_range(piece.value, place, curve.p) or place
    if group and piece.field.flags and fault not in (Fault.NOT_IN_G1, Fault.NOT_IN_G2):
        p, q = (piece.value, None) if group is groups.G1 else (None, piece.value)
        cause += _hint(p, q, curve)
    return place.refusal(cause or "refused by the job")


def _out_of_range(value: Any, place: Place, p: int) -> Place | None:
    if isinstance(value, int):
        return place if value >= p else None
    places = (_out_of_range(part, place[i], p) for i, part in enumerate(value or ()))
    return next(filter(None, places), None)


def _hint(p: G1 | None, q: G2 | None, curve: Curve) -> str:
    """The usual ways to get a point wrong."""
    if p == (0, 0) or (q and not any(q[0] + q[1])):
        return "; (0, 0) is not how this input writes the point at infinity"
    if q and not curve.twist_holds(q) and curve.twist_holds((q[0][::-1], q[1][::-1])):
        order = "Fp2 coefficients swapped" if curve.twist_degree == 2 else "coefficients reversed"
        return f"; it would be with its {order}"
    others = [
        other.name
        for other in built_in_curves()
        if (p and other.holds(p) and _is_in_g1(p, other))
        or (q and other.twist_holds(q) and _is_in_g2(q, other))
    ]
    return f"; the point lies on {' and '.join(others)}" if others else ""
