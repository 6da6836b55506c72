"""The library's subroutines as users get them: a misuse is named, and not met deep in a formula."""

from dataclasses import replace
from functools import wraps

from paircore.compiler.trace import Ref, Subroutine, the_curve
from paircore.errors import InputError


def guarded(routine: Subroutine, *sizes: int) -> Subroutine:
    """For BN and BLS12 curves, and variables of at least these sizes."""

    @wraps(routine.function)
    def function(*variables: Ref) -> None:
        require_sizes(routine.function.__name__, *zip(variables, sizes, strict=False))
        routine.function(*variables)

    return replace(routine, function=function)


def require_sizes(name: str, *wanted: tuple[Ref, int]) -> None:
    the_curve().require_degree_12(name)
    for position, (variable, words) in enumerate(wanted, start=1):
        if not isinstance(variable, Ref) or variable.words < words:
            raise InputError(f"{name} needs a variable of {words} words as argument {position}")
