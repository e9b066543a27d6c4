package story

import (
	"cmp"
	"slices"
	"strings"

	"ensue/internal/entity"
	"ensue/internal/lang/lexicon"
	"ensue/schemas"
)

const (
	// mostMissing is how many of a document's missing events its timeline shows.
	mostMissing = 3
	// mostSentences is how much of a document is laid out.
	mostSentences = 200
)

// LayOut returns the named entities of some valid documents, most told of first, and each
// document as a reader sees it. The nth list of missing has the predicted gaps of the nth document.
func LayOut(documents []*schemas.Events, missing [][]schemas.Omission) ([]schemas.Actor, []schemas.Article) {
	leads := make([]*schemas.Events, len(documents))
	for n, d := range documents {
		leads[n] = Lead(d, mostSentences)
	}
	w := NewWeave(leads)
	reports := w.reports()
	told := w.lemmas()
	articles := []schemas.Article{}
	for n, d := range leads {
		timeline := append(missingSteps(d, missing[n], told), w.newSteps(n, reports)...)
		slices.SortStableFunc(timeline, func(a, b schemas.Step) int { return a.Sentence - b.Sentence })
		article := schemas.Article{
			ID:          d.ID,
			Title:       d.Title,
			URL:         d.URL,
			DuplicateOf: d.DuplicateOf,
			Sentences:   w.pieces(d),
			Timeline:    timeline,
		}
		if d.Thread != nil {
			article.Time = d.Thread.Time
		}
		articles = append(articles, article)
	}
	return w.actors(), articles
}

// reports counts the documents that tell of each event, by the place of its first telling.
func (w *Weave) reports() map[Place]int {
	reports := map[Place]int{}
	for _, firsts := range w.First {
		counted := map[Place]bool{}
		for _, first := range firsts {
			if !counted[first] {
				counted[first] = true
				reports[first]++
			}
		}
	}
	return reports
}

// lemmas returns the set of the lemmas of all events.
func (w *Weave) lemmas() map[string]bool {
	lemmas := map[string]bool{}
	for _, events := range w.Events {
		for _, e := range events {
			lemmas[e.Lemma] = true
		}
	}
	return lemmas
}

// actors returns the entities that have proper names, most told of first.
func (w *Weave) actors() []schemas.Actor {
	actors := []schemas.Actor{}
	for _, e := range w.Entities {
		if e.identity.Named() && !e.identity.Blank() {
			actors = append(actors, e.Actor)
		}
	}
	slices.SortStableFunc(actors, func(a, b schemas.Actor) int { return b.Documents - a.Documents })
	return actors
}

// missingSteps returns steps for the first few gaps of a document. It leaves out the lemmas in told, since what
// another document tells is not missing from the story. It adds its own lemmas to told, so that each is shown once.
func missingSteps(d *schemas.Events, gaps []schemas.Omission, told map[string]bool) []schemas.Step {
	steps := []schemas.Step{}
	for _, gap := range gaps {
		if len(steps) == mostMissing {
			break
		}
		next, _ := slices.BinarySearchFunc(d.Sentences, gap.Offset, func(s schemas.Gist, offset int) int {
			return s.Start - offset
		})
		if told[gap.Lemma] || next == len(d.Sentences) {
			continue
		}
		told[gap.Lemma] = true
		steps = append(steps, schemas.Step{Sentence: next, Missing: &gap.Expectation})
	}
	return steps
}

// newSteps returns a step for each event that the nth document was the first to tell.
func (w *Weave) newSteps(n int, reports map[Place]int) (steps []schemas.Step) {
	for i, e := range w.Events[n] {
		if w.First[n][i].Document != n || lexicon.Stop(e.Lemma) {
			continue
		}
		steps = append(steps, schemas.Step{
			Sentence: e.Sentence,
			Subject:  caption(e.Subject),
			Object:   caption(e.Object),
			Word:     cmp.Or(e.Word, e.Lemma),
			Text:     e.Text,
			Form:     e.Form,
			Modality: e.Modality,
			Reports:  reports[Place{Document: n, Event: i}],
		})
	}
	return steps
}

func caption(s schemas.Slot) string {
	if entity.Identify(s).Blank() {
		return ""
	}
	return s.Name
}

// A highlight is an event or a name that is to be a piece of its sentence.
type highlight struct {
	schemas.Piece
	// start is its offset in the document.
	start int
}

// pieces cuts each sentence of a document at its events and names.
func (w *Weave) pieces(d *schemas.Events) [][]schemas.Piece {
	highlights := make([][]highlight, len(d.Sentences))
	for _, e := range d.Events {
		if !lexicon.Stop(e.Lemma) {
			h := highlight{Piece: schemas.Piece{Text: e.Text, Event: e.Lemma}, start: e.Start}
			highlights[e.Sentence] = append(highlights[e.Sentence], h)
		}
	}
	pieces := make([][]schemas.Piece, len(d.Sentences))
	for n, s := range d.Sentences {
		for _, name := range s.Names {
			h := highlight{Piece: schemas.Piece{Text: name.Text, Type: name.Type}, start: name.Start}
			if e := w.Named(name); e != nil {
				h.Actor = e.ID
			}
			highlights[n] = append(highlights[n], h)
		}
		pieces[n] = cutSentence(s, highlights[n])
	}
	return pieces
}

// cutSentence returns the highlights of a sentence, in order, with the plain text between them.
// It leaves out a highlight that it cannot find, or that overlaps the highlight before.
func cutSentence(s schemas.Gist, highlights []highlight) []schemas.Piece {
	slices.SortStableFunc(highlights, func(a, b highlight) int { return cmp.Compare(a.start, b.start) })
	var pieces []schemas.Piece
	done := 0
	for _, h := range highlights {
		// The sentence has lost some white space, so a highlight is at its offset or a little before.
		end := min(max(h.start-s.Start+len(h.Text), done), len(s.Text))
		gap := strings.LastIndex(s.Text[done:end], h.Text)
		if gap < 0 || h.Text == "" {
			continue
		}
		pieces = append(pieces, schemas.Piece{Text: s.Text[done : done+gap]}, h.Piece)
		done += gap + len(h.Text)
	}
	pieces = append(pieces, schemas.Piece{Text: s.Text[done:]})
	return slices.DeleteFunc(pieces, func(p schemas.Piece) bool { return p.Text == "" })
}
