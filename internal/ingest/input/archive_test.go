package input

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
)

// tarred and zipped take a name, its content, a name, and so on.
func tarred(files ...string) string {
	var b bytes.Buffer
	w := tar.NewWriter(&b)
	for f := range slices.Chunk(files, 2) {
		_ = w.WriteHeader(&tar.Header{Name: f[0], Size: int64(len(f[1]))})
		_, _ = io.WriteString(w, f[1])
	}
	_ = w.Close()
	return b.String()
}

func zipped(method uint16, sized bool, files ...string) string {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	create := w.CreateHeader
	if sized {
		create = w.CreateRaw
	}
	for f := range slices.Chunk(files, 2) {
		size := uint64(len(f[1]))
		content, _ := create(&zip.FileHeader{Name: f[0], Method: method, CRC32: crc32.ChecksumIEEE([]byte(f[1])), CompressedSize64: size, UncompressedSize64: size})
		_, _ = io.WriteString(content, f[1])
	}
	_ = w.Close()
	return b.String()
}

func warcRecord(kind, address, contentType, block string) string {
	return fmt.Sprintf("WARC/1.0\r\nWARC-Type: %s\r\nWARC-Target-URI: <%s>\r\nContent-Type: %s\r\nContent-Length: %d\r\n\r\n%s\r\n\r\n", kind, address, contentType, len(block), block)
}

func crawl() []string {
	const response, ok = "application/http; msgtype=response", "HTTP/1.1 200 OK\r\nContent-Type: text/html"
	packed := gzipped("<p>Two.")
	return []string{
		warcRecord("warcinfo", "", "application/warc-fields", "software: x"),
		warcRecord("request", "http://a.example/1", "application/http; msgtype=request", "GET /1 HTTP/1.1\r\n\r\n"),
		warcRecord("response", "http://a.example/1", response, ok+"; charset=windows-1252\r\n\r\n<p>Caf\xe9 one."),
		warcRecord("response", "http://a.example/2", response, fmt.Sprintf("%s\r\nTransfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n0\r\n\r\n", ok, len(packed), packed)),
		warcRecord("response", "http://a.example/gone", response, "HTTP/2 404\r\nContent-Type: text/html\r\n\r\n<p>Not here."),
		warcRecord("response", "http://a.example/x.png", response, "HTTP/2 200\r\nContent-Type: image/png\r\n\r\n\x00"),
		warcRecord("conversion", "http://a.example/3", "text/plain", "Three."),
	}
}

func TestArchives(t *testing.T) {
	inner := zipped(zip.Store, false, "c.csv", "id,text\n3,Three PK\x07\x08.")
	files := []string{
		"./n/", "", "./n/a.txt", "One.", "__MACOSX/n/._a.txt", "\x00", "photo.png", "\x00", "bad.txt", "\xe9",
		"b.jsonl.gz", gzipped(`{"id": 2, "text": "Two."}`), "inner.zip", inner, "empty.txt", "",
	}
	for _, archive := range []string{
		tarred(files...), gzipped(tarred(files...)), zipped(zip.Deflate, false, files...), zipped(zip.Store, false, files...), gzipped(zipped(zip.Store, true, files...)),
	} {
		expect(t, Options{}.lines("x", archive), "x/n/a.txt||One.", "x/bad.txt: the text is not UTF-8", "2||Two.", "3||Three PK\x07\x08.", "x/empty.txt||")
		if got := (Options{}).lines("x", archive[:len(archive)*2/5]); len(got) == 0 || !strings.Contains(got[len(got)-1], "cut short") {
			t.Errorf("a part of an archive gave %q", got)
		}
	}
	expect(t, Options{}.lines("x", strings.Replace(zipped(zip.Store, true, "a.txt", "One."), "One", "Two", 1)), "x/a.txt||Two.", "x: the archive is damaged")
	expect(t, Options{}.lines("x.zip", zipped(zip.Store, true, "a.png", "")), "x.zip: the archive has no file")
	expect(t, Options{}.lines("x.xlsx", inner), "x.xlsx: ensue does not read .xlsx files")
}

func TestWARC(t *testing.T) {
	var each string
	for _, record := range crawl() {
		each += gzipped(record)
	}
	whole := strings.Join(crawl(), "")
	for _, file := range []string{whole, each} {
		expect(t, Options{}.lines("c", file), "http://a.example/1||Café one.||http://a.example/1", "http://a.example/2||Two.", "http://a.example/3||Three.")
	}
	expect(t, Options{}.lines("c", whole[:len(whole)-7]), "http://a.example/1", "http://a.example/2", "c: the archive is damaged or cut short")
}

func TestLimitsAreNamed(t *testing.T) {
	layered := "x"
	for range mostLayers + 1 {
		layered = gzipped(layered)
	}
	z, _ := zstd.NewWriter(nil)
	// Frames may follow each other, so this is a terabyte.
	bomb := strings.Repeat(string(z.EncodeAll(bytes.Repeat([]byte(" "), 16<<20), nil)), 1<<6)
	bomb = string(z.EncodeAll([]byte(strings.Repeat(bomb, 1<<4)), nil))
	for _, c := range [][3]string{
		{"a.txt", layered, "nesting limit of 6 layers"},
		{"a.jsonl", strings.Repeat(bomb, 1<<6), "decompression limit"},
		{"a.jsonl", strings.Repeat("x\n", 2*mostFailures), "1000 records in a row"},
		{"a.json", strings.Repeat("[", 1<<20), "nesting limit"},
		{"a.jsonl", strings.Repeat(`{"data":`, 1<<20), "nesting limit"},
		{"a.txt", strings.Repeat("x", 3<<20), "size limit of 1 MiB"},
		{"a.csv", "id,text\n1," + strings.Repeat("x", 9<<20), "size limit of 4 MiB"},
		{"a.html", strings.Repeat("x", mostPage+1), "size limit of 8 MiB"},
		{"a.html", strings.Repeat("<div>", 1<<20), "nesting limit"},
		{"a.html", strings.Repeat("<p>x", 1<<17), "limit of 50000 elements"},
		{"a.md", strings.Repeat(">", 1<<19), "nesting limit"},
		{"a.md", strings.Repeat("[a](", 1<<17), "nesting limit"},
		{"a.rss", rss(strings.Repeat("<x:a>", 1<<20)), "nesting limit of 256"},
		{"a.rss", rss("<description><![CDATA[" + strings.Repeat("<div>", 1<<17) + "]]></description>"), "nesting limit"},
		{"a.rss", rss(strings.Repeat(" ", MostFeed)), "size limit of 32 MiB"},
		{"a.xml", "<nitf>" + strings.Repeat("<p>", 1<<20), "nesting limit of 256"},
		{"a.warc", "WARC/1.0\r\n" + strings.Repeat("a: b\r\n", 1<<20), "size limit of 1 MiB"},
	} {
		if got := (Options{}).lines(c[0], c[1]); len(got) == 0 || !strings.Contains(got[len(got)-1], c[2]) {
			t.Errorf("%s, %.20q: got %.200q, want %q", c[0], c[1], got[max(0, len(got)-1):], c[2])
		}
	}
}
