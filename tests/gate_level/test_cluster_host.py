"""The gate-level host drives the two ports that a cluster adds."""

from unittest.mock import Mock

import pytest

from paircore.gate_level.hosts import run_bare
from paircore.targets.core import Job
from paircore.targets.testbench import ClusterBench


@pytest.mark.parametrize(("dealt_words", "last_words"), [(2, [2, 4, 6]), (1, [1, 2, 3]), (0, [4])])
def test_the_mode_comes_with_the_start_and_each_packet_is_ended(dealt_words, last_words):
    count, pins, cycles = last_words[-1], {}, []

    def cycle(**inputs):
        pins.update(inputs)
        cycles.append(dict(pins))

    def read(port):
        """Of a top that takes a word in each cycle, and is done when they stop."""
        started, fed = any(each.get("start_i") for each in cycles[:-1]), pins.get("in_valid_i")
        return {"busy_o": bool(fed), "in_ready_o": 1, "done_o": started and not fed}.get(port, 0)

    job = Job(words=range(1, count + 1), dealt_words=dealt_words)
    run_bare(Mock(cycle=cycle, read=read), ClusterBench(job, [], count, 1, cores=2))
    assert [each["dealt_i"] for each in cycles if each.get("start_i")] == [dealt_words > 0]
    sent = [each for each in cycles if each.get("in_valid_i")]
    assert [each["in_data_i"] for each in sent if each["in_last_i"]] == last_words
