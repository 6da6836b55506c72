"""paircore hash and paircore bls-verify"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import click

from paircore.api import hashing, signatures
from paircore.cli import options
from paircore.cli.checks import report
from paircore.cli.output import print_cycles, print_element, print_json
from paircore.formats.elements import to_json
from paircore.formats.hash_to_field import DEFAULT_EXPANDER, EXPANDERS
from paircore.formats.place import Place
from paircore.formats.precompile import parse_hex

_one = partial(click.option, required=True, multiple=True, callback=options.once)
_dst = _one("--dst", metavar="TEXT", help="The domain separation tag.")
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
    if not validate:
        raise click.UsageError("hash takes no point to check; leave out --no-validate")
    result = hashing.hash_to_curve(parse_hex(message, Place("message")), **choices)
    if as_json:
        point = to_json(result.point, result.p)
        print_json({"point": point, "cycles": result.cycles, "curve": result.curve})
        return
    click.echo(f"curve   {result.curve}")
    print_element(choices["group"], result.point, result.p)
    print_cycles(result.cycles, choices["on"])


@click.command("bls-verify", epilog=_SUITES)
@click.option("--pk", metavar="HEX", multiple=True, required=True, help="A key in G1 or G2.")
@_one("--sig", metavar="HEX", help="A point of the other group; for several keys, the aggregate.")
@click.option(
    "--message", metavar="HEX", multiple=True, required=True, help="One for each key, or for all."
)
@_dst
@options.running_on(f"the tag's, or else {signatures.SIGNATURE_CURVE}")
def bls_verify(
    pk: Sequence[str], sig: str, message: Sequence[str], as_json: bool, **choices: Any
) -> int:
    """Verify a BLS signature, or with several keys an aggregate.

    Points are compressed, in the ZCash encoding. Keys may sign the same message only if the tag's
    scheme is AUG, or POP, whose proofs of possession this does not check.

    The exit status is 0 if the signature holds, 1 if it is false, and 2 if an input is refused.
    """
    keys, signature = _parsed(pk, "pk"), parse_hex(sig, Place("sig"))
    verdict = signatures.bls_verify(keys, signature, _parsed(message, "message"), **choices)
    status = report(verdict, as_json, choices["on"])
    if verdict.reason and not as_json:
        click.echo(f"reason  {verdict.reason}")
    return status


def _parsed(texts: Sequence[str], name: str) -> list[bytes]:
    place = Place("", name)
    return [parse_hex(text, place[i] if len(texts) > 1 else place) for i, text in enumerate(texts)]
