"""Runs a whole job on a mapped netlist, to show that it computes what the RTL does."""
