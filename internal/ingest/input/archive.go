package input

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
)

// mostLayers is how many archives and compressions may be around a file.
const mostLayers = 6

// open reads a stream through whatever compression and archives are around its records.
func (s stream) open(source io.Reader) error {
	if s.layers > mostLayers {
		return halt{fmt.Errorf("its archives and compression are past the nesting limit of %d layers; "+
			"unpack it first", mostLayers)}
	}
	if err := s.refuseForeign(); err != nil {
		return err
	}
	s.in = bufio.NewReaderSize(source, headSize)
	s.layers++
	unpacked, err := decompress(s.in)
	if err != nil {
		return err
	}
	if unpacked != nil {
		defer unpacked.Close()
		return s.open(s.metered(unpacked))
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

// An archive is a stream of files that is being read.
type archive struct {
	stream
	// found says that the archive has had a file that is wanted.
	found bool
}

// member reads one file of an archive. A fault in the file becomes a bad record, so that the other files go on.
func (a *archive) member(name string, content io.Reader) error {
	name = strings.ReplaceAll(name, `\`, "/")
	name = path.Clean("/" + strings.ToValidUTF8(name, "?"))
	if slices.ContainsFunc(strings.Split(name, "/"), Hidden) {
		return nil
	}
	inner := a.stream
	inner.Origin = Origin{Name: a.Name + name}
	if !a.Wanted(name) {
		PassOver(inner.Name)
		return nil
	}
	a.found = true
	return inner.goOnAfter(inner.open(content))
}

// end reads what follows the last file, since a compression has its checksum at the very end.
func (a *archive) end() error {
	if err := skipRest(a.in); err != nil {
		return err
	}
	if !a.found {
		return errors.New("the archive has no file that ensue reads; --input-format makes it read them all")
	}
	return nil
}

// skipRest reads an archive, or a file in an archive, to its end.
func skipRest(content io.Reader) error {
	if _, err := io.Copy(io.Discard, content); err != nil {
		return damaged(err)
	}
	return nil
}

func damaged(err error) error {
	if isHalt(err) {
		return err
	}
	return fmt.Errorf("the archive is damaged or cut short: %w", err)
}
