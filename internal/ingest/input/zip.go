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
const (
	zipEntry      = "PK\x03\x04"
	zipDescriptor = "PK\x07\x08"
	zipDirectory  = "PK\x01\x02"
	zipEnd        = "PK\x05\x06"

	zipStored, zipDeflated = 0, 8
	// With zipTrailed, a file's checksum and sizes follow it.
	zipEncrypted, zipTrailed = 1, 8
)

type zipHeader struct {
	Magic                   [4]byte
	Version, Flags, Method  uint16
	Time, Sum, Packed, Size uint32
	NameSize, ExtraSize     uint16
}

func (s stream) zip() error {
	inflater, found := flate.NewReader(s.in), false
	for hasMagic(s.in, zipEntry) {
		var h zipHeader
		if err := binary.Read(s.in, binary.LittleEndian, &h); err != nil {
			return damaged(err)
		}
		rest := make([]byte, int(h.NameSize)+int(h.ExtraSize))
		if _, err := io.ReadFull(s.in, rest); err != nil {
			return damaged(err)
		}
		name := string(rest[:h.NameSize])
		var content io.Reader
		switch {
		case h.Flags&zipEncrypted != 0 || h.Method != zipStored && h.Method != zipDeflated:
			return fmt.Errorf("%s has a password, or a compression other than deflate; unpack the archive first", name)
		case h.Method == zipDeflated:
			// flate takes no more than it needs from a reader with ReadByte.
			_ = inflater.(flate.Resetter).Reset(s.in, nil)
			content = s.metered(inflater)
		case h.Flags&zipTrailed != 0:
			content = s.untilDescriptor()
		default:
			content = io.LimitReader(s.in, storedSize(h, rest[h.NameSize:]))
		}
		sum := crc32.NewIEEE()
		if content = io.TeeReader(content, sum); !strings.HasSuffix(name, "/") {
			if err := s.member(name, content, &found); err != nil {
				return err
			}
		}
		if _, err := io.Copy(io.Discard, content); err != nil {
			return damaged(err)
		}
		if h.Flags&zipTrailed != 0 {
			h.Sum = s.descriptor()
		}
		if h.Sum != sum.Sum32() {
			return damaged(fmt.Errorf("%s does not match its checksum", name))
		}
	}
	if !s.atZipDirectory() {
		return damaged(io.ErrUnexpectedEOF)
	}
	return s.endArchive(found)
}

func (s stream) atZipDirectory() bool { return hasMagic(s.in, zipDirectory) || hasMagic(s.in, zipEnd) }

// storedSize finds a size of 4 GiB or more among the extra fields.
func storedSize(h zipHeader, extra []byte) int64 {
	const zip64 = 1
	for h.Size == math.MaxUint32 && len(extra) >= 12 {
		if binary.LittleEndian.Uint16(extra) == zip64 {
			return int64(binary.LittleEndian.Uint64(extra[4:]))
		}
		extra = extra[min(len(extra), 4+int(binary.LittleEndian.Uint16(extra[2:]))):]
	}
	return int64(h.Size)
}

// descriptor reads what trails a file, and returns its checksum. The sizes have four bytes each, or eight.
func (s stream) descriptor() uint32 {
	if hasMagic(s.in, zipDescriptor) {
		_, _ = s.in.Discard(len(zipDescriptor))
	}
	// If it is cut short, no entry follows, and the caller says so.
	var short [12]byte
	if _, _ = io.ReadFull(s.in, short[:]); !hasMagic(s.in, zipEntry) && !s.atZipDirectory() {
		_, _ = s.in.Discard(8)
	}
	return binary.LittleEndian.Uint32(short[:])
}

// untilDescriptor reads a stored file of no stated size. It ends at the first descriptor that fits it.
func (s stream) untilDescriptor() io.Reader {
	var sum, size uint32
	return readerFunc(func(p []byte) (int, error) {
		end := binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32([]byte(zipDescriptor), sum), size)
		head, err := s.in.Peek(max(len(end), s.in.Buffered()))
		switch {
		case errors.Is(err, io.EOF):
			return 0, io.ErrUnexpectedEOF
		case err != nil:
			return 0, err
		case bytes.HasPrefix(head, end):
			return 0, io.EOF
		}
		clear := len(head) - len(zipDescriptor)
		if next := bytes.Index(head[1:], []byte(zipDescriptor)); next >= 0 {
			clear = next + 1
		}
		n, err := s.in.Read(p[:min(len(p), clear)])
		sum, size = crc32.Update(sum, crc32.IEEETable, p[:n]), size+uint32(n)
		return n, err
	})
}
