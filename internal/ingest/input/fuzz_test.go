package input

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/vmihailenco/msgpack/v5"
)

// fuzz checks that whatever is in a file with the given name, it gives only errors and sound documents.
func fuzz(f *testing.F, name string, seeds ...string) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		for r := range (Options{}).Read(Origin{Name: name}, bytes.NewReader(file)) {
			switch d := r.Document; {
			case r.Err != nil || r.Feed != "" || r.Events != nil:
			case r.Annotation != nil:
				if err := r.Annotation.Document.Validate(); err != nil {
					t.Error(err)
				}
			case d.Validate() != nil || !utf8.ValidString(d.ID+d.Title+d.URL+d.Published):
				t.Errorf("%+v passed for a document", d)
			}
		}
	})
}

func FuzzArchive(f *testing.F) {
	files := []string{"a.txt", "One.", "b.csv", "id,text\n1,Two."}
	fuzz(f, "a",
		tarred(files...),
		zipped(zip.Deflate, sizesAfter, files...),
		zipped(zip.Store, sizesAfter, files...),
		zipped(zip.Store, sizesBefore, files...),
		strings.Join(crawl(), ""))
}

func FuzzXML(f *testing.F) {
	const atom = `<feed><entry><id>1</id><content type="html">&lt;p>x</content></entry></feed>`
	fuzz(f, "a.xml", samples["rss.xml"].content, samples["nyt.xml"].content, samples["a.opml"].content, atom)
}

func FuzzPage(f *testing.F)     { fuzz(f, "a.html", samples["a.html"].content) }
func FuzzMarkdown(f *testing.F) { fuzz(f, "a.md", samples["a.md"].content) }
func FuzzCoNLL(f *testing.F)    { fuzz(f, "a.conll", conllSample) }

func FuzzJSON(f *testing.F) {
	f.Add([]byte(`{"story": 1, "events": [` +
		`{"lemma": "arrest", "subject": "police", "object": {"name": "Ivo Brandt", "type": "PER"}}]}`))
	packed, _ := msgpack.Marshal(map[string]any{
		"id":   1,
		"text": "x",
		"more": []any{1.5, nil, map[string]any{"a": true}},
	})
	f.Add(packed)
	for _, name := range []string{"lines", "array.json", "api.json", "feed.json"} {
		f.Add([]byte(samples[name].content))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		Options{TitleField: "a.b"}.lines("a.json", string(file))
		if d, err := Message(nil, file, 1); err == nil && d.Validate() != nil {
			t.Errorf("%+v passed for a document", d)
		}
	})
}

// FuzzTable also checks that what encoding/csv writes is read back.
func FuzzTable(f *testing.F) {
	f.Add(samples["a.csv"].content, "a")
	f.Add(samples["table.txt"].content, `"`)
	f.Fuzz(func(t *testing.T, a, b string) {
		Options{}.lines("a.csv", a)
		var file bytes.Buffer
		_ = csv.NewWriter(&file).WriteAll([][]string{{a, b}, {"next", "row"}})
		clean := func(s string) string { return lineEnds.Replace(strings.Trim(s, cellPadding)) }
		cells, size, err := splitRow(file.Bytes(), ',', false)
		if err != nil || !slices.Equal(cells, []string{clean(a), clean(b)}) || file.String()[size:] != "next,row\n" {
			t.Errorf("%q gave %q, %d, %v", file.String(), cells, size, err)
		}
	})
}

func FuzzDate(f *testing.F) {
	for _, seed := range []string{
		"Fri, 13 Mar 2026 09:00:00 EST",
		"13/03/2026 2:00 p.m.",
		"20260313T140000Z",
		"46094.5",
		"13 Mar 2026 16:00 GMT+2",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, written string) {
		date, _ := parseDate(written, "")
		if again, err := parseDate(date, ""); again != date {
			t.Errorf("%q is %q, and that is %q, %v", written, date, again, err)
		}
	})
}
