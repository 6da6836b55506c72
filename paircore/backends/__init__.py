"""What runs a compiled program, and the outside tools and build cache behind it."""
