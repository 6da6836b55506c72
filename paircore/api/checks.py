"""Pairing checks: Ethereum's precompiles, and Groth16 proofs. The core gives the verdict."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from paircore.api.inputs import machine_for
from paircore.api.stream import Stream
from paircore.backends.images import pairing_rom, program_rom
from paircore.backends.simulate import Outcome, numbers_of
from paircore.errors import InputError
from paircore.formats import snarkjs
from paircore.formats.place import Place, quote
from paircore.formats.precompile import PRECOMPILES, read_hex
from paircore.formats.text import read_json, source_name
from paircore.machine import DEFAULT_PROFILE, Machine
from paircore.machine.isa import ITEM_BITS
from paircore.microcode.groth16 import BASE_WORDS
from paircore.microcode.options import Option
from paircore.microcode.pairings import PAIRINGS
from paircore.microcode.products import chunk_size

MAX_PUBLIC_INPUTS = (1 << ITEM_BITS) - 1


@dataclass(frozen=True)
class CheckResult:
    result: bool
    cycles: int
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
    validate: bool = True,
) -> CheckResult:
    """Runs a pairing precompile on its input: the bytes, or the name of a file of hex text."""
    if format not in PRECOMPILES:
        raise InputError(f"unknown format {quote(format)}; choose from {', '.join(PRECOMPILES)}")
    precompile = PRECOMPILES[format]
    machine = machine_for(curve, profile, multiplier, [(precompile.curve, precompile.name)])
    if isinstance(data, str | Path):
        given = precompile.parse(read_hex(data), source_name(data))
    else:
        given = precompile.parse(data, "input")
    stream = Stream(machine)
    stream.pairs(given.pairs, Place(given.source)["pairs"])
    outcome = stream.run(
        pairing_rom(machine), PAIRINGS[0], len(given.pairs), _options(validate), on
    )
    return _verdict(outcome, machine)


def groth16(
    vk: object,
    proof: object,
    public: object,
    *,
    curve: str | None = None,
    on: str = "rtl",
    profile: str | Path = DEFAULT_PROFILE,
    multiplier: str | None = None,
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
    machine = machine_for(curve, profile, multiplier, named)
    if len(inputs) != len(key.ic) - 1:
        raise inputs_at.refusal(f"{len(inputs)} public inputs, but the key takes {len(key.ic) - 1}")
    if len(inputs) > MAX_PUBLIC_INPUTS:
        raise inputs_at.refusal(f"too many public inputs; the limit is {MAX_PUBLIC_INPUTS}")
    order = machine.curve.r
    for index, scalar in enumerate(inputs):
        if scalar >= order:
            raise inputs_at[index].refusal(f"not below the group order r of {machine.curve.name}")

    stream, chunk = Stream(machine), chunk_size(machine, BASE_WORDS)
    stream.g1(key.ic[0], key_at["IC"][0])
    for start in range(0, len(inputs), chunk):
        scalars = inputs[start : start + chunk]
        for index in range(start + 1, start + 1 + len(scalars)):
            stream.g1(key.ic[index], key_at["IC"][index])
        stream.flags(k >> bit & 1 for bit in reversed(range(order.bit_length())) for k in scalars)
    stream.g1(given.a, proof_at["pi_a"])
    stream.g2(given.b, proof_at["pi_b"])
    stream.g1(key.alpha, key_at["vk_alpha_1"])
    stream.g2(key.beta, key_at["vk_beta_2"])
    stream.g1(given.c, proof_at["pi_c"])
    stream.g2(key.delta, key_at["vk_delta_2"])
    stream.g2(key.gamma, key_at["vk_gamma_2"])
    rom = program_rom(machine, "groth16")
    return _verdict(stream.run(rom, "groth16", len(inputs), _options(validate), on), machine)


def _document(given: object, name: str) -> tuple[object, Place]:
    if isinstance(given, str | Path):
        return read_json(given), Place(source_name(given))
    return given, Place(name)


def _options(validate: bool) -> list[Option]:
    """The peer power is coprime to r, so it is 1 exactly when the pairing is."""
    return [Option.IS_ONE, Option.PEER_POWER] + [Option.VALIDATE] * validate


def _verdict(outcome: Outcome, machine: Machine) -> CheckResult:
    return CheckResult(
        numbers_of(outcome.words, machine) == [1], outcome.cycles, machine.curve.name
    )
