"""Hashing to G1 and G2, by RFC 9380. The host hashes to the field, and the target does the rest."""

from collections.abc import Sequence

from paircore.curves import Curve, built_in_curves
from paircore.curves.catalog import is_called, same_equations
from paircore.curves.maps import map_for
from paircore.formats.curve_file import load_curve
from paircore.formats.elements import Element
from paircore.formats.hash_to_field import hash_to_field
from paircore.formats.place import quote
from paircore.formats.tags import DST, Tag
from paircore.jobs.hashing import mapped
from paircore.jobs.session import Session
from paircore.microcode.groups import Group
from paircore.microcode.groups.coordinates import degree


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


def require_suite(tag: Tag, curve: Curve, group: Group) -> None:
    curve.require_degree_12("hashing")
    if tag.group not in (None, group.name):
        raise DST.refusal(f"names the group {tag.group}, but --group is {group}")
    if tag.map and tag.map != (ours := type(map_for(curve, degree(group))).__name__.upper()):
        raise DST.refusal(f"names the map {quote(tag.map)}; on {curve.name} paircore has {ours}")


def hashed(
    session: Session, group: Group, messages: Sequence[bytes], tag: Tag, encode: bool | None = None
) -> list[Element]:
    """Each message's point, in G1 or G2, by the suite that the tag names."""
    require_suite(tag, session.curve, group)
    if {encode, tag.encode} == {True, False}:
        named, option = ("RO", "--encode") if encode else ("NU", "--no-encode")
        raise DST.refusal(f"names a _{named}_ suite, which contradicts {option}")
    encode = bool(encode or tag.encode)
    p, count = session.curve.p, degree(group) * (1 if encode else 2)
    numbers = [n for m in messages for n in hash_to_field(m, tag.data, tag.expander, p, count)]
    return mapped(session, group, numbers, encode=encode)
