package unpack

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
)

func packed(content []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write(content) // a buffer takes everything
	_ = w.Close()
	return out.Bytes()
}

func drain(content []byte) (int64, error) {
	r, err := Bytes(bytes.NewReader(content))
	if err != nil {
		return 0, err
	}
	return io.Copy(io.Discard, r)
}

func TestGzipCutAnywhereIsAnError(t *testing.T) {
	whole := packed([]byte(strings.Repeat("2022-04-01,1.25\n", 50)))
	if n, err := drain(whole); n != 800 || err != nil {
		t.Fatalf("the whole file gave %d bytes, %v", n, err)
	}
	for keep := 2; keep < len(whole); keep++ {
		if _, err := drain(whole[:keep]); err == nil || !strings.Contains(err.Error(), "cut off") {
			t.Errorf("%d of %d bytes gave %v", keep, len(whole), err)
		}
	}
	whole[len(whole)-6]++
	if _, err := drain(whole); !errors.Is(err, gzip.ErrChecksum) {
		t.Errorf("a wrong checksum gave %v", err)
	}
}

func TestAFileThatUnpacksWithoutEndIsRefused(t *testing.T) {
	n, err := drain(bytes.Repeat(packed(make([]byte, 8<<20)), 1000))
	if !errors.Is(err, errTooLarge) || n > 2*freeSize {
		t.Errorf("got %v after %d bytes", err, n)
	}
	if CheckSize(1<<30, 50<<30) != nil || CheckSize(1<<30, 65<<30) == nil {
		t.Error("the limit is not between 50 and 65 GiB")
	}
}

func TestText(t *testing.T) {
	for _, c := range []struct{ stored, encoding, want string }{
		{"", "", ""},
		{"é", "", "é"},
		{"\xef\xbb\xbfé", "", "é"},
		{"\xef\xbb\xbfé", "windows-1252", "é"},
		{"\xff\xfe\xe9\x00", "", "é"},
		{"\xfe\xff\x00\xe9", "windows-1252", "é"},
		{"\xe9\x00", "utf-16le", "é"},
		{"\xe9", "windows-1252", "é"},
	} {
		data, _ := Bytes(strings.NewReader(c.stored)) // a string cannot fail
		text, err := Text(data, c.encoding)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := io.ReadAll(text); string(got) != c.want || err != nil {
			t.Errorf("%q as %q gave %q, %v", c.stored, c.encoding, got, err)
		}
	}
}
