"""BLS signatures, by the C library. This only reads a suite from a tag, and passes bytes."""

import secrets
from collections.abc import Sequence
from typing import Any

from paircore.formats.bls import Signed
from paircore.formats.given import Given
from paircore.formats.place import Place
from paircore.formats.tags import DST, Scheme, Tag
from paircore.jobs.session import Session
from paircore.microcode.groups import G1, G2, GROUPS, Group
from paircore.microcode.groups.coordinates import degree
from paircore.protocols.binding import Library
from paircore.protocols.hashing import require_suite
from paircore.protocols.points import group_of

OTHER: dict[Group, Group] = {G1: G2, G2: G1}
KEYS_CANCEL = "the keys add up to infinity"
SEED_BYTES = 32

_REPEATS = {
    Scheme.BASIC: "a message repeats, which a _NUL_ tag forbids",
    None: "a message repeats, which is safe only under a tag whose scheme is POP or AUG",
}

Verdict = tuple[bool, str | None]
"""With why it is false, where no pairing was needed to tell."""


def key_group(session: Session, key: Given, tag: Tag | None = None) -> Group:
    named = OTHER[GROUPS[tag.group]] if tag and tag.group in ("g1", "g2") else None
    own = group_of(session, key, "key", named or G1)
    if named not in (None, own):
        cause = f"the tag names {own} for signatures, which puts the keys in {named}"
        raise key.place.refusal(f"{len(key.data)} bytes, as in {own}; {cause}")
    return own


class Suite:
    """For keys in a group. The tag is that of signatures, or with `for_proofs` that of proofs."""

    def __init__(
        self, session: Session, keys: Group, tag: Tag | None = None, *, for_proofs: bool = False
    ) -> None:
        self._keys, self._signatures = keys, OTHER[keys]
        self._library = library = Library(session, key=keys, signature=self._signatures)
        self._suite = library.new("pclib_suite", group=degree(self._signatures))
        self._tag = tag
        if tag:
            require_suite(tag, session.curve, self._signatures)
            self._suite.tag = library.tag(tag)[0]
            self._suite.scheme = getattr(library.c, f"PCLIB_{(tag.scheme or Scheme.BASIC).value}")
        if for_proofs:
            self._suite.proof_dst = self._suite.tag.dst
            self._suite.tag.dst = library.span(b"")

    def generate(self, seed: Given) -> bytes:
        library = self._library
        out, given = library.output(library.scalar_bytes), map(library.span, (seed.data, b""))
        library.call("bls_keygen", out, len(out), library.device, *given, seed=[seed])
        return bytes(out)

    def public_key(self, secret: Given) -> bytes:
        return self._point("public_key", self._keys, *self._spans(secret), secret_key=[secret])

    def sign(self, secret: Given, message: Given) -> bytes:
        given = self._spans(secret, message)
        return self._point("sign", self._signatures, *given, secret_key=[secret])

    def prove(self, secret: Given) -> bytes:
        return self._point("prove", self._signatures, *self._spans(secret), secret_key=[secret])

    def aggregate(self, signatures: Sequence[Given]) -> bytes:
        given = self._library.spans(signatures), len(signatures)
        return self._point("aggregate", self._signatures, *given, signature=signatures)

    def aggregate_keys(self, keys: Sequence[Given], trusted: bool) -> bytes:
        given = self._library.spans(keys), len(keys), self._library.trust(trusted)
        return self._point("aggregate_keys", self._keys, *given, key=keys)

    def verify_proof(self, key: Given, proof: Given) -> Verdict:
        return self._verdict("verify_proof", *self._spans(key, proof), key=[key], signature=[proof])

    def verify(
        self, keys: Sequence[Given], messages: Sequence[Given], signature: Given, trusted: bool
    ) -> Verdict:
        """One message serves for all the keys."""
        library, count = self._library, len(keys)
        claim = *self._spans(signature), library.trust(trusted)
        if len(messages) == 1:
            function, given = "fast_aggregate_verify", [count, *self._spans(*messages), *claim]
        else:
            room = library.c.pclib_bls_scratch_words(library.device, self._suite, count)
            scratch = library.ffi.new("uint32_t[]", room), room
            function, given = "aggregate_verify", [library.spans(messages), count, *claim, *scratch]
        return self._verdict(function, library.spans(keys), *given, key=keys, signature=[signature])

    def verify_batch(self, batch: Sequence[Signed], trusted: bool) -> Verdict:
        if self._suite.tag.nonuniform:
            raise DST.refusal("names a _NU_ suite, whose signatures are verified one at a time")
        library, seed = self._library, secrets.token_bytes(SEED_BYTES)
        keys, _, signatures = columns = [*zip(*batch, strict=True)]
        given = *map(library.spans, columns), len(batch), library.trust(trusted), library.span(seed)
        return self._verdict("batch_verify", *given, key=keys, signature=signatures)

    def _spans(self, *items: Given) -> list[Any]:
        return [self._library.span(item.data) for item in items]

    def _point(self, name: str, group: Group, *given: object, **blamed: Sequence[Given]) -> bytes:
        library = self._library
        out = library.output(library.point_bytes(group))
        if library.call(
            f"bls_{name}", out, len(out), library.device, self._suite, *given, **blamed
        ):
            raise Place(blamed["key"][0].place.source or "pk").refusal(
                f"{KEYS_CANCEL}, which is no key"
            )
        return bytes(out)

    def _verdict(self, name: str, *given: object, **blamed: Sequence[Given]) -> Verdict:
        library = self._library
        false = library.call(f"bls_{name}", library.device, self._suite, *given, **blamed)
        repeats = _REPEATS.get(self._tag.scheme if self._tag else None)
        return not false, {"repeated_message": repeats, "keys_cancel": KEYS_CANCEL}.get(false or "")
