"""Welch's first-order t-test, by SCALib, and the threshold that it is held to."""

import math
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray
from scalib.metrics import Ttest

ALPHA = 1e-5  # the chance of a false alarm anywhere in a test
_LOWEST = 4.5


def threshold(points: int, smaller_group: int) -> float:
    """For |t|, with Bonferroni's correction for the number of points.

    With few traces t has heavier tails than a normal variable. This is close to Student's quantile
    for the fewest degrees of freedom that Welch's test can have.
    """
    if smaller_group < 3:
        return math.inf
    normal, freedom = -NormalDist().inv_cdf(ALPHA / 2 / points), smaller_group - 1
    return max(math.sqrt(freedom * math.expm1(normal**2 / (freedom - 0.5))), _LOWEST)


class Welch:
    def __init__(self) -> None:
        self._test = Ttest(d=1)
        self._shape: tuple[int, ...] = ()
        self.sizes = np.zeros(2, int)

    def add(self, traces: NDArray[np.int16], groups: list[int]) -> None:
        self._shape = traces.shape[1:]
        self._test.fit_u(traces.reshape(len(traces), -1), np.array(groups, np.uint16))
        self.sizes += np.bincount(groups, minlength=2)

    def scores(self) -> NDArray[np.float64]:
        """|t| at each point. One that never varies has 0, or infinity if the groups differ."""
        t: NDArray[np.float64] = np.abs(self._test.get_ttest()[0]).reshape(self._shape)
        return np.nan_to_num(t, nan=0, posinf=math.inf)
