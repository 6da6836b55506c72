"""BLS signatures. Keys and signatures are bytes, in the ZCash encoding."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from paircore.api.checks import CheckResult
from paircore.api.hashing import HASH_GROUPS
from paircore.api.inputs import agreed_curve
from paircore.curves import Curve
from paircore.errors import InputError
from paircore.formats.bls import SecretKey, key_text, read_keys, take_batch, take_secret_key
from paircore.formats.given import Given, one, several
from paircore.formats.output import Output, writing
from paircore.formats.place import Place, require_choice
from paircore.formats.tags import DST, Tag, parse_tag
from paircore.jobs.session import Session
from paircore.microcode.groups import G2, GROUPS, Group
from paircore.protocols.bls import OTHER, SEED_BYTES, Suite, Verdict, key_group
from paircore.protocols.hashing import suite_name, tag_curve
from paircore.protocols.messages import OutsideSubgroupError
from paircore.protocols.points import group_of
from paircore.targets.choice import Where, choose_target
from paircore.targets.inclusive import cycles_within

SIGNATURE_CURVE = "bls12-381"

Keys = bytes | Sequence[bytes] | Path
"""One public key, several, or a file with a key to a line."""

Secret = bytes | str | Path
"""A big-endian scalar, or the name of a key file."""


@dataclass(frozen=True)
class VerifyResult(CheckResult):
    reason: str | None = None  # why it is false, where no pairing was needed to tell


@dataclass(frozen=True)
class BlsResult:
    """What was made. The rest is None."""

    cycles: int | None  # None on a CPU
    curve: str
    pk: bytes | None = None
    sig: bytes | None = None
    proof: bytes | None = None
    check_cycles: int | None = None  # of `cycles`, those in which a hardened core verified it


def bls_keygen(
    keyfile: str | Path,
    *,
    group: str = "g1",
    seed: bytes | None = None,
    curve: str | None = None,
    **where: Unpack[Where],
) -> BlsResult:
    """Writes a secret key, and returns its public key in `group`. A `seed` must be secret too."""
    require_choice("group", group, HASH_GROUPS)
    given = one(secrets.token_bytes(SEED_BYTES) if seed is None else seed, "seed")
    session = Session(choose_target(SIGNATURE_CURVE if curve is None else curve, **where))
    with writing(Output(keyfile, is_secret=True)) as (draft,):
        suite = Suite(session, GROUPS[group])
        secret = suite.generate(given)
        pk = suite.public_key(Given(secret, given.place))
        draft.write(key_text(secret, session.curve.name, group, pk))
    return BlsResult(session.cycles, session.curve.name, pk)


def bls_sign(
    key: Secret,
    message: bytes,
    *,
    dst: str | bytes,
    curve: str | None = None,
    **where: Unpack[Where],
) -> BlsResult:
    """Signs by the suite and the scheme that `dst` names.

    The cycles leave out finding `pk`, unless the scheme or a hardened core's check needs it.
    """
    tag, secret, signed = parse_tag(dst), take_secret_key(key), one(message, "message")
    session = Session(choose_target(_curve_of(secret, tag, curve), **where))
    group = _group_of(secret, tag)
    suite, pk = Suite(session, group, tag), _public_key(session, group, secret)
    sig = suite.sign(secret.secret, signed)
    check = _check_cycles(session, OTHER[group])
    return BlsResult(session.cycles, session.curve.name, pk, sig, check_cycles=check)


def bls_prove(
    key: Secret, *, dst: str | bytes | None = None, curve: str | None = None, **where: Unpack[Where]
) -> BlsResult:
    """The key's proof of possession. `dst` is the proofs' own tag, by default the standard one."""
    tag, secret = _proof_tag(dst), take_secret_key(key)
    session = Session(choose_target(_curve_of(secret, tag, curve), **where))
    group = _group_of(secret, tag)
    suite, pk = _proof_suite(session, group, tag), _public_key(session, group, secret)
    proof = suite.prove(secret.secret)
    check = _check_cycles(session, OTHER[group])
    return BlsResult(session.cycles, session.curve.name, pk, proof=proof, check_cycles=check)


def bls_check_proof(
    pk: bytes,
    proof: bytes,
    *,
    dst: str | bytes | None = None,
    curve: str | None = None,
    **where: Unpack[Where],
) -> VerifyResult:
    """Validates the key, and verifies its proof of possession."""
    tag, key = _proof_tag(dst), one(pk, "pk")
    session = Session(choose_target(tag_curve(tag or Tag(b""), curve, SIGNATURE_CURVE), **where))
    suite = _proof_suite(session, key_group(session, key, tag), tag)
    return _result(session, suite.verify_proof(key, one(proof, "proof")))


def bls_aggregate(
    *,
    sig: bytes | Sequence[bytes] | None = None,
    pk: Keys | None = None,
    trusted_keys: bool = False,
    curve: str | None = None,
    validate: bool = True,
    **where: Unpack[Where],
) -> BlsResult:
    """Adds up signatures, or else keys. Add only keys whose proofs of possession hold."""
    if (sig is None) == (pk is None):
        raise InputError("give either signatures or keys to aggregate")
    if sig is not None and (trusted_keys or not validate):
        option = "--trusted-keys" if trusted_keys else "--no-validate"
        raise InputError(f"signatures are always validated; leave out {option}")
    session = Session(choose_target(SIGNATURE_CURVE if curve is None else curve, **where), validate)
    if pk is not None:
        keys = _keys(pk)
        key = Suite(session, key_group(session, keys[0])).aggregate_keys(keys, trusted_keys)
        return BlsResult(session.cycles, session.curve.name, key)
    signatures = several(sig, "sig")
    group = group_of(session, signatures[0], "signature", G2)
    total = Suite(session, OTHER[group]).aggregate(signatures)
    return BlsResult(session.cycles, session.curve.name, sig=total)


def bls_verify(
    pk: Keys,
    sig: bytes,
    message: bytes | Sequence[bytes],
    *,
    dst: str | bytes,
    trusted_keys: bool = False,
    curve: str | None = None,
    validate: bool = True,
    **where: Unpack[Where],
) -> VerifyResult:
    """Verifies a signature, or an aggregate. The keys are in either group, compressed or not.

    Each key has its own message, or all share one. Keys may sign the same message only if `dst`
    names the scheme AUG, or POP, whose proofs of possession the caller has checked.
    `trusted_keys` have been validated before, and are not validated again.
    """
    tag = parse_tag(dst)
    session = Session(choose_target(tag_curve(tag, curve, SIGNATURE_CURVE), **where), validate)
    session.curve.require_degree_12("bls-verify")
    keys, messages = _keys(pk), several(message, "message")
    if len(messages) not in (1, len(keys)):
        cause = f"expected one for each key ({len(keys)}) or one for all, but got {len(messages)}"
        raise Place("message").refusal(cause)
    suite = Suite(session, key_group(session, keys[0], tag), tag)
    return _verified(session, lambda: suite.verify(keys, messages, one(sig, "sig"), trusted_keys))


def bls_verify_batch(
    batch: object,
    *,
    dst: str | bytes,
    trusted_keys: bool = False,
    curve: str | None = None,
    validate: bool = True,
    **where: Unpack[Where],
) -> VerifyResult:
    """Whether every signature holds, checked together under fresh random weights.

    `batch` is a file's name, or a list of mappings with `pk`, `message` and `sig`.
    """
    tag, signed = parse_tag(dst), take_batch(batch)
    session = Session(choose_target(tag_curve(tag, curve, SIGNATURE_CURVE), **where), validate)
    suite = Suite(session, key_group(session, signed[0].pk, tag), tag)
    return _verified(session, lambda: suite.verify_batch(signed, trusted_keys))


def _verified(session: Session, verify: Callable[[], Verdict]) -> VerifyResult:
    try:
        return _result(session, verify())
    except OutsideSubgroupError as error:
        if session.validate:
            raise
        return _result(session, (False, str(error)))  # the jobs check signatures regardless


def _result(session: Session, verdict: Verdict) -> VerifyResult:
    return VerifyResult(verdict[0], session.cycles, session.curve.name, verdict[1])


def _keys(pk: Keys) -> list[Given]:
    return read_keys(pk) if isinstance(pk, Path) else several(pk, "pk")


def _curve_of(key: SecretKey, tag: Tag | None, choice: str | None) -> Curve:
    chosen: str | Curve | None = SIGNATURE_CURVE if choice is key.curve is None else choice
    if tag and tag.curve:
        chosen = tag_curve(tag, choice)
    return agreed_curve(chosen, [(key.curve, key.secret.place.source)])


def _group_of(key: SecretKey, tag: Tag | None) -> Group:
    """That of its public key. One secret serves in both groups, so the tag comes first."""
    if tag and tag.group in HASH_GROUPS:
        return OTHER[GROUPS[tag.group]]
    return GROUPS[key.group or "g1"]


def _public_key(session: Session, group: Group, key: SecretKey) -> bytes:
    pk = Suite(Session(session.target), group).public_key(key.secret)
    if key.pk and key.group == group.name and key.pk.data != pk:
        raise key.pk.place.refusal("does not belong to the secret; the file is damaged")
    return pk


def _check_cycles(session: Session, group: Group) -> int | None:
    return cycles_within(f"check_signature_{group}", session) if session.design.hardened else None


def _proof_tag(dst: str | bytes | None) -> Tag | None:
    tag = None if dst is None else parse_tag(dst)
    if tag and tag.data.startswith(b"BLS_SIG_"):
        raise DST.refusal("is a tag for signatures; that of their proofs starts with BLS_POP_")
    return tag


def _proof_suite(session: Session, keys: Group, tag: Tag | None) -> Suite:
    session.curve.require_degree_12("a proof of possession")
    tag = tag or Tag(f"BLS_POP_{suite_name(session.curve, OTHER[keys])}POP_".encode())
    return Suite(session, keys, tag, for_proofs=True)
