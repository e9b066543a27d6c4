// Package wordlist opens the bundle of the kind lexicon: the ranks of common words, by which stories
// weigh their terms, and PropBank's rolesets, which declared rules may name.
//
// The bundle is a copy of two vocabularies of trained models, which tools/lexicon makes. It is apart
// from those models so that retraining them changes neither stories nor the meaning of a rule.
package wordlist

import (
	"sync"

	"ensue/internal/model/bundle"
	"ensue/internal/model/bundled"
)

// Kind is the kind of the bundle that holds a Table.
const Kind = "lexicon"

// A Table is the content of the bundle.
type Table struct {
	// Words has lemmas, commonest first. A lemma's index is its rank.
	Words    []string  `msgpack:"words"`
	Rolesets []Roleset `msgpack:"rolesets"`
}

// A Roleset is a sense that PropBank lists, such as kill.01.
type Roleset struct {
	ID    string `msgpack:"id"`
	Units []Unit `msgpack:"units"`
	// Frames are the FrameNet frames that the roleset is linked to.
	Frames []string `msgpack:"frames,omitempty"`
	// Traits are the roleset's roles, such as 0 and 0PAG, and its VerbNet classes.
	Traits []string `msgpack:"traits,omitempty"`
	// Agentive is true of a roleset like resign.01, whose subject is ARG0 even when it has no object.
	Agentive bool `msgpack:"agentive,omitempty"`
}

// A Unit is a word that can have a roleset as its sense.
type Unit struct {
	Lemma string `msgpack:"lemma"`
	// POS is v, n or j.
	POS string `msgpack:"pos"`
	// Particle is the "off" of "take off".
	Particle string `msgpack:"particle,omitempty"`
	// Count is how often the annotator's training text gave the word this sense.
	Count int `msgpack:"count,omitempty"`
}

// Open returns the table in a bundle.
func Open(b *bundle.Bundle) (*Table, error) {
	table := new(Table)
	if err := b.Open(Kind, table); err != nil {
		return nil, err
	}
	return table, nil
}

// Bundled returns the table that the binary ships. All callers share it, and must not change it.
func Bundled() (*Table, error) { return openBundled() }

var openBundled = sync.OnceValues(func() (*Table, error) { return bundled.Open(Kind, "", Open) })
