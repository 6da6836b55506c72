"""Ethereum's precompiles, and its KZG proofs."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Unpack

from paircore.api.checks import CheckResult
from paircore.api.inputs import agreed_curve
from paircore.curves import Curve
from paircore.errors import InputError
from paircore.formats.given import Given, one
from paircore.formats.kzg import take_blob, take_setup
from paircore.formats.place import Place, require_choice
from paircore.formats.precompile import BY_NAME, PRECOMPILES, Precompile, take_hex
from paircore.jobs.session import Session
from paircore.protocols import kzg
from paircore.protocols.precompiles import run_precompile
from paircore.targets.choice import Where, choose_target

KZG_CURVE = "bls12-381"

Data = bytes | str | Path
"""The bytes, or the name of a file."""


class Choices(Where, total=False):
    curve: str | None
    validate: bool


@dataclass(frozen=True)
class PrecompileResult:
    output: bytes
    cycles: int | None  # None on a CPU
    curve: str


@dataclass(frozen=True)
class KzgSetup:
    """A validated set-up, with the Miller loop's lines."""

    cycles: int | None  # of preparing it; None on a CPU
    curve: Curve = field(repr=False)
    words: bytes = field(repr=False)


def precompile(name: str, data: Data, **choices: Unpack[Choices]) -> PrecompileResult:
    """A file holds hex text. Where the precompile fails, this raises InputError."""
    require_choice("precompile", name, BY_NAME)
    return _run(BY_NAME[name], data, **choices)


def check(data: Data, *, format: str, **choices: Unpack[Choices]) -> CheckResult:
    """Runs a pairing precompile on its input: the bytes, or the name of a file of hex text."""
    require_choice("format", format, PRECOMPILES)
    done = _run(PRECOMPILES[format], data, **choices)
    return CheckResult(any(done.output), done.cycles, done.curve)


def _run(
    own: Precompile,
    data: Data,
    curve: str | None = None,
    validate: bool = True,
    **where: Unpack[Where],
) -> PrecompileResult:
    chosen = agreed_curve(curve, [(own.curve, own.name)])
    session, (given, source) = Session(choose_target(chosen, **where), validate), take_hex(data)
    output = run_precompile(session, own, Given(given, Place(source)))
    return PrecompileResult(output, session.cycles, chosen.name)


def kzg_verify(
    commitment: bytes,
    proof: bytes,
    *,
    z: bytes | None = None,
    y: bytes | None = None,
    blob: Data | None = None,
    setup: Data | KzgSetup | None = None,
    curve: str | None = None,
    **where: Unpack[Where],
) -> CheckResult:
    """Whether the committed polynomial is y at z, or is the blob's.

    `setup` is a file's name, the point [tau] of G2, or from `kzg_prepare`. None is Ethereum's.
    """
    given = {"commitment": one(commitment, "commitment")}
    if blob is None and z is not None and y is not None:
        given |= {"kzg_z": one(z, "z"), "kzg_y": one(y, "y")}
    elif blob is not None and z is None and y is None:
        given = {"blob": take_blob(blob, kzg.BLOB_BYTES)} | given
    else:
        raise InputError("give --z and --y, or else --blob")
    given["proof"] = one(proof, "proof")
    words: bytes | None = None
    if isinstance(setup, KzgSetup):
        session = Session(choose_target(agreed_curve(setup.curve, [(curve, "curve")]), **where))
        words = setup.words
    else:
        session = Session(choose_target(curve or KZG_CURVE, **where))
        if setup is not None:
            words = kzg.prepared_setup(session, *take_setup(setup), with_lines=False)
    return CheckResult.of(kzg.verify(session, words, **given), session)


def kzg_prepare(
    setup: Data | None = None, *, curve: str | None = None, **where: Unpack[Where]
) -> KzgSetup:
    """Validates a set-up once. Each proof is then quicker to verify."""
    session = Session(choose_target(curve or KZG_CURVE, **where))
    points = (None, None) if setup is None else take_setup(setup)
    words = kzg.prepared_setup(session, *points, with_lines=True)
    return KzgSetup(session.cycles, session.curve, words)
