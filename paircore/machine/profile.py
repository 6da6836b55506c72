"""Profiles: the small data files that size one RTL for area or for speed."""

import json
import tomllib
from collections.abc import Mapping
from dataclasses import MISSING, asdict, dataclass, fields
from pathlib import Path

from paircore.errors import InputError
from paircore.machine.isa import TARGET_BITS

DEFAULT_PROFILE = "fast"
_FOLDER = Path(__file__).parent / "profiles"
_LARGER = "past_degree_12"
_MAX_FILE_BYTES = 1 << 16


@dataclass(frozen=True)
class Profile:
    """The keys are described in docs/architecture.md.

    A new key needs a default here: what the core did before it, as stored images assume.
    """

    name: str
    digit_bits: int
    unrolled: bool
    serial_words: bool
    read_ports: int
    shared_port: bool
    registers: int
    program_words: int
    constant_words: int
    call_depth: int
    divsteps: int = 0
    deep_pipeline: bool = False
    slots: int = 1
    banks: int = 1
    whole_integers: bool = False
    hardened: bool = False
    suite: bool = False  # chooses what a ROM holds, which is nothing to an image or its loader

    @property
    def is_wide(self) -> bool:
        """Whether it issues bundles: some sums, and one instruction of another kind."""
        return self.slots > 1

    @property
    def most_program_words(self) -> int:
        """A call's target counts bundles."""
        return self.slots << TARGET_BITS

    @property
    def hardware(self) -> dict[str, int]:
        """The settings on which an image and a core must agree."""
        return {key: value for key, value in asdict(self).items() if key not in ("name", "suite")}

    @property
    def stored(self) -> dict[str, int]:
        """Those not at their defaults, so that a new key changes no image and no identifier."""
        defaults = {each.name: each.default for each in fields(self)}
        return {key: value for key, value in self.hardware.items() if value != defaults[key]}


_MOST_SLOTS = 4
_LIMITS = {
    "digit_bits": (8, 64),
    "read_ports": (1, 2),
    "registers": (32, 1024),
    "program_words": (64, _MOST_SLOTS << TARGET_BITS),
    "constant_words": (2, 1024),
    "call_depth": (2, 16),
    "divsteps": (0, 4),
    "slots": (1, _MOST_SLOTS),
    "banks": (1, 8),
}
_POWERS_OF_TWO = ("registers", "program_words", "constant_words", "slots", "banks")


def profile_names() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.toml"))


def profile_file(name: str | Path) -> Path:
    built_in = str(name).strip().lower()
    return _FOLDER / f"{built_in}.toml" if built_in in profile_names() else Path(name)


def load_profile(name: str | Path, degree: int = 12) -> Profile:
    """A built-in profile by name, or a profile file; keys that it leaves out are `fast`'s.

    `degree` is the curve's embedding degree.
    """
    path = profile_file(name)
    usual: dict[str, object] = {}
    past_12: dict[str, object] = {}
    for own in map(_read, (_FOLDER / f"{DEFAULT_PROFILE}.toml", path)):
        larger = own.pop(_LARGER, {})
        if not isinstance(larger, dict):
            raise InputError(f"{path}: {_LARGER} must be a table of keys")
        usual, past_12 = usual | own, past_12 | own | larger
    settings = past_12 if degree > 12 else usual
    if problem := _problem(settings) or _problem(past_12):
        raise InputError(f"{path}: {problem}")
    stem = "".join(c if c.isprintable() else "_" for c in path.stem)
    return Profile(name=stem, **settings)  # type: ignore[arg-type]


def _read(path: Path) -> dict[str, object]:
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_FILE_BYTES + 1)
    except (OSError, ValueError):
        choices = ", ".join(profile_names())
        raise InputError(
            f"unknown profile {str(path)[:80]!r}; choose from {choices}, or name a profile file"
        ) from None
    if len(data) > _MAX_FILE_BYTES:
        raise InputError(f"{path}: too large for a profile")
    try:
        return tomllib.loads(data.decode(json.detect_encoding(data)))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not a TOML profile: {error}") from None


def stored_profile(name: str, settings: Mapping[str, int]) -> Profile:
    """From `Profile.stored`, as a file has it."""
    if problem := _problem(settings) if name.isprintable() else "its name is not printable":
        raise InputError(f"profile: {problem}")
    return Profile(name, **{**settings, "suite": False})  # type: ignore[arg-type]


def _problem(settings: Mapping[str, object]) -> str | None:
    keys = [each.name for each in fields(Profile) if each.name != "name"]
    for key, value in settings.items():
        if key not in keys:
            return f"unknown key {key[:40]!r}; the keys are {', '.join(keys)}"
        if key not in _LIMITS:
            if not isinstance(value, bool):
                return f"{key} must be true or false"
            continue
        low, high = _LIMITS[key]
        if type(value) is not int or not low <= value <= high:
            return f"{key} must be an integer from {low} to {high}"
        if key in _POWERS_OF_TWO and value & (value - 1):
            return f"{key} must be a power of two"
    for each in fields(Profile):
        if each.default is MISSING and each.name not in ("name", *settings):
            return f"{each.name} is missing"
    profile = Profile(name="", **settings)  # type: ignore[arg-type]
    rules = {
        "shared_port needs read_ports = 1": profile.shared_port and profile.read_ports != 1,
        "serial_words needs shared_port": profile.serial_words and not profile.shared_port,
        "serial_words needs digit_bits of 32 or less": (
            profile.serial_words and profile.digit_bits > 32
        ),
        "deep_pipeline needs digit_bits of 32 or less, and no serial_words": (
            profile.deep_pipeline and (profile.digit_bits > 32 or profile.serial_words)
        ),
        "unrolled needs digit_bits = 64": profile.unrolled and profile.digit_bits != 64,
        "whole_integers needs unrolled": profile.whole_integers and not profile.unrolled,
        "hardened needs read_ports = 1, and neither serial_words nor deep_pipeline": (
            profile.hardened
            and (profile.read_ports > 1 or profile.serial_words or profile.deep_pipeline)
        ),
        "several slots need unrolled, read_ports = 2, and 128 registers or more": (
            profile.is_wide
            and not (profile.unrolled and profile.read_ports == 2 and profile.registers >= 128)
        ),
        "several slots need several banks, and one slot needs one bank": (
            profile.is_wide != (profile.banks > 1)
        ),
        f"program_words cannot exceed {profile.most_program_words} with slots = {profile.slots}": (
            profile.program_words > profile.most_program_words
        ),
        "constant_words cannot exceed registers": profile.constant_words > profile.registers,
    }
    return next((rule for rule, broken in rules.items() if broken), None)
