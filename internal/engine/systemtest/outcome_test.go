//go:build linux

package systemtest

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"ensue/schemas"
)

// checkOutcome checks that the faults of a storm lost nothing and counted nothing twice.
func (s *storm) checkOutcome(docs []*schemas.Document) {
	storyOf := s.checkPredictions(docs)
	s.checkDeadLetters()
	s.checkStories(storyOf)
	calm := embeddedSite(s.t)
	calm.run(s.t, "run", newsFile(s.t, docs))
	s.checkKnowledge(calm)
	s.compareStories(calm)
	s.compareScores(calm)
}

// checkPredictions checks that every article has a prediction, and stayed in one story however often it was delivered.
// It returns the story of each article.
func (s *storm) checkPredictions(docs []*schemas.Document) map[string]string {
	storyOf := map[string]string{}
	byModel := map[string]int{}
	for _, p := range objects[schemas.Prediction](s.t, s.site, "tail", "predictions", "--from-start") {
		if earlier := storyOf[p.ID]; earlier != "" && earlier != p.Story {
			s.t.Errorf("%s was put in the story %s, and then in %s", p.ID, earlier, p.Story)
		}
		storyOf[p.ID] = p.Story
		byModel[p.Model]++
	}
	lost := 0
	for _, d := range docs {
		if _, predicted := storyOf[d.ID]; !predicted {
			lost++
		}
	}
	if lost > 0 {
		s.t.Errorf("%d articles have no prediction", lost)
	}
	s.t.Log("predictions by model:", byModel)
	return storyOf
}

// checkDeadLetters checks that the poison, and nothing else, became dead letters.
func (s *storm) checkDeadLetters() {
	dead := map[string]bool{}
	for _, letter := range objects[schemas.DeadLetter](s.t, s.site, "dlq", "list") {
		dead[letter.ID] = true
	}
	got := slices.Sorted(maps.Keys(dead))
	want := slices.Sorted(slices.Values(s.poisons))
	if !slices.Equal(got, want) {
		s.t.Errorf("the dead letters are %v, want %v", got, want)
	}
}

// checkStories checks that the listed stories have the sizes that the predictions give them.
func (s *storm) checkStories(storyOf map[string]string) {
	sizes := map[string]int{}
	for _, story := range storyOf {
		if story != "" {
			sizes[story]++
		}
	}
	listed := map[string]int{}
	for _, story := range objects[schemas.Story](s.t, s.site, "stories") {
		listed[story.ID] = story.Documents
		for _, absorbed := range story.Merged {
			sizes[story.ID] += sizes[absorbed]
			delete(sizes, absorbed)
		}
	}
	if len(sizes) == 0 || !maps.Equal(sizes, listed) {
		s.t.Errorf("the predictions have %d stories, and %d are listed, or their sizes differ", len(sizes), len(listed))
	}
	s.t.Log("stories:", len(sizes))
}

// checkKnowledge checks that each worker that infers has the same knowledge base as a run without faults.
func (s *storm) checkKnowledge(calm site) {
	stats := func(at site) string { return at.run(s.t, "kb", "stats", "--json") }
	rules := func(at site) string { return at.run(s.t, "kb", "export", "--json") }

	wantStats := stats(calm)
	wantRules := rules(calm)
	if wantRules == rules(embeddedSite(s.t)) {
		s.t.Error("the articles add nothing to the rules, so a loss would not show; " +
			"use articles that the base was not mined from")
	}
	for _, w := range s.workers {
		if !w.runs("infer") {
			continue
		}
		if got := stats(w.site); got != wantStats {
			s.t.Errorf("the knowledge base has %s, and with no faults %s", got, wantStats)
		}
		if rules(w.site) != wantRules {
			s.t.Error("the rules differ from the rules of a run with no faults")
		}
	}
	s.t.Log("rules:", strings.Count(wantRules, "\n"))
}

// compareStories checks that the stories are those of a run without faults.
func (s *storm) compareStories(calm site) {
	list := func(at site) (lines []string) {
		for _, story := range objects[schemas.Story](s.t, at, "stories") {
			line, err := json.Marshal(story)
			check(s.t, err)
			lines = append(lines, string(line))
		}
		return lines
	}
	got := list(s.site)
	want := list(calm)
	if len(got) != len(want) {
		s.t.Errorf("there are %d stories, and with no faults %d", len(got), len(want))
	}
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			s.t.Errorf("story %d is\n%s\nand with no faults\n%s", i, got[i], want[i])
			return
		}
	}
}

// compareScores checks that the scores are those of a run without faults.
func (s *storm) compareScores(calm site) {
	got := objects[schemas.Score](s.t, s.site, "score")
	want := objects[schemas.Score](s.t, calm, "score")
	if !reflect.DeepEqual(got, want) || len(want) == 0 || want[0].CameTrue == 0 {
		s.t.Errorf("the scores are %+v, and with no faults %+v; they must be the same, and have some hits", got, want)
	}
}
