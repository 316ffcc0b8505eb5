package reportdir

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFilesChangeTogetherOrNotAtAll(t *testing.T) {
	dir := t.TempDir()
	in := func(name, content string) version { return version{filepath.Join(dir, name), []byte(content)} }
	want := func(listing string) {
		t.Helper()
		var got []string
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			content, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
			got = append(got, entry.Name()+"="+string(content))
		}
		if strings.Join(got, " ") != listing {
			t.Fatalf("the folder holds %q, want %q", got, listing)
		}
	}
	if err := replace(in("a", "1"), in("b", "1"), in("c", "1")); err != nil {
		t.Fatal(err)
	}
	// The last draft cannot be written, as on a disk that fills up.
	blocked := in("b", "2").draft()
	if err := os.MkdirAll(filepath.Join(blocked, "full"), folderMode); err != nil {
		t.Fatal(err)
	}
	next := []version{in("a", "2"), {path: filepath.Join(dir, "c")}, in("d", "2"), in("b", "2")}
	if err := replace(next...); err == nil {
		t.Fatal("no error")
	}
	want(".b.new= a=1 b=1 c=1")
	if err := errors.Join(os.RemoveAll(blocked), replace(next...)); err != nil {
		t.Fatal(err)
	}
	want("a=2 b=2 d=2")

	// The second swap of one path finds its draft gone, so the earlier ones are undone.
	if err := replace(in("a", "3"), in("e", "3"), in("b", "3"), in("b", "3")); err == nil {
		t.Fatal("no error")
	}
	want("a=2 b=2 d=2")
}
