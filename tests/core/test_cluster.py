"""Clusters and threads: both modes, their links, and what follows an error."""

from dataclasses import replace
from random import Random

import pytest

import paircore
from paircore import InputError, MismatchError
from paircore.formats import Pair
from paircore.machine.isa import Fault
from paircore.targets.choice import choose_target
from paircore.targets.cluster import Cluster, Threads
from paircore.targets.core import SIMULATORS, numbers_of, run_simulator, simulate
from paircore.toolchain.cpus import ARCHITECTURES
from paircore.toolchain.simulators import build_lockstep
from paircore.toolchain.sources import CLUSTER_SIZES, CLUSTER_TOP, write_cluster_rtl
from paircore.toolchain.tools import find_tool
from tests.support.cluster_toys import (
    MACHINE,
    WIDTH,
    WORDS,
    P,
    dealt,
    fault_of,
    role_answer,
    speaking_first,
    together,
    toys,
)
from tests.support.configurations import slow
from tests.support.cpus import require_cpu
from tests.support.pairing_jobs import generators, pairing_task

HOST = next(name for name, each in ARCHITECTURES.items() if each.is_host)
MODEL = choose_target("bn258", "model")

SIMULATED = [*(("model", n) for n in CLUSTER_SIZES), ("rtl", 2), slow("rtl", 4), slow("rtl", 8)]
GUESTS = [name for name, each in ARCHITECTURES.items() if not (each.is_host or each.is_bare)]
THREADED = [*((HOST, n) for n in CLUSTER_SIZES), *(slow(name, 4) for name in GUESTS)]
simulated = pytest.mark.parametrize(("on", "cores"), SIMULATED)
everywhere = pytest.mark.parametrize(("on", "cores"), SIMULATED + THREADED)


def target(on, cores, curve="bn258"):
    if on in SIMULATORS:
        return Cluster(choose_target(curve, on), cores)
    require_cpu(on)
    return Threads(choose_target(curve, on), cores)


def job_for(task, **host):
    job = MODEL.job(task, MODEL.rom(toys()))
    return replace(job, dealt_words=WORDS * task.dealt, **host)


def pairings(on, pairs, entry="optimal-ate"):
    return replace(pairing_task(on, pairs, entry), dealt=True)


@everywhere
def test_together_each_core_hears_the_host_and_then_its_children_in_order(on, cores):
    answer = target(on, cores).run(together(cores, P - 2, items=2, options=0b10))
    assert (answer.fault, answer.words_taken) == (Fault.NONE, 2 * WORDS)
    assert answer.numbers == role_answer(P - 2, cores, squarings=3)


@everywhere
def test_dealt_results_come_in_order_though_later_jobs_finish_first(on, cores):
    for count in (0, 1, 2 * cores + 3):
        numbers = range(1, count + 1)
        answer = target(on, cores).run(dealt(numbers))
        assert (answer.fault, answer.numbers) == (Fault.NONE, [n * n for n in numbers])


@everywhere
def test_a_fault_in_any_core_is_the_answer(on, cores):
    cluster = target(on, cores)
    for core in range(cores):
        assert cluster.run(together(cores, culprit=core)).fault == fault_of(core)
        assert cluster.run(dealt([2] * core + [0] + [2] * cores)).fault == Fault.REFUSED


@everywhere
def test_a_packet_of_the_wrong_length_is_an_error(on, cores):
    cluster = target(on, cores)
    for task in (together(cores, 0), dealt([2])):
        # With 150 more, a child's inbox fills while its parent still needs numbers.
        for words in (task.words[:-1], task.words[:1], [*task.words, 0], [*task.words, *[0] * 150]):
            fault = cluster.run(replace(task, words=words)).fault
            assert fault in (Fault.ABORTED, Fault.OUT_OF_RANGE)  # the second if out of step


@simulated
def test_a_core_may_wait_to_send_if_it_holds_up_no_broadcast(on, cores):
    job = job_for(speaking_first(cores, 5))
    jobs = [replace(job, stall_seed=seed) for seed in range(4)]
    for outcome in simulate(MODEL.rom(toys()), jobs, on, cores=cores):
        assert outcome.fault == Fault.NONE
        assert numbers_of(outcome.words, MACHINE) == list(range(5, 5 + WIDTH))


@simulated
def test_a_short_packet_is_an_error_though_its_end_meets_a_full_inbox(on, cores):
    task = speaking_first(cores, 5)
    for missing in range(1, WORDS + 1):
        short = replace(task, words=task.words[:-missing], items=1, dealt=True)
        assert target(on, cores).run(short).fault == Fault.ABORTED


@simulated
def test_after_any_ending_the_next_job_is_right(on, cores):
    """Lock-step also checks that no link keeps a bit once a job has ended."""
    rom, rng = MODEL.rom(toys()), Random(cores)
    numbers = range(1, cores + 3)
    sound = [
        (job_for(together(cores)), role_answer(5, cores)),
        (job_for(dealt(numbers)), [n * n for n in numbers]),
    ]
    faulty = [(job_for(together(cores, culprit=core)), fault_of(core)) for core in range(cores)]
    short = job_for(dealt(numbers))
    faulty += [
        (job_for(dealt([2, 0, 2])), Fault.REFUSED),
        (replace(short, words=short.words[:-1]), Fault.ABORTED),
        (job_for(together(cores), words=()), Fault.ABORTED),
    ]
    for job, _ in sound:
        (whole,) = simulate(rom, [job], "model", cores=cores)
        for cycle in (1, 2, 5, whole.cycles - 1, *rng.sample(range(6, whole.cycles), 4)):
            faulty += [(replace(job, abort_cycle=cycle), Fault.ABORTED)]
            faulty += [(replace(job, reset_cycle=cycle), Fault.NONE)]

    def hosted(job):
        return replace(
            job, stall_seed=rng.choice([0, rng.getrandbits(32)]), patience=rng.randrange(3)
        )

    following = [rng.choice(sound) for _ in faulty]
    jobs = [hosted(job) for pair in zip(faulty, following, strict=True) for job, _ in pair]
    outcomes = iter(simulate(rom, jobs, on, cores=cores))
    for (job, fault), (_, answer) in zip(faulty, following, strict=True):
        ended, after = next(outcomes), next(outcomes)
        assert (ended.fault, ended.was_reset) == (fault, job.reset_cycle > 0)
        assert (after.fault, numbers_of(after.words, MACHINE)) == (Fault.NONE, answer)


def test_the_rtl_and_the_model_count_the_same_cycles_with_the_transfers():
    rtl, model = (target(on, 2).run(together(2)) for on in SIMULATORS)
    assert rtl == model
    assert sum(model.subroutines.values()) == model.cycles
    assert not [name for name in model.subroutines if name.startswith("core1")]
    assert model.cycles > MODEL.run(replace(together(2), entry="core1_of2")).cycles


def test_a_core_that_is_slow_to_read_holds_up_no_other():
    alone = MODEL.run(dealt([2] * 9, "dawdle", each=9))
    answer = target("model", 8).run(dealt([2] * 9 * 8, "dawdle", each=9))
    assert answer.numbers == alone.numbers * 8
    assert answer.cycles < alone.cycles + 8 * 10 * WORDS


@pytest.mark.parametrize(("on", "cores"), [("model", 2), slow("rtl", 2), slow(HOST, 2)])
def test_dealt_pairings_are_those_of_one_core(on, cores):
    cluster, pair = target(on, cores), generators(MACHINE)
    answer = cluster.run(pairings(cluster, [pair, Pair(None, pair.q), pair]))
    one = [1] + [0] * 11
    assert answer.numbers == [*MACHINE.curve.gt, *one, *MACHINE.curve.gt]


@pytest.mark.slow
@pytest.mark.parametrize("curve", ["bn258", "bls12-381"])
def test_eight_cores_take_64_pairings_at_least_seven_and_a_half_times_as_fast(curve):
    cluster = target("model", 8, curve)
    pair = generators(cluster.single.machine)
    alone = cluster.single.run(pairings(cluster, [pair]))
    answer = cluster.run(pairings(cluster, [pair] * 64))
    assert answer.numbers == alone.numbers * 64
    assert 64 * alone.cycles >= 7.5 * answer.cycles


def test_the_time_of_threads_grows_with_their_work():
    threads = target(HOST, 2)
    few, many = (threads.nanoseconds(dealt([1] * count), 0.05) for count in (2, 2000))
    assert 0 < 5 * few < many


@pytest.mark.parametrize("on", ["model", HOST])
def test_what_does_not_fit_a_cluster_is_refused(on):
    with pytest.raises(InputError, match="choose from 1, 2, 4, 8"):
        target(on, 3)
    for task, cause in (
        (replace(together(2), entry="dawdle"), "no entries for 2 cores"),
        (replace(together(2), words=()), "0 words"),
        (replace(dealt([2]), items=2), "2 packets"),
        (replace(dealt([2]), items=0), "0 packets"),
    ):
        with pytest.raises(InputError, match=cause):
            target(on, 2).run(task)


def test_an_export_lists_the_whole_cluster(tmp_path):
    paircore.export(tmp_path)
    flags = "--lint-only", "--top-module", CLUSTER_TOP, "-F", "cluster.f"
    find_tool("verilator").run(*flags, cwd=tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "sound", "faulty", "report"),
    [
        ("pc_queue.sv", "slots_q <= '0;", "", "data left in a link"),
        ("pc_node.sv", "(operand.word)", "(operand.word ^ 32'(entry_i[0]))", r"core 1's r\d+ lane"),
    ],
)
def test_lock_step_catches_a_planted_fault(file, sound, faulty, report, tmp_path):
    rtl, path = write_cluster_rtl(MACHINE, tmp_path), tmp_path / "rtl/cluster" / file
    path.write_text(path.read_text().replace(sound, faulty))
    simulator = build_lockstep(MACHINE, rtl, tmp_path, cores=2)
    with pytest.raises(MismatchError, match=report):
        run_simulator([simulator], MODEL.rom(toys()), [job_for(together(2))])


@pytest.mark.slow
def test_the_waves_of_a_cluster_show_the_inside_of_its_cores(tmp_path):
    waves = tmp_path / "cluster.fst"
    Cluster(choose_target("bn258", "rtl", waves=waves), 2).run(together(2))
    assert waves.stat().st_size > 50_000  # the ports and the links take 15,000
    assert "g_node[0]" in waves.with_suffix(".gtkw").read_text()
    choose_target("bn258", "rtl", waves=waves)  # a rerun knows them for its own
