"""The host's end of the serial link: register accesses, many to a round trip."""

import secrets
import struct
from binascii import crc_hqx
from collections.abc import Sequence
from typing import NamedTuple

from serial import Serial

from paircore.errors import ToolError
from paircore.machine.registers import REGISTERS

READ, WRITE, ECHO = range(3)  # the kinds of request
DONE, REFUSED, SKIPPED = range(3)  # and of reply
FRAME_BYTES = 8
BAUD = 1_000_000


class LinkError(ToolError):
    """A frame was lost or damaged, so the state of the job is unknown."""


class Message(NamedTuple):
    kind: int
    register: int  # its offset, in words
    word: int = 0


def read(name: str) -> Message:
    return Message(READ, REGISTERS[name].offset // 4)


def write(name: str, word: int) -> Message:
    return Message(WRITE, REGISTERS[name].offset // 4, word)


def encode(message: Message) -> bytes:
    body = struct.pack(">BI", message.kind << 6 | message.register, message.word)
    bits = int.from_bytes(body) << 16 | crc_hqx(body, 0xFFFF) | 1 << 56
    first, *rest = (bits >> shift for shift in range(49, -1, -7))
    return bytes([first, *(byte & 0x7F for byte in rest)])


def decode(frame: bytes) -> Message:
    bits = sum((byte & 0x7F) << 7 * place for place, byte in enumerate(reversed(frame)))
    message = Message(bits >> 54, bits >> 48 & 0x3F, bits >> 16 & 0xFFFFFFFF)
    if encode(message) != frame:
        raise LinkError("a reply was damaged")
    return message


class Link:
    def __init__(self, port: str, timeout: float) -> None:
        # The second stop bit lets the replies keep up, even if the board's clock is the slower.
        self._serial = Serial(
            port, BAUD, stopbits=2, timeout=timeout, write_timeout=timeout, exclusive=True
        )

    def close(self) -> None:
        self._serial.close()

    def synchronise(self) -> None:
        """Drops whatever replies were still on their way."""
        self._round_trip([])

    def exchange(self, requests: Sequence[Message]) -> list[Message]:
        data = self._round_trip(requests)
        replies = [decode(data[i : i + FRAME_BYTES]) for i in range(0, len(data), FRAME_BYTES)]
        if [each.register for each in replies] != [each.register for each in requests]:
            raise LinkError("a request or its reply was lost")
        return replies

    def _round_trip(self, requests: Sequence[Message]) -> bytes:
        """The echo of a random word marks the end of the replies."""
        marker = Message(ECHO, 0, secrets.randbits(32))
        end = encode(marker._replace(kind=SKIPPED))
        self._serial.write(b"".join(map(encode, [*requests, marker])))
        data: bytes = self._serial.read_until(end)
        if not data.endswith(end):
            raise LinkError("the board does not answer")
        return data.removesuffix(end)
