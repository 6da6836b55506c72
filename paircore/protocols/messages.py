"""The C library's errors, in words."""

from collections.abc import Callable
from dataclasses import dataclass

from paircore.curves import Curve
from paircore.errors import InputError, MismatchError, PaircoreError
from paircore.formats.elements import Element
from paircore.formats.place import Place
from paircore.jobs.refusals import cause_of, refusal_of_point
from paircore.machine.isa import Fault
from paircore.microcode.groups import G1, Group
from paircore.microcode.groups.elements import OFF_CURVE, OUTSIDE

FALSE = ("false", "repeated_message", "keys_cancel")
COMPRESSED = 0x80
"""In a point's first byte."""
ELSEWHERE = "prepared for another curve, or for a back end with numbers of another size"
_OF_THE_CORE = {
    "alert": "the core caught a fault in its own work, and gave no result; no input is to blame",
    "no_entropy": "the core's entropy source gave nothing, and a job with a secret needs it",
}

Explainer = Callable[[str, str, int], PaircoreError | None]
"""From the library's error, element and index. None leaves it to `explained`."""


class OutsideSubgroupError(InputError):
    """A point is on its curve, but not in G1 or G2."""


@dataclass(frozen=True)
class Failure:
    error: str
    element: str
    fault: int
    data: bytes = b""  # the rest is known where the element is one of the call's inputs
    place: Place | None = None
    group: Group | None = None
    size: int = 0  # of a compressed point of that group, or else of a scalar


def explained(failure: Failure, curve: Curve) -> PaircoreError:
    if failure.place and (cause := _cause(failure, curve)):
        refusal = failure.place.refusal(cause)
        return (
            OutsideSubgroupError(*refusal.args) if failure.error == "not_in_subgroup" else refusal
        )
    if failure.error in _OF_THE_CORE:
        return MismatchError(_OF_THE_CORE[failure.error])
    if failure.error == "device_failed" and failure.fault:
        return MismatchError(f"the job stopped with the fault {Fault(failure.fault).name.lower()}")
    return MismatchError(f"the library failed with {failure.error}, at {failure.element}")


def of_point(
    error: str, group: Group, place: Place, curve: Curve, numbers: Element = None
) -> PaircoreError | None:
    """For a point in any encoding. Its `numbers`, where they are known, show the usual mistakes."""
    fault = {
        "out_of_range": Fault.OUT_OF_RANGE,
        "not_on_curve": OFF_CURVE[group],
        "not_in_subgroup": OUTSIDE[group],
    }.get(error)
    if fault:
        return refusal_of_point(fault, group, (numbers, place), curve)
    cause = {
        "wrong_flags": "wrong flags: they do not fit the form that the file has",
        "stray_bits": "the flag for infinity is set, but so are stray bits",
        "infinity": "the point at infinity, which would let anyone forge a proof",
    }.get(error)
    return place.refusal(cause) if cause else None


def beyond_r(curve: Curve) -> str:
    return f"not below the group order r of {curve.name}"


def _cause(failure: Failure, curve: Curve) -> str | None:
    if failure.group:
        return _of_point(failure, curve)
    return {
        ("wrong_length", "seed"): f"{len(failure.data)} bytes; a seed has at least 32",
        ("wrong_length", "secret_key"): (
            f"{len(failure.data)} bytes; a secret key on {curve.name} has {failure.size}"
        ),
        ("out_of_range", "secret_key"): (
            f"out of range: zero, or not below the group order r of {curve.name}"
        ),
    }.get((failure.error, failure.element))


def _of_point(failure: Failure, curve: Curve) -> str | None:
    data, size, in_g1 = failure.data, failure.size, failure.group is G1
    is_signature = failure.element == "signature"
    if is_signature and failure.error.startswith("wrong") and (own := _uncompressed(data, curve)):
        advice = f"give its compressed form, of {size * own // (1 if in_g1 else 2)} bytes"
        return f"{len(data)} bytes: an uncompressed point of G{own}; {advice}"
    other = "" if is_signature else f", and an uncompressed one has {2 * size}"
    name = str(failure.group).upper()
    if failure.error == "wrong_length" and len(data) == 2 * size and not is_signature:
        other += " and a clear top bit"
    return {
        "wrong_length": f"{len(data)} bytes; a compressed point of {name} has {size}{other}",
        "wrong_flags": "wrong flags: the top bit, which marks a compressed point, is clear"
        if len(data) == size
        else "wrong flags: an uncompressed point has no flag for the larger y",
        "stray_bits": "the flag for infinity is set, but so are stray bits",
        "infinity": "the point at infinity, which is no key",
        "out_of_range": cause_of(Fault.OUT_OF_RANGE, curve),
        "not_on_curve": cause_of(Fault.NOT_ON_CURVE if in_g1 else Fault.NOT_ON_TWIST, curve),
        "not_in_subgroup": cause_of(Fault.NOT_IN_G1 if in_g1 else Fault.NOT_IN_G2, curve),
    }.get(failure.error)


def _uncompressed(data: bytes, curve: Curve) -> int | None:
    """The group that it looks like. In G1 it is as long as x alone in G2, so length is no proof."""
    size = (curve.p.bit_length() + 7) // 8
    degree = {2 * size: 1, 4 * size: 2}.get(len(data))
    if degree is None or data[0] & COMPRESSED:
        return None
    x, y = int.from_bytes(data[:size]), int.from_bytes(data[size:])
    return degree if degree == 2 or curve.holds((x, y)) else None
