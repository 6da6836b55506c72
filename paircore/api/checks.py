"""Pairing checks: Ethereum's precompiles, and Groth16 proofs. The target gives the verdict."""

from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from paircore.api.inputs import agreed_curve
from paircore.formats import snarkjs
from paircore.formats.place import Place, require_choice
from paircore.formats.precompile import PRECOMPILES, take_hex
from paircore.formats.text import take_json
from paircore.jobs.pairings import CHECK, groth16_job, pair_rows, pairing_layout
from paircore.jobs.session import Job, Session
from paircore.targets.choice import Where, choose_target


@dataclass(frozen=True)
class CheckResult:
    result: bool
    cycles: int | None  # None on a CPU
    curve: str

    def __bool__(self) -> bool:
        """So that `if check(...)` does not accept a failed check."""
        return self.result


def check(
    data: bytes | str | Path,
    *,
    format: str,
    curve: str | None = None,
    validate: bool = True,
    **where: Unpack[Where],
) -> CheckResult:
    """Runs a pairing precompile on its input: the bytes, or the name of a file of hex text."""
    require_choice("format", format, PRECOMPILES)
    precompile = PRECOMPILES[format]
    chosen = agreed_curve(curve, [(precompile.curve, precompile.name)])
    target = choose_target(chosen, **where)
    given = precompile.parse(*take_hex(data))
    rows = pair_rows(given.pairs, Place(given.source)["pairs"])
    return _verdict(Session(target, validate), Job(pairing_layout(target.design), rows, {}, CHECK))


def groth16(
    vk: object,
    proof: object,
    public: object,
    *,
    curve: str | None = None,
    validate: bool = True,
    **where: Unpack[Where],
) -> CheckResult:
    """Verifies a snarkjs proof. Each of the three is a file's name, or its parsed JSON."""
    key = snarkjs.parse_key(*take_json(vk, "vk"))
    given = snarkjs.parse_proof(*take_json(proof, "proof"))
    inputs = snarkjs.parse_public(*take_json(public, "public"))
    if not (curve or key.curve or given.curve):
        raise key.place["curve"].refusal("missing; name the curve there or with --curve")
    chosen = agreed_curve(curve, [(each.curve, each.place.source) for each in (key, given)])
    chosen.require_degree_12("groth16")
    target = choose_target(chosen, **where)
    return _verdict(Session(target, validate), groth16_job(target.design, key, given, inputs))


def _verdict(session: Session, job: Job) -> CheckResult:
    return CheckResult(session.run(job) == [(1,)], session.cycles, session.curve.name)
