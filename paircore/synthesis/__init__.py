"""Synthesis flows: from the RTL to area, clock and a netlist."""
