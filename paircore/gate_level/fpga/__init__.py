"""The logic of an FPGA netlist, from models of the vendors' cells."""
