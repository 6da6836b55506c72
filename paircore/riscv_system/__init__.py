"""A LiteX system with a VexRiscv, under Verilator, and the firmware that it runs."""
