"""BLS signatures."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Unpack

from paircore.api.checks import CheckResult
from paircore.jobs.session import Session
from paircore.protocols import bls
from paircore.protocols.hashing import suite_curve, take_dst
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

    Each key has its own message, or all share one. Keys that sign the same message must have
    proofs of possession, unless `dst` ends in _AUG_.
    """
    tag = take_dst(dst)
    chosen = (suite_curve(tag) or SIGNATURE_CURVE) if curve is None else curve
    session = Session(choose_target(chosen, **where), validate)
    result, reason = bls.verify(session, pk, sig, message, tag)
    return VerifyResult(result, session.cycles, session.curve.name, reason)
