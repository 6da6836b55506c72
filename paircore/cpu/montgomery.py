"""A traced program in Montgomery form: its blocks as plans, and the C file that runs them."""

from collections.abc import Iterator

from paircore.compiler import ir
from paircore.cpu.c_kernels import kernel_source
from paircore.cpu.c_program import block_source, pointer, routines_source
from paircore.cpu.lower import Effect
from paircore.cpu.plan import Plan, plan
from paircore.cpu.prime import Prime
from paircore.cpu.steps import Kernel


class MontgomeryProgram:
    """Equal blocks share a plan, and equal kernels a function; each is known by its number."""

    def __init__(self, program: ir.Program, prime: Prime) -> None:
        self.prime = prime
        self.plans: dict[Plan, int] = {}
        self.kernels: dict[Kernel, int] = {}
        self._beta = program.curve.beta
        self._constants = [ir.Constant((0, 0))]
        self._routines = routines_source(program, 2 * prime.limbs, self._add)

    def _add(self, block: ir.Block, routine: ir.Routine) -> str:
        planned = plan(block, routine, self.prime, self._beta, self._constants)
        for call in planned.calls:
            if isinstance(call.function, Kernel):
                self.kernels.setdefault(call.function, len(self.kernels))
        return f"PC_BLOCK({self.plans.setdefault(planned, len(self.plans))})"

    def c_source(self) -> Iterator[str]:
        prime = self.prime
        yield '#include "montgomery.h"'
        yield "PC_GENERATED"
        yield "const pc_limb pc_constants[] = {"
        for constant in self._constants:
            yield from (f"    {prime.literal(x * prime.radix % prime.p)}," for x in constant.lanes)
        yield "};"
        for kernel, number in self.kernels.items():
            yield from kernel_source(f"kernel_{number}", kernel, prime)
        for planned, number in self.plans.items():
            yield f"PC_DECLARE_BLOCK({number})"
            yield from block_source(number, planned.temporary_limbs + 1, [*self._calls(planned)])
        yield from self._routines

    def _calls(self, planned: Plan) -> Iterator[str]:
        for call in planned.calls:
            function, arguments = call.function, list(map(pointer, call.arguments))
            if isinstance(function, Effect):
                name, arguments = function.name, ["job", *arguments, *map(str, function.numbers)]
            else:
                name = f"kernel_{self.kernels[function]}"
            yield f"{name}({', '.join(arguments)});"
