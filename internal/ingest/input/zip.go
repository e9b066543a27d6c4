package input

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"strings"
)

// archive/zip needs a file that it can seek in, and holds the whole directory,
// which for a million articles is larger than all the rest of ensue. So a zip is
// read here from its front, by the header before each file.

// The signatures that start the parts of a zip.
const (
	zipEntry      = "PK\x03\x04"
	zipDescriptor = "PK\x07\x08"
	zipDirectory  = "PK\x01\x02"
	zipEnd        = "PK\x05\x06"
)

// The methods of compression.
const (
	zipStored   = 0
	zipDeflated = 8
)

// The flags of a file.
const (
	zipEncrypted = 1
	// zipTrailed says that the checksum and the sizes are in a descriptor after the file, and not in its header.
	zipTrailed = 8
)

// A zipHeader is the fixed part of the header before a file. The name and the extra fields follow it.
type zipHeader struct {
	Magic                   [4]byte
	Version, Flags, Method  uint16
	Time, Sum, Packed, Size uint32
	NameSize, ExtraSize     uint16
}

func (s stream) zip() error {
	a := archive{stream: s}
	inflater := flate.NewReader(s.in)
	for hasMagic(s.in, zipEntry) {
		if err := a.zipMember(inflater); err != nil {
			return err
		}
	}
	if !s.atZipDirectory() {
		return damaged(io.ErrUnexpectedEOF)
	}
	return a.end()
}

func (s stream) atZipDirectory() bool { return hasMagic(s.in, zipDirectory) || hasMagic(s.in, zipEnd) }

// zipMember reads the next file of a zip, and checks its checksum. The files share one inflater.
func (a *archive) zipMember(inflater io.Reader) error {
	h, name, extra, err := readZipHeader(a.in)
	if err != nil {
		return damaged(err)
	}
	knownMethod := h.Method == zipStored || h.Method == zipDeflated
	if h.Flags&zipEncrypted != 0 || !knownMethod {
		return fmt.Errorf("%s has a password, or a compression other than deflate; unpack the archive first", name)
	}
	trailed := h.Flags&zipTrailed != 0
	var content io.Reader
	switch {
	case h.Method == zipDeflated:
		// flate takes no more than it needs from a reader that has ReadByte.
		_ = inflater.(flate.Resetter).Reset(a.in, nil)
		content = a.metered(inflater)
	case trailed:
		content = a.untilDescriptor()
	default:
		content = io.LimitReader(a.in, storedSize(h, extra))
	}
	sum := crc32.NewIEEE()
	content = io.TeeReader(content, sum)
	if isFolder := strings.HasSuffix(name, "/"); !isFolder {
		if err := a.member(name, content); err != nil {
			return err
		}
	}
	if err := skipRest(content); err != nil {
		return err
	}
	if trailed {
		h.Sum = a.readDescriptor()
	}
	if h.Sum != sum.Sum32() {
		return damaged(fmt.Errorf("%s does not match its checksum", name))
	}
	return nil
}

func readZipHeader(in io.Reader) (h zipHeader, name string, extra []byte, err error) {
	if err := binary.Read(in, binary.LittleEndian, &h); err != nil {
		return h, "", nil, err
	}
	rest := make([]byte, int(h.NameSize)+int(h.ExtraSize))
	if _, err := io.ReadFull(in, rest); err != nil {
		return h, "", nil, err
	}
	return h, string(rest[:h.NameSize]), rest[h.NameSize:], nil
}

// storedSize returns the size of a file that is not compressed. A size of 4 GiB or more does not fit
// in the header, and is among the extra fields.
func storedSize(h zipHeader, extra []byte) int64 {
	// Each extra field has two bytes of id, two bytes of length, and then its data.
	const lengthAt, dataAt = 2, 4
	const zip64ID, zip64Bytes = 1, 8
	if h.Size != math.MaxUint32 {
		return int64(h.Size)
	}
	for len(extra) >= dataAt+zip64Bytes {
		if binary.LittleEndian.Uint16(extra) == zip64ID {
			return int64(binary.LittleEndian.Uint64(extra[dataAt:]))
		}
		length := int(binary.LittleEndian.Uint16(extra[lengthAt:]))
		extra = extra[min(len(extra), dataAt+length):]
	}
	return int64(h.Size)
}

// readDescriptor reads the descriptor after a file, and returns the checksum in it. A descriptor has
// an optional signature, the checksum, and two sizes of four bytes each, or of eight in a large zip.
// If it is cut short, no entry follows it, and the caller reports the damage.
func (s stream) readDescriptor() uint32 {
	const shortForm, longForm = 12, 20
	if hasMagic(s.in, zipDescriptor) {
		_, _ = s.in.Discard(len(zipDescriptor))
	}
	var descriptor [shortForm]byte
	_, _ = io.ReadFull(s.in, descriptor[:])
	if !hasMagic(s.in, zipEntry) && !s.atZipDirectory() {
		_, _ = s.in.Discard(longForm - shortForm)
	}
	return binary.LittleEndian.Uint32(descriptor[:])
}

// untilDescriptor reads a stored file of no stated size. The file ends at the first descriptor
// that has the checksum and the size of what has been read.
func (s stream) untilDescriptor() io.Reader {
	var sum, size uint32
	return readerFunc(func(p []byte) (int, error) {
		end := []byte(zipDescriptor)
		end = binary.LittleEndian.AppendUint32(end, sum)
		end = binary.LittleEndian.AppendUint32(end, size)
		head, err := s.in.Peek(max(len(end), s.in.Buffered()))
		switch {
		case errors.Is(err, io.EOF):
			return 0, io.ErrUnexpectedEOF
		case err != nil:
			return 0, err
		case bytes.HasPrefix(head, end):
			return 0, io.EOF
		}
		// Read only as far as the next place where a descriptor may start.
		safe := len(head) - len(zipDescriptor)
		if next := bytes.Index(head[1:], []byte(zipDescriptor)); next >= 0 {
			safe = next + 1
		}
		n, err := s.in.Read(p[:min(len(p), safe)])
		sum = crc32.Update(sum, crc32.IEEETable, p[:n])
		size += uint32(n)
		return n, err
	})
}
