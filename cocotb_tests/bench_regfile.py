"""pc_regfile with its write-back register and its memory."""

from random import Random

import cocotb
from pins import IMAGE, MACHINE, SLICE_BITS, SLICES, cycle, pack, reset, slice_of

from paircore.compiler.image import Word
from paircore.machine.isa import Bank
from tests.support.operands import random_word

PROFILE, ARITHMETIC = MACHINE.profile, MACHINE.arithmetic


class Ports:
    """Drives one step at a time, and checks each slice one cycle after its read."""

    def __init__(self, dut) -> None:
        self._dut, self._due = dut, None

    async def step(
        self, reads: list[tuple[Bank | None, int, Word]], write: Word | None = None, store=None
    ) -> None:
        """A read with no bank is forwarded."""
        for index in SLICES:
            await cycle(
                self._dut,
                slice=index,
                regfile_read=(1 << len(reads)) - 1,
                regfile_constant=pack((bank is Bank.CONSTANT for bank, _, _ in reads), 1),
                regfile_limb=pack((bank is Bank.LIMB for bank, _, _ in reads), 1),
                regfile_forwarded=pack((bank is None for bank, _, _ in reads), 1),
                regfile_addresses=pack((at for _, at, _ in reads), MACHINE.encoding.address_bits),
                regfile_write=write is not None,
                regfile_write_data=slice_of(write, index) if write else 0,
                regfile_store=store is not None,
                regfile_store_address=store or 0,
            )
            if self._due is not None:
                assert int(self._dut.regfile_operands.value) == self._due
            # An idle port must give zero, since the adder sums all ports.
            self._due = pack((slice_of(word, index) for _, _, word in reads), SLICE_BITS)


@cocotb.test()
async def a_register_holds_what_was_last_written_to_it(dut):
    await reset(dut)
    ports, rng = Ports(dut), Random(1)
    words = [random_word(MACHINE, rng) for _ in range(PROFILE.registers)]
    await ports.step([], words[0])
    for address, following in enumerate([*words[1:], None]):
        await ports.step([], following, store=address)
    for address, word in enumerate(words):
        await ports.step([(Bank.ABSOLUTE, address, word)] * PROFILE.read_ports)
    newest = words[-1]
    for _ in range(400):
        target, *sources = rng.sample(
            range(PROFILE.registers), rng.randint(0, PROFILE.read_ports) + 1
        )
        held, write = newest, random_word(MACHINE, rng) if rng.randrange(2) else None
        newest = write or held
        reads = [rng.choice([(Bank.ABSOLUTE, at, words[at]), (None, at, newest)]) for at in sources]
        port_is_taken = PROFILE.shared_port and any(bank is not None for bank, _, _ in reads)
        await ports.step(reads, write, store=None if port_is_taken else target)
        if not port_is_taken:
            words[target] = held
    await ports.step([])


@cocotb.test()
async def constants_and_limbs_can_be_read_on_every_port(dut):
    await reset(dut)
    ports, rng = Ports(dut), Random(2)
    zero, ones = (0,) * ARITHMETIC.coefficients, (1 << ARITHMETIC.limb_bits) - 1
    for integer in MACHINE.curve.p - 1, (1 << MACHINE.curve.p.bit_length() - 1) - 1:
        dut.regfile_limbs.value = integer
        limbs = [integer >> i * ARITHMETIC.limb_bits & ones for i in range(ARITHMETIC.limbs)]
        reads = [(Bank.LIMB, i, ((limb, *zero[1:]), zero)) for i, limb in enumerate(limbs)]
        reads += [(Bank.CONSTANT, i, word) for i, word in enumerate(IMAGE.constants)]
        orders = [rng.sample(reads, len(reads)) for _ in range(PROFILE.read_ports)]
        for together in zip(*orders, strict=True):
            await ports.step(list(together))
        await ports.step([])
