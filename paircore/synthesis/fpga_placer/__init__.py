"""Places a design on the ECP5, between nextpnr's packer and its router, and guides the router."""
