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

// tarred makes a tar archive. It takes the name of a file, its content, the next name, and so on.
func tarred(files ...string) string {
	var b bytes.Buffer
	w := tar.NewWriter(&b)
	for file := range slices.Chunk(files, 2) {
		name, content := file[0], file[1]
		_ = w.WriteHeader(&tar.Header{Name: name, Size: int64(len(content))})
		_, _ = io.WriteString(w, content)
	}
	_ = w.Close()
	return b.String()
}

// A zipLayout says whether the checksum and the sizes of a file are in its header, or in a descriptor after it.
type zipLayout int

const (
	sizesBefore zipLayout = iota
	sizesAfter
)

// zipped is like tarred, for a zip archive.
func zipped(method uint16, layout zipLayout, files ...string) string {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	create := w.CreateHeader
	if layout == sizesBefore {
		create = w.CreateRaw
	}
	for file := range slices.Chunk(files, 2) {
		name, content := file[0], file[1]
		member, _ := create(&zip.FileHeader{
			Name:               name,
			Method:             method,
			CRC32:              crc32.ChecksumIEEE([]byte(content)),
			CompressedSize64:   uint64(len(content)),
			UncompressedSize64: uint64(len(content)),
		})
		_, _ = io.WriteString(member, content)
	}
	_ = w.Close()
	return b.String()
}

func warcRecord(kind, address, contentType, block string) string {
	const layout = "WARC/1.0\r\n" +
		"WARC-Type: %s\r\n" +
		"WARC-Target-URI: <%s>\r\n" +
		"Content-Type: %s\r\n" +
		"Content-Length: %d\r\n\r\n" +
		"%s\r\n\r\n"
	return fmt.Sprintf(layout, kind, address, contentType, len(block), block)
}

// crawl returns the records of a WARC file, of which three have a document.
func crawl() []string {
	response := func(address, block string) string {
		return warcRecord("response", address, "application/http; msgtype=response", block)
	}
	const ok = "HTTP/1.1 200 OK\r\nContent-Type: text/html"
	packed := gzipped("<p>Two.")
	chunks := fmt.Sprintf("%x\r\n%s\r\n0\r\n\r\n", len(packed), packed)
	return []string{
		warcRecord("warcinfo", "", "application/warc-fields", "software: x"),
		warcRecord("request", "http://a.example/1", "application/http; msgtype=request", "GET /1 HTTP/1.1\r\n\r\n"),
		response("http://a.example/1", ok+"; charset=windows-1252\r\n\r\n<p>Caf\xe9 one."),
		response("http://a.example/2", ok+"\r\nTransfer-Encoding: chunked\r\n\r\n"+chunks),
		response("http://a.example/gone", "HTTP/2 404\r\nContent-Type: text/html\r\n\r\n<p>Not here."),
		response("http://a.example/x.png", "HTTP/2 200\r\nContent-Type: image/png\r\n\r\n\x00"),
		warcRecord("conversion", "http://a.example/3", "text/plain", "Three."),
	}
}

func TestArchives(t *testing.T) {
	// The text has the signature of a descriptor, which must not be taken for the end of the file.
	inner := zipped(zip.Store, sizesAfter, "c.csv", "id,text\n3,Three PK\x07\x08.")
	files := []string{
		"./n/", "",
		"./n/a.txt", "One.",
		"__MACOSX/n/._a.txt", "\x00",
		"photo.png", "\x00",
		"bad.txt", "\xe9",
		"b.jsonl.gz", gzipped(`{"id": 2, "text": "Two."}`),
		"inner.zip", inner,
		"empty.txt", "",
	}
	for _, archive := range []string{
		tarred(files...),
		gzipped(tarred(files...)),
		zipped(zip.Deflate, sizesAfter, files...),
		zipped(zip.Store, sizesAfter, files...),
		gzipped(zipped(zip.Store, sizesBefore, files...)),
	} {
		expect(t, Options{}.lines("x", archive),
			"x/n/a.txt||One.", "x/bad.txt: the text is not UTF-8", "2||Two.", "3||Three PK\x07\x08.", "x/empty.txt||")
		got := Options{}.lines("x", archive[:len(archive)*2/5])
		if !strings.Contains(lastOf(got), "cut short") {
			t.Errorf("a part of an archive gave %q", got)
		}
	}
	altered := strings.Replace(zipped(zip.Store, sizesBefore, "a.txt", "One."), "One", "Two", 1)
	expect(t, Options{}.lines("x", altered), "x/a.txt||Two.", "x: the archive is damaged")
	expect(t, Options{}.lines("x.zip", zipped(zip.Store, sizesBefore, "a.png", "")), "x.zip: the archive has no file")
	expect(t, Options{}.lines("x.xlsx", inner), "x.xlsx: ensue does not read .xlsx files")
}

func lastOf(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return lines[len(lines)-1]
}

func TestWARC(t *testing.T) {
	var packedApart string
	for _, record := range crawl() {
		packedApart += gzipped(record)
	}
	whole := strings.Join(crawl(), "")
	for _, file := range []string{whole, packedApart} {
		expect(t, Options{}.lines("c", file),
			"http://a.example/1||Café one.||http://a.example/1",
			"http://a.example/2||Two.",
			"http://a.example/3||Three.")
	}
	expect(t, Options{}.lines("c", whole[:len(whole)-7]),
		"http://a.example/1", "http://a.example/2", "c: the archive is damaged or cut short")
}

func TestLimitsAreNamed(t *testing.T) {
	layered := "x"
	for range mostLayers + 1 {
		layered = gzipped(layered)
	}
	z, _ := zstd.NewWriter(nil)
	// Frames may follow each other, so with the repeats below this unpacks to a terabyte.
	bomb := strings.Repeat(string(z.EncodeAll(bytes.Repeat([]byte(" "), 16<<20), nil)), 1<<6)
	bomb = string(z.EncodeAll([]byte(strings.Repeat(bomb, 1<<4)), nil))
	for _, c := range []struct{ name, content, want string }{
		{"a.txt", layered, "nesting limit of 6 layers"},
		{"a.jsonl", strings.Repeat(bomb, 1<<6), "decompression limit"},
		{"a.jsonl", strings.Repeat("x\n", 2*mostFailures), "1000 records in a row"},
		{"a.json", strings.Repeat("[", 1<<20), "nesting limit"},
		{"a.jsonl", strings.Repeat(`{"data":`, 1<<20), "nesting limit"},
		{"a.txt", strings.Repeat("x", 3<<20), "size limit of 1 MiB"},
		{"a.csv", "id,text\n1," + strings.Repeat("x", 9<<20), "size limit of 4 MiB"},
		{"a.html", strings.Repeat("x", mostPageBytes+1), "size limit of 8 MiB"},
		{"a.html", strings.Repeat("<div>", 1<<20), "nesting limit"},
		{"a.html", strings.Repeat("<p>x", 1<<17), "limit of 50000 elements"},
		{"a.md", strings.Repeat(">", 1<<19), "nesting limit"},
		{"a.md", strings.Repeat("[a](", 1<<17), "nesting limit"},
		{"a.rss", rss(strings.Repeat("<x:a>", 1<<20)), "nesting limit of 256"},
		{"a.rss", rss("<description><![CDATA[" + strings.Repeat("<div>", 1<<17) +
			"]]></description>"), "nesting limit"},
		{"a.rss", rss(strings.Repeat(" ", MostFeed)), "size limit of 32 MiB"},
		{"a.xml", "<nitf>" + strings.Repeat("<p>", 1<<20), "nesting limit of 256"},
		{"a.warc", "WARC/1.0\r\n" + strings.Repeat("a: b\r\n", 1<<20), "size limit of 1 MiB"},
	} {
		if got := lastOf(Options{}.lines(c.name, c.content)); !strings.Contains(got, c.want) {
			t.Errorf("%s, %.20q: got %.200q, want %q", c.name, c.content, got, c.want)
		}
	}
}
