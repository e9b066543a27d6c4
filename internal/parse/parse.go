// Package parse holds the layers of a read text, addressed by word. The gold
// corpora and the annotator both fill them, so that one can score the other.
package parse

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
	// Pronoun is one pronoun, and names that it may refer to.
	Pronoun
	// MentionSpans means that mentions end where OntoNotes would end them.
	MentionSpans
)

// A Tag is a kind of label that every word has.
type Tag int

// The tags.
const (
	UPOS Tag = iota
	XPOS
	// Edit turns the word into its lemma.
	Edit
	// Name is O, or B- or I- and then PER, LOC, ORG or MISC.
	Name
	// Kind is O, or what the mention anchored here refers to, such as person or event.
	Kind
	// IsPredicate is O or P.
	IsPredicate
	// Connective is O, or what the phrase that it opens is to the other one:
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
	// Entity numbers what it refers to, from 1. Zero is a mention of nothing else.
	Entity int
}

// A Sentence is a list of words and the layers over them.
type Sentence struct {
	Words      []Word
	Predicates []Predicate
	Mentions   []Mention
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

// A Document is a list of sentences.
type Document struct {
	ID        string
	Layers    Layer
	Sentences []*Sentence
}
