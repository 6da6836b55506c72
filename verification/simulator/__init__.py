"""A fast simulator of the RTL, in which every flip-flop and memory cell has a name and a place.

Yosys reads the RTL (`netlist`). Its cells become vector instructions (`logic`, `vectors`), with a
run in each lane. Those become a function for one cycle (`step`), with which `host.c` runs jobs.
"""
