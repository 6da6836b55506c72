"""A target that needs no compiling: the traced program, run on Python's integers."""

from dataclasses import dataclass, field
from functools import cache

from paircore.compiler.interpret import Interpreter, RefusedError
from paircore.jobs.task import Answer, from_words
from paircore.machine.isa import IO_WORD_BITS, Fault
from paircore.microcode.design import Design

CORE_WORDS, CPU_WORDS = 64, 232


@cache
def traced(source, design):
    return source(design)


@dataclass
class Interpreted:
    design: Design
    jobs: list = field(default_factory=list)
    kernel = None

    @property
    def integer_words(self):
        return self.design.curve.p.bit_length() // IO_WORD_BITS + 1

    def run(self, task):
        taken = 0

        def inputs():
            nonlocal taken
            while True:
                words = 1 if job.is_flag[-1] else self.integer_words
                taken += words
                (number,) = from_words(task.words[taken - words : taken], words)
                yield number

        job = Interpreter(traced(task.source, self.design), inputs(), task.items, task.options)
        self.jobs.append(job)
        try:
            outputs = job.run(task.entry)
        except RefusedError as refused:
            return Answer([], refused.fault, taken)
        assert taken == len(task.words), "the job left input unread"
        return Answer(outputs, Fault.NONE, taken)
