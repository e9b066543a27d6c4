package schemas

import (
	"errors"

	"github.com/vmihailenco/msgpack/v5"
)

// An Annotation is a document and what the annotator found in its text.
type Annotation struct {
	Document
	Sentences  []Sentence  `json:"sentences"`
	Names      []Name      `json:"names"`
	Predicates []Predicate `json:"predicates"`
	Entities   []Entity    `json:"entities"`
}

// A Span is the bytes of the text from Start up to End.
type Span struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// A Sentence is a run of tokens.
type Sentence struct {
	Span
	Tokens Tokens `json:"tokens"`
	// Vector is optional, and in signed bytes. It means something only to a
	// model that has learnt from the record's annotator.
	Vector []byte `json:"vector,omitempty"`
}

// A Token is a word or a mark, with its tags from Universal Dependencies.
type Token struct {
	Text string `json:"text"`
	Span
	Lemma string `json:"lemma"`
	UPOS  string `json:"upos"`
	XPOS  string `json:"xpos"`
	// Head counts the tokens of the sentence from 1. The root has 0.
	Head   int    `json:"head"`
	Deprel string `json:"deprel"`
	// Kind is set on the head of a mention: person, organization, place, time, event, object and so on.
	Kind string `json:"kind,omitempty"`
	// Connective says what the phrase that this word opens is to the other one:
	// reason, result, purpose, earlier or later.
	Connective string `json:"connective,omitempty"`
	// Polarity is POS or NEG for a word with a sentiment.
	Polarity string `json:"polarity,omitempty"`
}

// A Name is a proper name of type PER, LOC, ORG or MISC.
type Name struct {
	Span
	Type string `json:"type"`
}

// A Predicate is a word with a PropBank roleset and, where one fits, a FrameNet frame.
type Predicate struct {
	Span
	Roleset   string     `json:"roleset"`
	Frame     string     `json:"frame"`
	Arguments []Argument `json:"arguments"`
}

// An Argument fills a role such as ARG0 or ARGM-TMP.
type Argument struct {
	Role string `json:"role"`
	Mention
}

// A Mention is a phrase, and the start of its head word.
type Mention struct {
	Span
	// HeadStart may be left at zero, for the highest word of the phrase.
	HeadStart int `json:"head_start"`
}

// An Entity is something that has a name or is mentioned more than once.
type Entity struct {
	// ID counts from 1.
	ID   int    `json:"id"`
	Name string `json:"name"`
	// Type is that of its name, or ARG if it has none.
	Type     string    `json:"type"`
	Mentions []Mention `json:"mentions"`
}

// Tokens is a list of objects in JSON. In msgpack it is a map with a list for
// each field, which is half the size.
type Tokens []Token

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

// pair gives each column with the field of t that belongs in it.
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

func push[T any](column *[]T, field *T) { *column = append(*column, *field) }

func shift[T any](column *[]T, field *T) {
	if len(*column) > 0 {
		*field, *column = (*column)[0], (*column)[1:]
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
	ragged := false
	check := func(n int) { ragged = ragged || n != 0 && n != len(c.Text) }
	c.pair(new(Token), func(s *[]string, _ *string) { check(len(*s)) }, func(s *[]int, _ *int) { check(len(*s)) })
	if ragged {
		return errors.New("the columns of a sentence's tokens differ in length")
	}
	*ts = make(Tokens, len(c.Text))
	for i := range *ts {
		c.pair(&(*ts)[i], shift, shift)
	}
	return nil
}
