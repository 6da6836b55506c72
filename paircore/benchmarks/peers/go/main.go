// Times gnark-crypto. driver.py gives the protocol.
//
// Each curve is a package with the same names, so the build changes the imports to suit.
package main

import (
	"fmt"
	"io"
	"math"
	"math/big"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"
	"unsafe"

	curve "github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/fp"
)

// As in our own runner: with shorter batches than its rivals, a program would look faster.
const shortestBatch = 100 * time.Microsecond

var (
	input    string
	duration time.Duration
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// numbers returns those of each line that starts with kind.
func numbers(kind string) (lines [][]*big.Int) {
	for line := range strings.Lines(input) {
		if rest, found := strings.CutPrefix(line, kind+" "); found {
			var row []*big.Int
			for _, word := range strings.Fields(rest) {
				number, _ := new(big.Int).SetString(word, 16)
				row = append(row, number)
			}
			lines = append(lines, row)
		}
	}
	return lines
}

// Every field and point type is a row of Fp elements.
func elements[T any](value *T) []fp.Element {
	count := unsafe.Sizeof(*value) / unsafe.Sizeof(fp.Element{})
	return unsafe.Slice((*fp.Element)(unsafe.Pointer(value)), count)
}

func all[T any](kind string) []T {
	lines := numbers(kind)
	values := make([]T, len(lines))
	for i, line := range lines {
		row := elements(&values[i])
		for j := range row {
			row[j].SetBigInt(line[j])
		}
	}
	return values
}

func show[T any](value T) {
	for _, element := range elements(&value) {
		fmt.Printf("%x\n", element.Bytes())
	}
}

// measure reports after one step, then prints the best time of a step in nanoseconds.
func measure(step func(), report func()) {
	step()
	report()
	start, count, best := time.Now(), 1, math.Inf(1)
	for {
		batch := time.Now()
		for range count {
			step()
		}
		spent := time.Since(batch)
		best = min(best, float64(spent)/float64(count))
		if spent < shortestBatch {
			count *= 2
		} else if time.Since(start) >= duration {
			fmt.Println(best)
			return
		}
	}
}

func verdict(holds func() bool) {
	var result bool
	measure(func() { result = holds() }, func() { fmt.Println(map[bool]int{true: 1}[result]) })
}

// IsInSubGroup also checks the curve's equation.
func valid(p []curve.G1Affine, q []curve.G2Affine) bool {
	return !slices.ContainsFunc(p, func(p curve.G1Affine) bool { return !p.IsInSubGroup() }) &&
		!slices.ContainsFunc(q, func(q curve.G2Affine) bool { return !q.IsInSubGroup() })
}

func groth16(p []curve.G1Affine, q []curve.G2Affine, inputs [][]*big.Int) bool {
	var sum, term curve.G1Jac
	sum.FromAffine(&p[3])
	for i, input := range inputs {
		sum.AddAssign(term.ScalarMultiplication(term.FromAffine(&p[4+i]), input[0]))
	}
	points := slices.Clone(p[:4])
	points[0].Neg(&p[0])
	points[3].FromJacobian(&sum)
	return valid(p, q) && must(curve.PairingCheck(points, q))
}

// Each step is a closure over concrete types: a generic call would add to the shortest times.
func field[T any](operation string, steps func(x, y *T) [4]func()) {
	operands := all[T]("field")
	index := slices.Index([]string{"add", "multiply", "square", "invert"}, operation)
	measure(steps(&operands[0], &operands[1])[index], func() { show(operands[0]) })
}

func main() {
	runtime.GOMAXPROCS(1)
	input = string(must(io.ReadAll(os.Stdin)))
	duration = must(time.ParseDuration(os.Args[3] + "s"))
	p, q := all[curve.G1Affine]("g1"), all[curve.G2Affine]("g2")
	var f curve.GT
	if strings.HasPrefix(input, "bytes ") {
		onBytes(os.Args[2])
		return
	}
	switch name, operation, _ := strings.Cut(os.Args[2], "-"); name {
	case "product":
		measure(func() { f = must(curve.Pair(p, q)) }, func() { show(f) })
	case "miller":
		report := func() { show(curve.FinalExponentiation(&f)) }
		measure(func() { f = must(curve.MillerLoop(p, q)) }, report)
	case "final":
		value := must(curve.MillerLoop(p, q))
		measure(func() { f = curve.FinalExponentiation(&value) }, func() { show(f) })
	case "fixed":
		// The loop overwrites its lines, so every pairing needs a copy.
		lines := curve.PrecomputeLines(q[0])
		copies := sliceOf(lines)
		step := func() { copies[0] = lines; f = must(curve.PairFixedQ(p, copies)) }
		measure(step, func() { show(f) })
	case "check":
		verdict(func() bool { return valid(p, q) && must(curve.PairingCheck(p, q)) })
	case "groth16":
		inputs := numbers("scalar")
		verdict(func() bool { return groth16(p, q, inputs) })
	case "g1":
		k, product := numbers("scalar")[0][0], p[0]
		measure(func() { product.ScalarMultiplication(&p[0], k) }, func() { show(product) })
	case "g2":
		k, product := numbers("scalar")[0][0], q[0]
		measure(func() { product.ScalarMultiplication(&q[0], k) }, func() { show(product) })
	case "fp":
		field(operation, func(x, y *fp.Element) [4]func() {
			return [4]func(){
				func() { x.Add(x, y) }, func() { x.Mul(x, y) },
				func() { x.Square(x) }, func() { x.Inverse(x) },
			}
		})
	case "fp2":
		field(operation, func(x, y *curve.E2) [4]func() {
			return [4]func(){
				func() { x.Add(x, y) }, func() { x.Mul(x, y) },
				func() { x.Square(x) }, func() { x.Inverse(x) },
			}
		})
	case "fp6":
		field(operation, func(x, y *curve.E6) [4]func() {
			return [4]func(){
				func() { x.Add(x, y) }, func() { x.Mul(x, y) },
				func() { x.Square(x) }, func() { x.Inverse(x) },
			}
		})
	case "fp12":
		field(operation, func(x, y *curve.E12) [4]func() {
			return [4]func(){
				func() { x.Add(x, y) }, func() { x.Mul(x, y) },
				func() { x.Square(x) }, func() { x.Inverse(x) },
			}
		})
	default:
		panic("unknown operation " + os.Args[2])
	}
}

// sliceOf saves naming the type of the lines, which differs between curves.
func sliceOf[T any](value T) []T { return []T{value} }
