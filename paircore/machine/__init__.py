"""The machine description: instruction set, profiles, number formats and timing."""

from paircore.machine.machine import MULTIPLIERS, Machine, build_machine
from paircore.machine.profile import DEFAULT_PROFILE, Profile, load_profile, profile_names

__all__ = [
    "DEFAULT_PROFILE",
    "MULTIPLIERS",
    "Machine",
    "Profile",
    "build_machine",
    "load_profile",
    "profile_names",
]
