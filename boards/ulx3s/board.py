"""A board at the end of a link, as a target that runs the pairing program's tasks."""

import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass

from link import DONE, REFUSED, Link, LinkError, Message, read, write

from paircore.errors import InputError, MismatchError, ToolError
from paircore.jobs.task import Answer, Task, from_words
from paircore.machine import Machine
from paircore.machine.isa import IMAGE_VERSION, Fault
from paircore.machine.loading import Layout
from paircore.machine.registers import REGISTERS, job_fields
from paircore.microcode.design import Design
from paircore.toolchain.roms import pairing_rom

_MAGIC = int.from_bytes(b"PAIR")
_BURST = 64  # words to a round trip
_ATTEMPTS = 4


def _set(name: str, **fields: int) -> Message:
    return write(name, REGISTERS[name].pack(**fields))


@dataclass(frozen=True)
class Board:
    link: Link
    machine: Machine  # what the board must be
    timeout: float  # seconds that the core may go without moving a word

    @property
    def design(self) -> Design:
        return Design.of(self.machine)

    @property
    def integer_words(self) -> int:
        return self.machine.arithmetic.integer_words

    def run(self, task: Task) -> Answer:
        """After any noise on the line, the whole job runs again."""
        for _ in range(_ATTEMPTS - 1):
            try:
                return self.attempt(task)
            except LinkError as error:
                logging.warning("%s; trying again", error)
        return self.attempt(task)

    def attempt(self, task: Task) -> Answer:
        self.link.synchronise()
        self._identify()
        self._exchange([_set("command", abort=1, detach=1)])  # an earlier host may have died
        self._await()
        self._exchange([_set("status", alert=1)])  # or left an alert, which would fail every job
        entry = pairing_rom(self.machine).image.entries.index(task.entry)
        job = _set("job", **job_fields(entry, task.options, task.items))
        self._exchange([job, _set("irq_enable", done=1), _set("command", start=1)])
        taken, results = self._move(task.words)
        error, cycles, status = self._read("error", "cycles", "status")
        if not status["done"]:
            raise LinkError("the board was reset")
        if error["cause"] or (not error["fault"] and taken < len(task.words)):
            raise MismatchError(f"the job ended after {taken} words, with {error}")
        numbers = from_words(results, self.integer_words)
        return Answer(numbers, Fault(error["fault"]), taken, cycles["count"])

    def _identify(self) -> None:
        layout, machine = Layout(self.machine), self.machine
        identity, version, curve, profile = self._read("id", "version", "curve", "profile")
        if identity["magic"] != _MAGIC or version["image"] != IMAGE_VERSION:
            raise ToolError("the board holds no paircore of this release; build it again")
        if curve["id"] != layout.curve_id:
            raise InputError(f"the board was built for another curve than {machine.curve.name}")
        if profile["id"] != layout.profile_id:
            wanted = f"{machine.profile.name} with {machine.multiplier}"
            raise InputError(f"the board was built for another profile or multiplier than {wanted}")

    def _move(self, operands: Sequence[int]) -> tuple[int, list[int]]:
        """Until the job ends. Returns the number of words taken, and those received."""
        taken, results = 0, list[int]()
        while (status := self._await("wants_input", "has_output"))["busy"]:
            if status["has_output"]:
                results += self._exchange([read("data_out")] * _BURST)
            elif burst := operands[taken : taken + _BURST]:
                taken += len(self._exchange([write("data_in", word) for word in burst]))
            else:
                raise MismatchError("the board's program wants more words than the job has")
        return taken, results

    def _await(self, *events: str) -> dict[str, int]:
        """The status, once the core is idle or shows one of the `events`."""
        deadline = time.monotonic() + self.timeout
        while True:
            (status,) = self._read("status")
            if not status["busy"] or any(status[event] for event in events):
                return status
            if time.monotonic() > deadline:
                raise ToolError(f"the board's core is still busy after {self.timeout:g} s")

    def _read(self, *names: str) -> list[dict[str, int]]:
        words = self._exchange([read(name) for name in names])
        return [REGISTERS[name].unpack(word) for name, word in zip(names, words, strict=True)]

    def _exchange(self, requests: Sequence[Message]) -> list[int]:
        """The words of the accesses that were not skipped."""
        replies = self.link.exchange(requests)
        if any(reply.kind == REFUSED for reply in replies):
            raise LinkError("the core refused an access")
        return [reply.word for reply in replies if reply.kind == DONE]
