"""The four steps of the scheme, from files to files."""

import select
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

from paircore.curves.security import weakness
from paircore.formats.output import Output, writing
from paircore.formats.place import Place
from paircore.formats.text import open_input, reporting, source_name
from paircore.jobs.pairings import lines_of
from paircore.jobs.session import Session
from paircore.protocols.abe import ciphertext, keys, scheme
from paircore.protocols.abe.keys import PublicKey
from paircore.protocols.abe.policy import Policy, leaves, parse_policy
from paircore.toolchain.progress import activity


def setup(session: Session, public: str | Path, master: str | Path) -> PublicKey:
    if cause := weakness(session.curve):
        raise Place("--curve").refusal(f"{cause}; leave it out for the default")
    with writing(Output(master, is_secret=True), Output(public)) as (master_draft, public_draft):
        public_key, master_key = scheme.setup(session)
        master_draft.write(keys.master_bytes(master_key, public_key))
        public_draft.write(keys.public_bytes(public_key))
    return public_key


def keygen(
    session: Session, public: PublicKey, master: str | Path, names: Sequence[str], out: Output
) -> None:
    """On any curve, since what has been encrypted on a small one must still be opened."""
    master_key = keys.read_master(master, public)
    with writing(replace(out, is_secret=True)) as (draft,):
        hashes = scheme.attribute_points(session, names)
        key = scheme.generate_key(session, public, master_key, hashes)
        (lines,) = lines_of(session, [(key.l, public.place["q"])])
        draft.write(keys.user_bytes(replace(key, lines=lines), public))


def encrypt(
    session: Session, public: PublicKey, text: str, source: str | Path, out: Output
) -> Policy:
    policy, curve = parse_policy(text, Place("--policy")), session.curve
    if cause := weakness(curve):
        raise public.place["curve"].refusal(f"{cause}; make new keys with `paircore abe setup`")
    with open_input(source) as file, writing(out) as (draft,):
        hashes = scheme.attribute_points(session, leaves(policy))
        capsule, secret = scheme.encapsulate(session, public, policy, hashes)
        header = ciphertext.Header.of(public.fingerprint, text, capsule, curve)
        with activity(f"Encrypting {source_name(source)}"):
            for piece in ciphertext.sealed(header, secret, curve, partial(_read, source, file)):
                draft.write(piece)
    return policy


def decrypt(
    session: Session, public: PublicKey, key: str | Path, source: str | Path, out: Output
) -> Policy:
    user, place, curve = keys.read_user(key, public), Place(source_name(source)), session.curve
    with open_input(source) as file:
        read = partial(_read, source, file)
        header = ciphertext.read_header(read, place)
        keys.require_setup(header.fingerprint, place, public)
        capsule = header.capsule(curve, place)
        scheme.plan_for(user, capsule, curve.r)  # says so before any complaint about `out`
        with writing(replace(out, is_secret=True)) as (draft,):
            secret = scheme.decapsulate(session, user, capsule)
            with activity(f"Decrypting {place.source}"):
                for piece in ciphertext.opened(header, secret, curve, read, place):
                    draft.write(piece)
    return capsule.policy


def _read(path: str | Path, file: BinaryIO, size: int) -> bytes:
    """Short only at the end, even from a pipe that its maker left non-blocking."""
    data = b""
    with reporting(path, "read"):
        while len(data) < size and (piece := file.read(size - len(data))) != b"":
            if piece is None:
                select.select([file], [], [])
            else:
                data += piece
    return data
