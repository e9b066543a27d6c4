package input

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/url"
	"path"
	"regexp"
	"strings"

	"ensue/internal/lang/text"
)

// The names of the formats.
const (
	Text           = "text"
	jsonFormat     = "json"
	csvFormat      = "csv"
	htmlFormat     = "html"
	markdownFormat = "markdown"
	feedFormat     = "feed"
	opmlFormat     = "opml"
	nitfFormat     = "nitf"
	conllFormat    = "conll"
)

// Formats are those that Options can name. Archives, compression and WARC are known by their first bytes.
var Formats = []string{Text, jsonFormat, csvFormat, htmlFormat, markdownFormat, feedFormat, opmlFormat, nitfFormat, conllFormat}

var byExtension = map[string]string{
	".txt": Text, ".text": Text, ".json": jsonFormat, ".jsonl": jsonFormat, ".ndjson": jsonFormat,
	".csv": csvFormat, ".tsv": csvFormat, ".tab": csvFormat, ".html": htmlFormat, ".htm": htmlFormat, ".xhtml": htmlFormat, ".shtml": htmlFormat,
	".md": markdownFormat, ".markdown": markdownFormat, ".rss": feedFormat, ".atom": feedFormat, ".rdf": feedFormat,
	".opml": opmlFormat, ".nitf": nitfFormat, ".xml": nitfFormat,
}

var (
	containers = text.Set(".tar .tgz .tzst .zip .warc .wet")
	// foreign has what users may well name, and would otherwise get a puzzling error for.
	foreign = text.Set(".xls .xlsx .ods .numbers .doc .docx .odt .rtf .pdf .parquet .7z .rar .bz2 .xz")
)

// extension is that of a file under any compression, in lower case.
func extension(name string) string {
	name = strings.ToLower(name)
	return path.Ext(strings.TrimSuffix(strings.TrimSuffix(name, ".gz"), ".zst"))
}

func formatOf(extension string) string {
	// OntoNotes has such as .v4_gold_conll.
	if strings.HasSuffix(extension, conllFormat) {
		return conllFormat
	}
	return byExtension[extension]
}

// Wanted reports whether a file in a folder or an archive is read.
func (o Options) Wanted(name string) bool {
	e := extension(name)
	return o.Format != "" || e == "" || formatOf(e) != "" || containers[e]
}

// Hidden reports whether a name is one that a system or an editor made for itself.
func Hidden(name string) bool {
	return name != "." && name != ".." && strings.HasPrefix(name, ".") || name == "__MACOSX" || strings.HasPrefix(name, "~$")
}

func (s stream) extension() string {
	if u, err := url.Parse(s.Name); s.Remote && err == nil {
		return extension(u.Path)
	}
	return extension(s.Name)
}

// headSize is how far a format is looked for.
const headSize = 64 << 10

// records reads a stream that has nothing more around it.
func (s stream) records() error {
	s.in = bufio.NewReaderSize(decode(s.in, s.encoding()), headSize)
	format := s.Format
	if format == "" {
		format = s.sniff()
	}
	if named := formatOf(s.extension()); s.Remote && s.Format == "" {
		feed := format == feedFormat || format == opmlFormat || format == jsonFormat
		switch {
		case format == htmlFormat && named != htmlFormat && (s.Feed || named != ""):
			return errors.New("it is a web page, not a feed; give the address of the site's feed")
		case !feed && named != format && (s.Feed || format == Text):
			return errors.New("it is not a feed; if it is something else, name that with --input-format")
		}
	}
	if _, err := s.in.Peek(1); errors.Is(err, io.EOF) && format != Text && format != jsonFormat {
		return errors.New("the file is empty")
	}
	switch format {
	case jsonFormat:
		return s.json()
	case csvFormat:
		return s.table()
	case htmlFormat:
		d, err := s.page()
		return s.emitDocument(s.Name, d, err)
	case markdownFormat:
		d, err := s.markdown()
		return s.emitDocument(s.Name, d, err)
	case feedFormat:
		return s.feed()
	case opmlFormat:
		return s.opml()
	case nitfFormat:
		return s.nitf()
	case conllFormat:
		return s.conll()
	}
	return s.text()
}

var (
	xmlEncoding = regexp.MustCompile(`^\s*<\?xml[^>]*\sencoding\s*=\s*["']([\w.:-]+)`)
	metaCharset = regexp.MustCompile(`(?i)<meta\s[^>]*charset\s*=\s*["']?([\w.:-]+)`)
)

// encoding returns the one that the user, the file or its server names.
func (s stream) encoding() string {
	var head []byte
	if startsWith(s.in, "<") {
		head, _ = s.in.Peek(headSize)
	}
	declared := func(pattern *regexp.Regexp) string {
		// What could be read as ASCII is not in UTF-16, whatever it says.
		if m := pattern.FindSubmatch(head); m != nil && !bytes.HasPrefix(bytes.ToLower(m[1]), []byte("utf-16")) {
			return string(m[1])
		}
		return ""
	}
	_, header, _ := mime.ParseMediaType(s.ContentType)
	return cmp.Or(s.Encoding, declared(xmlEncoding), header["charset"], declared(metaCharset))
}

var (
	root     = regexp.MustCompile(`(?is)^\s*(?:(?:<\?.*?\?>|<!--.*?-->|<!doctype[^>[]*(?:\[.*?\]\s*)?>)\s*)*<(?:\w+:)?(\w+)`)
	htmlType = regexp.MustCompile(`(?i)<!doctype\s+html`)
	htmlRoot = text.Set("html head body article main div p h1 meta title")
)

// sniff tells the format by the first bytes and the name, since many files are misnamed.
func (s stream) sniff() string {
	named := formatOf(s.extension())
	switch {
	case named == csvFormat || named == markdownFormat || named == conllFormat:
		return named
	case startsWith(s.in, "<"):
		head, _ := s.in.Peek(headSize)
		var name string
		if m := root.FindSubmatch(head); m != nil {
			name = strings.ToLower(string(m[1]))
		}
		switch {
		case name == "rss" || name == "feed" || name == "rdf":
			return feedFormat
		case name == opmlFormat || name == nitfFormat:
			return name
		case htmlRoot[name] || htmlType.Match(head[:min(len(head), 1024)]):
			return htmlFormat
		case named == "" && startsWith(s.in, "<?xml"):
			return nitfFormat
		}
	case startsWith(s.in, `{"`) || startsWith(s.in, `[{"`):
		return jsonFormat
	case startsWith(s.in, "#begindocument"):
		return conllFormat
	case (named == "" || named == Text) && (s.Delimiter != "" || s.startsWithHeader()):
		return csvFormat
	}
	return cmp.Or(named, Text)
}

func (s stream) refuseForeign() error {
	if e := s.extension(); foreign[e] && s.Format == "" {
		return fmt.Errorf("ensue does not read %s files; save it as text, CSV or JSON, in zip, gzip or zstd if you like", e)
	}
	return nil
}

// peekUntil returns the start of a stream, once that is enough or is all that can be seen.
// It looks no further than it must, since a pipe may be slow to give more.
func peekUntil(in *bufio.Reader, enough func(head []byte) bool) []byte {
	for n := 1; ; n = in.Buffered() + 1 {
		_, err := in.Peek(n)
		if head, _ := in.Peek(in.Buffered()); err != nil || enough(head) {
			return head
		}
	}
}

const spaces = " \t\r\n"

// startsWith ignores spaces.
func startsWith(in *bufio.Reader, prefix string) (found bool) {
	peekUntil(in, func(head []byte) bool {
		for i := range len(prefix) {
			if head = bytes.TrimLeft(head, spaces); len(head) == 0 || head[0] != prefix[i] {
				return len(head) > 0
			}
			head = head[1:]
		}
		found = true
		return true
	})
	return found
}

// firstLine returns the first that is not empty, or as much of it as can be seen.
func firstLine(in *bufio.Reader) (line []byte, whole bool) {
	line = bytes.TrimLeft(peekUntil(in, func(head []byte) bool { return bytes.ContainsAny(bytes.TrimLeft(head, spaces), "\r\n") }), spaces)
	if end := bytes.IndexAny(line, "\r\n"); end >= 0 {
		return bytes.TrimRight(line[:end], spaces), true
	}
	return line, false
}
