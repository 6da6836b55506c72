"""Attribute-based encryption of files. docs/abe.md is the manual."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Unpack

from paircore.curves import Curve
from paircore.formats.curve_file import load_curve
from paircore.formats.output import Output
from paircore.formats.place import Place
from paircore.formats.text import source_name
from paircore.jobs.session import Session
from paircore.machine.profile import DEFAULT_PROFILE, load_profile, profile_file
from paircore.protocols.abe import files, keys
from paircore.protocols.abe.names import parse_attributes
from paircore.protocols.abe.policy import policy_text
from paircore.targets.choice import Where, choose_target
from paircore.toolchain.cpus import ARCHITECTURES

DEFAULT_ABE_CURVE = "bls12-381"


@dataclass(frozen=True)
class AbeResult:
    curve: str
    fingerprint: str  # of the public key
    on: str
    cycles: int | None  # of every job, hashing and lines included; None on a CPU
    attributes: tuple[str, ...] | None = None  # of a new key
    policy: str | None = None  # as it was read


def abe_setup(
    public: str | Path,
    master: str | Path,
    *,
    curve: str | None = None,
    validate: bool = True,
    **where: Unpack[Where],
) -> AbeResult:
    """Writes a new public key and its master key. `on` defaults to this machine's CPU."""
    session = _session(DEFAULT_ABE_CURVE if curve is None else curve, validate, where)
    return _result(files.setup(session, public, master), where, session)


def abe_keygen(
    public: str | Path,
    master: str | Path,
    key: str | Path,
    *,
    attributes: str | Iterable[str],
    curve: str | None = None,
    validate: bool = True,
    **where: Unpack[Where],
) -> AbeResult:
    """Writes a user's key. `attributes` is a list of names, or a text with commas between them."""
    names = parse_attributes(attributes, Place("--attributes"))
    public_key = _public_key(public, curve)
    session = _session(public_key.curve, validate, where)
    files.keygen(session, public_key, master, names, _output(key, None, where))
    return replace(_result(public_key, where, session), attributes=tuple(names))


def abe_encrypt(
    public: str | Path,
    source: str | Path,
    out: str | Path,
    *,
    policy: str,
    force: bool = False,
    curve: str | None = None,
    validate: bool = True,
    **where: Unpack[Where],
) -> AbeResult:
    """Encrypts `source` for the keys that satisfy `policy`. `force` replaces an ordinary file."""
    if str(source) == "-" and "-" in (str(public), curve):
        raise Place(source_name(source)).refusal("is named twice, which would leave no data")
    public_key = _public_key(public, curve)
    session = _session(public_key.curve, validate, where)
    output = _output(out, force, where, source, curve)
    tree = files.encrypt(session, public_key, policy, source, output)
    return replace(_result(public_key, where, session), policy=policy_text(tree))


def abe_decrypt(
    public: str | Path,
    key: str | Path,
    source: str | Path,
    out: str | Path,
    *,
    force: bool = False,
    curve: str | None = None,
    validate: bool = True,
    **where: Unpack[Where],
) -> AbeResult:
    """Decrypts `source`, or raises UnsatisfiedPolicyError. `force` replaces an ordinary file."""
    public_key = _public_key(public, curve)
    session = _session(public_key.curve, validate, where)
    tree = files.decrypt(
        session, public_key, key, source, _output(out, force, where, source, curve)
    )
    return replace(_result(public_key, where, session), policy=policy_text(tree))


def _output(path: str | Path, force: bool | None, where: Where, *inputs: object) -> Output:
    profile = profile_file(where.get("profile") or DEFAULT_PROFILE)
    return Output(path, force=force, inputs=[profile, *inputs])


def _back_end(where: Where) -> str:
    """By default this machine's CPU, or the model for a hardened profile, or an unknown CPU."""
    hosts = (name for name, architecture in ARCHITECTURES.items() if architecture.is_host)
    needs_core = load_profile(where.get("profile") or DEFAULT_PROFILE).hardened
    on_host = sys.platform == "linux" and not needs_core
    return where.get("on") or (next(hosts, "model") if on_host else "model")


def _session(curve: str | Curve, validate: bool, where: Where) -> Session:
    target = choose_target(curve, **where | {"on": _back_end(where)})
    target.design.curve.require_degree_12("abe")
    return Session(target, validate)


def _public_key(path: str | Path, curve: str | None) -> keys.PublicKey:
    key = keys.read_public(path)
    if curve is not None and not keys.same_groups(named := load_curve(curve), key.curve):
        raise key.place["curve"].refusal(f"{key.curve.name}, but --curve is {named.name}")
    return key


def _result(public: keys.PublicKey, where: Where, session: Session) -> AbeResult:
    return AbeResult(public.curve.name, public.fingerprint, _back_end(where), session.cycles)
