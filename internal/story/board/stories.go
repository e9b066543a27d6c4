package board

import (
	"ensue/internal/store"
	"ensue/internal/story"
	"ensue/schemas"
)

// Count returns how many stories there are.
func (b *Board) Count() (int, error) {
	var count int
	r := store.NewReader(b.db)
	r.Get([]byte(countKey), &count)
	return count, r.Err()
}

// Stories returns the summaries of the stories that fit a query. The story with the latest document is first.
func (b *Board) Stories(q Query) ([]schemas.Story, error) {
	snapshot := b.db.NewSnapshot()
	defer snapshot.Close()
	r := store.NewReader(snapshot)
	bounds := store.Within(listingKind)
	if q.Before > 0 {
		bounds.LowerBound = listingKey(q.Before-1, storyKey{})
	}
	search := newSearch(q)
	stories := []schemas.Story{}
	r.Each(bounds, func(key, terms []byte) bool {
		s := storyOfListing(key)
		if search.matches(terms) && hasDocuments(r, s, q.Least) {
			var summary schemas.Story
			r.Get(s.key(summaryKind), &summary)
			stories = append(stories, summary)
		}
		return q.Top == 0 || len(stories) != q.Top
	})
	return stories, r.Err()
}

// hasDocuments reports whether a listed story has at least so many documents.
func hasDocuments(r *store.Reader, s storyKey, least int) bool {
	if least <= 1 {
		return true
	}
	var a account
	return r.Get(s.key(accountKind), &a) && a.Documents >= least
}

// Dossier returns a story with its documents laid out for a reader, or nil if no story has the id.
func (b *Board) Dossier(id string) (*schemas.Dossier, error) {
	snapshot := b.db.NewSnapshot()
	defer snapshot.Close()
	r := entryReader{Reader: store.NewReader(snapshot)}
	s := keyOf(id)
	var summary schemas.Story
	if !r.Get(s.key(summaryKind), &summary) {
		return nil, r.Err()
	}
	var documents []*schemas.Events
	var missing [][]schemas.Omission
	for _, e := range byDate(r.shownEntries(s)) {
		var gaps []schemas.Omission
		if p := predictionFor(r.Reader, &e.Header); p != nil {
			gaps = p.Missing
		}
		documents = append(documents, r.events(s.at(e.Joined)))
		missing = append(missing, gaps)
	}
	if err := r.Err(); err != nil {
		return nil, err
	}
	actors, articles := story.LayOut(documents, missing)
	return &schemas.Dossier{Story: summary, Actors: actors, Articles: articles}, nil
}
