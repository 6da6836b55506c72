"""Groth16 verification keys, proofs and public inputs, as snarkjs writes them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from paircore.formats.numbers import NumberReader
from paircore.formats.pairs import read_g1, read_g2, read_name
from paircore.formats.place import Named, Place, describe, quote, require_list
from paircore.formats.slips import refuse_slips

# From the names in Groth16's equation to snarkjs's.
_KEY = {"alpha": "vk_alpha_1", "beta": "vk_beta_2", "gamma": "vk_gamma_2", "delta": "vk_delta_2"}
_PROOF = {"a": "pi_a", "b": "pi_b", "c": "pi_c"}
IN_G2 = ("beta", "gamma", "delta", "b")
_OWN = ("protocol", "curve", *_KEY.values(), "IC", "nPublic", *_PROOF.values())
# Other tools write these beside snarkjs's own keys.
_UNUSED = ("vk_alphabeta_12", "vk_alfabeta_12", "vk_beta_1", "vk_delta_1", "power", "inputs")


@dataclass(frozen=True)
class Points:
    """A verification key, or a proof."""

    place: Place
    curve: str | None
    named: Mapping[str, Named]  # by their names in the equation
    ic: Sequence[Named] = ()


@dataclass(frozen=True)
class PublicInputs:
    place: Place
    numbers: Sequence[int]
    places: Sequence[Place] = ()  # of each, unless they are a plain list
    keyed_order: list[str] | None = None  # their names, if only the order of keys placed them


def parse_key(document: object, source: str) -> Points:
    key = _Document(document, Place(source), "a verification key")
    points, place = key.member("IC")
    if not isinstance(points, list | tuple) or not points:
        raise place.refusal(f"{describe(points)}; expected a list of at least one point")
    if "nPublic" in key.members and NumberReader().read(*key.member("nPublic")) != len(points) - 1:
        raise place.refusal(f"{len(points)} points, which is not one more than nPublic")
    return key.points(_KEY, [key.point(point, place[i]) for i, point in enumerate(points)])


def parse_proof(document: object, source: str) -> Points:
    return _Document(document, Place(source), "a proof").points(_PROOF)


def parse_public(document: object, source: str) -> PublicInputs:
    """null is what snarkjs has written for a circuit without public signals."""
    place = Place(source)
    values = () if document is None else require_list(document, place, "a list of public inputs")
    return PublicInputs(place, NumberReader().read_all(values, place))


class _Document:
    def __init__(self, document: object, place: Place, what: str) -> None:
        if not isinstance(document, Mapping):
            raise place.refusal(f"{describe(document)}; expected {what}, which is an object")
        self.members, self._place, self._what = document, place, what
        self._numbers = NumberReader()
        protocol = read_name(document.get("protocol"), place["protocol"])
        if protocol not in (None, "groth16", "groth"):
            raise place["protocol"].refusal(f"{quote(protocol)}; only groth16 is supported")
        refuse_slips(document, place, _OWN, _UNUSED)

    def member(self, key: str) -> tuple[object, Place]:
        if key not in self.members:
            raise self._place[key].refusal(f"missing; is this file {self._what}?")
        return self.members[key], self._place[key]

    def points(self, keys: Mapping[str, str], ic: Sequence[Named] = ()) -> Points:
        curve = read_name(self.members.get("curve"), self._place["curve"])
        named = {name: self.point(*self.member(key), name in IN_G2) for name, key in keys.items()}
        return Points(self._place, curve, named, ic)

    def point(self, value: object, place: Place, in_g2: bool = False) -> Named:
        """It may have a third coordinate: 1, or 0 at infinity."""
        read = read_g2 if in_g2 else read_g1
        if not isinstance(value, list | tuple) or len(value) != 3:
            return read(value, place, self._numbers), place
        point, third = read(value[:2], place, self._numbers), (value[2], place[2])
        z = read_g1(*third, self._numbers) if in_g2 else self._numbers.read(*third)
        zero, one = ((0, 0), (1, 0)) if in_g2 else (0, 1)
        if z != one and (point, z) != ((zero, one), zero):
            cause = "not affine: the third coordinate must be 1, or the point (0, 1, 0)"
            raise place[2].refusal(cause)
        return point if z == one else None, place
