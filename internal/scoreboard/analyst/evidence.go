package analyst

import (
	"cmp"
	"slices"

	"ensue/infer/forecast"
	"ensue/internal/scoreboard"
	"ensue/internal/story/board"
	"ensue/internal/story/export"
	"ensue/schemas"
)

const (
	// mostPrecedents, mostGrounds and mostBackground bound the exhibits of each role.
	mostPrecedents, mostGrounds, mostBackground = 4, 2, 2
	// backgroundDays is how old other news may be, and still be shown.
	backgroundDays = 60
)

// addEvidence adds the latest incidents like the one that is asked about, and the reports that the reasons rest on.
// If there are no such incidents, it adds other news that speaks of the matter.
func (w *answering) addEvidence(a *aim, f *schemas.Forecast) {
	ofKind := func(in *schemas.Incident) bool { return in.Kind == f.Kind && a.fits(in) }
	closely := func(in *schemas.Incident) bool {
		placed := a.place == nil || w.liesIn(in.Place, a.place.ID)
		return ofKind(in) && placed && (a.actor.ID == "" || hasParty(in, a.actor.ID))
	}
	focus := a.focus()
	focus.Kinds = []string{f.Kind}
	var found []schemas.Incident
	if a.place != nil || a.actor.ID != "" {
		narrow := actorFocus(a.actor.ID)
		if a.place != nil {
			narrow = placeFocus(a.place)
		}
		narrow.Kinds = focus.Kinds
		found = w.incidents(w.lately(narrow, 0), mostPrecedents, closely)
		w.exhibit(found, "precedent", mostPrecedents)
	}
	if len(found) == 0 {
		found = w.incidents(w.lately(focus, 0), mostPrecedents, ofKind)
		// An incident with no place counts for the country of its actor, which the index of documents lacks.
		if f.Scope != string(forecast.Story) {
			anywhere := board.Focus{Query: board.Query{Kinds: focus.Kinds}}
			found = append(found, w.incidents(w.lately(anywhere, backgroundDays), 1, ofKind)...)
		}
		w.exhibit(found, "precedent", mostPrecedents)
	}
	w.exhibitGrounds(f)
	if len(w.out.Evidence) == 0 {
		w.exhibitBackground(a, f.Kind)
	}
	newer := func(a, b schemas.Exhibit) int { return cmp.Compare(b.Published, a.Published) }
	slices.SortStableFunc(w.out.Evidence, newer)
}

// exhibitBackground adds the latest sentences of the scope that have an event of a kind, though it is no incident
// there, as talks that are only planned are none. A pair or a story with no such sentence gets its latest news.
func (w *answering) exhibitBackground(a *aim, kind string) {
	const mostDocuments = 40
	scope := a.scopes[0]
	focus := a.focus()
	if scope.Level == forecast.Pair {
		focus = actorFocus(scope.Actors())
	}
	documents := w.documents(w.lately(focus, backgroundDays), mostDocuments)
	add := func(d *schemas.Events, sentence int) {
		if sentence >= len(d.Sentences) || len(w.out.Evidence) == mostBackground {
			return
		}
		if c := citation(d, sentence); !w.cited(c) {
			w.out.Evidence = append(w.out.Evidence, schemas.Exhibit{Citation: c, Role: "background"})
		}
	}
	for _, d := range documents {
		if i := slices.IndexFunc(d.Events, func(e schemas.Event) bool { return e.Kind == kind }); i >= 0 {
			add(d, d.Events[i].Sentence)
		}
	}
	if scope.Level != forecast.Country && len(w.out.Evidence) == 0 {
		for _, d := range documents {
			add(d, 0)
		}
	}
}

// focus returns the focus on the documents that may bear on the aim's scopes.
func (a *aim) focus() board.Focus {
	f := board.Focus{Either: true}
	for _, scope := range a.scopes {
		subject, _ := scope.Actors()
		switch scope.Level {
		case forecast.Story:
			return storyFocus(scope.About)
		case forecast.Pair:
			f.Actors = append(f.Actors, board.Actor{IDs: []string{subject}})
		default:
			f.Actors = append(f.Actors, board.Actor{IDs: []string{scope.About}})
			f.Places = append(f.Places, scope.About)
		}
	}
	return f
}

func firstReported(in *schemas.Incident) forecast.Day {
	day, _ := forecast.ParseDay(in.FirstReported)
	return day
}

func hasParty(in *schemas.Incident, id string) bool {
	return in.Subject != nil && in.Subject.ID == id || in.Object != nil && in.Object.ID == id
}

// cited reports whether the evidence has a document, or a sentence with the same words.
func (w *answering) cited(c schemas.Citation) bool {
	return slices.ContainsFunc(w.out.Evidence, func(e schemas.Exhibit) bool {
		return e.ID == c.ID || e.Sentence == c.Sentence
	})
}

// exhibit adds up to so many of some incidents to the evidence, the last to be first reported first.
func (w *answering) exhibit(incidents []schemas.Incident, role string, most int) {
	slices.SortStableFunc(incidents, func(a, b schemas.Incident) int {
		return cmp.Compare(firstReported(&b), firstReported(&a))
	})
	for i := range incidents {
		if c := export.Quoted(&incidents[i]); most > 0 && !w.cited(c) {
			e := schemas.Exhibit{Citation: c, Role: role, Sources: incidents[i].Sources}
			w.out.Evidence = append(w.out.Evidence, e)
			most--
		}
	}
}

// exhibitGrounds adds the sentences that a forecast's reasons rest on.
func (w *answering) exhibitGrounds(f *schemas.Forecast) {
	if !w.informed || w.Stories == nil {
		return
	}
	var sources []forecast.Source
	w.at(func(m scoreboard.Moment) {
		if e := m.Model.Explain(m.World, m.Day, scopeOf(f), f.Kind, f.Days); e != nil {
			for _, reason := range e.Reasons {
				sources = append(sources, reason.Documents[:min(len(reason.Documents), mostGrounds)]...)
			}
		}
	})
	for _, source := range sources {
		d, err := w.Stories.Document(source.ID)
		w.check(err)
		if d == nil || source.Sentence >= len(d.Sentences) {
			continue
		}
		// A correction may have moved the document to a later day.
		filed, _ := forecast.ParseDay(d.Thread.Time)
		if c := citation(d, source.Sentence); filed <= w.day && !w.cited(c) {
			w.out.Evidence = append(w.out.Evidence, schemas.Exhibit{Citation: c, Role: "reason"})
		}
	}
}

func citation(d *schemas.Events, sentence int) schemas.Citation {
	return schemas.Citation{
		ID: d.ID, Title: d.Title, URL: d.URL, Published: d.Thread.Time, Sentence: d.Sentences[sentence].Text,
	}
}
