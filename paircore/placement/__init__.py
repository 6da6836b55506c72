"""From a mapped netlist to a placed one, with its clock after wires. It does not route."""
