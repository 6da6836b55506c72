"""The outcome of a netlist's gate-level job, as the record holds it."""

from collections.abc import Mapping

from paircore.errors import MismatchError

CHECK_FIELDS = ("check_cycles", "check_planted", "check_caught")


def check_values(check: Mapping[str, int] | None) -> dict[str, int]:
    return {f"check_{key}": value for key, value in (check or {}).items()}


def require_checked(name: str, values: Mapping[str, float]) -> None:
    """A job that catches no wrong gate shows nothing about the right ones."""
    if not values.get("check_caught"):
        raise MismatchError(f"the netlist of {name} has not passed a job that catches a wrong gate")
