package eval

import (
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"go.yaml.in/yaml/v4"

	"ensue/internal/eval/trial"
	"ensue/internal/model/annotator"
	"ensue/internal/model/bundle"
	"ensue/internal/model/bundled"
	"ensue/internal/model/similar"
	"ensue/internal/nn/device"
	"ensue/mine"
	"ensue/preprocess"
	"ensue/schemas"
)

// These tests fail if a bundled model is broken or has been retrained badly. Both of their files in testdata are
// made up and model-labelled. Each floor is a little under the score of the bundled models, which "go test -v" prints.
// Raise a floor when a model gets better.

// A madeUpStory is a short article and its labels.
type madeUpStory struct {
	Title, Text       string
	Scenarios, Events []string
}

func (s madeUpStory) document() *schemas.Document {
	return &schemas.Document{Header: schemas.Header{ID: s.Title}, Title: s.Title, Text: s.Text}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var (
	madeUpNews = sync.OnceValue(func() (stories []madeUpStory) {
		err := yaml.Unmarshal(must(os.ReadFile("testdata/made-up-news.yaml")), &stories)
		return must(stories, err)
	})
	bundledAnnotator = sync.OnceValues(func() (*preprocess.Annotator, error) { return preprocess.Open("") })
	bundledKnowledge = sync.OnceValue(func() *mine.Knowledge { return must(mine.Load("")) })
	bundledJudge     = sync.OnceValue(func() *Judge { return openJudge("") })
)

func openJudge(models string) *Judge {
	return must(Open(device.CPU, models, bundledKnowledge(), bundledAnnotator))
}

func readStory(s madeUpStory) *schemas.Events {
	return must(bundledJudge().readDocuments(s.document()))[0]
}

func atLeast(t *testing.T, what string, score, floor float64) {
	t.Helper()
	t.Logf("%s: %.3f, with a floor of %.3f", what, score, floor)
	if !(score >= floor) {
		t.Errorf("%s has fallen to %.3f; the floor is %.3f", what, score, floor)
	}
}

func figureOf(t *testing.T, figures []Figure, system, measure string) float64 {
	t.Helper()
	i := slices.IndexFunc(figures, func(f Figure) bool { return f.System == system && f.Measure == measure })
	if i < 0 {
		t.Fatalf("there is no figure %q for the system %q", measure, system)
	}
	return figures[i].Value
}

func TestTheBundledAnnotatorFindsTheEvents(t *testing.T) {
	t.Parallel()
	var labelled, found float64
	for _, story := range madeUpNews() {
		events := readStory(story).Events
		for _, label := range story.Events {
			labelled++
			if slices.ContainsFunc(events, func(e schemas.Event) bool { return fitsLabel(e, label) }) {
				found++
			} else {
				t.Logf("not found: %s", label)
			}
		}
	}
	atLeast(t, "the share of events found", found/labelled, 0.8)
}

func fitsLabel(e schemas.Event, label string) bool {
	want := splitFields(label)
	for i, got := range []string{e.Lemma, e.Subject.Word, e.Object.Word} {
		if want[i] != "" && !strings.EqualFold(got, want[i]) {
			return false
		}
	}
	return true
}

func TestTheBundledModelsBeatFrequency(t *testing.T) {
	t.Parallel()
	// Each model is also scored alone, since its partner could hide its faults.
	floors := []struct {
		models string
		recall map[Cut]float64
	}{
		{"", map[Cut]float64{Next: 0.43, Missing: 0.47}},
		{KnowSemLM, map[Cut]float64{Next: 0.40, Missing: 0.47}},
		{SHEM, map[Cut]float64{Next: 0.27, Missing: 0.36}},
	}
	const everySentence = 10
	const leastLead = 0.15
	cutNames := map[Cut]string{Next: "next", Missing: "missing"}
	riddles := map[Cut][]riddle{}
	for cut := range cutNames {
		for _, story := range madeUpNews() {
			more := must(cut.riddles(story.document(), everySentence, bundledJudge().readDocuments))
			riddles[cut] = append(riddles[cut], more...)
		}
	}
	for _, f := range floors {
		j := openJudge(f.models)
		for cut, floor := range f.recall {
			var s Sheet
			for _, r := range riddles[cut] {
				j.scoreRecall(&s, r, cut.list(must(j.predict(r.given, trial.Top))))
			}
			what := "the recall of " + cutNames[cut] + " by " + j.Name()
			recall := figureOf(t, s.Figures(), Model, freshRecall)
			frequency := figureOf(t, s.Figures(), Frequency, freshRecall)
			atLeast(t, what, recall, floor)
			atLeast(t, what+" less the frequency baseline's", recall-frequency, leastLead)
		}
	}
}

func TestTheBundledModelsNameTheScenario(t *testing.T) {
	t.Parallel()
	right := 0.0
	for _, story := range madeUpNews() {
		scenarios := must(bundledJudge().predict(readStory(story), 1)).Scenarios
		if len(scenarios) > 0 && slices.Contains(story.Scenarios, scenarios[0].Frame) {
			right++
		} else {
			t.Logf("%s: got %v, want one of %v", story.Title, scenarios, story.Scenarios)
		}
	}
	atLeast(t, "the share of top scenarios that are right", right/float64(len(madeUpNews())), 0.8)
}

func TestTheBundledSimilarityPrefersParaphrases(t *testing.T) {
	t.Parallel()
	base := must(bundled.Open(annotator.Kind, "", annotator.Open))
	m := must(bundled.Open(similar.Kind, "", func(b *bundle.Bundle) (*similar.Model, error) {
		return similar.Open(b, func() (*annotator.Model, error) { return base, nil })
	}))
	figures, _, err := Similarity(m, base.Reader, string(must(os.ReadFile("testdata/made-up-pairs.txt"))))
	if err != nil {
		t.Fatal(err)
	}
	atLeast(t, "the accuracy of the whole score", figureOf(t, figures, Model, accuracy), 0.9)
	// The whole score leans on the annotator's words, so it would hide a fault in the model's own vectors.
	atLeast(t, "the accuracy of the vectors", figureOf(t, figures, Model, "cosine_"+accuracy), 0.9)
}
