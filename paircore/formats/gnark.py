"""Groth16 verification keys, proofs and public witnesses, as Go's encoding/json writes gnark's."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from paircore.formats.numbers import NumberReader
from paircore.formats.place import Named, Place, describe, quote, require_list
from paircore.formats.snarkjs import Points, PublicInputs

KEYS = ("G1", "G2", "Ar", "Bs", "Krs")
"""Any of these marks a key or a proof as gnark's."""

COMMITMENTS = "it uses gnark's commitments (Pedersen, from api.Commit), which are not supported"

_SMALL_NEGATIVE = re.compile(r"-[1-9][0-9]{0,4}")  # how gnark prints a residue just below r
_DEEPEST = 100

_Path = tuple[str | int, ...]
_Leaves = dict[_Path, Named]


@dataclass(frozen=True)
class _Node:
    value: object
    place: Place
    what: str
    numbers: NumberReader

    def __getitem__(self, key: str) -> "_Node":
        if not isinstance(self.value, Mapping):
            raise self.place.refusal(f'{describe(self.value)}; expected an object with "{key}"')
        if key not in self.value:
            raise self.place[key].refusal(f"missing; is this file {self.what} from gnark?")
        return _Node(self.value[key], self.place[key], self.what, self.numbers)

    def items(self) -> list["_Node"]:
        values = enumerate(require_list(self.value, self.place, "a list of points"))
        return [_Node(value, self.place[i], self.what, self.numbers) for i, value in values]

    def number(self) -> int:
        return self.numbers.read(self.value, self.place)

    def g1(self) -> Named:
        point = self["X"].number(), self["Y"].number()
        return point if any(point) else None, self.place

    def g2(self) -> Named:
        x, y = ((self[c]["A0"].number(), self[c]["A1"].number()) for c in "XY")
        return (x, y) if any(x + y) else None, self.place

    def has(self, key: str) -> bool:
        return isinstance(self.value, Mapping) and bool(self.value.get(key))

    def refuse_commitments(self, *keys: str) -> None:
        if key := next(filter(self.has, keys), None):
            raise self.place[key].refusal(COMMITMENTS)


def parse_key(document: object, source: str) -> Points:
    key = _Node(document, Place(source), "a verification key", NumberReader())
    key.refuse_commitments("PublicAndCommitmentCommitted", "CommitmentKeys")
    if key.has("CommitmentInfo"):  # an early form
        key["CommitmentInfo"].refuse_commitments("Committed")
    named = {"alpha": key["G1"]["Alpha"].g1()}
    named |= {name.lower(): key["G2"][name].g2() for name in ("Beta", "Gamma", "Delta")}
    if not (ic := key["G1"]["K"].items()):
        raise key["G1"]["K"].place.refusal("a list of 0; expected at least one point")
    return Points(key.place, None, named, [point.g1() for point in ic])


def parse_proof(document: object, source: str) -> Points:
    proof = _Node(document, Place(source), "a proof", NumberReader())
    proof.refuse_commitments("Commitments")
    for key in filter(proof.has, ("Commitment", "CommitmentPok")):
        if proof[key].g1()[0]:
            raise proof.place[key].refusal(COMMITMENTS)
    named = {"a": proof["Ar"].g1(), "b": proof["Bs"].g2(), "c": proof["Krs"].g1()}
    return Points(proof.place, None, named)


def parse_public(witness: Named, schema: Named | None, r: int) -> PublicInputs:
    """Both have the circuit's structure, with null for a secret. A schema has the true order."""
    reader, leaves, names = NumberReader(), _inputs(*witness), None
    if schema:
        leaves = _in_order(leaves, _inputs(*schema), witness[1], schema[1].source)
    elif _rests_on_keys(list(leaves)):
        names = [at.path for _, at in leaves.values()]
    numbers = [
        int(str(value)) % r if _is_small_negative(value) else reader.read(value, at)
        for value, at in leaves.values()
    ]
    return PublicInputs(witness[1], numbers, [at for _, at in leaves.values()], names)


def _inputs(document: object, place: Place) -> _Leaves:
    if not isinstance(document, Mapping | list | tuple | None):
        raise place.refusal(f"{describe(document)}; expected a public witness, or a list of inputs")
    return dict(_leaves(document, place))


def _in_order(given: _Leaves, wanted: _Leaves, place: Place, schema: str) -> _Leaves:
    if extra := next((at for path, (_, at) in given.items() if path not in wanted), None):
        raise extra.refusal(f"not a public input in {schema}")
    if missing := next((at for path, (_, at) in wanted.items() if path not in given), None):
        raise Place(place.source, missing.path).refusal(f"missing, but {schema} has it")
    return {path: given[path] for path in wanted}


def _rests_on_keys(paths: Sequence[_Path]) -> bool:
    """Whether two neighbours part at an object, and not at a list."""
    partings = (next(a for a, b in zip(*two, strict=False) if a != b) for two in pairwise(paths))
    return any(isinstance(step, str) for step in partings)


def _is_small_negative(value: object) -> bool:
    is_short = isinstance(value, str) or (isinstance(value, int) and value.bit_length() < 32)
    return is_short and bool(_SMALL_NEGATIVE.fullmatch(str(value)))


def _leaves(value: object, place: Place, path: _Path = ()) -> Iterator[tuple[_Path, Named]]:
    if len(path) > _DEEPEST:
        raise Place(place.source).refusal("the JSON is nested too deeply")
    if isinstance(value, Mapping):
        for key, member in value.items():
            name = key if str(key).isidentifier() and len(key) < 40 else quote(str(key))
            yield from _leaves(member, place[name], (*path, repr(key)))
    elif isinstance(value, list | tuple):
        for i, member in enumerate(value):
            yield from _leaves(member, place[i], (*path, i))
    elif value is not None:
        yield path, (value, place)
