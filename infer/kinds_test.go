package infer_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ensue/infer"
	"ensue/internal/model"
	"ensue/internal/model/bundle"
)

// The toy comes in two kinds: one is ordered before the built-in kinds, and the other after them.
const earlyToy, lateToy = "early-toy", "late-toy"

func init() {
	model.Register(model.Kind{Name: earlyToy, Order: 0, Open: openToy})
	model.Register(model.Kind{Name: lateToy, Order: 100, Open: openToy})
}

// A toy is the least that a model of events can be. It expects the same lemmas after any document.
type toy struct {
	name   string
	lemmas []string
}

const toyRate = 0.1

func openToy(b *bundle.Bundle) (model.Model, error) {
	m := &toy{name: b.Name}
	err := b.Open(b.Kind, &m.lemmas)
	return m, err
}

func (m *toy) Info() model.Info { return model.Info{Name: m.name} }

func (m *toy) Start(string) (model.Runner, error) { return m, nil }

func (m *toy) Answer(questions []*model.Question) []*model.Answer {
	var answers []*model.Answer
	for _, q := range questions {
		answer := new(model.Answer)
		for _, lemma := range m.lemmas {
			if q.Stale[lemma] {
				continue
			}
			rate := toyRate
			if o := q.Opinions[model.Next]; o != nil {
				rate = o.Rate(lemma, rate)
			}
			guess := model.Guess{Lemma: lemma, Predicate: lemma + ".01", Chance: model.InSentence(rate)}
			answer.Guesses[model.Next] = append(answer.Guesses[model.Next], guess)
		}
		answers = append(answers, answer)
	}
	return answers
}

func writeToy(t *testing.T, kind string) (path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "toy.model")
	file := must(bundle.Encode(kind, bundle.Card{}, []string{"explode", "arrest", "sing"}, nil))
	if err := os.WriteFile(path, file, 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestANewKindPredictsAlone(t *testing.T) {
	p := must(infer.Open(writeToy(t, earlyToy)))
	d := events("test", blast)
	o := infer.Options{Rollout: 5, Candidates: []infer.Candidate{{Text: blast, Events: d.Events}}}
	got := must(p.Predict(d, base(), o))

	if !strings.HasPrefix(got.Model, earlyToy+"-") {
		t.Errorf("the model is %q", got.Model)
	}
	want := []string{"arrest", "sing"}
	if !slices.Equal(lemmas(got.Next), want) || got.Next[0].Text == "" {
		t.Errorf("next is %+v, want %v in words", got.Next, want)
	}
	if !slices.Equal(lemmas(got.Rollout), want) {
		t.Errorf("the rollout is %v, want %v", lemmas(got.Rollout), want)
	}
}

func TestABundledModelAdvisesANewKind(t *testing.T) {
	path := writeToy(t, earlyToy)
	d := events("test", blast)
	alone := must(must(infer.Open(path)).Predict(d, base(), infer.Options{}))
	advised := must(must(infer.Open("shem,"+path)).Predict(d, base(), infer.Options{}))

	if !strings.HasPrefix(advised.Model, alone.Model+"+shem-") {
		t.Errorf("the model is %q, want the toy first", advised.Model)
	}
	arrest := advised.Next[0]
	if arrest.Probability == alone.Next[0].Probability {
		t.Error("the adviser's opinion changed nothing")
	}
	if len(arrest.ObjectWords) == 0 || len(advised.Scenarios) == 0 {
		t.Errorf("the adviser added no words or no scenario: %+v", advised)
	}
}

func TestAModelThatCannotAdviseIsRefusedAsAPartner(t *testing.T) {
	_, err := infer.Open("shem," + writeToy(t, lateToy))
	if err == nil || !strings.Contains(err.Error(), "cannot advise") {
		t.Errorf("got %v", err)
	}
}

func TestAKindWithNoBundledModelIsNoDefault(t *testing.T) {
	if slices.Contains(infer.Kinds(), earlyToy) || strings.Contains(predictor().Name(), earlyToy) {
		t.Errorf("the kinds are %v, and the default is %s", infer.Kinds(), predictor().Name())
	}
}
