package input

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// decoded gives f a stream without its compression, and in UTF-8 if it has a byte-order mark.
func decoded(source io.Reader, f func(*bufio.Reader) error) error {
	raw := bufio.NewReader(source)
	source = raw
	switch magic, _ := raw.Peek(4); {
	case bytes.HasPrefix(magic, []byte{0x1f, 0x8b}):
		z, err := gzip.NewReader(raw)
		if err != nil {
			return err
		}
		source = z
	case bytes.Equal(magic, []byte{0x28, 0xb5, 0x2f, 0xfd}):
		z, err := zstd.NewReader(raw, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return err
		}
		defer z.Close()
		source = z
	}
	return f(bufio.NewReader(transform.NewReader(source, unicode.BOMOverride(transform.Nop))))
}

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
		return "", fmt.Errorf("read %s: %w", name, errBinary)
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
				return errBinary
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
