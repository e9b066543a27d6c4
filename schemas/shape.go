package schemas

import (
	"bytes"
	"fmt"
	"io"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// mostDepth is how deeply lists and maps may nest in a message.
const mostDepth = 64

// checkShape checks that a message holds as many values as it claims to, and does not nest too deeply.
// The decoder trusts the message on both points, so five bytes could make it run out of memory, and a long
// run of brackets could make it run out of stack. A program can recover from neither.
func checkShape(data []byte) error {
	r := bytes.NewReader(data)
	return skip(msgpack.NewDecoder(r), r, 0)
}

// skip reads past one value and all the values inside it. The decoder reads from r, and does not read ahead.
func skip(d *msgpack.Decoder, r *bytes.Reader, depth int) error {
	code, err := d.PeekCode()
	if err != nil {
		return err
	}
	if depth > mostDepth {
		return fmt.Errorf("it is past the nesting limit of %d levels", mostDepth)
	}
	var inside int
	switch {
	case msgpcode.IsFixedArray(code) || code == msgpcode.Array16 || code == msgpcode.Array32:
		inside, err = d.DecodeArrayLen()
	case msgpcode.IsFixedMap(code) || code == msgpcode.Map16 || code == msgpcode.Map32:
		inside, err = d.DecodeMapLen()
		inside *= 2 // Each entry is a key and a value.
	case msgpcode.IsString(code) || msgpcode.IsBin(code):
		return skipText(d, r)
	default:
		return d.Skip()
	}
	if err != nil {
		return err
	}
	for range inside {
		if err := skip(d, r, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// skipText reads past a string. The decoder's own Skip would copy it, and most of a record is strings.
func skipText(d *msgpack.Decoder, r *bytes.Reader) error {
	size, err := d.DecodeBytesLen()
	if err != nil {
		return err
	}
	if size > r.Len() {
		return io.ErrUnexpectedEOF
	}
	_, err = r.Seek(int64(size), io.SeekCurrent)
	return err
}
