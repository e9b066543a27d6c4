package input

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http/httputil"
	"net/textproto"
	"strconv"
	"strings"

	"ensue/schemas"
)

const (
	warcMagic  = "WARC/1."
	mostHeader = 1 << 20
)

// warc reads the pages that a crawl fetched, and the texts of a WET file. Each has its address for an id.
func (s stream) warc() error {
	for n := 1; ; n++ {
		if !startsWith(s.in, warcMagic) {
			if rest, err := io.ReadAll(io.LimitReader(s.in, headSize)); err != nil || strings.Trim(string(rest), spaces) != "" {
				return damaged(cmp.Or(err, fmt.Errorf("record %d does not start with WARC", n)))
			}
			return nil
		}
		_, h, err := readHeader(s.in)
		length, bad := strconv.ParseUint(h.Get("Content-Length"), 10, 63)
		if err := cmp.Or(err, bad); err != nil {
			return damaged(fmt.Errorf("the header of record %d: %w", n, err))
		}
		block := &io.LimitedReader{R: s.in, N: int64(length)}
		address := strings.Trim(h.Get("WARC-Target-URI"), "<>")
		d, err := s.capture(address, h, bufio.NewReader(block))
		if _, err := io.Copy(io.Discard, block); err != nil || block.N > 0 {
			return damaged(cmp.Or(err, io.ErrUnexpectedEOF))
		}
		switch {
		case errors.Is(err, errNoArticle):
			slog.Warn("passing over a page with no article", "file", s.Name, "address", address)
		case d != nil || err != nil:
			if err := s.emitDocument(fmt.Sprintf("%s, record %d", s.Name, n), d, err); err != nil {
				return err
			}
		}
	}
}

// capture returns the document in a record, or nil if it is a request, an image or the like.
func (s stream) capture(address string, h textproto.MIMEHeader, block *bufio.Reader) (*schemas.Document, error) {
	var body io.Reader = block
	switch kind := h.Get("WARC-Type"); {
	case kind == "conversion":
		s.in = block
		d, err := s.plainText()
		if err == nil {
			d.ID, d.URL = address, address
		}
		return d, err
	case kind == "response" && strings.HasPrefix(h.Get("Content-Type"), "application/http"):
		status, response, err := readHeader(block)
		if _, status, _ = strings.Cut(status, " "); err != nil || !strings.HasPrefix(status, "200") {
			return nil, err
		}
		if h = response; strings.EqualFold(h.Get("Transfer-Encoding"), "chunked") {
			body = httputil.NewChunkedReader(block)
		}
		if e := strings.ToLower(h.Get("Content-Encoding")); e == "br" || e == "deflate" {
			return nil, fmt.Errorf("the page is compressed with %s; ensue reads gzip and zstd", e)
		}
	case kind != "resource":
		return nil, nil
	}
	if !strings.Contains(strings.ToLower(h.Get("Content-Type")), "html") {
		return nil, nil
	}
	return s.Page(address, h.Get("Content-Type"), body)
}

// readHeader reads a first line and its fields, as both WARC and HTTP have them.
func readHeader(in *bufio.Reader) (first string, fields textproto.MIMEHeader, err error) {
	fields = textproto.MIMEHeader{}
	for size := 0; size <= mostHeader; {
		data, err := in.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return "", fields, err
		}
		size += len(data)
		switch line := strings.TrimSpace(string(data)); {
		case first == "":
			first = line
		case line == "":
			return first, fields, nil
		default:
			name, value, _ := strings.Cut(line, ":")
			fields.Add(name, strings.TrimSpace(value))
		}
	}
	return "", fields, tooLarge("a header", mostHeader)
}
