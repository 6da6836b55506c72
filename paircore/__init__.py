"""A pairing processor with its compiler, golden model and tools."""
