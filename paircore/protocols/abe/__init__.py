"""Attribute-based encryption: its policies, scheme and files. docs/abe.md describes them."""
