"""One job of an image file, on any back end."""

from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from paircore.api.inputs import JobFile, image_target, take_job
from paircore.curves import Curve
from paircore.targets.choice import Where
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
    waves: str | Path | None = None,
    **where: Unpack[Where],
) -> RunResult:
    """`job` is a file's name, a parsed file or a list of inputs.

    The curve, the profile and the multiplier are the image's; any that is given must agree.
    """
    file, target = image_target(image, curve, waves=waves, **where)
    listed, own = take_job(job, file.program), file.machine.curve
    answer = listed.run(Compiled(file.program, file.image), target)
    return RunResult(
        answer.numbers, answer.cycles, answer.subroutines, listed.entry, own.name, own.p
    )
