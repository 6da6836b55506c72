"""Ethereum's precompiles by name, and their inputs as hex text. The C library reads the bytes."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from paircore.formats.place import Place, quote_from, require_bytes
from paircore.formats.text import read_text, source_name


@dataclass(frozen=True)
class Precompile:
    address: str  # its name in pclib.h
    name: str  # of its standard
    curve: str
    takes: str  # how many bytes
    group: str = "g1"

    @property
    def number_bytes(self) -> int:
        return 32 if self.curve == "bn254" else 64


_MANY = "a positive multiple of"
BY_NAME = {
    each.address.lower().replace("_", "-"): each
    for each in (
        Precompile("BN254_ADD", "EIP-196", "bn254", "any number"),
        Precompile("BN254_MUL", "EIP-196", "bn254", "any number"),
        Precompile("BN254_PAIRING", "EIP-197", "bn254", "a multiple of 192"),
        Precompile("BLS12_G1ADD", "EIP-2537", "bls12-381", "256"),
        Precompile("BLS12_G2ADD", "EIP-2537", "bls12-381", "512", "g2"),
        Precompile("BLS12_G1MSM", "EIP-2537", "bls12-381", f"{_MANY} 160 in G1"),
        Precompile("BLS12_G2MSM", "EIP-2537", "bls12-381", f"{_MANY} 288 in G2", "g2"),
        Precompile("BLS12_PAIRING", "EIP-2537", "bls12-381", f"{_MANY} 384"),
        Precompile("BLS12_MAP_FP_TO_G1", "EIP-2537", "bls12-381", "64"),
        Precompile("BLS12_MAP_FP2_TO_G2", "EIP-2537", "bls12-381", "128", "g2"),
        Precompile("POINT_EVALUATION", "EIP-4844", "bls12-381", "192"),
    )
}


def _eip2539(name: str) -> Precompile:
    return replace(BY_NAME[name], name="EIP-2539", curve="bls12-377")


PRECOMPILES = {
    "eip197": BY_NAME["bn254-pairing"],
    "eip2537": BY_NAME["bls12-pairing"],
    "eip2539": _eip2539("bls12-pairing"),
}
"""The formats of `check`."""

MULTIPLICATIONS = {
    "eip196": (BY_NAME["bn254-mul"],),
    "eip2537": (BY_NAME["bls12-g1msm"], BY_NAME["bls12-g2msm"]),
    "eip2539": (_eip2539("bls12-g1msm"), _eip2539("bls12-g2msm")),
}
"""The formats of `mul`."""


def take_hex(given: object) -> tuple[bytes, str]:
    """From bytes or the name of a file of hex text: the bytes, and what messages call them."""
    if isinstance(given, str | Path):
        return parse_hex(read_text(given), Place(source_name(given))), source_name(given)
    return require_bytes(given, Place("input")), "input"


def parse_hex(text: str, place: Place) -> bytes:
    """Whitespace is ignored. The text may be in quotes, and it or each piece may start with 0x."""
    text = text.strip()
    if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'":
        text = text[1:-1]
    first, *rest = ("".join(piece.split()) for piece in re.split(r"(?<!\S)0[xX]", text))
    digits = first + "".join(rest)
    if stray := re.search(r"[^0-9a-fA-F]", digits):
        at = stray.start()
        raise place.refusal(f"not hex after {at} digits: {quote_from(digits, at)}")
    if any(len(piece) % 2 for piece in (first, *rest)):
        raise place.refusal("an odd number of hex digits; is it truncated?")
    return bytes.fromhex(digits)
