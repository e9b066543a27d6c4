package sink

import (
	"slices"
	"strings"

	"ensue/internal/config"
	"ensue/internal/entity"
	"ensue/internal/lang/lexicon"
	"ensue/schemas"
)

// Narrow cuts a prediction down to the events that fit a filter, and reports whether it is still to be sent.
// An empty filter passes every prediction whole.
func Narrow(p *schemas.Prediction, f config.Filter) bool {
	if len(f.Predicate)+len(f.Frame)+len(f.Entity) == 0 && f.Probability == 0 && f.List == "" {
		return true
	}
	// The same alert should not come once for each outlet that runs the story.
	if p.DuplicateOf != "" {
		return false
	}
	if len(f.Entity) > 0 && !concernsAny(p, f.Entity) {
		return false
	}
	// Every event of a story in one of the scenarios fits, whatever its own frame.
	if slices.ContainsFunc(p.Scenarios, func(s schemas.Scenario) bool { return allows(f.Frame, s.Frame) }) {
		f.Frame = nil
	}
	unfitNext := func(e schemas.Expectation) bool { return !fits(f, "next", e) }
	unfitMissing := func(m schemas.Omission) bool { return !fits(f, "missing", m.Expectation) }
	p.Next = slices.DeleteFunc(p.Next, unfitNext)
	p.Missing = slices.DeleteFunc(p.Missing, unfitMissing)
	return len(p.Next)+len(p.Missing) > 0
}

// concernsAny reports whether a prediction's title or entities have one of some names.
func concernsAny(p *schemas.Prediction, names []string) bool {
	for _, passage := range append([]string{p.Title}, p.Entities...) {
		if slices.ContainsFunc(names, func(name string) bool { return entity.Occurs(name, passage) }) {
			return true
		}
	}
	return false
}

// fits reports whether a filter keeps an event of the list "next" or "missing".
func fits(f config.Filter, list string, e schemas.Expectation) bool {
	switch {
	case f.List != "" && f.List != list, e.Probability < f.Probability, !allows(f.Frame, e.Frame):
		return false
	case len(f.Predicate) == 0:
		return true
	case strings.HasSuffix(e.Predicate, lexicon.Not):
		return false
	}
	return allows(f.Predicate, e.Lemma, e.Predicate, lexicon.Gloss(e.Predicate))
}

// allows reports whether a filter's list is empty, or has one of some words in any case.
func allows(list []string, words ...string) bool {
	for _, word := range words {
		if slices.ContainsFunc(list, func(item string) bool { return strings.EqualFold(item, word) }) {
			return true
		}
	}
	return len(list) == 0
}
