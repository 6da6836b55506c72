"""The bits of a job's options."""

from enum import IntEnum


class Option(IntEnum):
    VALIDATE = 0  # check curve equations and subgroups
    PEER_POWER = 1  # the cheaper fixed power of the pairing that other libraries return
    IS_ONE = 2  # send 1 if the result is 1 and 0 if not, in place of the result
