package train

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"ensue/infer"
	"ensue/mine"
	"ensue/schemas"
)

var scripts = [][]string{
	{"rob", "flee", "arrest", "charge"},
	{"sail", "sink", "search", "rescue"},
	{"campaign", "vote", "count", "win"},
}

// tellStory has a sentence for each lemma, and each event leads to the next.
func tellStory(id int, lemmas ...string) *schemas.Events {
	d := &schemas.Events{Header: schemas.Header{ID: fmt.Sprint(id)}}
	for i, lemma := range lemmas {
		d.Sentences = append(d.Sentences, schemas.Gist{
			Span:  schemas.Span{Start: 10 * i, End: 10*i + 9},
			Hash:  fmt.Sprintf("%x", 10*id+i),
			Words: []string{lemma},
		})
		d.Events = append(d.Events, schemas.Event{
			Unit:      lemma + ".01",
			Predicate: lemma + ".01",
			Lemma:     lemma,
			Word:      lemma,
			Form:      "active",
			Sentence:  i,
		})
		if i > 0 {
			d.Links = append(d.Links, schemas.Link{Cause: i - 1, Effect: i, Connective: "so"})
		}
	}
	return d
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// save takes the results of a trainer, and returns the path of a file with the bundle.
func save(t *testing.T, file []byte, err error) string {
	t.Helper()
	check(t, err)
	path := filepath.Join(t.TempDir(), "model")
	check(t, os.WriteFile(path, file, 0o600))
	return path
}

func each(docs []*schemas.Events) Corpus {
	return func(yield func(*schemas.Events, error) bool) {
		for _, d := range docs {
			if !yield(d, nil) {
				return
			}
		}
	}
}

func scriptOptions(t *testing.T) KnowSemLMOptions {
	o := KnowSemLMOptions{Options: Options{Seed: 1, Rate: 0.03}, Width: 16, State: 16, Epochs: 40}
	r := rand.New(rand.NewPCG(1, 1))
	for id := range 400 {
		o.News = append(o.News, tellStory(id, scripts[r.IntN(len(scripts))]...))
	}
	base, err := Knowledge(each(o.News), Options{})
	o.Knowledge, err = mine.Load(save(t, base, err))
	check(t, err)
	return o
}

func TestKnowSemLMLearnsScripts(t *testing.T) {
	for name, change := range map[string]func(*KnowSemLMOptions){
		"default":   func(*KnowSemLMOptions) {},
		"paper":     func(o *KnowSemLMOptions) { o.Paper = true },
		"FES-RNNLM": func(o *KnowSemLMOptions) { o.Paper, o.Knowledge = true, nil },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o := scriptOptions(t)
			k := o.Knowledge
			change(&o)
			file, err := KnowSemLM(t.Context(), o)
			p, err := infer.Open(save(t, file, err))
			check(t, err)
			for _, s := range scripts {
				got, err := p.Predict(tellStory(999, s[:3]...), k, infer.Options{})
				check(t, err)
				if got.Next[0].Lemma != s[3] || got.Next[0].Probability < 0.4 {
					t.Errorf("after %v comes %+v", s[:3], got.Next[0])
				}
				got, err = p.Predict(tellStory(999, s[0], s[1], s[3]), k, infer.Options{})
				check(t, err)
				missing := got.Missing[0]
				// The paper's network does not read the sentence after a gap, so it may misplace the event.
				wellPlaced := o.Paper || missing.After == 1 && missing.Offset == 20
				if missing.Lemma != s[2] || !wellPlaced {
					t.Errorf("%v without %s misses %+v", s, s[2], missing)
				}
			}
		})
	}
}

func TestTheBilinearModelLearnsWhatComesNext(t *testing.T) {
	o := scriptOptions(t)
	o.Bilinear = true
	o.Knowledge = nil
	file, err := KnowSemLM(t.Context(), o)
	path := save(t, file, err)
	for _, s := range scripts {
		if got := next(t, path, s[:3]...); got != s[3] {
			t.Errorf("after %v comes %s", s[:3], got)
		}
	}
}

// next returns the lemma that a model expects most after some events.
func next(t *testing.T, model string, lemmas ...string) string {
	t.Helper()
	p, err := infer.Open(model)
	check(t, err)
	k, err := mine.Load("none")
	check(t, err)
	got, err := p.Predict(tellStory(999, lemmas...), k, infer.Options{})
	check(t, err)
	return got.Next[0].Lemma
}

func TestFineTuningAddsToWhatAModelKnows(t *testing.T) {
	o := scriptOptions(t)
	o.Knowledge = nil
	file, err := KnowSemLM(t.Context(), o)
	o.Init = save(t, file, err)
	o.News = o.News[:60]
	if _, err := KnowSemLM(t.Context(), o); err == nil {
		t.Error("a model changed its sizes")
	}
	for id := range 200 {
		o.News = append(o.News, tellStory(id, "mix", "bake", "eat"))
	}
	o.Width, o.State = 0, 0
	o.Epochs = 20
	o.Rate = 0.01
	file, err = KnowSemLM(t.Context(), o)
	path := save(t, file, err)
	if got := next(t, path, "mix", "bake"); got != "eat" {
		t.Errorf("in the new script it predicts %s", got)
	}
	if got := next(t, path, "sail", "sink"); got != "search" {
		t.Errorf("in an old script it predicts %s", got)
	}
}

func TestAnInterruptedRunResumesToTheSameModel(t *testing.T) {
	o := scriptOptions(t)
	o.Epochs = 6
	want, err := KnowSemLM(t.Context(), o)
	check(t, err)

	ctx, interrupt := context.WithCancel(t.Context())
	steps := 0
	o.Checkpoint = filepath.Join(t.TempDir(), "checkpoint")
	o.Progress = func(step, _ int, _ float64) {
		steps++
		if step != steps {
			t.Errorf("step %d came as number %d", step, steps)
		} else if step == 3 {
			interrupt()
		}
	}
	if _, err := KnowSemLM(ctx, o); !errors.Is(err, context.Canceled) {
		t.Fatalf("the interrupted run ended with %v", err)
	}
	got, err := KnowSemLM(t.Context(), o)
	check(t, err)
	if !bytes.Equal(got, want) {
		t.Error("the resumed run gave another model")
	}
	o.Seed++
	if _, err := KnowSemLM(t.Context(), o); err == nil {
		t.Error("a run with another seed took the checkpoint")
	}
}

func TestTooLittleTextIsRefused(t *testing.T) {
	o := KnowSemLMOptions{News: []*schemas.Events{tellStory(1, "sail")}, Epochs: 1}
	if _, err := KnowSemLM(t.Context(), o); err == nil {
		t.Error("one event trained a model")
	}
}
