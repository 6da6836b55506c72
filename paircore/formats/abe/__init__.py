"""The texts and files of attribute-based encryption. docs/abe.md describes them."""
