"""The machine description: instruction set, profiles, number formats and timing."""

from paircore.machine.machine import Machine, build_machine
from paircore.machine.profile import DEFAULT_PROFILE, Profile, load_profile, profile_names

__all__ = [
    "DEFAULT_PROFILE",
    "Machine",
    "Profile",
    "build_machine",
    "load_profile",
    "profile_names",
]
