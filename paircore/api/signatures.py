"""BLS signatures."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Unpack

from paircore.api.checks import CheckResult
from paircore.formats.tags import parse_tag
from paircore.jobs.session import Session
from paircore.protocols import bls
from paircore.protocols.hashing import tag_curve
from paircore.targets.choice import Where, choose_target

SIGNATURE_CURVE = "bls12-381"


@dataclass(frozen=True)
class VerifyResult(CheckResult):
    reason: str | None = None  # why it is false, where no pairing was needed to tell


def bls_verify(
    pk: bytes | Sequence[bytes],
    sig: bytes,
    message: bytes | Sequence[bytes],
    *,
    dst: str | bytes,
    curve: str | None = None,
    validate: bool = True,
    **where: Unpack[Where],
) -> VerifyResult:
    """Verifies a signature, or an aggregate. Points are compressed, with the keys in either group.

    Each key has its own message, or all share one. Keys may sign the same message only if `dst`
    names the scheme AUG, or POP, whose proofs of possession the caller has checked.
    """
    tag = parse_tag(dst)
    session = Session(choose_target(tag_curve(tag, curve, SIGNATURE_CURVE), **where), validate)
    result, reason = bls.verify(session, pk, sig, message, tag)
    return VerifyResult(result, session.cycles, session.curve.name, reason)
