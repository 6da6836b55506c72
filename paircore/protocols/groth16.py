"""Groth16 proofs, by the C library. What was read from JSON is handed on in its plain format."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from paircore.errors import InputError, PaircoreError
from paircore.formats.gnark import COMMITMENTS
from paircore.formats.groth16 import Binary
from paircore.formats.place import Named, Place
from paircore.formats.snarkjs import IN_G2, Points, PublicInputs
from paircore.jobs.session import Session
from paircore.microcode.groups import G1, G2
from paircore.protocols.binding import Library
from paircore.protocols.messages import ELSEWHERE, beyond_r, of_point
from paircore.protocols.points import to_uncompressed

_KEY, _PROOF = ("alpha", "beta", "gamma", "delta"), ("a", "b", "c")
_BINARY_NAMES = {
    "gnark": "G1.Alpha G2.Beta G2.Gamma G2.Delta G1.K Ar Bs Krs",
    "arkworks": "alpha_g1 beta_g2 gamma_g2 delta_g2 gamma_abc_g1 a b c",
}


class WrongLengthError(InputError):
    """A binary file's length does not fit its format on the curve."""


@dataclass(frozen=True)
class Prepared:
    place: Place
    words: bytes
    inputs: int


class Verifier:
    """Holds the files of one call, so that an error can name its place in them."""

    def __init__(self, session: Session, key: Binary | Points | Prepared) -> None:
        self._library, self._curve, self._key = Library(session), session.curve, key
        self._proof: Binary | Points | None = None
        self._public: Binary | PublicInputs | None = None

    def count_inputs(self) -> int:
        """It refuses a key whose length does not suit the curve."""
        if isinstance(self._key, Prepared):
            return self._key.inputs
        count = self._library.ffi.new("size_t *")
        self._call("inputs", count, self._library.device, self._points(self._key, _KEY))
        return int(count[0])

    def prepare(self) -> Prepared:
        library, count = self._library, self.count_inputs()
        assert not isinstance(self._key, Prepared)
        size = library.c.pclib_groth16_prepared_words(library.device, count)
        out = library.ffi.new("uint32_t[]", size)
        self._call("prepare", out, size, library.device, self._points(self._key, _KEY))
        return Prepared(self._key.place, bytes(library.ffi.buffer(out)), count)

    def verify(self, proof: Binary | Points, public: Binary | PublicInputs) -> bool:
        library, key = self._library, self._key
        self._proof, self._public = proof, public
        if isinstance(key, Prepared):
            function, own = "verify_prepared", library.words(key.words)
        else:
            function, own = "verify", self._points(key, _KEY)
        files = own, self._points(proof, _PROOF), self._numbers(public)
        return not self._call(function, library.device, *files, library.trust())

    def _call(self, function: str, *arguments: object) -> str | None:
        return self._library.call_with(self._refusal, f"groth16_{function}", *arguments)

    def _file(self, data: bytes, format: str = "plain") -> Any:
        constant = getattr(self._library.c, f"PCLIB_{format.upper()}")
        return self._library.new("pclib_file", format=constant, bytes=self._library.span(data))

    def _points(self, file: Binary | Points, names: Sequence[str]) -> Any:
        if isinstance(file, Binary):
            return self._file(file.data, file.format)
        points = [self._point(file.named[name], name in IN_G2) for name in names]
        return self._file(b"".join([*points, *map(self._point, file.ic)]))

    def _point(self, point: Named, in_g2: bool = False) -> bytes:
        (numbers, place), group = point, G2 if in_g2 else G1
        for i, coordinate in enumerate(numbers if numbers and in_g2 else ()):
            if len(coordinate) != 2:
                expected = f"on {self._curve.name} a coordinate has 2 numbers"
                raise place[i].refusal(f"a list of {len(coordinate)}; {expected}")
        data = to_uncompressed(numbers, group, self._library.point_bytes(group, False))
        if data is None:
            raise of_point("out_of_range", group, place, self._curve, numbers) or AssertionError
        return data

    def _numbers(self, file: Binary | PublicInputs) -> Any:
        """A number that is too long goes as the largest, for the library to refuse."""
        if isinstance(file, Binary):
            return self._file(file.data, file.format)
        size = self._library.scalar_bytes
        return self._file(b"".join(min(k, 256**size - 1).to_bytes(size) for k in file.numbers))

    def _refusal(self, error: str, element: str, index: int) -> PaircoreError | None:
        files = {"verifying_key": self._key, "proof": self._proof, "public_inputs": self._public}
        if file := files.get(element):
            cause = self._of_file(error, element, file)
            kind = WrongLengthError if error == "wrong_length" else InputError
            return kind(*file.place.refusal(cause).args) if cause else None
        if element == "public_input" and self._public:
            places = () if isinstance(self._public, Binary) else self._public.places
            place = places[index] if places else self._public.place[index]
            return place.refusal(beyond_r(self._curve))
        name = element.removeprefix("proof_")
        owner = self._proof if name in _PROOF else self._key
        if name not in (*_KEY, "ic", *_PROOF) or not isinstance(owner, Binary | Points):
            return None
        numbers, place = _located(owner, name, index)
        group = G2 if name in IN_G2 and not index else G1
        return of_point(error, group, place, self._curve, numbers)

    def _of_file(
        self, error: str, element: str, file: Binary | Points | Prepared | PublicInputs
    ) -> str | None:
        if error == "wrong_count":
            size = self._library.scalar_bytes
            numbers = file.numbers if isinstance(file, PublicInputs) else ()
            given = len(file.data) // size if isinstance(file, Binary) else len(numbers)
            return f"{given} public inputs, but the key takes {self.count_inputs()}"
        if error == "bad_count":
            return f"too many public inputs; the limit is {self._library.c.PCLIB_MAX_ITEMS}"
        if not isinstance(file, Binary):
            return ELSEWHERE if error == "wrong_curve" else None
        what = {
            "verifying_key": "a verification key",
            "proof": "a proof",
            "public_inputs": "public inputs, without secret ones,",
        }[element]
        return {
            "has_commitments": COMMITMENTS,
            "wrong_curve": f"the {file.format} format is not known on {self._curve.name}",
            "wrong_length": f"{len(file.data)} bytes, which is not {what} from {file.format} on "
            f"{self._curve.name}; is it truncated, or of another format or curve?",
        }.get(error, "its last point, CommitmentPok, is malformed" * (element == "proof"))


def _located(file: Binary | Points, name: str, index: int) -> Named:
    if isinstance(file, Points):
        return file.ic[index] if name == "ic" else file.named[name]
    own = _BINARY_NAMES[file.format].split()[(*_KEY, "ic", *_PROOF).index(name)]
    if name == "ic":
        return None, file.place[own][index]
    return None, file.place[own.replace("G2", "G1") if index else own]
