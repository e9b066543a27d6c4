package forecast

import (
	"encoding/binary"
	"errors"

	"github.com/vmihailenco/msgpack/v5"
)

// Most of a stored world is counts, and every query from the command line reads one. So the counts are stored as runs
// of varints, which are read many times faster than structs.

type (
	newsDays []newsDay
	marks    []mark
)

// EncodeMsgpack implements msgpack.CustomEncoder.
func (days newsDays) EncodeMsgpack(e *msgpack.Encoder) error {
	var packed []byte
	var last Day
	for _, n := range days {
		packed = pack(packed, int32(n.Day-last), n.Documents)
		last = n.Day
	}
	return e.EncodeBytes(packed)
}

// DecodeMsgpack implements msgpack.CustomDecoder.
func (days *newsDays) DecodeMsgpack(d *msgpack.Decoder) error {
	var last Day
	return unpack(d, 2, func(numbers []int32) {
		last += Day(numbers[0])
		*days = append(*days, newsDay{Day: last, Documents: numbers[1]})
	})
}

// EncodeMsgpack implements msgpack.CustomEncoder.
func (ms marks) EncodeMsgpack(e *msgpack.Encoder) error {
	var packed []byte
	var last Day
	for _, m := range ms {
		packed = pack(pack(packed, int32(m.Day-last), m.Kind), m.Counts[:]...)
		last = m.Day
	}
	return e.EncodeBytes(packed)
}

// DecodeMsgpack implements msgpack.CustomDecoder.
func (ms *marks) DecodeMsgpack(d *msgpack.Decoder) error {
	var last Day
	return unpack(d, 2+int(stances), func(numbers []int32) {
		last += Day(numbers[0])
		*ms = append(*ms, mark{Day: last, Kind: numbers[1], Counts: [stances]int32(numbers[2:])})
	})
}

func pack(packed []byte, numbers ...int32) []byte {
	for _, n := range numbers {
		packed = binary.AppendVarint(packed, int64(n))
	}
	return packed
}

// unpack reads a run of varints, and visits so many at a time.
func unpack(d *msgpack.Decoder, width int, visit func(numbers []int32)) error {
	packed, err := d.DecodeBytes()
	numbers := make([]int32, width)
	for err == nil && len(packed) > 0 {
		for i := range numbers {
			n, size := binary.Varint(packed)
			if size <= 0 {
				return errors.New("a run of counts is cut short")
			}
			numbers[i] = int32(n)
			packed = packed[size:]
		}
		visit(numbers)
	}
	return err
}
