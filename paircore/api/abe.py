"""Attribute-based encryption of files. docs/abe.md is the manual."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Unpack

from paircore.curves import Curve
from paircore.formats.curve_file import load_curve
from paircore.formats.elements import Element
from paircore.formats.place import Place
from paircore.formats.text import source_name
from paircore.jobs.pairings import lines_of
from paircore.jobs.session import Session
from paircore.microcode.groups import G1
from paircore.protocols.abe import ciphertext, keys, scheme
from paircore.protocols.abe.files import Output, reading, writing
from paircore.protocols.abe.names import parse_attributes
from paircore.protocols.abe.policy import leaves, parse_policy, policy_text
from paircore.protocols.hashing import hashed
from paircore.targets.choice import Where, choose_target
from paircore.toolchain.cpus import ARCHITECTURES
from paircore.toolchain.progress import activity

DEFAULT_ABE_CURVE = "bls12-381"

_ATTRIBUTE_DST = b"PAIRCORE-ABE-V01-ATTRIBUTE"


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
    chosen = DEFAULT_ABE_CURVE if curve is None else curve
    session = _session(chosen, validate, where)
    outputs = [Output(master, is_secret=True), Output(public, is_secret=False)]
    with writing(outputs, []) as (master_draft, public_draft):
        public_key, master_key = scheme.setup(session)
        master_draft.write(keys.master_bytes(master_key, public_key))
        public_draft.write(keys.public_bytes(public_key))
    return _result(public_key, where, session)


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
    master_key = keys.read_master(master, public_key)
    session = _session(public_key.curve, validate, where)
    with writing([Output(key, is_secret=True)], [public, master]) as (draft,):
        made = scheme.generate_key(
            session, public_key, master_key, attribute_points(session, names)
        )
        (lines,) = lines_of(session, [(made.l, public_key.place["q"])])
        draft.write(keys.user_bytes(replace(made, lines=lines), public_key))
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
    tree = parse_policy(policy, Place("--policy"))
    if str(source) == "-" and "-" in (str(public), curve):
        raise Place(source_name(source)).refusal("is named twice, which would leave no data")
    public_key = _public_key(public, curve)
    session = _session(public_key.curve, validate, where)
    output, inputs = (
        Output(out, is_secret=False, force=force),
        [public, source, where.get("profile", public)],
    )
    with reading(source) as data, writing([output], [*inputs, curve or public]) as (draft,):
        hashes = attribute_points(session, leaves(tree))
        capsule, secret = scheme.encapsulate(session, public_key, tree, hashes)
        header = ciphertext.Header.of(public_key.fingerprint, policy, capsule, session.curve)
        with activity(f"Encrypting {source_name(source)}"):
            for piece in ciphertext.sealed(header, secret, session.curve, data.read):
                draft.write(piece)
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
    place = Place(source_name(source))
    public_key = _public_key(public, curve)
    user_key = keys.read_user(key, public_key)
    session = _session(public_key.curve, validate, where)
    output, inputs = (
        Output(out, is_secret=True, force=force),
        [public, key, source, where.get("profile", public)],
    )
    with reading(source) as data:
        header = ciphertext.read_header(data.read, place)
        keys.require_setup(header.fingerprint, place, public_key)
        capsule = header.capsule(session.curve, place)
        scheme.plan_for(
            user_key, capsule, session.curve.r
        )  # says so before any complaint about `out`
        with writing([output], [*inputs, curve or public]) as (draft,):
            secret = scheme.decapsulate(session, user_key, capsule)
            with activity(f"Decrypting {place.source}"):
                for piece in ciphertext.opened(header, secret, session.curve, data.read, place):
                    draft.write(piece)
    return replace(_result(public_key, where, session), policy=policy_text(capsule.policy))


def attribute_points(session: Session, names: Iterable[str]) -> dict[str, Element]:
    distinct = list(dict.fromkeys(names))
    points = hashed(session, G1, [name.encode() for name in distinct], _ATTRIBUTE_DST)
    return dict(zip(distinct, points, strict=True))


def _back_end(where: Where) -> str:
    """This machine's CPU by default, or the model where there is no build for it."""
    hosts = (name for name, architecture in ARCHITECTURES.items() if architecture.is_host)
    return where.get("on") or (next(hosts, "model") if sys.platform == "linux" else "model")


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
