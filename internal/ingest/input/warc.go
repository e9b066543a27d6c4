package input

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httputil"
	"net/textproto"
	"strconv"
	"strings"

	"ensue/internal/ingest/web"
	"ensue/schemas"
)

const (
	warcMagic = "WARC/1."
	// mostHeaderBytes is the size limit of the header of a WARC record, or of a response inside it.
	mostHeaderBytes = 1 << 20
)

// warc reads the pages that a crawl fetched, and the texts of a WET file. The id of each is its address.
func (s stream) warc() error {
	n := 1
	for ; startsWith(s.in, warcMagic); n++ {
		if err := s.warcRecord(n); err != nil {
			return err
		}
	}
	rest, err := io.ReadAll(io.LimitReader(s.in, headSize))
	if err != nil {
		return damaged(err)
	}
	if strings.Trim(string(rest), spaces) != "" {
		return damaged(fmt.Errorf("record %d does not start with WARC", n))
	}
	return nil
}

// warcRecord reads record number n, and hands on its document if it has any.
func (s stream) warcRecord(n int) error {
	header, length, err := readWARCHeader(s.in)
	if err != nil {
		return damaged(fmt.Errorf("the header of record %d: %w", n, err))
	}
	block := &io.LimitedReader{R: s.in, N: length}
	address := strings.Trim(header.Get("WARC-Target-URI"), "<>")
	content := capture{Reader: bufio.NewReader(block), block: block, partial: isPartial(header)}
	d, fault := s.capturedDocument(address, header, content)
	if err := skipRest(block); err != nil {
		return err
	}
	switch {
	case block.N > 0:
		return damaged(io.ErrUnexpectedEOF)
	case errors.Is(fault, errNoArticle):
		slog.Warn("passing over a page with no article", "file", s.Name, "address", address)
		return nil
	case errors.Is(fault, errPartial):
		slog.Warn("passing over a page that was captured only in part", "file", s.Name, "address", address)
		return nil
	case d == nil && fault == nil:
		return nil
	}
	return s.emitDocument(fmt.Sprintf("%s, record %d", s.Name, n), d, fault)
}

// errPartial marks a page that is passed over. It would have the id of the whole page, and so replace that.
var errPartial = errors.New("the page was captured only in part")

// A capture is the block of a WARC record.
type capture struct {
	*bufio.Reader
	block *io.LimitedReader
	// partial says that the block has only a part of what it was meant to capture.
	partial bool
}

// unread returns the number of bytes that are left in the block.
func (c capture) unread() int64 { return c.block.N + int64(c.Buffered()) }

// isPartial reports whether the header of a record says that its block was cut short, or goes on in another record.
func isPartial(header textproto.MIMEHeader) bool {
	return header.Values("WARC-Truncated") != nil || header.Values("WARC-Segment-Number") != nil
}

// readWARCHeader returns the header of a record, and the length of the block that follows it.
func readWARCHeader(in *bufio.Reader) (textproto.MIMEHeader, int64, error) {
	_, header, err := readHeader(in)
	if err != nil {
		return nil, 0, err
	}
	length, err := strconv.ParseUint(header.Get("Content-Length"), 10, 63)
	return header, int64(length), err
}

// capturedDocument returns the document in a record, or nil if the record is a request, an image or the like.
func (s stream) capturedDocument(
	address string, header textproto.MIMEHeader, block capture,
) (*schemas.Document, error) {
	switch header.Get("WARC-Type") {
	case "conversion":
		if block.partial {
			return nil, errPartial
		}
		s.in = block.Reader
		d, err := s.plainText()
		if err == nil {
			d.ID, d.URL = address, address
		}
		return d, err
	case "response":
		if strings.HasPrefix(header.Get("Content-Type"), "application/http") {
			return s.capturedResponse(address, block)
		}
	case "resource":
		return s.capturedPage(address, header, block)
	}
	return nil, nil
}

// capturedResponse returns the page in an HTTP response, or nil if the response is no success or no page.
func (s stream) capturedResponse(address string, block capture) (*schemas.Document, error) {
	statusLine, header, err := readHeader(block.Reader)
	if err != nil && block.partial {
		return nil, errPartial
	}
	if err != nil {
		return nil, err
	}
	_, reason, _ := strings.Cut(statusLine, " ")
	status, _ := strconv.Atoi(reason[:min(3, len(reason))])
	if !web.HasWholeBody(status) && status != http.StatusPartialContent {
		return nil, nil
	}
	promised, _ := strconv.ParseInt(header.Get("Content-Length"), 10, 64)
	if status == http.StatusPartialContent || block.unread() < promised {
		block.partial = true
	}
	if strings.EqualFold(header.Get("Transfer-Encoding"), "chunked") {
		block.Reader = bufio.NewReader(httputil.NewChunkedReader(block.Reader))
	}
	return s.capturedPage(address, header, block)
}

// capturedPage returns the article in a body, or nil if the header says that the body is not HTML.
func (s stream) capturedPage(address string, header textproto.MIMEHeader, body capture) (*schemas.Document, error) {
	contentType := header.Get("Content-Type")
	if !strings.Contains(strings.ToLower(contentType), "html") {
		return nil, nil
	}
	if body.partial {
		return nil, errPartial
	}
	if e := strings.ToLower(header.Get("Content-Encoding")); e == "br" || e == "deflate" {
		return nil, fmt.Errorf("the page is compressed with %s; ensue reads gzip and zstd", e)
	}
	return s.Page(address, contentType, body)
}

// readHeader reads a first line and the fields after it, as both WARC and HTTP have them.
func readHeader(in *bufio.Reader) (first string, fields textproto.MIMEHeader, err error) {
	fields = textproto.MIMEHeader{}
	for size := 0; size <= mostHeaderBytes; {
		data, err := in.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return "", nil, err
		}
		size += len(data)
		line := strings.TrimSpace(string(data))
		switch {
		case first == "":
			first = line
		case line == "":
			return first, fields, nil
		default:
			name, value, _ := strings.Cut(line, ":")
			fields.Add(name, strings.TrimSpace(value))
		}
	}
	return "", nil, tooLarge("a header", mostHeaderBytes)
}
