package board

import (
	"bytes"

	"github.com/vmihailenco/msgpack/v5"
)

func encode(v any) ([]byte, error) {
	var b bytes.Buffer
	e := msgpack.NewEncoder(&b)
	e.SetCustomStructTag("json")
	e.UseCompactInts(true)
	err := e.Encode(v)
	return b.Bytes(), err
}

func decode(value []byte, into any) error {
	d := msgpack.NewDecoder(bytes.NewReader(value))
	d.SetCustomStructTag("json")
	return d.Decode(into)
}
