"""One clock cycle of every lane, as the LLVM function `next_state(old, new, states)`.

From the flip-flops in `old`, it writes into `new` those that are enabled, the output ports and the
memories' accesses. The host makes the copy before, and writes the memories after.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from verification.simulator.layout import Layout
from verification.simulator.logic import Logic
from verification.simulator.netlist import FLIP_FLOP, MEMORY, Netlist, Nets
from verification.simulator.vectors import LANES, MASK, VECTOR, Number, Word, constant, spelt

_ALWAYS = constant(1, 1)
_WORTH_A_BRANCH = 16  # bits
_HEAD = f"""\
declare {VECTOR} @llvm.ctpop.v{LANES}i64({VECTOR})
declare {VECTOR} @llvm.masked.gather.v{LANES}i64.v{LANES}p0(<{LANES} x ptr>, i32, {MASK}, {VECTOR})
declare void @llvm.masked.store.v{LANES}i64.p0({VECTOR}, ptr, i32, {MASK})
define void @next_state(ptr noalias %old, ptr noalias %new, ptr %of_lanes) {{
%states = load <{LANES} x ptr>, ptr %of_lanes, align 8"""

Stores = dict[Number, list[tuple[Word, str]]]
"""For each condition, words with their pointers."""


def step_function(netlist: Netlist, layout: Layout) -> str:
    logic = Logic(netlist, layout)
    stores: Stores = defaultdict(list)

    def store(condition: Number, offset: int, number: Number) -> None:
        for at, word in enumerate(number.words, offset):
            stores[condition].append((word, logic.pointer("%new", at)))

    for cell in netlist.of_kind(FLIP_FLOP):
        for condition, nets in _updates(logic, cell.output, cell.pins["D"], _ALWAYS):
            store(condition, layout.flip_flops[cell.name].offset, logic.value(nets))
    for name, nets in netlist.outputs.items():
        store(_ALWAYS, layout.ports[name].offset, logic.value(nets))
    memories = {cell.name: cell for cell in netlist.of_kind(MEMORY)}
    for access in layout.accesses:
        memory, port = memories[access.memory], access.index
        if access.data is None:
            store(_ALWAYS, access.address, logic.value(memory.port("RD_ADDR", port)))
            continue
        writes = logic.value(memory.port("WR_EN", port)[:1])
        row = logic.value((*memory.port("WR_ADDR", port), "0"))
        nowhere = constant(memory.number("SIZE"), row.width)
        store(_ALWAYS, access.address, logic.select(writes, row, nowhere))
        store(writes, access.data, logic.value(memory.port("WR_DATA", port)))
    return "\n".join([_HEAD, *_body(logic, stores), "ret void", "}", ""])


def _updates(logic: Logic, q: Nets, d: Nets, condition: Number) -> Iterator[tuple[Number, Nets]]:
    """What a flip-flop takes under each condition, where the multiplexers before it give some."""
    if d == q:
        return
    choice = logic.choice(d)
    if not choice or len(q) < _WORTH_A_BRANCH:
        yield condition, d
        return
    select, *arms = choice
    for taken, arm in zip((logic.inverted(select), select), arms, strict=True):
        yield from _updates(logic, q, arm, logic.bitwise("and", condition, taken))


def _body(logic: Logic, stores: Stores) -> Iterator[str]:
    """Logic that only one condition's stores need is skipped, unless some lane meets it."""
    done: set[str] = set()

    def cone(words: Iterable[Word], seen: set[str]) -> Iterator[str]:
        for word in words:
            if isinstance(word, str) and word not in seen:
                seen.add(word)
                yield from cone(logic.instructions[word].operands, seen)
                yield word

    def computing(words: Iterable[Word]) -> Iterator[str]:
        return (f"{name} = {logic.instructions[name].text}" for name in cone(words, done))

    masks = {condition: logic.mask(condition.words[0]) for condition in stores}
    cones = {c: list(cone((w for s in each for w in s), set())) for c, each in stores.items()}
    users = Counter(n for names in (*cones.values(), cone(masks.values(), set())) for n in names)
    for n, (condition, each) in enumerate(stores.items()):
        mask = masks[condition]
        yield from computing([*(name for name in cones[condition] if users[name] > 1), mask])
        yield f"%lanes{n} = bitcast {MASK} {mask} to i{LANES}"
        yield f"%any{n} = icmp ne i{LANES} %lanes{n}, 0"
        yield f"br i1 %any{n}, label %then{n}, label %after{n}\nthen{n}:"
        for word, pointer in each:
            yield from computing([word, pointer])
            arguments = f"{VECTOR} {spelt(word)}, ptr {pointer}, i32 {8 * LANES}, {MASK} {mask}"
            yield f"call void @llvm.masked.store.v{LANES}i64.p0({arguments})"
        yield f"br label %after{n}\nafter{n}:"
