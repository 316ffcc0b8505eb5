package export

import (
	"encoding/json"
	"math/big"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/shopspring/decimal"

	"spend/ingest/internal/delimited"
	"spend/internal/bill"
)

// FuzzTags wants any text read as pairs or called unreadable, and a tag that encoding/json wrote read back.
func FuzzTags(f *testing.F) {
	for _, seed := range []string{
		`"env": "prod"`, `{"a":{"b":[1]},"A":null}`, `["\"a\":\"b\""]`, "\"a\": \"b\nc\"", `{"a":"b"} x`,
	} {
		f.Add("Cost Center", seed)
	}
	f.Fuzz(func(t *testing.T, key, value string) {
		var r tagReader
		if got := r.read(value); got != badTags && strings.Count(got, "\x00")%2 != 0 {
			t.Errorf("%q gave %q, which is not in pairs", value, got)
		}
		if !utf8.ValidString(key) || !utf8.ValidString(value) || strings.Contains(key+value, "\x00") {
			return
		}
		object, err := json.Marshal(map[string]string{key: value})
		if err != nil {
			t.Fatal(err)
		}
		for _, spelt := range [][]byte{object, object[1 : len(object)-1]} {
			if got, want := r.read(string(spelt)), bill.TagKey(key)+"\x00"+value+"\x00"; got != want {
				t.Errorf("%s: got %q, want %q", spelt, got, want)
			}
		}
	})
}

// FuzzParquetDecimals holds their spelling to the arithmetic of big numbers.
func FuzzParquetDecimals(f *testing.F) {
	f.Add([]byte{0xff, 0x83}, uint8(3))
	f.Add([]byte("\x80\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"), uint8(18))
	f.Add([]byte("seventeen bytes.."), uint8(28))
	f.Fuzz(func(t *testing.T, value []byte, scale uint8) {
		if len(value) == 0 || len(value) > 32 || scale > 76 {
			t.Skip("no Parquet writer has such a decimal")
		}
		n := new(big.Int).SetBytes(value)
		if value[0] >= 0x80 {
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(value))))
		}
		got, want := string(appendBigEndian(nil, value, int32(scale))), decimal.NewFromBigInt(n, -int32(scale)).String()
		if got != want {
			t.Errorf("%x at scale %d: got %s, want %s", value, scale, got, want)
		}
	})
}

// FuzzWorkbookCells wants a cell to come through as the same text, or as the same number.
func FuzzWorkbookCells(f *testing.F) {
	for _, seed := range []string{
		"1.1000000000000001", "-1.2345678901234567E-3", "90071992547409.931", "a \"b\",\r\nc",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		short := shortest(text)
		was, wasErr := strconv.ParseFloat(text, 64)
		if now, err := strconv.ParseFloat(short, 64); short != text &&
			(wasErr != nil || err != nil || max(now-was, was-now) >= 1e-19) {
			t.Errorf("%q became %q", text, short)
		}
		dialect := delimited.Dialect{Separator: ','}
		record, rest, _ := dialect.Record(appendRow(nil, []string{text, "next"}))
		if got, err := dialect.Strings(record); err != nil || len(rest) > 0 || len(got) != 2 || got[0] != text {
			t.Errorf("%q came through as %q, %v", text, got, err)
		}
	})
}
