"""Hashing to G1 and G2, by RFC 9380. The C library does it, by the suite that a tag names."""

from collections.abc import Sequence
from dataclasses import replace

from paircore.curves import Curve, built_in_curves
from paircore.curves.catalog import is_called, same_equations, spelling
from paircore.curves.maps import map_for
from paircore.formats.curve_file import load_curve
from paircore.formats.elements import Element
from paircore.formats.expanders import DEFAULT_EXPANDER
from paircore.formats.given import Given
from paircore.formats.place import Place, quote
from paircore.formats.tags import DST, Tag
from paircore.jobs.session import Session
from paircore.microcode.groups import Group
from paircore.microcode.groups.coordinates import degree
from paircore.protocols.binding import Library
from paircore.protocols.points import from_uncompressed


def tag_curve(tag: Tag, choice: str | None, default: str | None = None) -> Curve:
    """The curve that the tag and the user agree on."""
    if tag.curve is None:
        if (name := default if choice is None else choice) is None:
            raise DST.refusal("names no known curve; choose one with --curve")
        return load_curve(name)
    chosen = None if choice is None else load_curve(choice)
    candidates = filter(None, (chosen, *built_in_curves()))
    named = next((curve for curve in candidates if is_called(curve, tag.curve)), None)
    if named is None:
        cause = "which is neither built in nor a curve file given as --curve"
        raise DST.refusal(f"names the curve {quote(tag.curve)}, {cause}")
    if chosen and not same_equations(chosen, named):
        raise DST.refusal(f"names the curve {named.name}, but --curve is {chosen.name}")
    return chosen or named


def _map_name(curve: Curve, group: Group) -> str:
    return type(map_for(curve, degree(group))).__name__.upper()


def suite_name(curve: Curve, group: Group) -> str:
    """The usual one, such as BLS12381G1_XMD:SHA-256_SSWU_RO_."""
    start = f"{spelling(curve.name)}{group}".upper()
    return f"{start}_{DEFAULT_EXPANDER}_{_map_name(curve, group)}_RO_"


def require_suite(tag: Tag, curve: Curve, group: Group) -> None:
    curve.require_degree_12("hashing")
    if tag.group not in (None, group.name):
        raise DST.refusal(f"names the group {tag.group}, but --group is {group}")
    if tag.map and tag.map != (ours := _map_name(curve, group)):
        raise DST.refusal(f"names the map {quote(tag.map)}; on {curve.name} paircore has {ours}")


def hashed(
    session: Session, group: Group, messages: Sequence[bytes], tag: Tag, encode: bool | None = None
) -> list[Element]:
    """Each message's point, in G1 or G2, by the suite that the tag names."""
    require_suite(tag, session.curve, group)
    if {encode, tag.encode} == {True, False}:
        named, option = ("RO", "--encode") if encode else ("NU", "--no-encode")
        raise DST.refusal(f"names a _{named}_ suite, which contradicts {option}")
    if not messages:
        return []
    library, count = Library(session), len(messages)
    size = library.point_bytes(group, compressed=False)
    out = library.output(count * size)
    suite = library.tag(replace(tag, encode=encode or tag.encode))
    given = library.spans([Given(message, Place("message")) for message in messages])
    library.call("hash_to_curve", out, size, library.device, degree(group), suite, given, count)
    return [from_uncompressed(bytes(out[at : at + size]), group) for at in range(0, len(out), size)]
