package input

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/vmihailenco/msgpack/v5"
	"golang.org/x/text/encoding/unicode"

	"ensue/schemas"
)

// lines reads a file, and describes each record: as "id|title|text|date|url", as "feed address" or as "place: error".
func (o Options) lines(name, content string) (lines []string) {
	from := Origin{Name: name}
	if strings.HasPrefix(name, "http") {
		from.Address, _ = url.Parse(name)
	}
	for record := range o.Read(from, strings.NewReader(content)) {
		d := record.Document
		if record.Annotation != nil {
			d = &record.Annotation.Document
		}
		switch {
		case record.Err != nil:
			lines = append(lines, fmt.Sprintf("%s: %v", record.Place, record.Err))
		case d != nil:
			lines = append(lines, fmt.Sprintf("%s|%s|%s|%s|%s", d.ID, d.Title, d.Text, d.Published, d.URL))
		default:
			lines = append(lines, "feed "+record.Feed)
		}
	}
	return lines
}

// expect checks that each line starts with the string that is wanted for it.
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
	for how, save := range map[string]func(string) string{
		"clean": func(s string) string { return s },
		"bom":   func(s string) string { return "\ufeff" + s },
		"crlf":  strings.NewReplacer("\n", "\r\n").Replace,
		"cr":    strings.NewReplacer("\n", "\r").Replace,
		"gzip":  gzipped,
		"zstd":  func(s string) string { return string(z.EncodeAll([]byte(s), nil)) },
		"utf-16": func(s string) string {
			out, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return out
		},
	} {
		for name, sample := range samples {
			if got := (Options{}).lines(name, save(sample.content)); !slices.Equal(got, sample.want) {
				t.Errorf("%s, %s: got\n%q\nwant\n%q", name, how, got, sample.want)
			}
		}
	}
}

func TestASlowPipeGivesTheSameRecords(t *testing.T) {
	for name, sample := range samples {
		n := 0
		pipe := iotest.OneByteReader(strings.NewReader(sample.content))
		for r := range (Options{}).Read(Origin{Name: name}, pipe) {
			n++
			if r.Err != nil {
				t.Errorf("%s: %v", name, r.Err)
			}
		}
		if n != len(sample.want) {
			t.Errorf("%s has %d records", name, n)
		}
	}
}

func TestARecordIsNotHeldBackForTheNext(t *testing.T) {
	for _, first := range []string{"{\"text\": \"a\"}\n", "id,text\n1,a\n"} {
		waited := false
		rest := readerFunc(func([]byte) (int, error) {
			waited = true
			return 0, io.EOF
		})
		for r := range (Options{}).Read(Origin{Name: Stdin}, io.MultiReader(strings.NewReader(first), rest)) {
			if waited || r.Document.Text != "a" {
				t.Errorf("%q gave %+v only after more was asked for", first, r)
			}
		}
	}
}

func TestABadLineIsNamedAndTheRestGoOn(t *testing.T) {
	file := strings.Join([]string{
		`{"id": "cut", "text": "no end",`,
		`{"id": "a", "text": "One."}`,
		`{"id": "b", "words": "x"}`,
		`{"id": "c", "text": 5}`,
		`"text"`,
		"{\"id\": \"d\", \"text\": \"caf\xe9\"}",
		`{"id": "e", "text": "` + strings.Repeat("x", schemas.MaxText+1) + `"}`,
		`{"id": "f", "text": "Two."}`,
	}, "\n")
	expect(t, Options{}.lines("n.jsonl", file),
		"n.jsonl:1: it is not JSON",
		"a||One.",
		`n.jsonl:3: the document has no "text"`,
		`n.jsonl:4: "text" cannot be a JSON number`,
		"n.jsonl:5: it is a JSON string",
		"n.jsonl:6: the text is not UTF-8",
		"n.jsonl:7: the text has 1048577 bytes",
		"f||Two.")
	expect(t, Options{}.lines("n.csv", "id,text\n1,\"no end\n2,One, two.\n3,\"Three.\"\nTotal\n"),
		"n.csv:2: a cell opens a quote",
		"n.csv:3: the row has 3 cells",
		"3||Three.",
		"n.csv:5: the row has 1 cells")
	expect(t, Options{}.lines("n.json", `[{"id": 1, "text": "One."}, {"id": 2, "te`),
		"1||One.",
		"n.json: the JSON is cut short in item 2")
}

func TestDoubtNamesTheFlagThatSettlesIt(t *testing.T) {
	for _, c := range []struct {
		name, file, flag string
		settled          Options
		want             string
	}{
		{
			name: "a.csv", file: "id,text\n1,Caf\xe9",
			flag: "--encoding", settled: Options{Encoding: "windows-1252"},
			want: "1||Café",
		},
		{
			name: "a.txt", file: "O\x00K\x00",
			flag: "--encoding utf-16le", settled: Options{Encoding: "utf-16le"},
			want: "a.txt||OK",
		},
		{
			name: "a.html", file: "<p>The caf\xe9 shut.",
			flag: "--encoding", settled: Options{Encoding: "latin1"},
			want: "a.html||The café shut.",
		},
		{
			name: "a.csv", file: "id,text,date\n1,x,01/02/2026",
			flag: "--date-order", settled: Options{DateOrder: "dmy"},
			want: "1||x|2026-02-01",
		},
		{
			name: "a.csv", file: "id,Story\n1,x",
			flag: "--text-field", settled: Options{TextField: "story"},
			want: "1||x",
		},
		{
			name: "a.csv", file: "ID,Type,Words\n1,Article,x",
			flag: "--text-field", settled: Options{TextField: "words"},
			want: "1||x",
		},
		{
			name: "a.csv", file: "id,summary,story\n1,x,It sank.",
			flag: "--text-field", settled: Options{TextField: "story"},
			want: "1||It sank.",
		},
		{
			name: "a.json", file: `{"_id": {"$oid": "f"}, "text": "x"}`,
			flag: "--id-field", settled: Options{IDField: "_id.$OID"},
			want: "f||x",
		},
		{
			name: "a.csv", file: "id,body,content\n1,x,y",
			flag: "--text-field", settled: Options{TextField: "Content"},
			want: "1||y",
		},
		{
			name: "a.csv", file: "id~text\n1~x",
			flag: "--delimiter", settled: Options{Delimiter: "~"},
			want: "1||x",
		},
		{
			name: "a.csv", file: "id,n,text\n1.23E+17,5,x",
			flag: "--id-field", settled: Options{IDField: "n"},
			want: "5||x",
		},
		{
			name: "a.json", file: `{"response": {"results": [{"id": 1, "fields": {"bodyText": "x"}}]}}`,
			flag: "--text-field", settled: Options{TextField: "fields.bodyText"},
			want: "1||x",
		},
		{
			name: "http://a.example/x", file: "Service unavailable",
			flag: "--input-format", settled: Options{Format: Text},
			want: "http://a.example/x||Service",
		},
	} {
		if got := (Options{}).lines(c.name, c.file); len(got) != 1 || !strings.Contains(got[0], c.flag) {
			t.Errorf("%q gave %q, which does not name %s", c.file, got, c.flag)
		}
		expect(t, c.settled.lines(c.name, c.file), c.want)
	}
}

func TestDates(t *testing.T) {
	for want, spellings := range map[string][]string{
		"2026-03-13T14:00:00Z": {
			"2026-03-13T14:00:00Z",
			"2026-03-13T09:00:00-05:00",
			"2026-03-13 14:00:00.250",
			"Fri, 13 Mar 2026 09:00:00 EST",
			"Fri, 13 Mar 2026 15:00 CET",
			"Fri, 13 Mar 2026 14:00:00 Z",
			"Fri, Mar 13 2026 02:00:00 PM",
			"March 13, 2026 at 10:00 a.m. EDT",
			"Fri Mar 13 06:00:00 PST 2026",
			"Fri Mar 13 2026 19:30:00 GMT+0530 (India Standard Time)",
			"Fri, 13 Mar 2026 19:30:00 +0530 (IST)",
			"13 Mar 2026 16:00:00 GMT+2",
			"13/03/2026 14:00",
			"3/13/26 2:00 PM",
			"13.03.2026, 14:00",
			"20260313T140000Z",
			"1773410400",
			"1773410400000",
		},
		"2026-03-13": {
			"2026-03-13", "2026/03/13", "20260313", "13-Mar-26", "March 13th, 2026", "13-03-2026",
			"2026-03-13 00:00:00", "46094", "Friday, 13 March 2026", "Fri, 13 Mar 2026 09:00:00 IST",
		},
		"2026-02-01": {"01.02.2026"},
		"2026":       {"2026"},
		"":           {"yesterday", "0001-01-01T00:00:00Z", "Mar 13", "0", "NaN"},
	} {
		for _, written := range spellings {
			if got, err := parseDate(written, ""); got != want {
				t.Errorf("%q is %q, %v; want %q", written, got, err, want)
			}
		}
	}
}

func TestMessagesOfOtherPrograms(t *testing.T) {
	packed, _ := msgpack.Marshal(map[string]any{
		"ID":       7,
		"body":     "One.",
		"date":     time.Unix(1773410400, 0),
		"revision": 2,
	})
	for value, want := range map[string]string{
		string(packed):                  "7 One. 2026-03-13T14:00:00Z 2 0 false",
		` {"text": "One."}`:             "key One.  0 99 false",
		"":                              "key   0 99 true",
		`{"version": 2}`:                "upgrade ensue",
		"\x81\xa1a\xdd\xff\xff\xff\xff": "not a record in msgpack",
		"\x81\xa1a" + strings.Repeat("\x91", 1<<20): "nesting limit",
	} {
		d, err := Message([]byte("key"), []byte(value), 99)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprintf("%s %s %s %d %d %t", d.ID, d.Text, d.Published, d.Revision, d.Arrived, d.Deleted)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%.40q gave %q, want %q", value, got, want)
		}
	}
}

func TestTextsOnStandardInputDoNotReplaceEachOther(t *testing.T) {
	first := Options{}.lines(Stdin, "One.")
	second := Options{}.lines(Stdin, "Two.")
	if id, _, _ := strings.Cut(first[0], "|"); strings.HasPrefix(second[0], id) {
		t.Errorf("%q and %q have one id", first, second)
	}
	expect(t, Options{}.lines(Stdin, ""))
}
