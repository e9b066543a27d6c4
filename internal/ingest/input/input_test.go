package input

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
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

// read returns a line for each record of some files. The name "-" is stdin.
func read(_ *testing.T, files map[string]string, stdin string, names ...string) (lines []string) {
	for _, name := range names {
		if name == "-" {
			lines = append(lines, Options{}.lines(Stdin, stdin)...)
		} else {
			lines = append(lines, Options{}.lines(name, files[name])...)
		}
	}
	return lines
}

func (o Options) lines(name, content string) (lines []string) {
	for record := range o.Read(Origin{Name: name, Remote: strings.HasPrefix(name, "http")}, strings.NewReader(content)) {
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

// samples has a made-up file of each format, and its records.
var samples = map[string][]string{
	"a.txt": {"Café shuts\n\nIt shut.\n", "a.txt|Café shuts|Café shuts\n\nIt shut.\n||"},
	"lines": {"\n" + `{"id": 12345678901234567890, "Text": "Café shut."}` + "\n\n" + `{"id": "b", "title": "T", "text": "", "url": null}`,
		"12345678901234567890||Café shut.||", "b|T|||"},
	"array.json": {"[\n {\"ID\": 7.0, \"Headline\": \"T\",\n \"Article Body\": \"<p>Café shut.</p><p>It rained.\"},\n {\"_id\": \"b\", \"content\": [\"One.\", \"Two.\"], \"description\": \"x\"}\n]\n",
		"7|T|Café shut.\n\nIt rained.||", "b||One.\n\nTwo.||"},
	"api.json": {"{\n \"description\": \"Top news\", \"articles\": [{\"id\": 1, \"body\": \"Caf&eacute; shut. [+20 chars]\", \"publishedAt\": 1772546400}]}", "1||Café shut.|2026-03-03T14:00:00Z|"},
	"a.csv": {"Article\n\nID;Date;Headline;Text;Link\n1;3 March 2026;T;\"Café shut; \"\"sad\"\",\nshe said.\";u\n;;;;\n2.0;; \"No\" vote ;He said \"no\".\n",
		"1|T|Café shut; \"sad\",\nshe said.|2026-03-03|u", `2|"No" vote|He said "no".||`},
	"table.txt":  {"id\ttext\n1\t\"We will march, Café owners said.\n2\t\"Go,\" he said.\n", `1||"We will march, Café owners said.||`, `2||"Go," he said.||`},
	"pandas.tsv": {"\tid\ttext\t\n0\t1\tCafé shut.\t\n", "1||Café shut.||"},
	"a.md": {"---\ndate: 2026-03-03\n---\n# Café *shuts*\n\nIt [shut](http://x.example)\ntoday. ![a photo](p.png)\n\n```\ncode\n```\n",
		"a.md|Café shuts|Café shuts\n\nIt shut today.|2026-03-03|"},
	"hugo.md": {"+++\ntitle = \"Breaking: café\"\n+++\nIt shut.\n", "hugo.md|Breaking: café|It shut.||"},
	"a.html": {`<!DOCTYPE html><title>Café shuts its doors for good | Kalda Post</title><link rel="canonical" href="https://post.example/1">
<meta property="article:published_time" content="Tue, 03 Mar 2026 09:00:00 EST"><nav><a href="/">Home</a></nav><article><h1>Café shuts its doors for good</h1>
<p>The café shut on Tuesday,
after forty years.<script>track()</script></p><p class="photo-caption">The door.</p><p><a href="/2">Ten other cafés</a></p><p class="subscriber-only">Its owner &amp; cook retired.</p></article>`,
		"a.html|Café shuts its doors for good|The café shut on Tuesday, after forty years.\n\nIts owner & cook retired.|2026-03-03T14:00:00Z|https://post.example/1"},
	"rss.xml": {`<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0"><channel><link>https://post.example/</link><item><title>Café &amp;amp; bar</title><link>/1?utm_source=rss</link>
<description>&lt;p>It shut. &lt;a href="/1">Continue reading...&lt;/a>&lt;/p></description></item><item><title>Only a title</title><guid>tag:2</guid></item></channel></rss>`,
		"https://post.example/1|Café & bar|It shut.||https://post.example/1", "tag:2|Only a title|Only a title||"},
	"feed.json": {`{"items": [{"id": "urn:1", "content_text": "Café shut: 1 < 2."}], "version": "https://jsonfeed.org/version/1.1"}`, "urn:1||Café shut: 1 < 2.||"},
	"a.opml":    {"<opml><body><outline text=\"Café\">\n<outline xmlUrl=\"https://a.example/?a=1&b=2\"/></outline></body></opml>", "feed https://a.example/?a=1&b=2"},
	"nyt.xml": {`<?xml version="1.0"?><!DOCTYPE nitf SYSTEM "nitf-3-3.dtd">
<nitf><head><title>CAFE</title><docdata><doc-id id-string="41"/></docdata><pubdata date.publication="19870105T000000" ex-ref="http://times.example/41"/></head>
<body><body.head><hedline><hl1>Café Shuts</hl1></hedline><abstract><p>Summary</p></abstract></body.head><body.content>
<block class="lead_paragraph"><p>It shut.</p></block><block class="full_text"><p>LEAD: It shut.</p><p>It shut.</p><p><person>Ida Roke</person> left.</p></block></body.content></body></nitf>`,
		"41|Café Shuts|It shut.\n\nIda Roke left.|1987-01-05|http://times.example/41"},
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
			if got := (Options{}).lines(name, save(sample[0])); !slices.Equal(got, sample[1:]) {
				t.Errorf("%s, %s: got\n%q\nwant\n%q", name, how, got, sample[1:])
			}
		}
	}
}

func TestASlowPipeGivesTheSameRecords(t *testing.T) {
	for name, sample := range samples {
		n := 0
		for r := range (Options{}).Read(Origin{Name: name}, iotest.OneByteReader(strings.NewReader(sample[0]))) {
			if n++; r.Err != nil {
				t.Errorf("%s: %v", name, r.Err)
			}
		}
		if n != len(sample)-1 {
			t.Errorf("%s has %d records", name, n)
		}
	}
}

func TestARecordIsNotHeldBackForTheNext(t *testing.T) {
	for _, first := range []string{"{\"text\": \"a\"}\n", "id,text\n1,a\n"} {
		waited := false
		rest := readerFunc(func([]byte) (int, error) { waited = true; return 0, io.EOF })
		for r := range (Options{}).Read(Origin{Name: Stdin}, io.MultiReader(strings.NewReader(first), rest)) {
			if waited || r.Document.Text != "a" {
				t.Errorf("%q gave %+v only after more was asked for", first, r)
			}
		}
	}
}

func TestABadLineIsNamedAndTheRestGoOn(t *testing.T) {
	file := strings.Join([]string{
		`{"id": "cut", "text": "no end",`, `{"id": "a", "text": "One."}`, `{"id": "b", "words": "x"}`, `{"id": "c", "text": 5}`, `"text"`,
		"{\"id\": \"d\", \"text\": \"caf\xe9\"}", `{"id": "e", "text": "` + strings.Repeat("x", schemas.MaxText+1) + `"}`, `{"id": "f", "text": "Two."}`,
	}, "\n")
	expect(t, Options{}.lines("n.jsonl", file),
		"n.jsonl:1: it is not JSON", "a||One.", `n.jsonl:3: the document has no "text"`, `n.jsonl:4: "text" cannot be a JSON number`,
		"n.jsonl:5: it is a JSON string", "n.jsonl:6: the text is not UTF-8", "n.jsonl:7: the text has 1048577 bytes", "f||Two.")
	expect(t, Options{}.lines("n.csv", "id,text\n1,\"no end\n2,One, two.\n3,\"Three.\"\nTotal\n"),
		"n.csv:2: a cell opens a quote", "n.csv:3: the row has 3 cells", "3||Three.", "n.csv:5: the row has 1 cells")
	expect(t, Options{}.lines("n.json", `[{"id": 1, "text": "One."}, {"id": 2, "te`), "1||One.", "n.json: the JSON is cut short in item 2")
}

func TestDoubtNamesTheFlagThatSettlesIt(t *testing.T) {
	for _, c := range []struct {
		name, file, flag string
		settled          Options
		want             string
	}{
		{"a.csv", "id,text\n1,Caf\xe9", "--encoding", Options{Encoding: "windows-1252"}, "1||Café"},
		{"a.txt", "O\x00K\x00", "--encoding utf-16le", Options{Encoding: "utf-16le"}, "a.txt||OK"},
		{"a.html", "<p>The caf\xe9 shut.", "--encoding", Options{Encoding: "latin1"}, "a.html||The café shut."},
		{"a.csv", "id,text,date\n1,x,01/02/2026", "--date-order", Options{DateOrder: "dmy"}, "1||x|2026-02-01"},
		{"a.csv", "id,Story\n1,x", "--text-field", Options{TextField: "story"}, "1||x"},
		{"a.csv", "ID,Type,Words\n1,Article,x", "--text-field", Options{TextField: "words"}, "1||x"},
		{"a.csv", "id,summary,story\n1,x,It sank.", "--text-field", Options{TextField: "story"}, "1||It sank."},
		{"a.json", `{"_id": {"$oid": "f"}, "text": "x"}`, "--id-field", Options{IDField: "_id.$OID"}, "f||x"},
		{"a.csv", "id,body,content\n1,x,y", "--text-field", Options{TextField: "Content"}, "1||y"},
		{"a.csv", "id~text\n1~x", "--delimiter", Options{Delimiter: "~"}, "1||x"},
		{"a.csv", "id,n,text\n1.23E+17,5,x", "--id-field", Options{IDField: "n"}, "5||x"},
		{"a.json", `{"response": {"results": [{"id": 1, "fields": {"bodyText": "x"}}]}}`, "--text-field", Options{TextField: "fields.bodyText"}, "1||x"},
		{"http://a.example/x", "Service unavailable", "--input-format", Options{Format: Text}, "http://a.example/x||Service"},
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
			"2026-03-13T14:00:00Z", "2026-03-13T09:00:00-05:00", "2026-03-13 14:00:00.250", "Fri, 13 Mar 2026 09:00:00 EST", "Fri, 13 Mar 2026 15:00 CET", "Fri, 13 Mar 2026 14:00:00 Z",
			"Fri, Mar 13 2026 02:00:00 PM", "March 13, 2026 at 10:00 a.m. EDT", "Fri Mar 13 06:00:00 PST 2026", "Fri Mar 13 2026 19:30:00 GMT+0530 (India Standard Time)",
			"Fri, 13 Mar 2026 19:30:00 +0530 (IST)", "13 Mar 2026 16:00:00 GMT+2", "13/03/2026 14:00", "3/13/26 2:00 PM", "13.03.2026, 14:00", "20260313T140000Z", "1773410400", "1773410400000",
		},
		"2026-03-13": {"2026-03-13", "2026/03/13", "20260313", "13-Mar-26", "March 13th, 2026", "13-03-2026", "2026-03-13 00:00:00", "46094", "Friday, 13 March 2026", "Fri, 13 Mar 2026 09:00:00 IST"},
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
	packed, _ := msgpack.Marshal(map[string]any{"ID": 7, "body": "One.", "date": time.Unix(1773410400, 0), "revision": 2})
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
	a, b := read(t, nil, "One.", "-"), read(t, nil, "Two.", "-")
	if idA, _, _ := strings.Cut(a[0], "|"); strings.HasPrefix(b[0], idA) {
		t.Errorf("%q and %q have one id", a, b)
	}
	expect(t, read(t, nil, "", "-"))
}
