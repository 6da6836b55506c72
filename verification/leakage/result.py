"""What one experiment showed."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from verification.leakage.traces import COLUMNS

HIGHEST = 1000.0  # stands for any higher |t|, which may be infinite


@dataclass(frozen=True)
class Result:
    traces: int
    scores: NDArray[np.float64]  # |t| for each cycle and column
    judged: int  # the first cycles; the rest handle the public signature
    threshold: float
    first_exceeded: int | None  # after this many traces, by the threshold for that many

    @property
    def peak(self) -> float:
        return float(self.scores[: self.judged].max())

    @property
    def leaks(self) -> bool:
        return self.peak > self.threshold

    def values(self) -> dict[str, int | float]:
        judged, public = np.split(np.minimum(self.scores, HIGHEST), [self.judged])
        peaks = {"peak": judged.max(), "whole core": judged[:, -1].max()}
        peaks |= {"public": public.max()} if len(public) else {}
        return {
            "traces": self.traces,
            "cycles": len(self.scores),
            "judged": self.judged,
            **{
                key: round(float(t), 2) for key, t in {"threshold": self.threshold, **peaks}.items()
            },
            "points over": int((judged > self.threshold).sum()),
            **({"first exceeded": self.first_exceeded} if self.first_exceeded else {}),
        }

    def __str__(self) -> str:
        cycle, column = divmod(int(self.scores[: self.judged].argmax()), len(COLUMNS))
        first = f"first after {self.first_exceeded:,}" if self.first_exceeded else "never"
        return (
            f"{self.traces:,} traces, judged on {self.judged:,} of {len(self.scores):,} cycles. "
            f"The largest |t| is {self.peak:.2f}, in cycle {cycle:,} ({COLUMNS[column]}). "
            f"The threshold is {self.threshold:.2f}, exceeded {first}."
        )
