"""One job of an image file, on any back end."""

from dataclasses import dataclass
from pathlib import Path

from paircore.api.inputs import JobFile, take_image, take_job
from paircore.curves import Curve
from paircore.targets.choice import target_for
from paircore.toolchain.roms import Compiled


@dataclass(frozen=True)
class RunResult:
    outputs: list[int]
    cycles: int | None  # None on a CPU
    subroutines: dict[str, int]  # the cycles in each
    entry: str
    curve: str
    p: int


def run_image(
    image: str | Path,
    job: JobFile = (),
    *,
    curve: str | Path | Curve | None = None,
    on: str = "rtl",
    profile: str | Path | None = None,
    multiplier: str | None = None,
    kernel: str | None = None,
    waves: str | Path | None = None,
) -> RunResult:
    """`job` is a file's name, a parsed file or a list of inputs.

    The curve, the profile and the multiplier are the image's; any that is given must agree.
    """
    file = take_image(image, curve, profile, multiplier, for_hardware=False)
    listed, own = take_job(job, file.program), file.machine.curve
    target = target_for(file.machine, on, kernel, waves)
    answer = listed.run(Compiled(file.program, file.image), target)
    return RunResult(
        answer.numbers, answer.cycles, answer.subroutines, listed.entry, own.name, own.p
    )
