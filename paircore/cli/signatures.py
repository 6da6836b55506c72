"""paircore hash and paircore bls-verify"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import click

from paircore.api import hashing, signatures
from paircore.cli import options
from paircore.cli.checks import report
from paircore.cli.output import print_cycles, print_element, print_json
from paircore.formats.elements import to_json
from paircore.formats.place import Place
from paircore.formats.precompile import parse_hex

_dst = click.option("--dst", metavar="TEXT", required=True, help="The domain separation tag.")


@click.command("hash")
@click.option(
    "--group", type=click.Choice(hashing.HASH_GROUPS, case_sensitive=False), required=True
)
@click.option("--message", metavar="HEX", required=True)
@_dst
@click.option(
    "--encode/--no-encode",
    default=None,
    help="The nonuniform encode_to_curve. Default: only if the tag names a _NU_ suite.",
)
@options.running
def hash_(message: str, as_json: bool, validate: bool, **choices: Any) -> None:
    """Hash a message to G1 or G2, by RFC 9380 with SHA-256.

    Without --curve, a tag that names a BLS12381 or BN254 suite chooses the curve.
    """
    del validate  # no point comes in
    result = hashing.hash_to_curve(parse_hex(message, Place("message")), **choices)
    if as_json:
        point = to_json(result.point, result.p)
        print_json({"point": point, "cycles": result.cycles, "curve": result.curve})
        return
    click.echo(f"curve   {result.curve}")
    print_element(choices["group"], result.point, result.p)
    print_cycles(result.cycles, choices["on"])


@click.command("bls-verify")
@click.option("--pk", metavar="HEX", multiple=True, required=True, help="A key in G1 or G2.")
@click.option(
    "--sig", metavar="HEX", multiple=True, required=True, help="A point of the other group."
)
@click.option(
    "--message", metavar="HEX", multiple=True, required=True, help="One for each key, or for all."
)
@_dst
@options.running
def bls_verify(
    pk: Sequence[str], sig: Sequence[str], message: Sequence[str], as_json: bool, **choices: Any
) -> int:
    """Verify a BLS signature, or with several keys an aggregate.

    Points are compressed, in the ZCash encoding, and the default curve is bls12-381. Keys that
    sign the same message need proofs of possession, which this does not check.

    The exit status is 0 if the signature holds, 1 if it is false, and 2 if an input is refused.
    """
    if len(sig) > 1:
        raise click.UsageError("give one --sig; for several keys, it is their aggregate")
    keys, (signature,) = _parsed(pk, "pk"), _parsed(sig, "sig")
    verdict = signatures.bls_verify(keys, signature, _parsed(message, "message"), **choices)
    status = report(verdict, as_json, choices["on"])
    if verdict.reason and not as_json:
        click.echo(f"reason  {verdict.reason}")
    return status


def _parsed(texts: Sequence[str], name: str) -> list[bytes]:
    place = Place("", name)
    return [parse_hex(text, place[i] if len(texts) > 1 else place) for i, text in enumerate(texts)]
