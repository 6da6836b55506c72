"""Groth16 proofs from snarkjs, gnark and arkworks."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Unpack

from paircore.api.checks import CheckResult
from paircore.api.inputs import agreed_curve
from paircore.curves import Curve, curve_named
from paircore.formats import groth16 as files
from paircore.formats.groth16 import Binary
from paircore.formats.snarkjs import Points
from paircore.jobs.session import Session
from paircore.protocols.groth16 import Prepared, Verifier, WrongLengthError
from paircore.targets.choice import Where, choose_target

_LIKELY_CURVES = ("bn254", "bls12-381", "bls12-377")


@dataclass(frozen=True)
class PreparedKey:
    """A validated key, with what verifying would compute from it again and again."""

    cycles: int | None  # of preparing it; None on a CPU
    curve: Curve = field(repr=False)
    format: str | None
    prepared: Prepared = field(repr=False)


@dataclass(frozen=True)
class Groth16Result(CheckResult):
    input_order: list[str] | None = None  # where only a JSON witness's keys decided it


def groth16(
    vk: object,
    proof: object,
    public: object,
    *,
    format: str | None = None,
    order_from: object = None,
    curve: str | None = None,
    validate: bool = True,
    **where: Unpack[Where],
) -> Groth16Result:
    """Each of the three is a file's name, parsed JSON, or a binary file's bytes.

    Binary files need a `format`. `vk` may also come from `groth16_prepare`.
    `order_from` is any JSON witness that gnark wrote for the circuit. It gives the inputs' order.
    """
    key: Binary | Points | Prepared
    if isinstance(vk, PreparedKey):
        key, format = vk.prepared, format or vk.format
        given = files.parse_proof(files.take(proof, "proof", format))
        named = [(curve, "curve"), (given.curve, given.place.source)]
        chosen = agreed_curve(vk.curve, named)
        listed = files.take(public, "public", format)
    else:
        own = files.take(vk, "vk", format)
        format, key = files.format_of(own, format), files.parse_key(own)
        shown, listed = files.take(proof, "proof", format), files.take(public, "public", format)
        files.require_use_of(format, own, shown, listed)
        given = files.parse_proof(shown)
        chosen = _curve(curve, format, where, key, given)
    session = Session(choose_target(chosen, **where), validate)
    verifier = Verifier(session, key)
    inputs = files.parse_public(listed, format, order_from, chosen.r, verifier.count_inputs())
    holds = verifier.verify(given, inputs)
    order = None if isinstance(inputs, Binary) else inputs.keyed_order
    return Groth16Result(holds, session.cycles, chosen.name, order)


def groth16_prepare(
    vk: object, *, format: str | None = None, curve: str | None = None, **where: Unpack[Where]
) -> PreparedKey:
    """Validates a key once. Each proof is then quicker to verify."""
    own = files.take(vk, "vk", format)
    format, key = files.format_of(own, format), files.parse_key(own)
    session = Session(choose_target(_curve(curve, format, where, key), **where))
    prepared = Verifier(session, key).prepare()
    return PreparedKey(session.cycles, session.curve, format, prepared)


def _curve(curve: str | None, format: str | None, where: Where, *given: Binary | Points) -> Curve:
    """`given` starts with the key."""
    key = given[0]
    if not (curve or any(each.curve for each in given)):
        if isinstance(key, Points) and format != "gnark":
            raise key.place["curve"].refusal("missing; name the curve there or with --curve")
        return _fitting_curve(key, where)
    chosen = agreed_curve(curve, [(each.curve, each.place.source) for each in given])
    chosen.require_degree_12("groth16")
    return chosen


def _fitting_curve(key: Binary | Points, where: Where) -> Curve:
    """For a key that names none. JSON tells by its points, and a binary file by its length."""
    curves = map(curve_named, _LIKELY_CURVES)
    if isinstance(key, Points):
        points = [point for point, _ in (key.named["alpha"], *key.ic[:1]) if point]
        if found := next((x for x in curves if any(map(x.holds, points))), None):
            return found
        cause = f"its points lie on none of {', '.join(_LIKELY_CURVES)}"
        raise key.place.refusal(f"{cause}; name the curve with --curve")
    for curve in (next(curves), next(curves)):  # the last has the lengths of the one before
        with suppress(WrongLengthError):
            Verifier(Session(choose_target(curve, **where)), key).count_inputs()
            return curve
    cause = f"which is not a verification key from {key.format} on bn254 or bls12-381"
    raise key.place.refusal(f"{len(key.data)} bytes, {cause}; is it truncated?")
