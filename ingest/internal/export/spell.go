package export

import (
	"bytes"
	"encoding/binary"
	"math/big"
	"math/bits"
	"strconv"

	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/shopspring/decimal"
)

// This file spells the typed values of Parquet and Excel files as CSV, so that one reader checks every format.

func appendRow(text []byte, values []string) []byte {
	for i, value := range values {
		if i > 0 {
			text = append(text, ',')
		}
		text = appendQuoted(text, []byte(value))
	}
	return append(text, '\n')
}

func appendQuoted(text, value []byte) []byte {
	if len(value) == 0 {
		return text
	}
	text = append(text, '"')
	for {
		at := bytes.IndexByte(value, '"')
		if at < 0 {
			return append(append(text, value...), '"')
		}
		text, value = append(append(text, value[:at+1]...), '"'), value[at+1:]
	}
}

// appendFloat gives the shortest digits that mean the same float: 0.1, not the binary fraction nearest to it.
func appendFloat(text []byte, n float64) []byte {
	const tiny = 1e-19 // rounds to nothing, and could take 300 digits to spell
	if -tiny < n && n < tiny {
		return append(text, '0')
	}
	return strconv.AppendFloat(text, n, 'f', -1, 64)
}

// appendBigEndian spells a decimal held as a two's complement integer of any length.
func appendBigEndian(text, value []byte, scale int32) []byte {
	negative := len(value) > 0 && value[0] >= 0x80
	if len(value) > 16 {
		n := new(big.Int).SetBytes(value)
		if negative {
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(value))))
		}
		return appendBig(text, n, scale)
	}
	var wide [16]byte
	for i := 0; negative && i < len(wide); i++ {
		wide[i] = 0xff
	}
	copy(wide[16-len(value):], value)
	return appendDecimal(text, decimal128.New(int64(binary.BigEndian.Uint64(wide[:8])),
		binary.BigEndian.Uint64(wide[8:])), scale)
}

func appendBig(text []byte, n *big.Int, scale int32) []byte {
	if scale > 76 || n.BitLen() > 256 {
		return append(text, "(too wide)"...)
	}
	return append(text, decimal.NewFromBigInt(n, -scale).String()...)
}

// appendDecimal spares the usual scales the arithmetic of big numbers.
func appendDecimal(text []byte, n decimal128.Num, scale int32) []byte {
	abs, unit := n.Abs(), decimal128.GetScaleMultiplier(int(max(0, min(scale, 19)))).LowBits()
	if scale < 1 || scale > 18 || uint64(abs.HighBits()) >= unit {
		return appendBig(text, n.BigInt(), scale)
	}
	if n.Sign() < 0 {
		text = append(text, '-')
	}
	whole, fraction := bits.Div64(uint64(abs.HighBits()), abs.LowBits(), unit)
	text = strconv.AppendUint(text, whole, 10)
	if fraction == 0 {
		return text
	}
	point := len(text)
	text = strconv.AppendUint(text, unit+fraction, 10) // the leading 1 keeps the zeros, and makes room for the point
	text[point] = '.'
	return bytes.TrimRight(text, "0")
}
