// The protocols, from bytes to bytes. SetBytes checks the subgroup.
package main

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/consensys/gnark-crypto/ecc"
	curve "github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
)

var _, _, g1, g2 = curve.Generators()

func read(point interface{ SetBytes([]byte) (int, error) }, data []byte) bool {
	_, err := point.SetBytes(data)
	return err == nil
}

func belowR(k *big.Int, data []byte) bool {
	return k.SetBytes(data).Cmp(fr.Modulus()) < 0
}

func blsVerify(tag, key, message, signature []byte) bool {
	p, q := make([]curve.G1Affine, 2), make([]curve.G2Affine, 2)
	if !read(&p[0], key) || p[0].IsInfinity() || !read(&q[1], signature) {
		return false
	}
	p[1].Neg(&g1)
	q[0] = must(curve.HashToG2(message, tag))
	return must(curve.PairingCheck(p, q))
}

func blsSign(tag, secret, message []byte) []byte {
	var k big.Int
	if !belowR(&k, secret) || k.Sign() == 0 {
		return nil
	}
	point := must(curve.HashToG2(message, tag))
	out := point.ScalarMultiplication(&point, &k).Bytes()
	return out[:]
}

// The steps of kzg.Verify, which would check the subgroups a second time.
func kzgVerifier(setup []byte) func(given [][]byte) bool {
	var tau curve.G2Affine
	must(tau.SetBytes(setup))
	lines := append(sliceOf(curve.PrecomputeLines(g2)), curve.PrecomputeLines(tau))
	copies := slices.Clone(lines)
	return func(given [][]byte) bool {
		var commitment, proof, left curve.G1Affine
		var z, y big.Int
		var sum curve.G1Jac
		if !read(&commitment, given[0]) || !belowR(&z, given[1]) || !belowR(&y, given[2]) ||
			!read(&proof, given[3]) {
			return false
		}
		sum.JointScalarMultiplication(&g1, left.Neg(&proof), &y, &z)
		left.FromJacobian(sum.AddMixed(commitment.Neg(&commitment)))
		copy(copies, lines)
		return must(curve.PairingCheckFixedQ([]curve.G1Affine{left, proof}, copies))
	}
}

func msm(given [][]byte) []byte {
	count := len(given) / 2
	points, scalars := make([]curve.G1Affine, count), make([]fr.Element, count)
	for i := range count {
		decoder := curve.NewDecoder(bytes.NewReader(given[i]), curve.NoSubgroupChecks())
		if decoder.Decode(&points[i]) != nil || !points[i].IsOnCurve() {
			return nil
		}
		scalars[i].SetBytes(given[count+i])
	}
	if !curve.IsInSubGroupBatchG1(points) {
		return nil
	}
	out := must(new(curve.G1Affine).MultiExp(points, scalars, ecc.MultiExpConfig{NbTasks: 1})).Bytes()
	return out[:]
}

func point(compute func() []byte) {
	var out []byte
	measure(func() { out = compute() }, func() { fmt.Printf("0%x\n", out) })
}

func onBytes(operation string) {
	var given [][]byte
	for line := range strings.Lines(input) {
		given = append(given, must(hex.DecodeString(strings.Fields(line)[1])))
	}
	switch operation {
	case "bls-verify":
		verdict(func() bool { return blsVerify(given[0], given[1], given[2], given[3]) })
	case "bls-sign":
		point(func() []byte { return blsSign(given[0], given[1], given[2]) })
	case "kzg-verify":
		verify := kzgVerifier(given[0])
		verdict(func() bool { return verify(given[1:]) })
	case "g1-msm":
		point(func() []byte { return msm(given) })
	default:
		panic("unknown operation " + operation)
	}
}
