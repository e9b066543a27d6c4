package schemas

import (
	"bytes"
	"fmt"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

const mostDepth = 64

// checkShape finds that a message holds all that it claims to, and is not too deep. The
// decoder trusts both, so five bytes could make it run out of memory, and a long run of
// brackets out of stack. Neither can be recovered from.
func checkShape(data []byte) error {
	return skip(msgpack.NewDecoder(bytes.NewReader(data)), 0)
}

func skip(d *msgpack.Decoder, depth int) error {
	code, err := d.PeekCode()
	n := 0
	switch {
	case err != nil:
	case depth > mostDepth:
		return fmt.Errorf("it is past the nesting limit of %d levels", mostDepth)
	case msgpcode.IsFixedArray(code) || code == msgpcode.Array16 || code == msgpcode.Array32:
		n, err = d.DecodeArrayLen()
	case msgpcode.IsFixedMap(code) || code == msgpcode.Map16 || code == msgpcode.Map32:
		n, err = d.DecodeMapLen()
		n *= 2
	default:
		return d.Skip()
	}
	for ; n > 0 && err == nil; n-- {
		err = skip(d, depth+1)
	}
	return err
}
