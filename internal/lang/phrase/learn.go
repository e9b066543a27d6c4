package phrase

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"ensue/internal/lang/lexicon"
	"ensue/schemas"
)

// Learn returns the usage of each predicate that occurs at least so many times in some documents.
func Learn(docs []*schemas.Events, least int) Book {
	byPredicate := map[string][]*schemas.Event{}
	for _, d := range docs {
		for i := range d.Events {
			predicate := strings.TrimSuffix(d.Events[i].Predicate, lexicon.Not)
			byPredicate[predicate] = append(byPredicate[predicate], &d.Events[i])
		}
	}
	var book Book
	for _, predicate := range slices.Sorted(maps.Keys(byPredicate)) {
		if events := byPredicate[predicate]; len(events) >= least {
			book = append(book, learnUsage(predicate, events))
		}
	}
	return book
}

func learnUsage(predicate string, events []*schemas.Event) Usage {
	u := Usage{
		Predicate: predicate,
		Frame:     commonest(events, func(e *schemas.Event) string { return e.Frame }),
		Sentiment: commonest(events, func(e *schemas.Event) string { return e.Sentiment }),
	}
	// A verb says more than a noun, so verbs are used unless they are under a fifth of the events.
	verbs := filter(events, func(e *schemas.Event) bool { return e.Form != "noun" && e.Form != "adjective" })
	if 5*len(verbs) >= len(events) {
		events = verbs
	}
	u.learnForm(events)
	for role := range u.Slots {
		var slots []schemas.Slot
		for _, e := range events {
			if s := slotsOf(e)[role]; s.Text != "" {
				slots = append(slots, s)
			}
		}
		u.Slots[role] = learnFill(slots, len(events))
	}
	return u
}

// learnForm sets the form in which most of some events are put, and the spelling of that form.
func (u *Usage) learnForm(events []*schemas.Event) {
	u.Form = commonest(events, func(e *schemas.Event) string { return e.Form })
	events = filter(events, func(e *schemas.Event) bool { return e.Form == u.Form })
	u.Word = commonest(events, func(e *schemas.Event) string { return e.Word })
	if u.Form != "passive" && u.Form != "noun" {
		return
	}
	// The text of a compound, such as "wants to be paid", has more than this predicate in it.
	alone := filter(events, func(e *schemas.Event) bool {
		return e.Word == u.Word && strings.HasPrefix(e.Unit, u.Predicate)
	})
	u.Written = commonest(alone, func(e *schemas.Event) string { return strings.ToLower(e.Text) })
	if u.Form == "noun" {
		// A noun is countable if more than one use in 25 is not the singular.
		singular := filter(events, func(e *schemas.Event) bool { return strings.EqualFold(e.Text, u.Word) })
		u.Countable = 25*len(singular) < 24*len(alone)
	}
}

// learnFill sums up what stands in one role, given its filled slots and the number of events.
func learnFill(slots []schemas.Slot, events int) Fill {
	if len(slots) == 0 {
		return Fill{}
	}
	share := func(n int) int { return whole * n / len(slots) }
	phrases := filter(slots, func(s schemas.Slot) bool { return s.Kind != "clause" })
	preposition := commonest(phrases, func(s schemas.Slot) string { return s.Preposition })
	counts := countFillers(phrases, preposition)
	f := Fill{
		Filled:      whole * len(slots) / events,
		Preposition: preposition,
		Usual:       share(counts.usual),
		People:      share(counts.people),
		Places:      share(counts.places),
	}
	for i, n := range counts.known {
		f.Known[i] = share(n)
	}

	const mostWords, leastCount, leastShare = 24, 3, 8
	for _, word := range counts.words.ranked() {
		n := counts.words[word]
		if n < leastCount || share(n) < leastShare || len(f.Words) == mostWords {
			break
		}
		f.Words = append(f.Words, word)
		f.Shares = append(f.Shares, share(n))
	}
	if len(f.Words) > 0 {
		top := f.Words[0]
		f.Plural = 2*counts.plurals[top] > counts.words[top]
	}
	return f
}

// fillerCounts holds the counts behind the shares of a Fill.
type fillerCounts struct {
	usual, people, places int
	known                 [len(nameTypes)]int
	words, plurals        tally
}

func countFillers(phrases []schemas.Slot, preposition string) fillerCounts {
	counts := fillerCounts{words: tally{}, plurals: tally{}}
	for _, s := range phrases {
		switch {
		case s.Kind == "person", s.Kind == "organization", s.Type == "PER", s.Type == "ORG":
			counts.people++
		case s.Kind == "place", s.Type == "LOC":
			counts.places++
		}
		if s.Preposition != preposition {
			continue
		}
		counts.usual++
		if i := slices.Index(nameTypes[:], s.Type); i >= 0 && s.Old {
			counts.known[i]++
		}
		if s.Type == unnamed && Telling(s.Word) {
			counts.words[s.Word]++
			if s.Plural {
				counts.plurals[s.Word]++
			}
		}
	}
	return counts
}

// A tally counts strings.
type tally map[string]int

// ranked returns the strings from the most common down, and in alphabetical order where counts are equal.
func (t tally) ranked() []string {
	return slices.SortedFunc(maps.Keys(t), func(a, b string) int { return cmp.Or(t[b]-t[a], strings.Compare(a, b)) })
}

// commonest returns the value that a field has most often among some items, or "" if there are no items.
func commonest[T any](items []T, field func(T) string) string {
	if len(items) == 0 {
		return ""
	}
	t := tally{}
	for _, item := range items {
		t[field(item)]++
	}
	return t.ranked()[0]
}

// filter returns a copy of the items that keep accepts.
func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}
