package schemas

import (
	"errors"

	"github.com/vmihailenco/msgpack/v5"
)

// Tokens is a list of objects in JSON. In msgpack it is a map with a list for
// each field, which is half the size.
type Tokens []Token

// columns is the msgpack form of Tokens.
type columns struct {
	Text       []string `msgpack:"text"`
	Start      []int    `msgpack:"start"`
	End        []int    `msgpack:"end"`
	Lemma      []string `msgpack:"lemma"`
	UPOS       []string `msgpack:"upos"`
	XPOS       []string `msgpack:"xpos"`
	Head       []int    `msgpack:"head"`
	Deprel     []string `msgpack:"deprel"`
	Kind       []string `msgpack:"kind"`
	Connective []string `msgpack:"connective"`
	Polarity   []string `msgpack:"polarity"`
}

// pair calls text or number for each column, with the field of t that belongs in that column.
func (c *columns) pair(t *Token, text func(*[]string, *string), number func(*[]int, *int)) {
	text(&c.Text, &t.Text)
	number(&c.Start, &t.Start)
	number(&c.End, &t.End)
	text(&c.Lemma, &t.Lemma)
	text(&c.UPOS, &t.UPOS)
	text(&c.XPOS, &t.XPOS)
	number(&c.Head, &t.Head)
	text(&c.Deprel, &t.Deprel)
	text(&c.Kind, &t.Kind)
	text(&c.Connective, &t.Connective)
	text(&c.Polarity, &t.Polarity)
}

// ragged reports whether any column that is present differs in length from the column of texts.
func (c *columns) ragged() bool {
	ragged := false
	check := func(length int) {
		if length != 0 && length != len(c.Text) {
			ragged = true
		}
	}
	c.pair(new(Token),
		func(column *[]string, _ *string) { check(len(*column)) },
		func(column *[]int, _ *int) { check(len(*column)) },
	)
	return ragged
}

// push appends a field to its column.
func push[T any](column *[]T, field *T) { *column = append(*column, *field) }

// shift moves the first value of a column, if it has any, into a field.
func shift[T any](column *[]T, field *T) {
	if len(*column) > 0 {
		*field = (*column)[0]
		*column = (*column)[1:]
	}
}

// EncodeMsgpack implements msgpack.CustomEncoder.
func (ts Tokens) EncodeMsgpack(e *msgpack.Encoder) error {
	var c columns
	for i := range ts {
		c.pair(&ts[i], push, push)
	}
	return e.Encode(&c)
}

// DecodeMsgpack implements msgpack.CustomDecoder. A column may be left out.
func (ts *Tokens) DecodeMsgpack(d *msgpack.Decoder) error {
	var c columns
	if err := d.Decode(&c); err != nil {
		return err
	}
	if c.ragged() {
		return errors.New("the columns of a sentence's tokens differ in length")
	}
	*ts = make(Tokens, len(c.Text))
	for i := range *ts {
		c.pair(&(*ts)[i], shift, shift)
	}
	return nil
}
