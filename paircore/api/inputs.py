"""What the commands share in taking inputs: documents or files, and the names inside them."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from paircore.compiler import ir
from paircore.compiler.room import announce, grew_from
from paircore.curves import Curve, curve_named
from paircore.curves.catalog import is_called, same_equations
from paircore.errors import InputError
from paircore.formats import Pair, PairsInput, parse_pairs, read_pairs
from paircore.formats.curve_file import load_curve
from paircore.formats.image_file import ImageFile, read_image
from paircore.formats.job import parse_job
from paircore.formats.place import Place, quote
from paircore.formats.text import source_name, take_json
from paircore.jobs.listed import ListedJob
from paircore.machine import load_profile
from paircore.microcode.programs.pairings import BETA_WEIL, pairings_on
from paircore.targets.choice import choose_target, chosen_curve
from paircore.targets.core import Core
from paircore.targets.cpu import Cpu
from paircore.toolchain.roms import recompiled

Pairs = str | Path | Mapping[str, object] | Sequence[object] | None
"""A file's name, a parsed input file, a list of (p, q), or None for the generators."""

JobFile = str | Path | Mapping[str, object] | Sequence[object]
"""A file's name, a parsed file, or a list of inputs."""


def take_pairs(pairs: Pairs, *, needs_p: bool = True) -> PairsInput:
    if isinstance(pairs, str | Path):
        return read_pairs(pairs, needs_p=needs_p)
    document = pairs if isinstance(pairs, Mapping) else {"pairs": [] if pairs is None else pairs}
    return parse_pairs(document, "input", needs_p=needs_p)


def with_generators(given: PairsInput, curve: Curve) -> PairsInput:
    return replace(given, pairs=(Pair(curve.g1, curve.g2),))


def take_image(
    path: str | Path,
    curve: str | Path | Curve | None,
    profile: str | Path | None,
    multiplier: str | None,
) -> ImageFile:
    """Refuses an image that was built for anything but what is named. Names do not count.

    A profile that the image's program has outgrown still names it.
    """
    file, place = read_image(path, recompiled), Place(source_name(path))
    own = file.machine
    if curve is not None and not same_equations(other := load_curve(curve), own.curve):
        raise place.refusal(f"built for the curve {own.curve.name}, not {other.name}")
    if profile is not None:
        asked = load_profile(profile, own.curve.degree)
        built, named = own.profile.hardware, asked.hardware
        if grew_from(own.profile, asked):
            announce(own.profile, asked)
        elif key := next((k for k in built if built[k] != named[k]), None):
            ours, theirs = (f"{key} = {json.dumps(each[key])}" for each in (built, named))
            cause = f"built for the profile {own.profile.name}, with {ours}"
            raise place.refusal(f"{cause}; {asked.name} has {theirs}")
    if multiplier is not None and multiplier.lower() != own.multiplier:
        raise place.refusal(f"built for the {own.multiplier} multiplier, not {quote(multiplier)}")
    return file


def image_target(
    path: str | Path,
    curve: str | Path | Curve | None,
    *,
    profile: str | Path | None = None,
    multiplier: str | None = None,
    **choices: Any,
) -> tuple[ImageFile, Core | Cpu]:
    """An image brings its own machine. The other `choices` are as for any target."""
    file = take_image(path, curve, profile, multiplier)
    target = choose_target(file.machine.curve, **choices)
    return file, target if isinstance(target, Cpu) else replace(target, machine=file.machine)


def take_job(job: JobFile, program: ir.Program) -> ListedJob:
    given = parse_job(*take_json(job))
    agreed_curve(program.curve, [(given.curve, given.place.source)])
    return ListedJob.checked(given, program)


def agreed_curve(curve: str | Curve | None, named: Iterable[tuple[str | None, str]]) -> Curve:
    """`named` has the curve that each input names, if any, and what messages call that input."""
    chosen = None if curve is None else load_curve(curve)
    for name, source in named:
        if name is None or (chosen and is_called(chosen, name)):
            continue
        place = Place(source)["curve"]
        try:
            own = curve_named(name)  # an input can name no curve file
        except InputError as error:
            raise place.refusal(str(error)) from None
        if chosen and not same_equations(chosen, own):
            raise place.refusal(f"{own.name}, but the curve in use is {chosen.name}")
        chosen = chosen or own
    return chosen_curve(chosen)


def agreed_pairing(chosen: str | None, given: PairsInput, curve: Curve) -> str:
    place, choices = Place(given.source)["pairing"], (*pairings_on(curve), BETA_WEIL)
    if chosen and given.pairing and chosen != given.pairing:
        raise place.refusal(f"{quote(given.pairing)}, but --pairing is {quote(chosen)}")
    name = chosen or (choices[0] if given.pairing is None else given.pairing)
    if name not in choices:
        cause = f"no pairing {quote(name)} on {curve.name}; choose from {', '.join(choices)}"
        raise InputError(cause) if chosen else place.refusal(cause)
    return name
