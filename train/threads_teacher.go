package train

import (
	"math/rand/v2"
	"slices"

	"ensue/internal/model/likeness"
	"ensue/internal/story/grouping"
)

const (
	// plainlyApart is the chance under which a comparison of two runs that are apart teaches little.
	// Only one in plainSample of those is kept, and it stands for the rest.
	plainlyApart = 0.01
	plainSample  = 6
	// unlabelledWeight is the weight of a comparison in which one side has no labels. Its documents are
	// taken to be apart from all labelled documents, but an editor may only have left out the heading.
	unlabelledWeight = 0.3
)

// A comparison is what the model of likeness learns from.
type comparison struct {
	measures []float32
	// together is the share of the pairs of documents, one from each side, that truly belong together.
	together float32
	weight   float32
}

// A teacher threads one run, and notes the true answer to each question of the index.
type teacher struct {
	// model decides. If it is nil, the true answers do.
	model   *likeness.Model
	random  *rand.Rand
	lessons *[likeness.Levels][]comparison

	document *labelled
	// stories has the documents of each story, and situations has the ids of the stories of each situation.
	stories    map[string][]*labelled
	situations map[string][]string
}

func (t *teacher) thread(run []labelled) error {
	index, err := grouping.NewIndex(grouping.Defaults, t.judge)
	if err != nil {
		return err
	}
	t.stories = map[string][]*labelled{}
	t.situations = map[string][]string{}
	for i := range run {
		t.document = &run[i]
		p := index.InStream(t.document.profile, t.document.date)
		at := index.Choose(t.document.id, p, "")
		for _, id := range append(at.Merged, at.Story) {
			if s := index.Story(id); s != nil {
				isIt := func(other string) bool { return other == id }
				t.situations[s.Situation] = slices.DeleteFunc(t.situations[s.Situation], isIt)
			}
		}
		for _, id := range at.Merged {
			t.stories[at.Story] = append(t.stories[at.Story], t.stories[id]...)
		}
		t.stories[at.Story] = append(t.stories[at.Story], t.document)
		t.situations[at.Situation] = append(t.situations[at.Situation], at.Story)
		index.Add(at, p, grouping.NoJournal)
	}
	return nil
}

func (t *teacher) judge(q grouping.Question) []float32 {
	own := slices.Clip(t.stories[q.Story])
	if q.WithDocument {
		own = append(own, t.document)
	}
	chances := make([]float32, len(q.Candidates))
	if t.model != nil {
		chances = t.model.Chances(q.Level, q.Rows)
	}
	for i, id := range q.Candidates {
		c := compareLabels(q.Level, own, t.members(q.Level, id))
		if t.model == nil {
			chances[i] = c.together
		}
		if c.together == 0 && chances[i] < plainlyApart {
			if t.random.IntN(plainSample) > 0 {
				continue
			}
			c.weight *= plainSample
		}
		if c.weight > 0 {
			c.measures = slices.Clone(q.Rows[i*grouping.Measures:][:grouping.Measures])
			t.lessons[q.Level] = append(t.lessons[q.Level], c)
		}
	}
	return chances
}

// members returns the documents of a story or a situation.
func (t *teacher) members(level likeness.Level, id string) (members []*labelled) {
	if level == likeness.Story {
		return t.stories[id]
	}
	for _, story := range t.situations[id] {
		members = append(members, t.stories[story]...)
	}
	return members
}

// compareLabels returns a comparison with no measures. Its weight is zero if neither side has a label.
func compareLabels(level likeness.Level, own, other []*labelled) comparison {
	var pairs, together, ownLabelled, otherLabelled float32
	for _, a := range own {
		for _, b := range other {
			if a.story != "" {
				ownLabelled++
			}
			if b.story != "" {
				otherLabelled++
			}
			if a.story == "" || b.story == "" {
				continue
			}
			pairs++
			if a.story == b.story || level == likeness.Situation && a.situation == b.situation {
				together++
			}
		}
	}
	switch {
	case pairs > 0:
		return comparison{together: together / pairs, weight: 1}
	case ownLabelled+otherLabelled > 0:
		return comparison{weight: unlabelledWeight}
	}
	return comparison{}
}
