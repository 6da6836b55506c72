"""The C generator: a traced program in, the sources of a CPU's library out."""
