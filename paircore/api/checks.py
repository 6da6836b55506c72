"""Pairing checks: Ethereum's precompiles, and Groth16 proofs. The target gives the verdict."""

from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from paircore.api.inputs import agreed_curve
from paircore.formats import snarkjs
from paircore.formats.place import Place, require_choice
from paircore.formats.precompile import PRECOMPILES, read_hex
from paircore.formats.text import read_json, source_name
from paircore.jobs.pairings import CHECK, groth16_job, pair_rows, pairing_layout
from paircore.jobs.session import Job, Session
from paircore.machine.isa import ITEM_BITS
from paircore.targets.choice import Where, choose_target

MAX_PUBLIC_INPUTS = (1 << ITEM_BITS) - 1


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
    require_choice("format", format, list(PRECOMPILES))
    precompile = PRECOMPILES[format]
    chosen = agreed_curve(curve, [(precompile.curve, precompile.name)])
    target = choose_target(chosen, **where)
    if isinstance(data, str | Path):
        given = precompile.parse(read_hex(data), source_name(data))
    else:
        given = precompile.parse(data, "input")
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
    document, key_at = _document(vk, "vk")
    key = snarkjs.parse_key(document, key_at)
    document, proof_at = _document(proof, "proof")
    given = snarkjs.parse_proof(document, proof_at)
    document, inputs_at = _document(public, "public")
    inputs = snarkjs.parse_public(document, inputs_at)

    if not (curve or key.curve or given.curve):
        raise key_at["curve"].refusal("missing; name the curve there or with --curve")
    named = [(key.curve, key_at.source), (given.curve, proof_at.source)]
    chosen = agreed_curve(curve, named)
    chosen.require_degree_12("groth16")
    target = choose_target(chosen, **where)
    if len(inputs) != len(key.ic) - 1:
        raise inputs_at.refusal(f"{len(inputs)} public inputs, but the key takes {len(key.ic) - 1}")
    if len(inputs) > MAX_PUBLIC_INPUTS:
        raise inputs_at.refusal(f"too many public inputs; the limit is {MAX_PUBLIC_INPUTS}")
    job = groth16_job(target.design, key, given, inputs, (key_at, proof_at, inputs_at))
    return _verdict(Session(target, validate), job)


def _document(given: object, name: str) -> tuple[object, Place]:
    if isinstance(given, str | Path):
        return read_json(given), Place(source_name(given))
    return given, Place(name)


def _verdict(session: Session, job: Job) -> CheckResult:
    return CheckResult(session.run(job) == [(1,)], session.cycles, session.curve.name)
