"""How a hardened core's program stops when two of its own computations differ."""

from paircore.compiler.trace import Ref, public, require_zero, subroutine
from paircore.machine.isa import Fault


@public
@subroutine
def require_no_fault(gap: Ref) -> None:
    """The word is zero unless the core has computed wrongly."""
    require_zero(gap[0], Fault.ALERT)
