"""What a domain separation tag names.

By RFC 9380's section 8.10, a suite is CURVE_EXPANDER_MAP_ENCODING_. By the BLS draft's section
4.1, the field after it starts with a signature scheme. A tag may hold any part of that, or none.
"""

import re
from dataclasses import dataclass
from enum import Enum

from paircore.curves.catalog import spelling
from paircore.formats.expanders import DEFAULT_EXPANDER, EXPANDERS
from paircore.formats.place import Place, quote, require_bytes

DST = Place("dst")

_START, _END = r"(?<![a-z0-9])", r"(?![a-z0-9])"
_MAPS = "sswu|svdw|ell2"
_SUITE = re.compile(
    rf"""(?: (?P<expander> (?:xmd|xof):[^_]*
               | (?:(?<=_)[^_:]+:|(?<=g[12]_)) [^_]+ (?=_[^_]+_(?:ro|nu){_END}) ) (?:_|\Z)
           | {_START} (?=(?:{_MAPS})(?:_|\Z)) )
         (?P<map>[^_]*) _? (?P<encoding>[^_]*) _?""",
    re.IGNORECASE | re.VERBOSE,
)
_PAIRING_CURVE = (
    r"(?:(?:bls|bw|kss|mnt)[-_]?(?:[46]|1[268]|24|48)|bn|bls(?=3))[-_]?[1-9][0-9]{2}[a-z]??"
)
_OTHER_CURVE = (
    r"(?:p|nistp|sec[pt]|brainpoolp|curve|ed|edwards|ristretto|decaf)[-_]?[0-9]{3}[a-z0-9]*?"
    r"|pallas|vesta|(?:baby)?jubjub|bandersnatch|grumpkin|sm2|fp254bnb"
)
_CURVES_OF_SUITE = [  # the first that matches
    re.compile(rf"({curve})(?:[-_]?(g[0-9t]))?[-_]\Z", re.I)
    for curve in (_PAIRING_CURVE, rf"{_START}(?:{_OTHER_CURVE}|[a-z0-9]*(?=g[12]))")
]
_CURVE_ANYWHERE = re.compile(
    rf"(?:{_START}|(?=\w{{5,9}}g[12]))({_PAIRING_CURVE})(?:[-_]?(g[12])|{_END})", re.I
)
_SUITE_WORD = re.compile(rf"{_START}(?:xmd|xof|{_MAPS}){_END}", re.I)
_HASH_WORD = re.compile(rf"{_START}(?:nu{_END}|keccak|blake|shake|sha(?!-?256)-?[0-9]+)", re.I)


class Scheme(Enum):
    BASIC = "NUL"
    AUGMENTED = "AUG"
    POSSESSION = "POP"


@dataclass(frozen=True)
class Tag:
    """None is a part that the tag leaves open."""

    data: bytes
    curve: str | None = None  # as it is written, and perhaps none of ours
    group: str | None = None
    expander: str = DEFAULT_EXPANDER
    map: str | None = None
    encode: bool | None = None  # the nonuniform encode_to_curve
    scheme: Scheme | None = None


def parse_tag(dst: str | bytes) -> Tag:
    data = dst.encode(errors="surrogateescape") if isinstance(dst, str) else require_bytes(dst, DST)
    if not data:
        raise DST.refusal("empty; RFC 9380 requires a domain separation tag")
    text = data.decode("latin-1")
    suite = _SUITE.search(text)
    before, after = (text[: suite.start()], text[suite.end() :]) if suite else (text, "")
    expander, map_, encoding = suite.groups() if suite else (None, "", "")
    rest = f"{before} {after}"
    curve, group = _curve_and_group(before if suite else "", rest)
    is_partial = not expander and (suite or curve or group)
    if stray := _SUITE_WORD.search(rest) or (is_partial and _HASH_WORD.search(rest)):
        form = f"one suite, such as BLS12381G1_{DEFAULT_EXPANDER}_SSWU_RO_"
        raise DST.refusal(f"{quote(stray[0])} is out of place; RFC 9380 writes {form}")
    return Tag(
        data,
        curve,
        group,
        _expander(expander or DEFAULT_EXPANDER),
        map_.upper() or None,
        _is_nonuniform(encoding) if encoding else None,
        _scheme(text, after if encoding else None),
    )


def _curve_and_group(before_suite: str, text: str) -> tuple[str | None, str | None]:
    own = next(filter(None, (each.search(before_suite) for each in _CURVES_OF_SUITE)), None)
    curve, group = own.groups("") if own else ("", "")
    named = [(curve, group)] if curve else [("", group), *_CURVE_ANYWHERE.findall(text)]
    curves, groups = (
        {spelling(part): part for part in parts if part} for parts in zip(*named, strict=True)
    )
    for parts in (curves, groups):
        if len(parts) > 1:
            raise DST.refusal(f"names both {' and '.join(map(quote, parts.values()))}")
    return next(iter(curves.values()), None), next(iter(groups), None)


def _expander(name: str) -> str:
    for known in EXPANDERS:
        if spelling(known) == spelling(name):
            return known
    raise DST.refusal(f"names the expander {quote(name)}; paircore has {', '.join(EXPANDERS)}")


def _is_nonuniform(encoding: str) -> bool:
    if not re.match("ro|nu(?!l)", encoding, re.I):  # NUL is a scheme, come a field too early
        raise DST.refusal(f"names the encoding {quote(encoding)}; a suite ends in _RO_ or _NU_")
    return encoding.upper().startswith("NU")


def _scheme(text: str, after_suite: str | None) -> Scheme | None:
    """Only POSSESSION can admit a forgery, so a tag that casts any doubt on it names none."""
    if after_suite is None:
        found = re.search(r"_(NUL|AUG|POP(?=[^_]*_))(?::[^_]*)?_?\Z", text)
    else:
        found = re.match("(NUL|AUG|POP)", after_suite) or re.search(r"_(NUL|AUG)_\Z", text)
    rival = re.search("_(NUL|AUG)(?![A-Z])", text if after_suite is None else after_suite)
    # BLS_POP_ starts the tag of the proofs themselves, under which no message is signed.
    if not found or (found[1] == "POP" and (rival or "BLS_POP_" in text)):
        return None
    return Scheme(found[1])
