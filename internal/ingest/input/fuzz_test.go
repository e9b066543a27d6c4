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

// fuzz checks that a file with a name gives only errors and sound documents.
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
	fuzz(f, "a", tarred(files...), zipped(zip.Deflate, false, files...), zipped(zip.Store, false, files...), zipped(zip.Store, true, files...), strings.Join(crawl(), ""))
}

func FuzzXML(f *testing.F) {
	fuzz(f, "a.xml", samples["rss.xml"][0], samples["nyt.xml"][0], samples["a.opml"][0], `<feed><entry><id>1</id><content type="html">&lt;p>x</content></entry></feed>`)
}

func FuzzPage(f *testing.F)     { fuzz(f, "a.html", samples["a.html"][0]) }
func FuzzMarkdown(f *testing.F) { fuzz(f, "a.md", samples["a.md"][0]) }
func FuzzCoNLL(f *testing.F)    { fuzz(f, "a.conll", conllSample) }

func FuzzJSON(f *testing.F) {
	f.Add([]byte(`{"story": 1, "events": [{"lemma": "arrest", "subject": "police", "object": {"name": "Ivo Brandt", "type": "PER"}}]}`))
	packed, _ := msgpack.Marshal(map[string]any{"id": 1, "text": "x", "more": []any{1.5, nil, map[string]any{"a": true}}})
	for _, seed := range []string{samples["lines"][0], samples["array.json"][0], samples["api.json"][0], samples["feed.json"][0], string(packed)} {
		f.Add([]byte(seed))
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
	f.Add(samples["a.csv"][0], "a")
	f.Add(samples["table.txt"][0], `"`)
	f.Fuzz(func(t *testing.T, a, b string) {
		Options{}.lines("a.csv", a)
		var file bytes.Buffer
		_ = csv.NewWriter(&file).WriteAll([][]string{{a, b}, {"next", "row"}})
		clean := func(s string) string { return lineEnds.Replace(strings.Trim(s, spaces+"\ufeff\u00a0")) }
		cells, size, err := splitRow(file.Bytes(), ',', false)
		if err != nil || !slices.Equal(cells, []string{clean(a), clean(b)}) || file.String()[size:] != "next,row\n" {
			t.Errorf("%q gave %q, %d, %v", file.String(), cells, size, err)
		}
	})
}

func FuzzDate(f *testing.F) {
	for _, seed := range []string{"Fri, 13 Mar 2026 09:00:00 EST", "13/03/2026 2:00 p.m.", "20260313T140000Z", "46094.5", "13 Mar 2026 16:00 GMT+2"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, written string) {
		date, _ := parseDate(written, "")
		if again, err := parseDate(date, ""); again != date {
			t.Errorf("%q is %q, and that is %q, %v", written, date, again, err)
		}
	})
}
