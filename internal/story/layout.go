package story

import (
	"cmp"
	"slices"
	"strings"

	"ensue/internal/lang/lexicon"
	"ensue/schemas"
)

// mostMissing is how many of a document's missing events its timeline shows.
const mostMissing = 3

// LayOut returns the named entities of some valid documents, most told of first, and each
// document as a reader sees it. Missing has the predicted gaps of each.
func LayOut(documents []*schemas.Events, missing [][]schemas.Omission) ([]schemas.Actor, []schemas.Article) {
	leads, actors, articles := make([]*schemas.Events, len(documents)), []schemas.Actor{}, []schemas.Article{}
	for n, d := range documents {
		leads[n] = Lead(d, mostSentences)
	}
	w := NewWeave(leads)
	reports, told := map[Place]int{}, map[string]bool{}
	for n, firsts := range w.First {
		again := map[Place]bool{}
		for i, first := range firsts {
			if told[w.Events[n][i].Lemma] = true; !again[first] {
				reports[first], again[first] = reports[first]+1, true
			}
		}
	}
	for n, d := range leads {
		a := schemas.Article{ID: d.ID, Title: d.Title, URL: d.URL, DuplicateOf: d.DuplicateOf, Sentences: w.pieces(d), Timeline: []schemas.Step{}}
		if d.Thread != nil {
			a.Time = d.Thread.Time
		}
		// What another document tells is not missing from the story.
		for _, m := range missing[n] {
			at, _ := slices.BinarySearchFunc(d.Sentences, m.Offset, func(s schemas.Gist, offset int) int { return s.Start - offset })
			if !told[m.Lemma] && len(a.Timeline) < mostMissing && at < len(d.Sentences) {
				a.Timeline, told[m.Lemma] = append(a.Timeline, schemas.Step{Sentence: at, Missing: &m.Expectation}), true
			}
		}
		for i, e := range w.Events[n] {
			if w.First[n][i].Document == n && !lexicon.Stop(e.Lemma) {
				a.Timeline = append(a.Timeline, schemas.Step{
					Sentence: e.Sentence, Subject: caption(e.Subject), Object: caption(e.Object),
					Word: cmp.Or(e.Word, e.Lemma), Text: e.Text, Form: e.Form, Modality: e.Modality, Reports: reports[Place{n, i}],
				})
			}
		}
		slices.SortStableFunc(a.Timeline, func(a, b schemas.Step) int { return a.Sentence - b.Sentence })
		articles = append(articles, a)
	}
	for _, e := range w.Entities {
		if e.known.named() && !e.known.blank() {
			actors = append(actors, e.Actor)
		}
	}
	slices.SortStableFunc(actors, func(a, b schemas.Actor) int { return b.Documents - a.Documents })
	return actors, articles
}

func caption(s schemas.Slot) string {
	if identify(s).blank() {
		return ""
	}
	return s.Name
}

// pieces cuts each sentence at its events and names.
func (w *Weave) pieces(d *schemas.Events) [][]schemas.Piece {
	type mark struct {
		start int
		schemas.Piece
	}
	marks := make([][]mark, len(d.Sentences))
	for _, e := range d.Events {
		if !lexicon.Stop(e.Lemma) {
			marks[e.Sentence] = append(marks[e.Sentence], mark{e.Start, schemas.Piece{Text: e.Text, Event: e.Lemma}})
		}
	}
	out := make([][]schemas.Piece, len(d.Sentences))
	for n, s := range d.Sentences {
		for _, name := range s.Names {
			m := mark{name.Start, schemas.Piece{Text: name.Text, Type: name.Type}}
			if e := w.Named(name); e != nil {
				m.Actor = e.ID
			}
			marks[n] = append(marks[n], m)
		}
		slices.SortStableFunc(marks[n], func(a, b mark) int { return cmp.Compare(a.start, b.start) })
		pieces, done := []schemas.Piece{}, 0
		for _, m := range marks[n] {
			// The sentence has lost some white space, so a mark is at its offset or a little before.
			end := min(max(m.start-s.Start+len(m.Text), done), len(s.Text))
			if at := strings.LastIndex(s.Text[done:end], m.Text); at >= 0 && m.Text != "" {
				pieces, done = append(pieces, schemas.Piece{Text: s.Text[done : done+at]}, m.Piece), done+at+len(m.Text)
			}
		}
		out[n] = slices.DeleteFunc(append(pieces, schemas.Piece{Text: s.Text[done:]}), func(p schemas.Piece) bool { return p.Text == "" })
	}
	return out
}
