"""What the two scripts share: the options that choose a core, and how a failure is reported."""

import logging
import sys

import click

from paircore.cli import options
from paircore.curves import Curve
from paircore.errors import InputError, PaircoreError
from paircore.machine import Machine
from paircore.microcode.programs.catalog import DEFAULT_PROGRAM
from paircore.targets.choice import configure
from paircore.toolchain.roms import program_rom

CURVE, PROFILE = "bls12-381", "fpga"

_profile = click.option(
    "--profile", metavar="NAME|FILE", default=PROFILE, show_default=True, help="The core's size."
)


def core_options(command: options.Command) -> options.Command:
    return options.curve_option(CURVE)(_profile(options.multiplier(command)))


def board_core(curve: str | Curve, profile: str, multiplier: str | None) -> Machine:
    """With larger memories than the profile's, if the program needs them."""
    machine = configure(curve, profile, multiplier)
    if machine.profile.hardened:
        raise InputError("the board has no entropy source for a hardened core; use another profile")
    return program_rom(machine, DEFAULT_PROGRAM).machine


def run(command: click.Command) -> None:
    logging.basicConfig(format=f"{command.name}: %(message)s")
    try:
        command()
    except (PaircoreError, OSError) as error:  # pyserial's errors are OSErrors
        logging.error("%s", error)
        sys.exit(getattr(error, "exit_status", PaircoreError.exit_status))
