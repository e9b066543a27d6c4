package input

import (
	"archive/tar"
	"bufio"
	"bytes"
	"errors"
	"io"
)

// The layout of a tar header.
const (
	tarBlockSize = 512
	tarNameSize  = 100
	tarMagic     = "ustar"
	tarMagicAt   = 257
)

func isTar(in *bufio.Reader) bool {
	// A header starts with a file name, so a line end rules it out. Text on a slow pipe is then not waited for.
	head := peekUntil(in, func(head []byte) bool {
		return len(head) >= tarMagicAt+len(tarMagic) || bytes.ContainsRune(head, '\n')
	})
	if len(head) <= tarMagicAt || !bytes.HasPrefix(head[tarMagicAt:], []byte(tarMagic)) {
		return false
	}
	// A text may have the magic word in that place by chance, but it has no zero bytes.
	return bytes.IndexByte(head[tarNameSize:tarMagicAt], 0) >= 0
}

func (s stream) tar() error {
	a := archive{stream: s}
	var headerBytes int64
	files := tar.NewReader(counted(s.in, &headerBytes))
	for {
		headerBytes = 0
		h, err := files.Next()
		switch {
		case errors.Is(err, io.EOF) && headerBytes < tarBlockSize:
			// The end mark is missing. archive/tar takes an archive that stops between two files for whole.
			return damaged(io.ErrUnexpectedEOF)
		case errors.Is(err, io.EOF):
			return a.end()
		case errors.Is(err, tar.ErrInsecurePath):
			// Nothing is written to disk, so no name is unsafe.
		case err != nil:
			return damaged(err)
		}
		var content io.Reader = files
		// The holes of a sparse file are made as it is read, like the output of a decompression.
		if h.Typeflag == tar.TypeGNUSparse || h.PAXRecords != nil {
			content = s.metered(files)
		}
		if h.Typeflag == tar.TypeReg || h.Typeflag == tar.TypeGNUSparse {
			if err := a.member(h.Name, content); err != nil {
				return err
			}
		}
		if err := skipRest(content); err != nil {
			return err
		}
	}
}
