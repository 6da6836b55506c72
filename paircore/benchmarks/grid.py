"""The combinations of settings that a sweep tries."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from itertools import product
from math import prod

from paircore.errors import InputError
from paircore.formats.place import Place, quote, require_choice
from paircore.machine import MULTIPLIERS, Profile, load_profile, profile_names
from paircore.machine.profile import stored_profile

MULTIPLIER = "multiplier"
MOST_COMBINATIONS = 256

Vary = Mapping[str, object] | Iterable[str] | str
"""Each key's values, or texts of the form KEY=a,b,c."""
Setting = int | str


def settings_of(profile: Profile) -> dict[str, int]:
    """What a profile file would hold."""
    return {key: value for key, value in asdict(profile).items() if key != "name"}


def spelled(value: object) -> str:
    """As in a profile file."""
    return str(value).lower()


def label(changes: Mapping[str, Setting]) -> str:
    return " ".join(f"{key}={spelled(value)}" for key, value in changes.items())


def combinations(vary: Vary, base: Profile) -> list[dict[str, Setting]]:
    """The last key changes fastest. A key that is given twice takes the values of both lists."""
    axes: dict[str, list[Setting]] = {}
    for name, given in _lists(vary):
        key = name.strip().lower().replace("-", "_")
        require_choice("key to vary", key, [*settings_of(base), MULTIPLIER])
        place, values = Place(f"--vary {key}"), axes.setdefault(key, [])
        if not (words := re.findall(r"[^,\s]+", given)):
            raise place.refusal(f"no values; write {key}=a,b,c")
        for word in words:
            if (value := _value(key, word, base, place)) in values:
                raise place.refusal(f"{spelled(value)} is given twice")
            values.append(value)
    if not axes:
        raise InputError("nothing to vary; give --vary KEY=a,b,c")
    if (count := prod(map(len, axes.values()))) > MOST_COMBINATIONS:
        raise InputError(f"--vary makes {count:,} combinations; the limit is {MOST_COMBINATIONS}")
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


def _lists(vary: Vary) -> Iterable[tuple[str, str]]:
    if isinstance(vary, Mapping):
        for key, values in vary.items():
            if isinstance(values, Iterable) and not isinstance(values, str):
                values = ",".join(map(str, values))
            yield str(key), str(values)
        return
    for text in [vary] if isinstance(vary, str) else vary:
        if text.count("=") != 1:
            raise Place("--vary").refusal(f"{quote(text)} is not of the form KEY=a,b,c")
        key, _, values = text.partition("=")
        yield key, values


def _value(key: str, word: str, base: Profile, place: Place) -> Setting:
    if key == MULTIPLIER:
        require_choice(MULTIPLIER, word.lower(), MULTIPLIERS)
        return word.lower()
    value: Setting = {"true": True, "false": False}.get(word.lower(), word)
    with suppress(ValueError):
        value = int(word, 0)
    try:
        changed(base, {key: value})
    except InputError as error:
        # A rule that joins two keys may hold in other combinations, but a key's own cannot.
        if str(error).startswith(f"{key} must"):
            raise place.refusal(f"{quote(word)}: {error}") from None
    return value


def changed(base: Profile, changes: Mapping[str, Setting], degree: int = 12) -> Profile:
    """It takes the name of a profile with the same settings, and so shares that one's cache."""
    settings = settings_of(base) | {k: v for k, v in changes.items() if k != MULTIPLIER}
    try:
        profile = stored_profile("sweep", settings)  # type: ignore[arg-type]
    except InputError as error:
        raise InputError(str(error).removeprefix("profile: ")) from None
    known = (base, *(load_profile(name, degree) for name in profile_names()))
    same = (each for each in known if settings_of(each) == settings)
    return next(same, replace(profile, suite=bool(settings["suite"])))
