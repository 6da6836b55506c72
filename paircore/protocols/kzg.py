"""KZG proofs, by the C library."""

from paircore.curves import Curve
from paircore.errors import PaircoreError
from paircore.formats.given import Given
from paircore.formats.place import Place
from paircore.jobs.session import Session
from paircore.microcode.groups import G1, G2
from paircore.protocols.binding import Library
from paircore.protocols.messages import ELSEWHERE, beyond_r, of_point
from paircore.protocols.points import converted, from_uncompressed

NAMES = {"commitment": "commitment", "proof": "proof", "kzg_z": "z", "kzg_y": "y"}
"""Of the library's elements."""

BLOB_BYTES = 131072


def prepared_setup(
    session: Session, generator: Given | None, tau: Given | None, *, with_lines: bool
) -> bytes:
    """Without `tau`, Ethereum's."""
    library = Library(session, setup=G2)
    if generator:
        (point,) = converted(Session(session.target, False), G2, [generator], compressed=False)
        if from_uncompressed(point, G2) != session.curve.g2:
            raise generator.place.refusal("not the generator of G2, with which a set-up starts")
    if tau and not tau.data:
        raise tau.place.refusal("empty; expected a trusted set-up")
    out = library.ffi.new("uint32_t[]", library.c.pclib_kzg_setup_words(library.device, with_lines))

    def explain(error: str, element: str, _: int) -> PaircoreError | None:
        if tau and error == "infinity":
            return of_point(error, G2, tau.place, session.curve)
        return _unsuited(error, element, session.curve)

    arguments = out, len(out), library.device, library.span(tau.data if tau else b"")
    library.call_with(explain, "kzg_prepare", *arguments, setup=[tau] if tau else [])
    return bytes(library.ffi.buffer(out))


def verify(session: Session, setup: bytes | None, **given: Given) -> bool:
    """`given` is in the C function's order, under the names of its elements."""
    library, curve = Library(session), session.curve

    def explain(error: str, element: str, index: int) -> PaircoreError | None:
        if element not in given:
            return _unsuited(error, element, curve)
        data, place = given[element]
        if error == "wrong_length":
            return place.refusal(f"{len(data)} bytes; {_length_of(element, library)}")
        return refusal(error, element, place[index] if element == "blob" else place, curve)

    function = "kzg_verify_blob" if "blob" in given else "kzg_verify"
    spans = (library.span(each.data) for each in given.values())
    words = library.words(setup) if setup else library.ffi.NULL
    return not library.call_with(explain, function, library.device, words, *spans)


def refusal(error: str, element: str, place: Place, curve: Curve) -> PaircoreError | None:
    if element not in ("commitment", "proof"):
        return place.refusal(beyond_r(curve)) if error == "out_of_range" else None
    if error == "wrong_flags":
        return place.refusal("wrong flags: the top bit, which marks a compressed point, is clear")
    return of_point(error, G1, place, curve)


def _length_of(element: str, library: Library) -> str:
    if element == "blob":
        return f"a blob has {BLOB_BYTES}"
    if element in ("commitment", "proof"):
        return f"a compressed point of G1 has {library.point_bytes(G1)}"
    return f"expected {library.scalar_bytes}, big-endian"


def _unsuited(error: str, element: str, curve: Curve) -> PaircoreError | None:
    if error != "wrong_curve":
        return None
    if element == "setup":
        return Place("setup").refusal(ELSEWHERE)
    return Place("curve").refusal(f"{curve.name}; blobs and Ethereum's set-up are on bls12-381")
