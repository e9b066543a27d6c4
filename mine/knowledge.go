package mine

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"sync"

	"ensue/schemas"
)

// Knowledge is the rules of a base, of the documents that a Store has added to
// that base, and of files of declared rules. It is safe for concurrent use.
type Knowledge struct {
	// NoTransitivity leaves out the rules that chains would give. Set it before use.
	NoTransitivity bool

	// mu guards all the fields below.
	mu sync.RWMutex
	graph
	declared declarations

	// stats has the counts that are kept up to date. Stats works out the others.
	stats Stats
	// digest is the sum of a hash of each record that was added. So it is the same for
	// the same documents and rule files, in any order.
	digest uint64
	// declaredDigest is the part of digest that comes from rule files.
	declaredDigest uint64
}

// Stats describes a knowledge base.
type Stats struct {
	// Version names the base and the state of what was added to it.
	Version string `json:"version"`
	// Documents counts the documents that have been added to the base.
	Documents int `json:"documents"`
	// Pairs counts the cause-effect pairs of the added documents.
	Pairs int `json:"pairs"`
	// Duplicates counts the documents that add nothing because they are copies of a document that counts.
	Duplicates int `json:"duplicates"`
	// Skipped counts the documents that add nothing because they were set aside unread.
	Skipped int `json:"skipped"`
	// Rules counts all the rules in force.
	Rules int `json:"rules"`
	// Mined counts the rules that come straight from sentences.
	Mined int `json:"mined"`
	// Derived counts the rules that follow from mined rules, by chains or by frames.
	Derived int `json:"derived"`
	// Declared counts the rules that come from rule files.
	Declared int `json:"declared"`

	// Base names the base, or is "none".
	Base string `json:"base"`
	// BaseDocuments counts the documents that the base was mined from.
	BaseDocuments int `json:"base_documents"`
	// BasePairs counts the pairs in the base.
	BasePairs int `json:"base_pairs"`
}

// noBase is the name of the base that has no pairs.
const noBase = "none"

func newKnowledge() *Knowledge { return &Knowledge{graph: newGraph(), stats: Stats{Base: noBase}} }

// The signs with which a record is counted. Taking a record back undoes exactly what putting it did.
const (
	put      = 1
	takeBack = -1
)

// live reports whether a record exists, and is neither retracted nor set aside.
func live(d *schemas.Pairs) bool { return d != nil && !d.Deleted && d.Skipped == "" }

// note counts a record that a store holds. A live record counts as a duplicate until it is chosen.
func (k *Knowledge) note(d *schemas.Pairs, sign int) {
	switch {
	case d == nil || d.Deleted:
	case d.Skipped != "":
		k.stats.Skipped += sign
	default:
		k.stats.Duplicates += sign
	}
}

// choose adds a record that has been noted, as the member of its family that counts.
func (k *Knowledge) choose(d *schemas.Pairs, sign int) {
	if live(d) {
		k.add(d, sign)
		k.stats.Duplicates -= sign
	}
}

// add counts the pairs and the rules of a live record, or takes them back.
func (k *Knowledge) add(d *schemas.Pairs, sign int) {
	if !live(d) {
		return
	}
	for _, p := range d.Pairs {
		w := witness{sentence: sentenceOf(p), copies: int32(sign), details: k.detailsOf(p)}
		k.count(p.Cause.Predicate, p.Effect.Predicate, w)
	}
	k.stats.Pairs += sign * len(d.Pairs)
	k.declared.add(d.Rules, sign)

	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", d.ID, d.Hash, d.Annotator))
	hash := uint64(sign) * binary.BigEndian.Uint64(sum[:])
	k.digest += hash
	if len(d.Rules) > 0 {
		k.declaredDigest += hash
	} else {
		k.stats.Documents += sign
	}
}

// Name names the base and the declared rules. Documents do not change it.
func (k *Knowledge) Name() string {
	k.mu.RLock()
	defer k.mu.RUnlock()
	return k.name()
}

func (k *Knowledge) name() string {
	return fmt.Sprintf("%s-%08x", k.stats.Base, uint32(k.declaredDigest))
}

// version names the base and all that has been added to it.
func (k *Knowledge) version() string {
	if k.digest == 0 {
		return k.stats.Base
	}
	return fmt.Sprintf("%s+%d-%08x", k.stats.Base, k.stats.Documents, uint32(k.digest))
}

// Stats counts the documents, pairs and rules.
func (k *Knowledge) Stats() Stats {
	k.mu.RLock()
	defer k.mu.RUnlock()
	s := k.stats
	s.Version = k.version()
	for _, r := range k.rules() {
		s.Rules++
		switch r.Source {
		case schemas.Mined:
			s.Mined++
		case schemas.Derived:
			s.Derived++
		case schemas.Declared:
			s.Declared++
		}
	}
	return s
}
