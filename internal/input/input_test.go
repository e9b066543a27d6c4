package input

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"ensue/schemas"
)

// read returns a line for each record of some files, which it writes to a new working folder.
func read(t *testing.T, files map[string]string, stdin string, names ...string) (lines []string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil || os.WriteFile(name, []byte(content), 0o600) != nil {
			t.Fatal("cannot write ", name)
		}
	}
	r, err := Open(names, strings.NewReader(stdin))
	if err != nil {
		return []string{err.Error()}
	}
	for record := range r.Records() {
		d := record.Document
		if record.Annotation != nil {
			d = &record.Annotation.Document
		}
		if record.Err == nil {
			lines = append(lines, fmt.Sprintf("%s|%s|%s", d.ID, d.Title, d.Text))
		} else {
			lines = append(lines, fmt.Sprintf("%s: %v", record.Place, record.Err))
		}
	}
	return lines
}

func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("got\n%.2000q\nwant\n%q", got, want)
	}
}

func gzipped(s string) string {
	var b bytes.Buffer
	z := gzip.NewWriter(&b)
	_, _ = z.Write([]byte(s))
	_ = z.Close()
	return b.String()
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	z, _ := zstd.NewWriter(nil)
	for name, save := range map[string]func(string) string{
		"clean": func(s string) string { return s },
		"bom":   func(s string) string { return "\ufeff" + s },
		"crlf":  strings.NewReplacer("\n", "\r\n").Replace,
		"gzip":  gzipped,
		"zstd":  func(s string) string { return string(z.EncodeAll([]byte(s), nil)) },
		"utf-16": func(s string) string {
			out, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return out
		},
	} {
		t.Run(name, func(t *testing.T) {
			lines := save("\n" + `{"id": 12345678901234567890, "Text": "Café shut."}` + "\n\n" + `{"id": "b", "title": "T", "text": "", "url": null}`)
			files := map[string]string{"a.txt": save("Café shuts\n\nIt shut.\n"), "b": lines}
			expect(t, read(t, files, lines, "./a.txt", "b", "-"), "a.txt|Café shuts|Café shuts\n\nIt shut.\n",
				"12345678901234567890||Café shut.", "b|T|", "12345678901234567890||Café shut.", "b|T|")
		})
	}
}

func TestABadLineIsNamedAndTheRestGoOn(t *testing.T) {
	file := strings.Join([]string{
		`{"id": "cut", "text": "no end`, `{"id": "a", "text": "One."}`, `{"id": "b", "body": "x"}`, `{"id": "c", "text": 5}`, `"text"`,
		"{\"id\": \"d\", \"text\": \"caf\xe9\"}", `{"id": "e", "text": "` + strings.Repeat("x", schemas.MaxText+1) + `"}`, `{"id": "f", "text": "Two."}`,
	}, "\n")
	expect(t, read(t, map[string]string{"n.jsonl": file}, "", "n.jsonl"),
		"n.jsonl:1: the line is not JSON", "a||One.", `n.jsonl:3: the document has no "text"`, `n.jsonl:4: "text" cannot be a JSON number`,
		"n.jsonl:5: the line is a JSON string", "n.jsonl:6: the line is not UTF-8", "n.jsonl:7: the text has 1048577 bytes", "f||Two.")
}

func TestFolders(t *testing.T) {
	whole := gzipped(`{"id": "z", "text": "Kept."}` + "\n" + `{"id": "y", "text": "Lost."}`)
	files := map[string]string{
		"in/a.TXT": "One.", "in/.hidden.txt": "x", "in/photo.png": "x", "in/b/list.json": `[{"text": "x"}]`,
		"in/c.txt": "caf\xe9", "in/d.txt": "a\x00b\x00", "in/e.jsonl.gz": whole[:len(whole)-14], "empty/x.png": "",
	}
	expect(t, read(t, files, "", "in"), "in/a.TXT||One.", "in/b/list.json: it is not one JSON object a line",
		"in/c.txt: the text is not UTF-8", "in/d.txt: it has zero bytes", "z||Kept.", "in/e.jsonl.gz: line 2 and the rest cannot be read")
	expect(t, read(t, files, "", "empty"), "the folder empty has no .txt")
	expect(t, read(t, files, "", "in", "typo.txt"), "stat typo.txt: no such file")
}

func TestTextsOnStandardInputDoNotReplaceEachOther(t *testing.T) {
	a, b := read(t, nil, "One.", "-"), read(t, nil, "Two.", "-")
	if idA, _, _ := strings.Cut(a[0], "|"); strings.HasPrefix(b[0], idA) {
		t.Errorf("%q and %q have one id", a, b)
	}
	expect(t, read(t, nil, "", "-"))
}
