package input

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"log/slog"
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

// Formats has the formats that Options can name. Archives, compression and WARC need no name,
// since they are known by their first bytes.
var Formats = []string{
	Text, jsonFormat, csvFormat, htmlFormat, markdownFormat, feedFormat, opmlFormat, nitfFormat, conllFormat,
}

var (
	archiveExtensions = text.Set(".tar .tgz .tzst .zip .warc .wet")
	// foreignExtensions has the kinds of file that ensue cannot read, but that users may well name.
	// They are refused by name, since parsing them would give a puzzling error.
	foreignExtensions = text.Set(".xls .xlsx .ods .numbers .doc .docx .odt .rtf .pdf .parquet .7z .rar .bz2 .xz")
)

// extension returns the extension that a file has under any compression, in lower case.
func extension(name string) string {
	name = strings.ToLower(name)
	name = strings.TrimSuffix(name, ".gz")
	name = strings.TrimSuffix(name, ".zst")
	return path.Ext(name)
}

func (s stream) extension() string {
	if s.Address != nil {
		return extension(s.Address.Path)
	}
	return extension(s.Name)
}

// formatOf returns the format that an extension stands for, or "" if it is not known.
func formatOf(extension string) string {
	switch extension {
	case ".txt", ".text":
		return Text
	case ".json", ".jsonl", ".ndjson":
		return jsonFormat
	case ".csv", ".tsv", ".tab":
		return csvFormat
	case ".html", ".htm", ".xhtml", ".shtml":
		return htmlFormat
	case ".md", ".markdown":
		return markdownFormat
	case ".rss", ".atom", ".rdf":
		return feedFormat
	case ".opml":
		return opmlFormat
	case ".nitf", ".xml":
		return nitfFormat
	}
	// OntoNotes has extensions such as .v4_gold_conll.
	if strings.HasSuffix(extension, conllFormat) {
		return conllFormat
	}
	return ""
}

// Wanted reports whether a file in a folder or an archive is to be read.
func (o Options) Wanted(name string) bool {
	e := extension(name)
	return o.Format != "" || e == "" || formatOf(e) != "" || archiveExtensions[e]
}

// Hidden reports whether a name is of a file or a folder that a system or an editor made for itself.
func Hidden(name string) bool {
	if name == "." || name == ".." {
		return false
	}
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || name == "__MACOSX"
}

// PassOver warns the user of a file that is not Wanted.
func PassOver(name string) {
	slog.Warn("passing over a file of an unknown kind; --input-format has it read", "file", name)
}

// records reads a stream that has no more compression or archive around it.
func (s stream) records() error {
	s.in = bufio.NewReaderSize(decode(s.in, s.encoding()), headSize)
	format, err := s.chooseFormat()
	if err != nil {
		return err
	}
	mayBeEmpty := format == Text || format == jsonFormat
	if _, err := s.in.Peek(1); errors.Is(err, io.EOF) && !mayBeEmpty {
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

// chooseFormat returns the format that the user named, or else the format that the stream seems to have.
// It refuses a response that looks like a server's error page.
func (s stream) chooseFormat() (string, error) {
	if s.Format != "" {
		return s.Format, nil
	}
	named := formatOf(s.extension())
	format := s.sniff(named)
	if s.Address == nil || format == named {
		return format, nil
	}
	mayBeFeed := format == feedFormat || format == opmlFormat || format == jsonFormat
	switch {
	case format == htmlFormat && (s.Feed || named != ""):
		return "", errors.New("it is a web page, not a feed; give the address of the site's feed")
	case !mayBeFeed && (s.Feed || format == Text):
		return "", errors.New("it is not a feed; if it is something else, name that with --input-format")
	}
	return format, nil
}

// sniff tells the format by the first bytes as well as by the name, since many files are misnamed.
// The named format is the format of the stream's extension.
func (s stream) sniff(named string) string {
	switch {
	case named == csvFormat || named == markdownFormat || named == conllFormat:
		return named
	case startsWith(s.in, "<"):
		return s.sniffMarkup(named)
	case startsWith(s.in, `{"`) || startsWith(s.in, `[{"`):
		return jsonFormat
	case startsWith(s.in, "#begindocument"):
		return conllFormat
	case named != "" && named != Text:
		return named
	case s.Delimiter != "" || s.startsWithHeader():
		return csvFormat
	}
	return Text
}

var (
	// rootElement skips a prolog, and captures the name of the first element without its namespace.
	rootElement = regexp.MustCompile(`(?is)^\s*` +
		`(?:(?:<\?.*?\?>|<!--.*?-->|<!doctype[^>[]*(?:\[.*?\]\s*)?>)\s*)*` +
		`<(?:\w+:)?(\w+)`)
	htmlDoctype = regexp.MustCompile(`(?i)<!doctype\s+html`)
	// htmlRoots has the elements that a page, or a part of a page, may start with.
	htmlRoots = text.Set("html head body article main div p h1 meta title")
)

// sniffMarkup tells the format of a stream that starts with "<".
func (s stream) sniffMarkup(named string) string {
	head, _ := s.in.Peek(headSize)
	var root string
	if m := rootElement.FindSubmatch(head); m != nil {
		root = strings.ToLower(string(m[1]))
	}
	switch {
	case root == "rss" || root == "feed" || root == "rdf":
		return feedFormat
	case root == opmlFormat || root == nitfFormat:
		return root
	case htmlRoots[root] || htmlDoctype.Match(firstBytes(head, 1024)):
		return htmlFormat
	case named == "" && startsWith(s.in, "<?xml"):
		return nitfFormat
	}
	return cmp.Or(named, Text)
}

func (s stream) refuseForeign() error {
	if e := s.extension(); foreignExtensions[e] && s.Format == "" {
		return fmt.Errorf("ensue does not read %s files; "+
			"save it as text, CSV or JSON, in zip, gzip or zstd if you like", e)
	}
	return nil
}
