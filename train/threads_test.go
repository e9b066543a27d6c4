package train

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"ensue/internal/eval/gold"
	"ensue/internal/model/bundle"
	"ensue/internal/model/likeness"
	"ensue/internal/story"
	"ensue/schemas"
)

// threadedNews returns items about stories in threes, each three of which are a situation.
func threadedNews(seed uint64, items int) (stream []gold.Threaded) {
	random := rand.New(rand.NewPCG(seed, 1))
	for n := range items {
		s := random.IntN(items / 6)
		words := []string{fmt.Sprint("noise", random.IntN(12)), fmt.Sprint("wide", s/3), fmt.Sprint("broad", s/3)}
		for _, word := range random.Perm(5)[:4] {
			words = append(words, fmt.Sprint("word", s, "x", word))
		}
		header := schemas.Header{ID: fmt.Sprint(n)}
		published := time.Date(2020, 1, 1+n/10, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
		stream = append(stream, gold.Threaded{
			Document:  &schemas.Document{Header: header},
			Story:     fmt.Sprint(s),
			Situation: fmt.Sprint(s / 3),
			Events:    &schemas.Events{Header: header, Published: published, Sentences: []schemas.Gist{{Words: words}}},
		})
	}
	return stream
}

func TestThreadsLearnsBothLevels(t *testing.T) {
	file, err := Threads(t.Context(), [][]gold.Threaded{threadedNews(1, 360)}, ThreadsOptions{Epochs: 30})
	if err != nil {
		t.Fatal(err)
	}
	b, err := bundle.Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	m, err := likeness.Open(b)
	if err != nil {
		t.Fatal(err)
	}
	assigner, err := story.NewAssigner(story.Defaults, m)
	if err != nil {
		t.Fatal(err)
	}
	// Each set has the different pairs of a true label and a found id, so it is smallest when the two agree.
	stories, situations := map[[2]string]bool{}, map[[2]string]bool{}
	found := map[string]bool{}
	trueStories, trueSituations := map[string]bool{}, map[string]bool{}
	for _, d := range threadedNews(2, 360) {
		at := assigner.Assign(d.Events)
		stories[[2]string{d.Story, at.Story}] = true
		situations[[2]string{d.Situation, at.Situation}] = true
		found[at.Story], found[at.Situation] = true, true
		trueStories[d.Story], trueSituations[d.Situation] = true, true
	}
	want := len(trueStories) + len(trueSituations)
	const slack = 5
	if got := len(stories) + len(situations); got > want+slack || len(found) < want-slack {
		t.Errorf("there are %d groups in %d pairs with the %d true groups", len(found), got, want)
	}
}
