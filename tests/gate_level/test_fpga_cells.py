"""Our models of DSP blocks and memories compute what Yosys infers them for."""

import json
from dataclasses import replace
from random import Random

import pytest

from paircore.errors import InputError
from paircore.gate_level.fpga.reader import read_json
from paircore.gate_level.simulator import Simulator
from paircore.synthesis import fpga
from tests.support.synthesis import require

MEMORIES = {"narrow": (2, 13), "bytes": (9, 11), "wide": (72, 9), "little": (6, 5)}  # data, address
BLOCKS = """
module blocks (
  input logic clk_i, write_i, input logic [17:0] a_i, b_i, input logic [12:0] from_i, to_i,
  input logic [71:0] data_i, output logic [35:0] unsigned_o, signed_o, output logic [39:0] total_o,
  output logic [8:0] rom_o, output logic late_o, PORTS);
  logic [8:0] rom[2048];
  logic [19:0] line;
  logic signed [17:0] a, b;
  logic signed [35:0] product;
  initial $readmemh("rom.hex", rom);
  assign {unsigned_o, signed_o} = {36'(a_i) * 36'(b_i), 36'($signed(a_i)) * 36'($signed(b_i))};
  assign late_o = line[19];
  always_ff @(posedge clk_i) begin
    {a, b, line, rom_o} <= {a_i, b_i, line[18:0], write_i, rom[from_i[10:0]]};
    product <= 36'(a) * 36'(b);
    total_o <= 40'(product) + data_i[39:0];
  end
  MEMORIES
endmodule
"""
MEMORY = """
  logic [{0}-1:0] {name}[1 << {1}];
  always_ff @(posedge clk_i)
    if (write_i) {name}[{1}'(to_i)] <= {0}'(data_i);
    else {name}_o <= {name}[{1}'(from_i)];
"""
ROM = Random(0).choices(range(512), k=2048)
KINDS = {
    "ecp5": {"MULT18X18D", "DP16KD", "CCU2C"},
    "xc7": {"DSP48E1", "RAMB18E1", "RAMB36E1", "RAM32M", "SRLC32E"},
}


@pytest.fixture(scope="module", params=["ecp5", pytest.param("xc7", marks=pytest.mark.slow)])
def design(request, tmp_path_factory):
    require("yosys", "cc")
    folder, memories = tmp_path_factory.mktemp("blocks"), MEMORIES.items()
    ports = ", ".join(f"output logic [{bits - 1}:0] {name}_o" for name, (bits, _) in memories)
    body = "".join(MEMORY.format(*shape, name=f"{name}") for name, shape in memories)
    (folder / "blocks.sv").write_text(BLOCKS.replace("PORTS", ports).replace("MEMORIES", body))
    (folder / "rom.hex").write_text("".join(f"{word:x}\n" for word in ROM))
    family = replace(fpga.FAMILIES[request.param], route=())
    text = fpga.implement(sorted(folder.iterdir()), "blocks", family, "blocks").netlist.read_text()
    assert KINDS[request.param] <= {cell["type"] for cell in cells_of(json.loads(text))}
    return text


def cells_of(design):
    return design["modules"]["blocks"]["cells"].values()


def signed(number):
    return number - (number >> 17 << 18)


def test_products_and_memories_equal_those_of_the_rtl(design):
    gates, random, past = Simulator(read_json(design)), Random(1), []
    addresses = [0, 8191, *(1 << n for n in range(13))]
    stored, reads = {name: {} for name in MEMORIES}, {}
    for _ in range(400):
        a, b = (
            random.choice([0, 1 << 17, (1 << 18) - 1, *random.sample(range(1 << 18), 5)])
            for _ in "ab"
        )
        write, data = random.getrandbits(1), random.getrandbits(72)
        source, to = random.choices(addresses, k=2)
        gates.cycle(a_i=a, b_i=b, write_i=write, data_i=data, from_i=source, to_i=to)
        wanted = {"unsigned": a * b, "signed": signed(a) * signed(b) % 2**36, **reads}
        if len(past) >= 20:
            wanted["total"] = (past[-3]["product"] + past[-1]["data"]) % 2**40
            wanted |= {"rom": ROM[past[-1]["source"] % 2048], "late": past[-20]["write"]}
        assert {name: gates.read(f"{name}_o") for name in wanted} == wanted
        past.append(
            {"product": signed(a) * signed(b), "data": data, "source": source, "write": write}
        )
        for name, (bits, address_bits) in MEMORIES.items():
            if write:
                stored[name][to % 2**address_bits] = data % 2**bits
            elif source % 2**address_bits in stored[name]:
                reads[name] = stored[name][source % 2**address_bits]
            else:
                reads.pop(name, None)
    assert reads.keys() == MEMORIES.keys()


@pytest.mark.parametrize(
    ("kinds", "settings"),
    [
        (("DP16KD", "RAMB18E1"), {"REGMODE_A": "OUTREG", "DOA_REG": "1"}),
        (("MULT18X18D", "DSP48E1"), {"REG_OUTPUT_CLK": "CLK0", "USE_SIMD": "TWO24"}),
    ],
)
def test_a_block_in_a_mode_that_we_do_not_model_is_refused(design, kinds, settings):
    changed = json.loads(design)
    next(cell for cell in cells_of(changed) if cell["type"] in kinds)["parameters"] |= settings
    with pytest.raises(InputError, match="we have no model of"):
        read_json(json.dumps(changed))
