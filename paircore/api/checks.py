"""Pairing checks: Ethereum's precompiles, and Groth16 proofs. The target gives the verdict."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from paircore.api.inputs import agreed_curve
from paircore.formats import snarkjs
from paircore.formats.place import Place
from paircore.formats.precompile import PRECOMPILES, read_hex
from paircore.formats.text import read_json, source_name
from paircore.jobs.stream import Stream
from paircore.jobs.task import Answer, Target
from paircore.machine import DEFAULT_PROFILE
from paircore.machine.isa import ITEM_BITS
from paircore.microcode.options import Option
from paircore.microcode.pairing.products import chunk_size
from paircore.microcode.programs.groth16 import BASE_WORDS, groth16_program
from paircore.microcode.programs.pairings import PAIRINGS, pairing_program
from paircore.targets.choice import choose_target, require_choice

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
    on: str = "rtl",
    profile: str | Path = DEFAULT_PROFILE,
    multiplier: str | None = None,
    kernel: str | None = None,
    validate: bool = True,
) -> CheckResult:
    """Runs a pairing precompile on its input: the bytes, or the name of a file of hex text."""
    require_choice("format", format, list(PRECOMPILES))
    precompile = PRECOMPILES[format]
    chosen = agreed_curve(curve, [(precompile.curve, precompile.name)])
    target = choose_target(chosen, on, profile, multiplier, kernel)
    if isinstance(data, str | Path):
        given = precompile.parse(read_hex(data), source_name(data))
    else:
        given = precompile.parse(data, "input")
    stream = Stream(target)
    stream.pairs(given.pairs, Place(given.source)["pairs"])
    task = stream.task(pairing_program, PAIRINGS[0], len(given.pairs), check_options(validate))
    return _verdict(stream.run(task), target)


def groth16(
    vk: object,
    proof: object,
    public: object,
    *,
    curve: str | None = None,
    on: str = "rtl",
    profile: str | Path = DEFAULT_PROFILE,
    multiplier: str | None = None,
    kernel: str | None = None,
    validate: bool = True,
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
    target = choose_target(chosen, on, profile, multiplier, kernel)
    if len(inputs) != len(key.ic) - 1:
        raise inputs_at.refusal(f"{len(inputs)} public inputs, but the key takes {len(key.ic) - 1}")
    if len(inputs) > MAX_PUBLIC_INPUTS:
        raise inputs_at.refusal(f"too many public inputs; the limit is {MAX_PUBLIC_INPUTS}")
    order = chosen.r
    for index, scalar in enumerate(inputs):
        if scalar >= order:
            raise inputs_at[index].refusal(f"not below the group order r of {chosen.name}")

    stream = groth16_stream(target, key, given, inputs, key_at, proof_at)
    task = stream.task(groth16_program, "groth16", len(inputs), check_options(validate))
    return _verdict(stream.run(task), target)


def groth16_stream(
    target: Target,
    key: snarkjs.VerificationKey,
    given: snarkjs.Proof,
    inputs: Sequence[int],
    key_at: Place,
    proof_at: Place,
) -> Stream:
    stream, chunk = Stream(target), chunk_size(target.design, BASE_WORDS)
    bits = target.design.curve.r.bit_length()
    stream.g1(key.ic[0], key_at["IC"][0])
    for start in range(0, len(inputs), chunk):
        scalars = inputs[start : start + chunk]
        for index in range(start + 1, start + 1 + len(scalars)):
            stream.g1(key.ic[index], key_at["IC"][index])
        stream.flags(k >> bit & 1 for bit in reversed(range(bits)) for k in scalars)
    stream.g1(given.a, proof_at["pi_a"])
    stream.g2(given.b, proof_at["pi_b"])
    stream.g1(key.alpha, key_at["vk_alpha_1"])
    stream.g2(key.beta, key_at["vk_beta_2"])
    stream.g1(given.c, proof_at["pi_c"])
    stream.g2(key.delta, key_at["vk_delta_2"])
    stream.g2(key.gamma, key_at["vk_gamma_2"])
    return stream


def _document(given: object, name: str) -> tuple[object, Place]:
    if isinstance(given, str | Path):
        return read_json(given), Place(source_name(given))
    return given, Place(name)


def check_options(validate: bool) -> list[Option]:
    """The peer power is coprime to r, so it is 1 exactly when the pairing is."""
    return [Option.IS_ONE, Option.PEER_POWER] + [Option.NO_VALIDATE] * (not validate)


def _verdict(answer: Answer, target: Target) -> CheckResult:
    return CheckResult(answer.numbers == [1], answer.cycles, target.design.curve.name)
