"""Groth16 verification keys, proofs and public inputs, as snarkjs writes them."""

from collections.abc import Mapping
from dataclasses import dataclass

from paircore.curves import G1, G2
from paircore.formats.numbers import NumberReader
from paircore.formats.pairs import read_g1, read_g2, read_name
from paircore.formats.place import Place, describe, quote
from paircore.formats.slips import refuse_slips

_KEY = ("vk_alpha_1", "vk_beta_2", "vk_gamma_2", "vk_delta_2", "IC", "nPublic")
_PROOF = ("pi_a", "pi_b", "pi_c")
# Other tools write these beside snarkjs's own keys.
_UNUSED = ("vk_alphabeta_12", "vk_alfabeta_12", "vk_beta_1", "vk_delta_1", "power", "inputs")


@dataclass(frozen=True)
class VerificationKey:
    curve: str | None
    alpha: G1 | None
    beta: G2 | None
    gamma: G2 | None
    delta: G2 | None
    ic: tuple[G1 | None, ...]


@dataclass(frozen=True)
class Proof:
    curve: str | None
    a: G1 | None
    b: G2 | None
    c: G1 | None


class _Document:
    """Points have a third coordinate: 1, or 0 at infinity."""

    def __init__(self, document: object, place: Place, what: str) -> None:
        if not isinstance(document, Mapping):
            raise place.refusal(f"{describe(document)}; expected {what}, which is an object")
        self._members, self._place, self._what = document, place, what
        self._numbers = NumberReader()
        protocol = read_name(document.get("protocol"), place["protocol"])
        if protocol not in (None, "groth16", "groth"):
            raise place["protocol"].refusal(f"{quote(protocol)}; only groth16 is supported")
        refuse_slips(document, place, ("protocol", "curve", *_KEY, *_PROOF), _UNUSED)
        self.curve = read_name(document.get("curve"), place["curve"])

    def member(self, key: str) -> tuple[object, Place]:
        if key not in self._members:
            raise self._place[key].refusal(f"missing; is this file {self._what}?")
        return self._members[key], self._place[key]

    def g1(self, value: object, place: Place) -> G1 | None:
        if not isinstance(value, list | tuple) or len(value) != 3:
            return read_g1(value, place, self._numbers)
        point, z = read_g1(value[:2], place, self._numbers), self._numbers.read(value[2], place[2])
        return point if _is_finite(point, (z, 0), (0, 1), place) else None

    def g2(self, value: object, place: Place) -> G2 | None:
        if not isinstance(value, list | tuple) or len(value) != 3:
            return read_g2(value, place, self._numbers)
        point, z = (
            read_g2(value[:2], place, self._numbers),
            read_g1(value[2], place[2], self._numbers),
        )
        return point if _is_finite(point, z, ((0, 0), (1, 0)), place) else None


def _is_finite(point: object, z: object, infinity: object, place: Place) -> bool:
    if z == (0, 0) and point == infinity:
        return False
    if z != (1, 0):
        raise place[2].refusal("not affine: the third coordinate must be 1, or the point (0, 1, 0)")
    return True


def parse_key(document: object, place: Place) -> VerificationKey:
    key = _Document(document, place, "a verification key")
    points, where = key.member("IC")
    if not isinstance(points, list | tuple) or not points:
        raise where.refusal(f"{describe(points)}; expected a list of at least one point")
    if isinstance(document, Mapping) and "nPublic" in document:
        declared = NumberReader().read(*key.member("nPublic"))
        if declared != len(points) - 1:
            raise where.refusal(f"{len(points)} points, which is not one more than nPublic")
    return VerificationKey(
        key.curve,
        alpha=key.g1(*key.member("vk_alpha_1")),
        beta=key.g2(*key.member("vk_beta_2")),
        gamma=key.g2(*key.member("vk_gamma_2")),
        delta=key.g2(*key.member("vk_delta_2")),
        ic=tuple(key.g1(point, where[i]) for i, point in enumerate(points)),
    )


def parse_proof(document: object, place: Place) -> Proof:
    proof = _Document(document, place, "a proof")
    return Proof(
        proof.curve,
        a=proof.g1(*proof.member("pi_a")),
        b=proof.g2(*proof.member("pi_b")),
        c=proof.g1(*proof.member("pi_c")),
    )


def parse_public(document: object, place: Place) -> list[int]:
    if document is None:  # what snarkjs has written for a circuit without public signals
        return []
    if not isinstance(document, list | tuple):
        raise place.refusal(f"{describe(document)}; expected a list of public inputs")
    numbers = NumberReader()
    return [numbers.read(value, place[i]) for i, value in enumerate(document)]
