package input

import (
	"bufio"
	"errors"
	"fmt"
	"io"
)

const (
	// mostLineBytes is the size limit of a line. It has room for the events of the longest document.
	mostLineBytes = 64 << 20

	// A sound file may pack very tightly. So a stream is taken for a decompression bomb only if it has
	// grown more than mostRatio times, to more than mostUnpacked bytes, without giving a good record.
	mostUnpacked = 128 << 20
	mostRatio    = 100
)

func tooLarge(what string, most int) error {
	return fmt.Errorf("%s is larger than the size limit of %d MiB; split it", what, most>>20)
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

// counted returns a reader that adds the number of bytes that it reads to a total.
func counted(source io.Reader, total *int64) io.Reader {
	return readerFunc(func(p []byte) (int, error) {
		n, err := source.Read(p)
		*total += int64(n)
		return n, err
	})
}

// metered wraps the output of a decompression, and halts the input if it turns out to be a bomb.
func (p *parser) metered(unpacked io.Reader) io.Reader {
	return readerFunc(func(buffer []byte) (int, error) {
		if p.unpacked > mostUnpacked && p.unpacked > mostRatio*p.stored {
			return 0, halt{fmt.Errorf("it is past the decompression limit: it grows over %d times, to %d MiB, "+
				"with no record; unpack it first if you trust it", mostRatio, mostUnpacked>>20)}
		}
		n, err := unpacked.Read(buffer)
		p.unpacked += int64(n)
		return n, err
	})
}

// A rationedReader fails once it has given more than a number of bytes since it was last renewed.
// It limits the size of each record for a decoder that has no such limit.
type rationedReader struct {
	source io.Reader
	// what names the record in the error.
	what       string
	most, used int
}

func (r *rationedReader) Read(p []byte) (int, error) {
	if r.used > r.most {
		return 0, tooLarge(r.what, r.most)
	}
	n, err := r.source.Read(p)
	r.used += n
	return n, err
}

func (r *rationedReader) renew() { r.used = 0 }

// readAll reads the rest of a stream that must be held whole.
func (s stream) readAll(what string, most int) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(s.in, int64(most)+1))
	if len(data) > most {
		return nil, tooLarge(what, most)
	}
	return data, err
}

// readLine reads to the end of a line, but keeps no more than about mostLineBytes of it.
func readLine(in *bufio.Reader) (line []byte, tooLong bool, err error) {
	for {
		part, err := in.ReadSlice('\n')
		if len(line) <= mostLineBytes {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, len(line) > mostLineBytes, err
		}
	}
}

// recovering turns the panic of a library's parser into an error, so that one odd file does not end a run.
func recovering[T any](parse func() (T, error)) (out T, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("its parser failed: %v", p)
		}
	}()
	return parse()
}
