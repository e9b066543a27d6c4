package board

import (
	"bytes"
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"

	"ensue/internal/store"
	"ensue/internal/story"
	"ensue/schemas"
)

// A story's search terms are a line for each of these.
const entityLine, predicateLine, scenarioLine, titleLine, lines = 0, 1, 2, 3, 4

// spaced returns the words of a text in lower case, each after a space.
func spaced(text string) string {
	return " " + strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " ")
}

func stamp(seconds int64) string { return time.Unix(seconds, 0).UTC().Format(time.RFC3339) }

// sumUp writes what is listed and searched of a story.
func (c *change) sumUp(s storyKey, a *account) {
	c.delete(timeKey(recentKind, math.MaxInt64-a.Joined, s))
	if a.Joined != 0 {
		c.stories--
	}
	list := c.latest(s)
	if len(list) == 0 {
		c.delete(s.key(accountKind), s.key(summaryKind))
		return
	}
	c.stories++
	last := list[len(list)-1]
	story := schemas.Story{ID: a.Story, Title: byTime(list)[len(list)-1].Title, Documents: a.Documents, Joined: last.Joined, CameTrue: c.cameTrue(s, list)}
	story.Next, story.Scenarios = []schemas.Expectation{}, []schemas.Scenario{}
	started, updated, names := c.entries(s, 0, 0, 0, 1)[0].Time, last.Time, map[string]int{}
	var terms [lines][]string
	var latest *entry
	for _, e := range list {
		started, updated = min(started, e.Time), max(updated, e.Time)
		for name, n := range e.Names {
			names[name] += n
		}
		terms[predicateLine], terms[titleLine] = slices.AppendSeq(terms[predicateLine], maps.Keys(e.Facts)), append(terms[titleLine], e.Title)
		if f := e.current(); f != nil {
			latest = e
			for _, scenario := range f.Scenarios {
				terms[scenarioLine] = append(terms[scenarioLine], scenario.Frame)
			}
		}
	}
	var p schemas.Prediction
	if latest != nil && c.get(place{s, latest.Joined}.key(predictionKind), &p) {
		story.Next, story.Model, story.Expires, story.Scenarios = p.Forecast.Next, latest.Forecast.Model, stamp(latest.Expires), latest.Forecast.Scenarios
	}
	for _, e := range story.Next {
		terms[predicateLine] = append(terms[predicateLine], e.Lemma)
	}
	terms[entityLine] = slices.SortedFunc(maps.Keys(names), func(a, b string) int { return cmp.Or(names[b]-names[a], strings.Compare(a, b)) })
	story.Started, story.Updated, story.Entities, a.Joined = stamp(started), stamp(updated), foremost(terms[entityLine]), last.Joined
	var text []byte
	for _, line := range terms {
		for _, term := range slices.Compact(slices.Sorted(slices.Values(line))) {
			text = append(text, spaced(term)+" |"...)
		}
		text = append(text, '\n')
	}
	c.check(c.batch.Set(timeKey(recentKind, math.MaxInt64-a.Joined, s), text, nil))
	c.put(s.key(accountKind), a)
	c.put(s.key(summaryKind), story)
}

// byTime returns entries in the order of their dates, which a feed gives backwards.
func byTime(list []*entry) []*entry {
	return slices.SortedStableFunc(slices.Values(list), func(a, b *entry) int { return cmp.Compare(a.Time, b.Time) })
}

// foremost returns the first few names, less those that are part of another.
func foremost(names []string) []string {
	out := []string{}
	for _, name := range names {
		overlaps := func(o string) bool {
			return strings.Contains(spaced(o)+" ", spaced(name)+" ") || strings.Contains(spaced(name)+" ", spaced(o)+" ")
		}
		if len(out) == 6 {
			break
		} else if len(name) <= 60 && !slices.ContainsFunc(out, overlaps) {
			out = append(out, name)
		}
	}
	return out
}

func (r *reader) cameTrue(s storyKey, list []*entry) []schemas.Hit {
	out := []schemas.Hit{}
	type event struct {
		joined int64
		lemma  string
	}
	seen, documents, order := map[event]bool{}, map[int64]*schemas.Events{}, map[string]int64{}
	for _, e := range list {
		if order[e.Header.ID] = e.Joined; e.Result == nil {
			continue
		}
		for _, h := range e.Result.Hits {
			expected, d := e.Forecast.Next[h.Item], documents[h.Joined]
			if d == nil {
				d = new(schemas.Events)
				r.get(place{s, h.Joined}.key(eventsKind), d)
			}
			if documents[h.Joined] = d; !seen[event{h.Joined, expected.Lemma}] && h.Sentence < len(d.Sentences) {
				out = append(out, schemas.Hit{
					Text: expected.Text, Lemma: expected.Lemma, Probability: expected.Probability, Model: e.Forecast.Model, From: e.Header.ID,
					Document: d.ID, Sentence: h.Sentence, Quote: d.Sentences[h.Sentence].Text, LeadSeconds: h.Lead,
				})
			}
			seen[event{h.Joined, expected.Lemma}] = true
		}
	}
	slices.SortStableFunc(out, func(a, b schemas.Hit) int { return cmp.Compare(order[b.Document], order[a.Document]) })
	return out
}

// A Query is a stages.StoryQuery, which says what each field means.
type Query struct {
	Words, Entity, Predicate, Scenario string
	Least                              int
	Before                             int64
	Top                                int
}

func (q Query) matcher() func(terms []byte) bool {
	var anywhere, inLine [][]byte
	for _, word := range strings.Fields(spaced(q.Words)) {
		anywhere = append(anywhere, []byte(" "+word))
	}
	for _, text := range []string{entityLine: q.Entity, predicateLine: q.Predicate, scenarioLine: q.Scenario} {
		if inLine = append(inLine, nil); text != "" {
			inLine[len(inLine)-1] = []byte(spaced(text) + " ")
		}
	}
	return func(terms []byte) bool {
		if slices.ContainsFunc(anywhere, func(word []byte) bool { return !bytes.Contains(terms, word) }) {
			return false
		}
		for _, want := range inLine {
			var line []byte
			if line, terms, _ = bytes.Cut(terms, []byte("\n")); !bytes.Contains(line, want) {
				return false
			}
		}
		return true
	}
}

func (r *reader) summary(s storyKey) (story schemas.Story, ok bool) {
	ok = r.get(s.key(summaryKind), &story)
	return story, ok
}

// Count returns how many stories there are.
func (b *Board) Count() (n int, err error) {
	r := reader{from: b.db}
	r.get([]byte(countKey), &n)
	return n, r.err
}

// Stories returns those that fit a query, the last to have grown first.
func (b *Board) Stories(q Query) ([]schemas.Story, error) {
	snapshot := b.db.NewSnapshot()
	defer snapshot.Close()
	r, bounds, fits, stories := reader{from: snapshot}, store.Within(recentKind), q.matcher(), []schemas.Story{}
	if q.Before > 0 {
		bounds.LowerBound = timeKey(recentKind, math.MaxInt64-q.Before+1, storyKey{})
	}
	r.check(store.Each(snapshot, bounds, func(key, terms []byte) (bool, error) {
		var a account
		if s := storyKey(key[len(recentKind)+8:]); fits(terms) && (q.Least < 2 || r.get(s.key(accountKind), &a) && a.Documents >= q.Least) {
			story, _ := r.summary(s)
			stories = append(stories, story)
		}
		return len(stories) != q.Top || q.Top == 0, nil
	}))
	return stories, r.err
}

// Dossier returns that of a story, or nil if there is none with the id.
func (b *Board) Dossier(id string) (*schemas.Dossier, error) {
	snapshot := b.db.NewSnapshot()
	defer snapshot.Close()
	r, s := reader{from: snapshot}, keyOf(id)
	summary, ok := r.summary(s)
	if !ok {
		return nil, r.err
	}
	var documents []*schemas.Events
	var missing [][]schemas.Omission
	for _, e := range byTime(r.latest(s)) {
		d, p := new(schemas.Events), new(schemas.Prediction)
		if r.get(place{s, e.Joined}.key(eventsKind), d); e.current() != nil {
			r.get(place{s, e.Joined}.key(predictionKind), p)
		}
		documents, missing = append(documents, d), append(missing, p.Missing)
	}
	actors, articles := story.LayOut(documents, missing)
	return &schemas.Dossier{Story: summary, Actors: actors, Articles: articles}, r.err
}
