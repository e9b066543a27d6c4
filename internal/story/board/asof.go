package board

import (
	"cmp"
	"maps"
	"slices"

	"ensue/internal/store"
	"ensue/internal/story/incident"
	"ensue/internal/story/title"
	"ensue/schemas"
)

// A Focus chooses documents by what each says by itself, so that no document after Until bears on the choice. Only
// the bounds of a story and of a situation are today's.
type Focus struct {
	// Query gives Kinds, Actors, Places, Countries, Words, Story, Situation, Since and Until. Since and Until are
	// the days on which the documents are filed.
	Query
	// Either lets a document fit by any one of the Actors, the Places and the Countries.
	Either bool
}

// focused returns the day of each document that fits a focus.
func (r reader) focused(f *Focus) map[number]day {
	conditions := f.facts(documentIndex)
	if f.Either {
		named := Query{Actors: f.Actors, Places: f.Places, Countries: f.Countries, Since: f.Since, Until: f.Until}
		kinds := Query{Kinds: f.Kinds, Since: f.Since, Until: f.Until}
		conditions = []condition{slices.Concat(named.facts(documentIndex)...)}
		if len(f.Kinds) > 0 {
			conditions = append(conditions, kinds.facts(documentIndex)...)
		}
	}
	conditions = append(conditions, r.wordConditions(&f.Query, wordField)...)
	if len(conditions) == 0 {
		conditions = []condition{{lookup{bounds: documentIndex.exactly(everything, f.period())}}}
	}
	last := len(conditions) - 1
	documents := r.meetingAll(conditions[:last], f.period())
	stories := r.chosenStories(&f.Query)
	survivor := func(n number) number { return n }
	if stories != nil {
		survivor = r.survivors()
	}
	days := map[number]day{}
	r.scan(conditions[last], f.period(), func(p posting) {
		if documents.has(p.of) && stories.has(survivor(p.story)) {
			days[p.of] = p.day
		}
	})
	return days
}

// CountDocuments counts the documents that fit a focus.
func (b *Board) CountDocuments(f Focus) (int, error) {
	return read(b, func(r reader) int { return len(r.focused(&f)) })
}

// LatestDocuments returns what is kept of up to so many documents that fit a focus, the latest first.
func (b *Board) LatestDocuments(f Focus, most int) ([]*schemas.Events, error) {
	return read(b, func(r reader) (documents []*schemas.Events) {
		days := r.focused(&f)
		// The documents of one day are numbered in the order of their sequence.
		later := func(a, b number) int { return cmp.Or(cmp.Compare(days[b], days[a]), cmp.Compare(b, a)) }
		numbers := slices.SortedFunc(maps.Keys(days), later)
		for _, n := range numbers[:min(len(numbers), most)] {
			if d := r.document(n); d != nil {
				documents = append(documents, d)
			}
		}
		return documents
	})
}

// Document returns what is kept of the document with an id, or nil.
func (b *Board) Document(id string) (*schemas.Events, error) {
	return read(b, func(r reader) *schemas.Events {
		if f := r.filing(id); f.shown() {
			return r.document(f.Seat.Document)
		}
		return nil
	})
}

func (r reader) document(n number) *schemas.Events {
	var stored struct{ Events *schemas.Events }
	r.Get(n.key(contentKind), &stored)
	return stored.Events
}

// EachDayOfNews gives visit the incidents that the documents of a focus give as news, day by day from the latest,
// for as long as it returns true. Each incident comes once, as it stood at the end of Until. The focus must have
// Kinds. The incidents are those of the documents, so they may have other kinds, places and actors.
func (b *Board) EachDayOfNews(f Focus, visit func([]schemas.Incident) (more bool)) error {
	_, err := read(b, func(r reader) bool {
		byDay := r.toldOf(&f)
		seen := set{}
		for _, d := range slices.Backward(slices.Sorted(maps.Keys(byDay))) {
			var incidents []schemas.Incident
			for _, n := range byDay[d] {
				if seen[n] {
					continue
				}
				seen[n] = true
				if in, isNews := r.incidentWithin(n, f.period()); isNews {
					incidents = append(incidents, in)
				}
			}
			slices.SortFunc(incidents, func(a, b schemas.Incident) int {
				return cmp.Or(cmp.Compare(b.Importance, a.Importance), cmp.Compare(a.ID, b.ID))
			})
			if !visit(incidents) {
				break
			}
		}
		return true
	})
	return err
}

// toldOf returns the incidents that the documents of a focus tell of on each day. The posting of a word has the
// incidents that the document tells of with that word, and the name of an incident's kind is among its words.
func (r reader) toldOf(f *Focus) map[day][]number {
	documents := r.focused(f)
	var kindWords condition
	for _, kind := range f.Kinds {
		ws := slices.DeleteFunc(words(kind), word.common)
		if len(ws) > 0 {
			bounds := documentIndex.exactly(wordField+term(ws[0].text+" "), f.period())
			kindWords = append(kindWords, lookup{bounds: bounds})
		}
	}
	byDay := map[day][]number{}
	r.scan(kindWords, f.period(), func(p posting) {
		if _, fits := documents[p.of]; fits {
			p.eachIncident(func(n number) { byDay[p.day] = append(byDay[p.day], n) })
		}
	})
	return byDay
}

// incidentWithin sums up an incident from its reports up to the end of a period, and reports whether any within the
// period gives it as news. Its story and its situation are those of its first report.
func (r reader) incidentWithin(n number, within period) (in schemas.Incident, isNews bool) {
	var tellings []incident.Telling
	for _, t := range r.tellings(n) {
		if filed := dayOf(t.Filed); filed <= within.to {
			tellings = append(tellings, t)
			isNews = isNews || filed >= within.from && !t.Recalled
		}
	}
	if !isNews {
		return in, false
	}
	return incident.Sum(tellings), true
}

// Title returns the title that the story or the situation of a focus has by its documents up to Until. It returns ""
// if there are none.
func (b *Board) Title(f Focus) (string, error) {
	return read(b, func(r reader) string {
		stories := []storyRow{r.findStory(f.Story)}
		if f.Story == "" {
			stories = r.findSituation(f.Situation)
		}
		isLater := func(seconds int64) bool { return dayOf(stamp(seconds)) > f.period().to }
		grown := slices.ContainsFunc(stories, func(s storyRow) bool { return isLater(s.updated) })
		stories = slices.DeleteFunc(stories, func(s storyRow) bool { return s.documents == 0 || isLater(s.started) })
		if !grown || len(stories) == 0 {
			return r.situation(stories, 1).Title
		}
		slices.SortFunc(stories, func(a, b storyRow) int {
			return cmp.Or(cmp.Compare(a.started, b.started), cmp.Compare(a.id, b.id))
		})
		var briefs []brief
		for _, s := range stories[:min(len(stories), sampledDocuments)] {
			briefs = append(briefs, r.firstBriefs(s.number, f.period().to, max(1, sampledDocuments/len(stories)))...)
		}
		if len(stories) > 1 {
			return title.Situation(summaries(briefs))
		}
		return title.Story(summaries(briefs))
	})
}

// firstBriefs returns the briefs of up to so many of a story's first documents, of those that are filed by a day.
func (r reader) firstBriefs(story number, until day, most int) (briefs []brief) {
	r.Each(story.within(memberKind), func(_, value []byte) bool {
		var m member
		r.Check(store.Decode(value, &m))
		if dayOf(stamp(m.Time)) <= until {
			var b brief
			r.Check(store.Decode(value, &b))
			briefs = append(briefs, b)
		}
		return len(briefs) < most
	})
	return briefs
}
