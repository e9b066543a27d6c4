package input

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"io"
	"mime"
	"regexp"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	gzipMagic = "\x1f\x8b"
	zstdMagic = "\x28\xb5\x2f\xfd"
	// pzstd starts its files with a frame that is to be skipped.
	zstdSkippableMagic = "\x50\x2a\x4d\x18"

	// mostWindow limits the memory of zstd, since a frame may ask for any amount. It is the window of zstd --long.
	mostWindow = 128 << 20
)

// decompress returns the content of a compressed stream, or nil if the stream is not compressed.
func decompress(in *bufio.Reader) (io.ReadCloser, error) {
	switch {
	case hasMagic(in, gzipMagic):
		return gzip.NewReader(in)
	case hasMagic(in, zstdMagic) || hasMagic(in, zstdSkippableMagic):
		z, err := zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(mostWindow))
		if err != nil {
			return nil, err
		}
		return z.IOReadCloser(), nil
	}
	return nil, nil
}

// decode turns the named encoding into UTF-8. A byte-order mark overrules the name.
// UTF-8 passes untouched, so that a bad byte is reported and not replaced.
func decode(in io.Reader, name string) io.Reader {
	from, err := htmlindex.Get(name)
	if err != nil || from == unicode.UTF8 {
		from = encoding.Nop
	}
	return transform.NewReader(in, unicode.BOMOverride(from.NewDecoder()))
}

var (
	xmlEncoding = regexp.MustCompile(`^\s*<\?xml[^>]*\sencoding\s*=\s*["']([\w.:-]+)`)
	metaCharset = regexp.MustCompile(`(?i)<meta\s[^>]*charset\s*=\s*["']?([\w.:-]+)`)
)

// encoding returns the name of the stream's encoding. In order, it trusts the user, an XML declaration,
// the server, and a meta element. It returns "" if none of them names an encoding.
func (s stream) encoding() string {
	var head []byte
	if startsWith(s.in, "<") {
		head, _ = s.in.Peek(headSize)
	}
	declared := func(pattern *regexp.Regexp) string {
		m := pattern.FindSubmatch(head)
		// A declaration that could be read as ASCII is not in UTF-16, whatever it says.
		if m == nil || bytes.HasPrefix(bytes.ToLower(m[1]), []byte("utf-16")) {
			return ""
		}
		return string(m[1])
	}
	_, parameters, _ := mime.ParseMediaType(s.ContentType)
	return cmp.Or(s.Encoding, declared(xmlEncoding), parameters["charset"], declared(metaCharset))
}
