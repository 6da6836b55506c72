"""snarkjs's three files, written again as gnark and arkworks would write them."""

from paircore.curves import curve_named


def _coordinates(point):
    """x and y as lists of coefficients, lowest first. They are zeros at infinity."""
    x, y, z = ([*map(int, c)] if isinstance(c, list) else [int(c)] for c in point)
    return (x, y) if any(z) else (z, z)


class Binary:
    def __init__(self, format, name, compressed):
        self.curve, self.compressed = curve_named(name), compressed
        self.is_gnark = format == "gnark"
        self.size = (self.curve.p.bit_length() + 7) // 8

    def point(self, point):
        x, y = _coordinates(point)
        infinity, larger = not any(x + y), y[::-1] > [-n % self.curve.p for n in y[::-1]]
        written = [x] if self.compressed else [x, y]
        if not self.is_gnark and self.curve.name != "bls12-381":
            data = b"".join(n.to_bytes(self.size, "little") for c in written for n in c)
            return data[:-1] + bytes([data[-1] | larger << 7 | infinity << 6])
        if self.size == 32:
            flags = (0x40 if infinity else 0x80 | larger << 6) * self.compressed
        else:
            flags = infinity << 6 | (0x80 | larger << 5) * self.compressed
        data = b"".join(n.to_bytes(self.size) for c in written for n in c[::-1])
        return bytes([data[0] | flags]) + data[1:]

    def count(self, n):
        return n.to_bytes(4) if self.is_gnark else n.to_bytes(8, "little")

    def files(self, key, proof, public):
        alpha, beta, gamma, delta = (
            self.point(key[f"vk_{x}"]) for x in ("alpha_1", "beta_2", "gamma_2", "delta_2")
        )
        ic = self.count(len(key["IC"])) + b"".join(map(self.point, key["IC"]))
        abc = b"".join(self.point(proof[f"pi_{x}"]) for x in "abc")
        order = "big" if self.is_gnark else "little"
        inputs = self.count(len(public)) + b"".join(int(x).to_bytes(32, order) for x in public)
        if not self.is_gnark:
            return alpha + beta + gamma + delta + ic, abc, inputs
        return (
            alpha + alpha + beta + gamma + alpha + delta + ic + bytes(8),  # alpha where unused
            abc + bytes(4) + self.point(["0", "1", "0"]),
            self.count(len(public)) + bytes(4) + inputs,
        )


def gnark_json(key, proof, public):
    def point(given):
        numbers = (
            {"A0": str(c[0]), "A1": str(c[1])} if c[1:] else c[0] for c in _coordinates(given)
        )
        return dict(zip("XY", numbers, strict=True))

    in_g1 = {"Alpha": point(key["vk_alpha_1"]), "K": [*map(point, key["IC"])]}
    in_g2 = {name: point(key[f"vk_{name.lower()}_2"]) for name in ("Beta", "Delta", "Gamma")}
    own = {name: point(proof[f"pi_{x}"]) for name, x in {"Ar": "a", "Krs": "c", "Bs": "b"}.items()}
    return (
        {"G1": in_g1, "G2": in_g2, "CommitmentKeys": None, "PublicAndCommitmentCommitted": []},
        own | {"Commitments": [], "CommitmentPok": {"X": 0, "Y": 0}},
        {"Z": public[0], "Secret": None, "Inner": {"A": public[1:]}},
    )
