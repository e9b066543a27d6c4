package input

import (
	"bufio"
	"bytes"
	"strings"
)

const (
	// headSize is how far into a stream its format is looked for.
	headSize = 64 << 10

	spaces        = " \t\r\n"
	byteOrderMark = "\ufeff"
)

// peekUntil returns the start of a stream, once that start is enough or no more can be seen.
// It looks no further than it must, since a pipe may be slow to give more.
func peekUntil(in *bufio.Reader, enough func(head []byte) bool) []byte {
	for n := 1; ; n = in.Buffered() + 1 {
		_, err := in.Peek(n)
		head := buffered(in)
		if err != nil || enough(head) {
			return head
		}
	}
}

// buffered returns as much of a stream as can be seen without waiting.
func buffered(in *bufio.Reader) []byte {
	head, _ := in.Peek(in.Buffered())
	return head
}

// hasMagic reports whether a stream starts with exactly these bytes.
func hasMagic(in *bufio.Reader, magic string) bool {
	head := peekUntil(in, func(head []byte) bool {
		return len(head) >= len(magic) || !strings.HasPrefix(magic, string(head))
	})
	return bytes.HasPrefix(head, []byte(magic))
}

// startsWith reports whether a stream starts with a prefix, if white space in the stream is ignored.
func startsWith(in *bufio.Reader, prefix string) bool {
	found := false
	peekUntil(in, func(head []byte) bool {
		var certain bool
		found, certain = matchPrefix(head, prefix)
		return certain
	})
	return found
}

// matchPrefix is startsWith for the bytes at hand. The answer is not certain if they run out too soon.
func matchPrefix(head []byte, prefix string) (found, certain bool) {
	for i := range len(prefix) {
		head = bytes.TrimLeft(head, spaces)
		if len(head) == 0 {
			return false, false
		}
		if head[0] != prefix[i] {
			return false, true
		}
		head = head[1:]
	}
	return true, true
}

// firstLine returns the first line that is not blank, or as much of that line as can be seen.
func firstLine(in *bufio.Reader) (line []byte, whole bool) {
	head := peekUntil(in, func(head []byte) bool {
		return bytes.ContainsAny(bytes.TrimLeft(head, spaces), "\r\n")
	})
	line = bytes.TrimLeft(head, spaces)
	if end := bytes.IndexAny(line, "\r\n"); end >= 0 {
		return bytes.TrimRight(line[:end], spaces), true
	}
	return line, false
}

// firstBytes returns at most n bytes from the start of data.
func firstBytes(data []byte, n int) []byte { return data[:min(len(data), n)] }

// startsBinary reports whether data has a zero among its first bytes, as markup in UTF-16 does.
func startsBinary(data []byte) bool { return bytes.IndexByte(firstBytes(data, 4), 0) >= 0 }
