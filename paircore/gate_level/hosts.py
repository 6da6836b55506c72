"""Runs a job through the ports of each top, as the exported test benches do. No stream stalls."""

import struct
from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial

from paircore.errors import MismatchError
from paircore.gate_level.simulator import Simulator
from paircore.machine.registers import REGISTERS, job_fields
from paircore.targets.testbench import Bench, ClusterBench, entropy_words

_BUS_CYCLES = 100  # ample for all the register accesses of a run
_RESET_CYCLES = 2


def supply_entropy(top: Simulator, bench: Bench) -> None:
    """The model's words, since the answer may depend on them."""

    def offers() -> Iterator[int]:
        yield from [0] * _RESET_CYCLES  # in which `ready` may be anything
        for word in entropy_words(bench.job.entropy_seed):
            yield word
            while not top.read("entropy_ready_o"):
                yield word

    top.sources = {"entropy_valid_i": lambda: 1, "entropy_i": partial(next, offers())}


def run_bare(core: Simulator, bench: Bench) -> None:
    """Also a cluster, which has the bare core's ports and two more."""
    job, words, results, cycles = bench.job, deque(bench.job.words), [], 0
    _reset(core)
    for _ in range(bench.wipe_cycles):
        core.cycle(rst_ni=1, entry_i=job.entry, options_i=job.options, items_i=job.items)
    core.cycle(start_i=1, out_ready_i=1, **_cluster_inputs(bench, len(words)))
    _require("busy_o before the start", core.read("busy_o"), 0)
    while cycles <= bench.cycles:
        more = _cluster_inputs(bench, len(words))
        core.cycle(start_i=0, in_valid_i=bool(words), in_data_i=words[0] if words else 0, **more)
        if core.read("done_o") or not core.read("busy_o"):
            break
        cycles += 1
        if words and core.read("in_ready_o"):
            words.popleft()
        if core.read("out_valid_o"):
            results.append(core.read("out_data_o"))
    _require("done_o", core.read("done_o"), 1)
    _require("error_o", core.read("error_o"), 0)
    require_outcome(bench, len(words), results, cycles)


def run_axi(top: Simulator, bench: Bench, loadable: bytes) -> None:
    """`loadable` is the program, which is sent first if the top has a program RAM."""
    image, job = [word for (word,) in struct.iter_unpack("<I", loadable)], bench.job
    host = _AxiHost(top, patience=len(image) + 2 * (bench.cycles + bench.wipe_cycles))
    host.write("irq_enable", done=1)
    if host.read("build")["program_ram"]:
        host.run("load", image)
    host.run("start", job.words, stream_out=1, **job_fields(job.entry, job.options, job.items))
    _require("the error word that ends the results", host.trailer, 0)
    require_outcome(bench, len(host.words), host.results, host.read("cycles")["count"])


class _AxiHost:
    def __init__(self, top: Simulator, patience: int) -> None:
        self.top, self.patience = top, patience + _BUS_CYCLES
        self.words: deque[int] = deque()
        self.results: list[int] = []
        self.trailer: int | None = None
        _reset(top)
        top.cycle(rst_ni=1, s_axil_bready=1, s_axil_rready=1, s_axil_wstrb=-1, m_axis_tready=1)

    def until(self, *outputs: str, **inputs: int) -> None:
        """Moves both streams, up to the first cycle in which all these outputs are high."""
        top, words = self.top, self.words
        while self.patience:
            self.patience -= 1
            stream = {"s_axis_tdata": words[0], "s_axis_tlast": len(words) == 1} if words else {}
            top.cycle(s_axis_tvalid=bool(words), **stream, **inputs)
            if words and top.read("s_axis_tready"):
                words.popleft()
            if top.read("m_axis_tvalid"):
                if top.read("m_axis_tlast"):
                    self.trailer = top.read("m_axis_tdata")
                else:
                    self.results.append(top.read("m_axis_tdata"))
            if all(map(top.read, outputs)):
                return
        raise MismatchError(f"{outputs[0]} never rose")

    def write(self, name: str, **fields: int) -> None:
        register, valid = REGISTERS[name], ("s_axil_awvalid", "s_axil_wvalid")
        request = {"s_axil_awaddr": register.offset, "s_axil_wdata": register.pack(**fields)}
        self.until("s_axil_awready", "s_axil_wready", **request, **dict.fromkeys(valid, 1))
        self.until("s_axil_bvalid", **dict.fromkeys(valid, 0))
        _require(f"the response to a write of {name}", self.top.read("s_axil_bresp"), 0)

    def read(self, name: str) -> dict[str, int]:
        self.until("s_axil_arready", s_axil_arvalid=1, s_axil_araddr=REGISTERS[name].offset)
        self.until("s_axil_rvalid", s_axil_arvalid=0)
        _require(f"the response to a read of {name}", self.top.read("s_axil_rresp"), 0)
        return REGISTERS[name].unpack(self.top.read("s_axil_rdata"))

    def run(self, command: str, words: Sequence[int], **job: int) -> None:
        self.write("job", stream_in=bool(words), **job)
        self.words.extend(words)
        self.write("command", **{command: 1})
        self.until("irq_o")
        for field, value in self.read("error").items():
            _require(f"error.{field}", value, 0)


def _cluster_inputs(bench: Bench, unsent: int) -> dict[str, int]:
    if not isinstance(bench, ClusterBench):
        return {}
    return {
        "dealt_i": bench.job.dealt_words > 0,
        "in_last_i": (unsent - 1) % bench.packet_words == 0,
    }


def _reset(top: Simulator) -> None:
    for _ in range(_RESET_CYCLES):
        top.cycle(rst_ni=0)


def require_outcome(bench: Bench, untaken: int, results: Sequence[int], cycles: int) -> None:
    _require("the number of operand words left", untaken, 0)
    _require("the number of result words", len(results), len(bench.results))
    for index, (word, right) in enumerate(zip(results, bench.results, strict=True)):
        _require(f"result word {index}", word, right)
    _require("the number of cycles", cycles, bench.cycles)


def _require(what: str, found: int | None, right: int) -> None:
    if found != right:
        raise MismatchError(f"{what} is {found}, not {right}")
