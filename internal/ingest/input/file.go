package input

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

// mostFileBytes is the size limit of a file that is read whole.
const mostFileBytes = 64 << 20

var errNotText = errors.New("it has zero bytes, so it is not text, or is UTF-16 with no byte-order mark; " +
	"save it as UTF-8")

// ReadFile returns the content of a file, which may be compressed.
func ReadFile(name string) (string, error) {
	var data []byte
	err := withFile(name, func(in io.Reader) error {
		var err error
		data, err = io.ReadAll(io.LimitReader(in, mostFileBytes+1))
		if len(data) > mostFileBytes {
			return fmt.Errorf("it has more than %d bytes; split it", mostFileBytes)
		}
		return err
	})
	if err != nil {
		return "", err
	}
	return string(data), nil
}

// ReadText is like ReadFile, but refuses a file that is not text, and ends each line with \n.
func ReadText(name string) (string, error) {
	content, err := ReadFile(name)
	if err != nil {
		return "", err
	}
	if strings.ContainsRune(content, 0) {
		return "", fmt.Errorf("read %s: %w", name, errNotText)
	}
	return lineEnds.Replace(content), nil
}

// EachLine calls f with each line of a text file, and its number from 1. The file may be compressed,
// and may be too large to read whole. The first error from f ends the reading.
func EachLine(name string, f func(number int, line string) error) error {
	return withFile(name, func(in io.Reader) error {
		lines := bufio.NewScanner(in)
		lines.Buffer(nil, mostLineBytes)
		number := 0
		for lines.Scan() {
			if bytes.IndexByte(lines.Bytes(), 0) >= 0 {
				return errNotText
			}
			// To the scanner, a file whose lines end in \r alone is a single line.
			for line := range strings.SplitSeq(lines.Text(), "\r") {
				number++
				if err := f(number, line); err != nil {
					return err
				}
			}
		}
		return lines.Err()
	})
}

// withFile gives read the content of a file without its compression, and in UTF-8 if it has a byte-order mark.
// Every error that it returns names the file.
func withFile(name string, read func(io.Reader) error) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	in := bufio.NewReader(file)
	unpacked, err := decompress(in)
	if err != nil {
		return fmt.Errorf("read %s: %w", name, err)
	}
	var content io.Reader = in
	if unpacked != nil {
		defer unpacked.Close()
		content = unpacked
	}
	if err := read(bufio.NewReader(decode(content, ""))); err != nil {
		return fmt.Errorf("read %s: %w", name, err)
	}
	return nil
}
