package log

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

const (
	// ownCorrelation numbers a request whose response is read as a frame. The transport counts from 1.
	ownCorrelation = 0
	// mostFrame is well over the size of any response, and keeps a garbled size from using up the memory.
	mostFrame = 1 << 30
)

var errShortFrame = errors.New("the broker's response ends too soon")

// A frame is the unread part of a response that kafka-go does not decode in full. After the first read that fails,
// err is set and every read gives zeros.
type frame struct {
	rest []byte
	err  error
}

// readFrame reads a whole response, and returns what follows its correlation number.
func readFrame(conn io.Reader) (*frame, error) {
	var head struct{ Size, Correlation int32 }
	if err := binary.Read(conn, binary.BigEndian, &head); err != nil {
		return nil, err
	}
	size := int(head.Size) - binary.Size(head.Correlation)
	if size < 0 || size > mostFrame || head.Correlation != ownCorrelation {
		return nil, fmt.Errorf("the broker's response has the size %d and the number %d", head.Size, head.Correlation)
	}
	f := &frame{rest: make([]byte, size)}
	_, err := io.ReadFull(conn, f.rest)
	return f, err
}

// take returns the next n bytes. A negative n is how Kafka marks an absent field, which has no bytes.
func (f *frame) take(n int) []byte {
	if n > len(f.rest) {
		f.err = errShortFrame
	}
	if f.err != nil || n < 0 {
		return nil
	}
	taken := f.rest[:n]
	f.rest = f.rest[n:]
	return taken
}

// next reads a number, or a struct of numbers, from a frame.
func next[T any](f *frame) (value T) {
	_, _ = binary.Decode(f.take(binary.Size(value)), binary.BigEndian, &value)
	return value
}

// varint reads an unsigned number of variable length.
func (f *frame) varint() int {
	value, size := binary.Uvarint(f.rest)
	if size <= 0 || value > mostFrame {
		f.err = errShortFrame
	}
	if f.take(size) == nil {
		return 0
	}
	return int(value)
}

// compactLength reads the length of a string or an array in the newer encoding, which adds one to it.
func (f *frame) compactLength() int { return f.varint() - 1 }

// skipTags skips the optional fields that end each struct in the newer encoding.
func (f *frame) skipTags() {
	for range f.varint() {
		f.varint()
		f.take(f.varint())
	}
}
