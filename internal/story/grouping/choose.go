package grouping

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"

	"ensue/internal/model/likeness"
)

const (
	// mostStories is how many stories a document is compared with.
	mostStories = 12
	// mostSituations is how many situations a story is compared with.
	mostSituations = 8
	// mostFound is how many stories are found to supply those.
	mostFound = 24

	// These say how far a threshold can be raised, as a share of the way to certainty.
	raisedIfCrowded = 0.25
	raisedIfUndated = 0.1
	// leastToGroup is the least chance that a story is part of a situation, at which it moves there.
	leastToGroup = 0.33
	// A story looks for a situation with each of its first documents, and then once in so many.
	reviewEvery = 8
)

// A Question asks how likely it is that some documents belong with each of some candidates.
type Question struct {
	// Level says whether the candidates are stories or situations.
	Level likeness.Level
	// WithDocument says that the document in hand is among the documents.
	WithDocument bool
	// Story is the id of the story that has the rest of the documents, or "" if there are no others.
	Story      string
	Candidates []string
	// Rows has a row of Measures numbers for each candidate. It is valid only until the judge returns.
	Rows []float32
}

// A Judge returns a chance for each candidate of a question.
type Judge func(Question) []float32

// JudgeBy returns the judge that asks a model.
func JudgeBy(m *likeness.Model) (Judge, error) {
	if m.Measures != Measures {
		return nil, fmt.Errorf("the model %s reads %d measures and this ensue takes %d; train it again",
			m.Name, m.Measures, Measures)
	}
	return func(q Question) []float32 { return m.Chances(q.Level, q.Rows) }, nil
}

// ownID matches the ids that an index makes. A story with any other id was named by the user.
var ownID = regexp.MustCompile(`^s-[0-9a-f]{12}$`)

// FirstSituation returns the id of the situation that a story founds.
func FirstSituation(story string) string { return fmt.Sprintf("t-%.6x", sha256.Sum256([]byte(story))) }

// Choose returns where a document belongs, by its id and its profile. If story is set, the document
// is in that story, and only the situation is chosen.
func (x *Index) Choose(document string, p *Profile, story string) Placement {
	own := x.probe(p)
	found := x.postings.search(own, mostFound)
	at := Placement{Story: story}
	if story == "" {
		at = x.chooseStory(own, found[:min(len(found), mostStories)])
	}
	if at.Story == "" {
		at.Story = fmt.Sprintf("s-%.6x", sha256.Sum256([]byte(document)))
	}
	at.Situation = x.chooseSituation(own, at.Story, found)
	return at
}

// chooseStory returns the likeliest of some stories, or no story if none is likely enough. If the document
// fits two stories, they may be one.
func (x *Index) chooseStory(document *probe, candidates []*Story) Placement {
	chances := x.askOfStories(Question{WithDocument: true}, document, candidates)
	least := document.raise(float32(x.Threshold))
	first := likeliest(chances, least)
	if first < 0 {
		return Placement{}
	}
	chances[first] = 0
	if second := likeliest(chances, least); second >= 0 {
		if at, isOne := x.tryMerging(candidates[first], candidates[second]); isOne {
			return at
		}
	}
	return Placement{Story: candidates[first].ID}
}

// tryMerging reports whether two stories are one. The larger keeps its id, and so does a story that the user named.
func (x *Index) tryMerging(kept, absorbed *Story) (Placement, bool) {
	isLarger := absorbed.Profile.Documents > kept.Profile.Documents
	if !ownID.MatchString(absorbed.ID) || isLarger && ownID.MatchString(kept.ID) {
		kept, absorbed = absorbed, kept
	}
	if !ownID.MatchString(absorbed.ID) {
		return Placement{}, false
	}
	p := x.probe(absorbed.Profile)
	chances := x.askOfStories(Question{Story: absorbed.ID}, p, []*Story{kept})
	isOne := chances[0] > p.raise(float32(x.Threshold))
	return Placement{Story: kept.ID, Merged: []string{absorbed.ID}}, isOne
}

// chooseSituation returns the situation of a story that is given a document. The stories that were found for
// the document supply the candidates. A story that shares its situation moves only to a larger one,
// so that two situations that are one drain into the larger, and no story goes to and fro.
func (x *Index) chooseSituation(document *probe, story string, found []*Story) string {
	q := Question{Level: likeness.Situation, WithDocument: true}
	current := FirstSituation(story)
	smallest := 0
	whole := document
	if s := x.Story(story); s != nil {
		current = s.Situation
		if size := s.Profile.Documents; size > reviewEvery && size%reviewEvery != 0 {
			return current
		}
		if wider := x.situations[current]; wider.stories > 1 {
			smallest = wider.shape().Documents + 1
		}
		q.Story = story
		whole = x.probe(s.Profile.Plus(document.Profile))
	}
	var shapes []*shape
	for _, s := range found {
		other := x.situations[s.Situation].shape()
		isNew := s.Situation != current && !slices.Contains(q.Candidates, s.Situation)
		if isNew && other.Documents >= smallest && len(shapes) < mostSituations {
			q.Candidates = append(q.Candidates, s.Situation)
			shapes = append(shapes, other)
		}
	}
	if best := likeliest(x.ask(q, whole, shapes), whole.raise(leastToGroup)); best >= 0 {
		return q.Candidates[best]
	}
	return current
}

func (x *Index) askOfStories(q Question, p *probe, candidates []*Story) []float32 {
	q.Level = likeness.Story
	shapes := make([]*shape, len(candidates))
	q.Candidates = make([]string, len(candidates))
	for i, s := range candidates {
		shapes[i] = s.shape
		q.Candidates[i] = s.ID
	}
	return x.ask(q, p, shapes)
}

// ask measures a probe against the profiles of a question's candidates, and returns the judge's answer.
func (x *Index) ask(q Question, p *probe, candidates []*shape) []float32 {
	if len(candidates) == 0 {
		return nil
	}
	rows := x.rows[:0]
	for _, other := range candidates {
		rows = p.compare(rows, other)
	}
	x.rows = rows
	q.Rows = rows
	return x.judge(q)
}

// raise returns the chance that is asked of a probe, in place of a usual chance. More is asked if the probe has no
// date, or if its day is crowded. Dates then cannot part two stories that look alike, and one report that is put
// in the wrong story draws all the rest of its own story after it.
func (p *probe) raise(usual float32) float32 {
	share := raisedIfCrowded * p.crowd * p.crowd
	if len(p.Dates) == 0 {
		share = raisedIfUndated
	}
	return usual + share*max(0, 1-usual)
}

// likeliest returns the index of the highest chance, or -1 if none is above a threshold.
func likeliest(chances []float32, threshold float32) int {
	best := -1
	for i, chance := range chances {
		if chance > threshold {
			best = i
			threshold = chance
		}
	}
	return best
}
