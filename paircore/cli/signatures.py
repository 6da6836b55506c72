"""paircore hash, and the paircore bls-... commands"""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import click

from paircore.api import hashing, signatures
from paircore.cli import options
from paircore.cli.checks import report
from paircore.cli.output import print_cycles, print_element, print_json
from paircore.formats.elements import to_json
from paircore.formats.expanders import DEFAULT_EXPANDER, EXPANDERS
from paircore.formats.place import Place
from paircore.formats.precompile import parse_hex

_any = partial(click.option, multiple=True, callback=options.once)
_one = partial(_any, required=True)
_dst = _one("--dst", metavar="TEXT", help="The domain separation tag.")
_proof_dst = _any("--dst", metavar="TEXT", help="The proofs' own tag. Default: the standard one.")
_key = _one("--key", metavar="KEYFILE", help="From `bls-keygen`, or the scalar as big-endian hex.")
_pk = click.option("--pk", metavar="HEX", multiple=True, help="A key in G1 or G2.")
_keys = _any("--keys", metavar="FILE", help="A key to a line, in place of --pk.")
_trusted = click.option(
    "--trusted-keys", is_flag=True, help="Skip the checks of keys that were validated before."
)
_TAGS_CURVE = f"the tag's, or else {signatures.SIGNATURE_CURVE}"
_KEYS_CURVE = f"the key's or {_TAGS_CURVE}"
_SUITES = f"A tag's suite may name {', '.join(EXPANDERS)}. Default: {DEFAULT_EXPANDER}."


@click.command("hash", epilog=_SUITES)
@options.one_of("--group", hashing.HASH_GROUPS, required=True)
@_one("--message", metavar="HEX")
@_dst
@click.option(
    "--encode/--no-encode",
    default=None,
    help="The nonuniform encode_to_curve. Default: only if the tag names a _NU_ suite.",
)
@options.running_on("the tag's; required if it names none")
def hash_(message: str, as_json: bool, validate: bool, **choices: Any) -> None:
    """Hash a message to G1 or G2, by RFC 9380.

    A suite that the tag names is followed, and the options must agree with it.
    """
    _require_validation(validate)
    result = hashing.hash_to_curve(parse_hex(message, Place("message")), **choices)
    if as_json:
        point = to_json(result.point, result.p)
        print_json({"point": point, "cycles": result.cycles, "curve": result.curve})
        return
    click.echo(f"curve   {result.curve}")
    print_element(choices["group"], result.point, result.p)
    print_cycles(result.cycles, choices["on"])


@click.command("bls-keygen")
@click.argument("keyfile")
@options.one_of("--group", hashing.HASH_GROUPS, "That of the public key.", default="g1")
@options.running_on(signatures.SIGNATURE_CURVE)
def bls_keygen(keyfile: str, as_json: bool, validate: bool, **choices: Any) -> None:
    """Write a new secret key to KEYFILE, and print its public key.

    Only you can read the file, and no command replaces it.
    """
    _require_validation(validate)
    _print(signatures.bls_keygen(keyfile, **choices), as_json, choices["on"])


@click.command("bls-sign", epilog=_SUITES)
@_key
@_one("--message", metavar="HEX")
@_dst
@options.running_on(_KEYS_CURVE)
def bls_sign(key: str, message: str, as_json: bool, validate: bool, **choices: Any) -> None:
    """Sign a message, by the suite and the scheme that the tag names."""
    _require_validation(validate)
    result = signatures.bls_sign(key, parse_hex(message, Place("message")), **choices)
    _print(result, as_json, choices["on"])


@click.command("bls-aggregate")
@click.option("--sig", metavar="HEX", multiple=True, help="A signature in G1 or G2.")
@_pk
@_keys
@_trusted
@click.argument("more", metavar="[HEX]...", nargs=-1)
@options.running_on(signatures.SIGNATURE_CURVE)
def bls_aggregate(
    sig: Sequence[str],
    pk: Sequence[str],
    keys: str | None,
    more: Sequence[str],
    as_json: bool,
    **choices: Any,
) -> None:
    """Add up signatures, or public keys. Repeat the option, or list more values after it.

    Add only keys whose proofs of possession hold.
    """
    if [bool(sig), bool(pk), keys is not None].count(True) != 1 or (more and keys is not None):
        raise click.UsageError("give either --sig, --pk or --keys")
    if sig:
        result = signatures.bls_aggregate(sig=_parsed([*sig, *more], "sig"), **choices)
    else:
        result = signatures.bls_aggregate(pk=_given_keys([*pk, *more], keys), **choices)
    _print(result, as_json, choices["on"])


@click.command("bls-verify", epilog=_SUITES)
@_pk
@_keys
@_trusted
@_any("--sig", metavar="HEX", help="A point of the other group; for several keys, the aggregate.")
@click.option("--message", metavar="HEX", multiple=True, help="One for each key, or for all.")
@_any("--batch", metavar="FILE", help='A JSON list of {"pk", "message", "sig"}, in their place.')
@_dst
@options.running_on(_TAGS_CURVE)
def bls_verify(
    pk: Sequence[str],
    keys: str | None,
    sig: str | None,
    message: Sequence[str],
    batch: str | None,
    as_json: bool,
    **choices: Any,
) -> int:
    """Verify a BLS signature, an aggregate of several keys' signatures, or a batch.

    Points are in the ZCash encoding, and a signature is compressed. Keys may sign the same message
    only if the tag's scheme is AUG, or POP, whose proofs `bls-check-proof` checks.

    The exit status is 0 if the signature holds, 1 if it is false, and 2 if an input is refused.
    """
    given = {"--pk": bool(pk) or keys is not None, "--sig": sig is not None, "--message": message}
    if batch is not None:
        if any(given.values()):
            raise click.UsageError("--batch has its own keys, messages and signatures")
        return _report(signatures.bls_verify_batch(batch, **choices), as_json, choices["on"])
    if missing := next((name for name, is_given in given.items() if not is_given), None):
        raise click.UsageError(f"Missing option '{missing}'.")
    claim = _given_keys(pk, keys), parse_hex(sig or "", Place("sig")), _parsed(message, "message")
    return _report(signatures.bls_verify(*claim, **choices), as_json, choices["on"])


@click.command("bls-prove")
@_key
@_proof_dst
@options.running_on(_KEYS_CURVE)
def bls_prove(key: str, as_json: bool, validate: bool, **choices: Any) -> None:
    """Prove possession of a secret key, so that its public key is safe to aggregate."""
    _require_validation(validate)
    _print(signatures.bls_prove(key, **choices), as_json, choices["on"])


@click.command("bls-check-proof")
@_one("--pk", metavar="HEX", help="A key in G1 or G2.")
@_one("--proof", metavar="HEX")
@_proof_dst
@options.running_on(_TAGS_CURVE)
def bls_check_proof(pk: str, proof: str, as_json: bool, validate: bool, **choices: Any) -> int:
    """Validate a public key, and check its proof of possession.

    The exit status is 0 if the proof holds, 1 if it is false, and 2 if an input is refused.
    """
    if not validate:
        raise click.UsageError("a proof is always validated; leave out --no-validate")
    given = parse_hex(pk, Place("pk")), parse_hex(proof, Place("proof"))
    return _report(signatures.bls_check_proof(*given, **choices), as_json, choices["on"])


def _require_validation(validate: bool) -> None:
    if not validate:
        name = click.get_current_context().info_name
        raise click.UsageError(f"{name} takes no point to check; leave out --no-validate")


def _given_keys(pk: Sequence[str], keys: str | None) -> signatures.Keys:
    if pk and keys is not None:
        raise click.UsageError("give either --pk or --keys")
    return _parsed(pk, "pk") if keys is None else Path(keys)


def _print(result: signatures.BlsResult, as_json: bool, on: str) -> None:
    made = {name: data.hex() for name, data in asdict(result).items() if isinstance(data, bytes)}
    if as_json:
        check = {"check_cycles": result.check_cycles} if result.check_cycles else {}
        print_json({**made, "cycles": result.cycles, **check, "curve": result.curve})
        return
    for name, text in made.items():
        click.echo(f"{name:<8}{text}")
    print_cycles(result.cycles, on)
    if result.check_cycles:
        click.echo(f"check   {result.check_cycles:,} of those, to verify it before it left")


def _report(verdict: signatures.VerifyResult, as_json: bool, on: str) -> int:
    status = report(verdict, as_json, on)
    if verdict.reason and not as_json:
        click.echo(f"reason  {verdict.reason}")
    return status


def _parsed(texts: Sequence[str], name: str) -> list[bytes]:
    place = Place("", name)
    return [parse_hex(text, place[i] if len(texts) > 1 else place) for i, text in enumerate(texts)]
