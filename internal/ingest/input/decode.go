package input

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// mostWindow is that of zstd --long. A frame may ask for any amount of memory.
const mostWindow = 128 << 20

func hasMagic(in *bufio.Reader, magic string) bool {
	head := peekUntil(in, func(head []byte) bool { return len(head) >= len(magic) || !strings.HasPrefix(magic, string(head)) })
	return bytes.HasPrefix(head, []byte(magic))
}

// decompress returns nil if a stream is not compressed.
func decompress(in *bufio.Reader) (io.ReadCloser, error) {
	switch {
	case hasMagic(in, "\x1f\x8b"):
		return gzip.NewReader(in)
	// pzstd starts with a frame to be skipped.
	case hasMagic(in, "\x28\xb5\x2f\xfd") || hasMagic(in, "\x50\x2a\x4d\x18"):
		z, err := zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(mostWindow))
		if err != nil {
			return nil, err
		}
		return z.IOReadCloser(), nil
	}
	return nil, nil
}

// decode turns an encoding into UTF-8. A byte-order mark overrules the name.
// UTF-8 passes untouched, so that a bad byte is reported and not replaced.
func decode(in io.Reader, name string) io.Reader {
	from, err := htmlindex.Get(name)
	if err != nil || from == unicode.UTF8 {
		from = encoding.Nop
	}
	return transform.NewReader(in, unicode.BOMOverride(from.NewDecoder()))
}

// decoded gives f a stream without its compression, and in UTF-8 if it has a byte-order mark.
func decoded(source io.Reader, f func(*bufio.Reader) error) error {
	in := bufio.NewReader(source)
	z, err := decompress(in)
	if err != nil {
		return err
	} else if source = in; z != nil {
		defer z.Close()
		source = z
	}
	return f(bufio.NewReader(decode(source, "")))
}

var errNotText = errors.New("it has zero bytes, so it is not text, or is UTF-16 with no byte-order mark; save it as UTF-8")

// mostFile is the size limit of a file that is read whole.
const mostFile = 64 << 20

// ReadFile returns the content of a file, which may be compressed.
func ReadFile(name string) (content string, err error) {
	f, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer f.Close()
	err = decoded(f, func(in *bufio.Reader) error {
		data, err := io.ReadAll(io.LimitReader(in, mostFile+1))
		if content = string(data); len(data) > mostFile {
			return fmt.Errorf("it has more than %d bytes; split it", mostFile)
		}
		return err
	})
	if err != nil {
		return "", fmt.Errorf("read %s: %w", name, err)
	}
	return content, nil
}

// ReadText is like ReadFile for a text, whose lines then end in \n.
func ReadText(name string) (string, error) {
	content, err := ReadFile(name)
	if strings.ContainsRune(content, 0) {
		return "", fmt.Errorf("read %s: %w", name, errNotText)
	}
	return lineEnds.Replace(content), err
}

// EachLine gives f each line of a text that may be too large to read whole, with its number.
func EachLine(name string, f func(number int, line string) error) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	err = decoded(file, func(in *bufio.Reader) error {
		lines := bufio.NewScanner(in)
		lines.Buffer(nil, maxLine)
		for n := 1; lines.Scan(); n++ {
			if bytes.IndexByte(lines.Bytes(), 0) >= 0 {
				return errNotText
			}
			// A file whose lines end in \r alone comes as one.
			for i, line := range strings.Split(lines.Text(), "\r") {
				if n += min(i, 1); err == nil {
					err = f(n, line)
				}
			}
			if err != nil {
				return err
			}
		}
		return lines.Err()
	})
	if err != nil {
		return fmt.Errorf("read %s: %w", name, err)
	}
	return nil
}
