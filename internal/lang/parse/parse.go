// Package parse holds the layers of a read text, addressed by word. The gold corpora and the annotator both fill
// these types, so that a corpus can train the annotator and score it.
//
// Words count from 0 within their sentence. The methods that walk a sentence's tree need its heads to have no cycle.
package parse

import "slices"

// A Layer is a set of kinds of annotation.
type Layer uint8

// The layers that a gold corpus may have, besides the tags of its words.
const (
	// Syntax is lemmas and trees.
	Syntax Layer = 1 << iota
	// Roles is the rolesets and arguments of the predicates listed.
	Roles
	// Coreference is a full list of the mentions that corefer.
	Coreference
	// Pronoun is a single pronoun, and the names that it may refer to.
	Pronoun
	// MentionSpans means that mentions end where OntoNotes would end them.
	MentionSpans
	// Exemplar means that sentences were picked for their senses, which are not as common as they seem.
	Exemplar
	// Headline means that sentences may be in capitals or in title case.
	Headline
	// Phrase means that the sentences are bare phrases with no labels, of which only the vectors matter.
	Phrase
)

// NeedsTree reports whether the set lacks Syntax, but has a layer that can be learnt only over a tree.
func (l Layer) NeedsTree() bool { return l&Syntax == 0 && l&(Roles|Coreference|Pronoun) != 0 }

// A Tag is a kind of label that every word has.
type Tag int

// The tags.
const (
	// UPOS is the word class in Universal Dependencies.
	UPOS Tag = iota
	// XPOS is the word class in the Penn Treebank.
	XPOS
	// Edit turns the word into its lemma.
	Edit
	// Name is O, or B- or I- and then PER, LOC, ORG or MISC.
	Name
	// Kind is O, or what the mention anchored here refers to, such as person or event.
	Kind
	// IsPredicate is O or P.
	IsPredicate
	// Connective is O, or what the phrase that it opens is to the phrase that it is joined to:
	// reason, result, purpose, earlier or later.
	Connective
	// Polarity is O, POS or NEG.
	Polarity
	// Tags is the number of tags.
	Tags
)

// None is the tag of a word that is not a name, a predicate and so on.
const None = "O"

// A Word is one token.
type Word struct {
	Text, Lemma string
	// Head is the index of the governing word, or -1 for the root.
	Head   int
	Deprel string
	// In gold data a tag is empty if unknown, and "A|B" if it may be either.
	Tags [Tags]string
}

// A Span is the words from Start up to End.
type Span struct{ Start, End int }

// Contains reports whether a word is in the span.
func (s Span) Contains(word int) bool { return s.Start <= word && word < s.End }

// An Argument fills a role of a predicate. Gold data has only its span, and
// the annotator gives only its head.
type Argument struct {
	Role string
	Span
	Head int
}

// A Predicate is a word that names an event or a state.
type Predicate struct {
	Word      int
	Roleset   string
	Arguments []Argument
	Frame     string
	// Unit is the FrameNet lexical unit, such as "crash.v", in gold data.
	Unit string
}

// A Mention is a phrase that refers to something.
type Mention struct {
	Span
	// Anchor is the head word, or the "and" of a coordination. Gold data has none.
	Anchor int
	// Entity numbers what the mention refers to, from 1. It is zero if no other mention refers to the same thing.
	Entity int
}

// A Sentence is a list of words and the layers over them.
type Sentence struct {
	Words      []Word
	Predicates []Predicate
	Mentions   []Mention
	// Vector is the mean of the encoder's vectors for the content words, in signed bytes.
	Vector []byte
}

// NewSentence returns a sentence with no layers.
func NewSentence(words []string) *Sentence {
	s := &Sentence{Words: make([]Word, len(words))}
	for i, w := range words {
		s.Words[i].Text = w
	}
	return s
}

// Bare returns a copy of the sentence with no layers.
func (s *Sentence) Bare() *Sentence {
	out := &Sentence{Words: make([]Word, len(s.Words))}
	for i, w := range s.Words {
		out.Words[i].Text = w.Text
	}
	return out
}

// Without returns a copy of the sentence that lacks the words that drop accepts, unless they have dependents.
// The copy has no mentions, and of its predicates only the rolesets and the spans of the arguments.
func (s *Sentence) Without(drop func(*Word) bool) *Sentence {
	out := new(Sentence)
	// place has the new index of each word. A dropped word has the index of the next word that is kept.
	place := make([]int, len(s.Words)+1)
	for i, w := range s.Words {
		if !drop(&w) || s.hasDependents(i) {
			out.Words = append(out.Words, w)
		}
		place[i+1] = len(out.Words)
	}
	for i := range out.Words {
		if w := &out.Words[i]; w.Head >= 0 {
			w.Head = place[w.Head]
		}
	}
	for _, p := range s.Predicates {
		if dropped := place[p.Word] == place[p.Word+1]; dropped {
			continue
		}
		kept := Predicate{Word: place[p.Word], Roleset: p.Roleset}
		for _, a := range p.Arguments {
			span := Span{place[a.Start], place[a.End]}
			if span.Start < span.End {
				kept.Arguments = append(kept.Arguments, Argument{Role: a.Role, Span: span})
			}
		}
		out.Predicates = append(out.Predicates, kept)
	}
	return out
}

func (s *Sentence) hasDependents(i int) bool {
	return slices.ContainsFunc(s.Words, func(w Word) bool { return w.Head == i })
}

// A Document is a list of sentences.
type Document struct {
	ID        string
	Layers    Layer
	Sentences []*Sentence
	// Text is a treebank's raw text, with a blank line between paragraphs.
	Text string
}
