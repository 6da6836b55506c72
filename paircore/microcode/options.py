"""The bits of a job's options. With none set, a job checks curve equations and subgroups."""

from enum import IntEnum

from paircore.compiler.trace import Subroutine
from paircore.errors import InputError
from paircore.machine.isa import NO_VALIDATE_BIT, VALIDATE_BIT


class Option(IntEnum):
    VALIDATE = VALIDATE_BIT  # check, even if NO_VALIDATE is set
    PEER_POWER = 1  # the cheaper fixed power of the pairing that other libraries return
    IS_ONE = 2  # send 1 if the result is 1 and 0 if not, in place of the result
    NO_VALIDATE = NO_VALIDATE_BIT  # skip the checks, for points that have passed them before


def when_validating(check: Subroutine) -> Subroutine:
    """Runs `check` unless the job skips validation, as the library's own checks do."""
    if not isinstance(check, Subroutine):
        raise InputError("when_validating needs a function that is marked @subroutine")
    return check.when(Option.NO_VALIDATE, is_set=False)
