"""The tools behind `make mutation` and `make coverage`, without a simulator."""

import pytest
from pyslang import ast

from verification.coverage import line_counts, merged
from verification.mutants import switched
from verification.operators import elaborate, mutants_of
from verification.specimens import SPECIMENS

# Signs, carries and a dangling `else`: whatever a careless `?:` would change.
TRAPS = """
module top;
  localparam int Three = 3;
  function automatic logic [23:0] f(logic signed [3:0] a, logic [3:0] b);
    logic signed [7:0] wide = a * 4'sd2 + (a >>> 1);
    logic [4:0] carried = b + ~b[Three:0] + '1;
    if (a < -Three && !b[0])
      if (b > 4'd9) wide = -a;
      else wide = wide - 1;
    return {wide, carried, {2{a & b}}, a >= 0 || b == '0 ? 3'd2 : b[2:0]};
  endfunction
  localparam logic [119:0] Values = {f(-8, 14), f(-4, 2), f(-3, 9), f(0, 15), f(7, 0)};
endmodule
"""


def value_of(source, chosen=0):
    sources = {"p.sv": f"package p; localparam int n = {chosen}; endpackage", "top.sv": source}
    return str(elaborate(sources, "top").getRoot().lookupName("top.Values").value)


@pytest.fixture(scope="module")
def mutants():
    sources = {"top.sv": TRAPS}
    return sorted(mutants_of(elaborate(sources, "top"), sources))


def test_a_chosen_mutant_acts_as_if_it_were_written_alone(mutants):
    numbered, sound = list(enumerate(mutants, 1)), value_of(TRAPS)
    source = switched(TRAPS, numbered, "p::n")
    alone = [value_of(mutant.applied_to(TRAPS)) for mutant in mutants]
    assert value_of(source) == sound
    assert [value_of(source, number) for number, _ in numbered] == alone
    assert alone.count(sound) < len(alone) / 4


def test_every_kind_of_fault_is_made_and_bounds_are_left_alone(mutants):
    changes = {(TRAPS[m.start : m.end], m.replacement) for m in mutants}
    assert changes >= {
        ("wide - 1", "(wide) + (1)"),
        ("a & b", "(a) | (b)"),
        ("b > 4'd9", "(b) >= (4'd9)"),
        ("b > 4'd9", "!(b > 4'd9)"),
        ("b > 4'd9", "1'b1"),
        ("-Three", "(-Three) + 1'sb1"),
        ("-a", "-(-a)"),
        ("wide = -a;", ";"),
    }
    assert not {"Three", "2", "3", "14"} & {before for before, _ in changes}


def test_the_designs_take_every_branch_of_every_generate():
    written, taken = set(), set()
    for specimen in SPECIMENS:
        compilation = specimen.elaborated()

        def note(node, files=compilation.sourceManager, sources=specimen.sources):
            # A g_refuse holds only the error for a bad parameter.
            if isinstance(node, ast.GenerateBlockSymbol) and node.name != "g_refuse":
                # A hardened top has a `define above its first comment.
                name = files.getFileName(node.location)
                place = name, node.location.offset - sources[name].index("//")
                written.add(place)
                taken.update([] if node.isUninstantiated else [place])

        compilation.getRoot().visit(note)
    assert len(written) > 20
    assert taken == written


def report(*points):
    keys = "\1f\2{}\1l\2{}\1n\0025\1o\2{}\1S\2{}"
    return "\n".join(["# header", *(f"C '{keys.format(*p)}' {hits}" for *p, hits in points)])


def test_a_clusters_run_covers_nothing_in_its_cores():
    alone = report(("rtl/a.sv", 1, "block", "1", 0))
    cluster = report(("rtl/a.sv", 1, "block", "1", 9), ("rtl/cluster/b.sv", 1, "block", "1", 1))
    assert line_counts(merged([alone, cluster])) == (1, 2)


def test_a_line_is_covered_once_some_run_has_taken_each_of_its_arms():
    block, harness = ("rtl/a.sv", 1, "block", "1-2,9", 4), ("sim/b.sv", 1, "block", "1", 0)
    first = report(block, harness, ("rtl/a.sv", 2, "if", "2", 1), ("rtl/a.sv", 2, "else", "2", 0))
    second = report(("rtl/a.sv", 2, "if", "2", 0), ("rtl/a.sv", 2, "else", "2", 3))
    assert line_counts(merged([first])) == (2, 3)
    assert line_counts(merged([first, second])) == (3, 3)
