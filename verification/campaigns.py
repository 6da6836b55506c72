"""What the commands `make faults` and `make leakage` share."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import TypeVar

import click

_Command = TypeVar("_Command", bound=Callable[..., object])
SEED = 1
THREADS = os.cpu_count() or 1


@dataclass
class Report:
    values: dict[str, int | float] = field(default_factory=dict)  # for figures/record.json
    failures: list[str] = field(default_factory=list)

    def require_success(self) -> None:
        if self.failures:
            raise click.ClickException("\n".join(self.failures))


def campaign_options(command: _Command) -> _Command:
    for option in (
        click.option(
            "--threads", default=THREADS, type=click.IntRange(1), help="One for each core."
        ),
        click.option(
            "--scale",
            default=1.0,
            type=click.FloatRange(0, min_open=True),
            help="Multiplies every count.",
        ),
        click.option("--seed", default=SEED, show_default=True),
        click.argument("patterns", nargs=-1),
    ):
        command = option(command)
    return command


def chosen(names: Iterable[str], patterns: Sequence[str]) -> list[str]:
    """All of them, if there is no pattern."""
    known = list(names)
    for pattern in patterns:
        if not any(fnmatchcase(name, pattern) for name in known):
            raise click.UsageError(f"nothing matches {pattern}; choose from {', '.join(known)}")
    return [name for name in known if any(fnmatchcase(name, p) for p in patterns or "*")]
