package schemas

import (
	"bytes"
	"fmt"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// mostDepth is how deeply lists and maps may nest in a message.
const mostDepth = 64

// checkShape checks that a message holds as many values as it claims to, and does not nest too deeply.
// The decoder trusts the message on both points, so five bytes could make it run out of memory, and a long
// run of brackets could make it run out of stack. A program can recover from neither.
func checkShape(data []byte) error {
	return skip(msgpack.NewDecoder(bytes.NewReader(data)), 0)
}

// skip reads past one value and all the values inside it.
func skip(d *msgpack.Decoder, depth int) error {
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
	default:
		return d.Skip()
	}
	if err != nil {
		return err
	}
	for range inside {
		if err := skip(d, depth+1); err != nil {
			return err
		}
	}
	return nil
}
