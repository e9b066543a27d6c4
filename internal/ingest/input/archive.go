package input

import (
	"archive/tar"
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"path"
	"slices"
	"strings"
)

const (
	mostLayers = 6
	// A sound file may pack very tightly, so it is a bomb only if it also gives no record for so long.
	mostUnpacked, mostRatio = 128 << 20, 100
)

// open reads a stream through whatever is around its records.
func (s stream) open(source io.Reader) error {
	if s.layers > mostLayers {
		return halt{fmt.Errorf("its archives and compression are past the nesting limit of %d layers; unpack it first", mostLayers)}
	}
	if err := s.refuseForeign(); err != nil {
		return err
	}
	s.in = bufio.NewReaderSize(source, headSize)
	s.layers++
	if z, err := decompress(s.in); err != nil {
		return err
	} else if z != nil {
		defer z.Close()
		return s.open(s.metered(z))
	}
	switch {
	case hasMagic(s.in, zipEntry) || hasMagic(s.in, zipEnd):
		return s.zip()
	case hasMagic(s.in, warcMagic):
		return s.warc()
	case isTar(s.in):
		return s.tar()
	}
	return s.records()
}

// metered stops a decompression bomb.
func (r *reading) metered(z io.Reader) io.Reader {
	return readerFunc(func(p []byte) (int, error) {
		if r.unpacked > mostUnpacked && r.unpacked > mostRatio*r.stored {
			return 0, halt{fmt.Errorf("it is past the decompression limit: it grows over %d times, to %d MiB, with no record; unpack it first if you trust it", mostRatio, mostUnpacked>>20)}
		}
		n, err := z.Read(p)
		r.unpacked += int64(n)
		return n, err
	})
}

func isTar(in *bufio.Reader) bool {
	const magic, at, nameSize = "ustar", 257, 100
	// A header starts with a name, so a line of text on a slow pipe is not waited on.
	head := peekUntil(in, func(head []byte) bool { return len(head) >= at+len(magic) || bytes.ContainsRune(head, '\n') })
	return len(head) > at && bytes.HasPrefix(head[at:], []byte(magic)) && bytes.IndexByte(head[nameSize:at], 0) >= 0
}

func (s stream) tar() error {
	const block = 512
	var read int64
	files, found := tar.NewReader(counted(s.in, &read)), false
	for {
		read = 0
		h, err := files.Next()
		switch {
		// The reader takes an archive that stops between two files for whole.
		case errors.Is(err, io.EOF) && read < block:
			return damaged(io.ErrUnexpectedEOF)
		case errors.Is(err, io.EOF):
			return s.endArchive(found)
		// Nothing is written to disk, so no name is unsafe.
		case err != nil && !errors.Is(err, tar.ErrInsecurePath):
			return damaged(err)
		}
		var content io.Reader = files
		// The holes of a sparse file are made as it is read, like the output of a decompression.
		if h.Typeflag == tar.TypeGNUSparse || h.PAXRecords != nil {
			content = s.metered(files)
		}
		if h.Typeflag == tar.TypeReg || h.Typeflag == tar.TypeGNUSparse {
			if err := s.member(h.Name, content, &found); err != nil {
				return err
			}
		}
		if _, err := io.Copy(io.Discard, content); err != nil {
			return damaged(err)
		}
	}
}

// member reads a file of an archive. Its fault is a bad record, so that the other files go on.
func (s stream) member(name string, content io.Reader, found *bool) error {
	name = path.Clean("/" + strings.ToValidUTF8(strings.ReplaceAll(name, `\`, "/"), "?"))
	s.Origin = Origin{Name: s.Name + name}
	switch {
	case slices.ContainsFunc(strings.Split(name, "/"), Hidden):
		return nil
	case !s.Wanted(name):
		PassOver(s.Name)
		return nil
	}
	*found = true
	return s.goOnAfter(s.open(content))
}

func (s stream) goOnAfter(err error) error {
	if err == nil || errors.As(err, new(halt)) {
		return err
	}
	return s.emit(Record{Place: s.Name, Err: err})
}

// endArchive reads to the end, where a compression has its checksum.
func (s stream) endArchive(found bool) error {
	if _, err := io.Copy(io.Discard, s.in); err != nil {
		return damaged(err)
	} else if !found {
		return errors.New("the archive has no file that ensue reads; --input-format makes it read them all")
	}
	return nil
}

func damaged(err error) error {
	if errors.As(err, new(halt)) {
		return err
	}
	return fmt.Errorf("the archive is damaged or cut short: %w", err)
}

// PassOver tells of a file that is not Wanted.
func PassOver(name string) {
	slog.Warn("passing over a file of an unknown kind; --input-format has it read", "file", name)
}
