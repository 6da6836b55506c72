"""The C library, called from Python, with a session's target as its device."""

from array import array
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from paircore.formats.expanders import DEFAULT_EXPANDER, EXPANDERS
from paircore.formats.given import Given
from paircore.formats.tags import Tag
from paircore.jobs.session import Session
from paircore.jobs.task import Task, to_words
from paircore.machine.isa import Fault
from paircore.microcode.groups import Group
from paircore.microcode.groups.coordinates import degree
from paircore.protocols.builds import loaded_descriptor, loaded_library
from paircore.protocols.messages import FALSE, Explainer, Failure, explained


class Library:
    """Its methods make the arguments of `call`, and keep them alive for as long as it lives."""

    def __init__(self, session: Session, **groups: Group) -> None:
        """`groups` has the group of each kind of element that is a point."""
        session.curve.require_degree_12("the protocol library")
        self.session, self.groups = session, groups
        self.ffi, self.c = loaded_library()
        self._owner, self._layouts = loaded_descriptor(session.design, session.target.integer_words)
        self._alive: list[object] = []
        self._raised: BaseException | None = None
        run = self._callback("int(void *, pclib_job *)", self._run, Fault.ABORTED)
        self.device = self.new("pclib_device", descriptor=self._owner.described(), run=run)

    def call(self, function: str, *arguments: object, **blamed: Sequence[Given]) -> str | None:
        """Calls pclib_`function`. Returns None, or the name of the error if it only means false.

        `blamed` has the inputs, under the library's names for their kinds of element.
        """
        return self.call_with(lambda *_: None, function, *arguments, **blamed)

    def call_with(
        self, explain: Explainer, function: str, *arguments: object, **blamed: Sequence[Given]
    ) -> str | None:
        """The same, where elements are parts of an input, and `explain` has the words for them."""
        error = getattr(self.c, f"pclib_{function}")(*arguments)
        raised, self._raised = self._raised, None
        if raised:
            raise raised
        name = self.ffi.string(self.c.pclib_error_name(error)).decode()
        if not error or name in FALSE:
            return name if error else None
        failure = self._failure(name, blamed)
        refusal = explain(name, failure.element, self.device.blame.index)
        raise refusal or explained(failure, self.session.curve)

    def new(self, kind: str, **members: object) -> Any:
        return self._kept(self.ffi.new(f"{kind} *", members))

    def output(self, size: int) -> Any:
        return self.ffi.new("uint8_t[]", size)

    def words(self, data: bytes) -> Any:
        """An array of uint32_t."""
        return self._kept(self.ffi.from_buffer("uint32_t[]", array("I", data)))

    def span(self, data: bytes) -> Any:
        """A pclib_bytes."""
        start = self._kept(self.ffi.from_buffer(data))
        return self.new("pclib_bytes", data=start, size=len(data))[0]

    def spans(self, items: Sequence[Given]) -> Any:
        """An array of them."""
        return self._kept(self.ffi.new("pclib_bytes[]", [self.span(x.data) for x in items]))

    def point_bytes(self, group: Group, compressed: bool = True) -> int:
        return int(self.c.pclib_point_bytes(self.device, degree(group))) * (1 if compressed else 2)

    @property
    def scalar_bytes(self) -> int:
        return int(self.c.pclib_scalar_bytes(self.device))

    def trust(self, trusted: bool = False) -> int:
        skips = trusted or not self.session.validate
        return int(self.c.PCLIB_TRUSTED if skips else self.c.PCLIB_VALIDATE)

    def tag(self, tag: Tag) -> Any:
        """A pointer to a pclib_tag. The library has only SHA-256, and hashlib gives it the rest."""
        own = tag.expander == DEFAULT_EXPANDER
        function = self.ffi.NULL if own else self._hash(EXPANDERS[tag.expander])
        members = {"dst": self.span(tag.data), "hash": function, "nonuniform": bool(tag.encode)}
        return self.new("pclib_tag", **members)

    def _hash(self, new: Callable[[], Any]) -> Any:
        def digest(_: object, out: Any, size: int, parts: Any, count: int) -> bool:
            state = new()
            for part in parts[0:count]:
                state.update(self.ffi.buffer(part.data, part.size))
            self.ffi.memmove(out, state.digest() if state.digest_size else state.digest(size), size)
            return True

        kind = "bool(void *, uint8_t *, size_t, const pclib_bytes *, size_t)"
        sizes = {"digest_bytes": new().digest_size, "block_bytes": new().block_size}
        return self.new("pclib_hash", digest=self._callback(kind, digest, False), **sizes)

    def _run(self, _: object, job: Any) -> int:
        words, stretch = array("I"), self.ffi.new("const uint32_t **")
        while count := job.pull(job.context, stretch):
            words.frombytes(self.ffi.buffer(stretch[0], count * words.itemsize))
        if job.cut_short:
            return Fault.ABORTED
        layout = self._layouts[job.entry]
        answer = self.session.answer(
            Task(layout.source, layout.entry, words, job.items, job.options)
        )
        job.words_taken = answer.words_taken
        sent = to_words(answer.numbers, self.session.target.integer_words)
        job.push(job.context, sent, len(sent))
        return answer.fault

    def _callback(self, kind: str, function: Callable[..., object], failed: object) -> Any:
        """No exception can pass through C, so the callback fails, and `call` raises it after."""

        def keep(_: object, raised: BaseException, __: object) -> None:
            self._raised = self._raised or raised

        return self._kept(self.ffi.callback(kind, function, failed, keep))

    def _kept(self, memory: Any) -> Any:
        self._alive.append(memory)
        return memory

    def _failure(self, error: str, blamed: Mapping[str, Sequence[Given]]) -> Failure:
        blame = self.device.blame
        element = self.ffi.string(self.c.pclib_element_name(blame.element)).decode()
        if element not in blamed:
            return Failure(error, element, self.device.fault)
        given = blamed[element][blame.index]
        group = self.groups.get(element)
        size = self.point_bytes(group) if group else self.scalar_bytes
        return Failure(error, element, 0, given.data, given.place, group, size)
