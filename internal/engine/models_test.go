package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ensue/infer"
	"ensue/infer/forecast"
	"ensue/internal/config"
	"ensue/internal/model/bundle"
	"ensue/internal/model/bundled"
	"ensue/schemas"
	"ensue/stages"
)

func init() {
	stages.Register(stages.Kind[struct{}, *schemas.Document, *schemas.Events]{
		Name: "words",
		Open: func(*stages.Env, struct{}) (stages.Stage[*schemas.Document, *schemas.Events], error) {
			return stages.Each[*schemas.Document, *schemas.Events](eventsOfTitle), nil
		},
	})
}

// eventsOfTitle takes each word of a title for a sentence with one event.
func eventsOfTitle(d *schemas.Document) (*schemas.Events, error) {
	out := &schemas.Events{Header: d.Header}
	slot := schemas.Slot{Type: "ARG"}
	for i, w := range strings.Fields(d.Title) {
		sense := w + ".01"
		hash := fmt.Sprintf("%.12s%04x", d.Hash, i)
		out.Sentences = append(out.Sentences, schemas.Gist{Hash: hash, Words: []string{w}})
		out.Events = append(out.Events, schemas.Event{
			Unit: sense, Predicate: sense, Roleset: sense, Lemma: w, Word: w, Text: w, Sentence: i,
			Modality: schemas.Asserted, Sentiment: "NEU", Form: "active", Subject: slot, Object: slot,
		})
	}
	return out, nil
}

// withInfer returns a harness with the stages words and infer, and with more lines for its pipeline file.
func (h harness) withInfer(more string) harness {
	const file = `stages:
  - {name: words, from: documents, to: events}
  - {name: infer, from: events, to: predictions}
`
	h.Device = "cpu"
	h.check(h.Read("test", []byte(file+more)))
	return h
}

// knitting returns news that the bundled model cannot foresee.
func knitting(from, to int) (docs []schemas.Record) {
	for i := from; i < to; i++ {
		docs = append(docs, titled(i, "arrest knit simmer"))
	}
	return docs
}

func titled(n int, title string) *schemas.Document {
	d := article(fmt.Sprint(n), fmt.Sprint(n))
	d.Title = title
	return d
}

func TestAWorkerElsewhereSwapsModelsAndDropsNothing(t *testing.T) {
	b, err := bundled.Read("knowsemlm", "knowsemlm")
	if err != nil {
		t.Fatal(err)
	}
	file, err := bundled.File("knowsemlm")
	if err != nil {
		t.Fatal(err)
	}
	// A frame that zstd passes over gives the same weights another name.
	skippableFrame := []byte{0x50, 0x2a, 0x4d, 0x18, 0, 0, 0, 0}
	file = slices.Concat(file, skippableFrame)
	name := bundle.Name(b.Kind, file)
	onEachLog(t, func(h harness) {
		h = h.withInfer("")
		worker := h
		if len(h.Kafka.Brokers) > 0 {
			worker.Data = h.TempDir()
		}
		predictions := make(chan *schemas.Prediction, 1)
		p, _ := worker.follow(RunOptions{Print: func(p *schemas.Prediction) error {
			predictions <- p
			return nil
		}})
		// await sends documents until a model answers. Each document must give its prediction.
		sent := 0
		await := func(model string) {
			h.eventually(model, func() bool {
				sent++
				h.check(p.publish(h.Context(), config.DocumentsTopic, titled(sent, "arrest charge")))
				got := <-predictions
				if got.ID != fmt.Sprint(sent) {
					h.Fatalf("document %d gave the prediction of %s", sent, got.ID)
				}
				return strings.HasPrefix(got.Model, model+"+shem-")
			})
		}
		await(b.Name)
		h.with(func(p *Pipeline) {
			path := filepath.Join(h.TempDir(), "mine")
			h.check(os.WriteFile(path, file, 0o600))
			_, err := p.Models().Promote(h.Context(), path)
			h.check(err)
			await(name)
			_, err = p.Models().Rollback(h.Context())
			h.check(err)
			await(b.Name)
			if _, err := p.Models().Rollback(h.Context()); err == nil {
				h.Error("a second rollback was accepted")
			}
			if _, err := p.Models().Promote(h.Context(), "annotator"); err == nil {
				h.Error("the annotator was promoted")
			}
		})
	})
}

func TestOnlyABetterModelIsPromoted(t *testing.T) {
	t.Parallel()
	h := harness{t, stages.Config{Data: t.TempDir(), Knowledge: "none"}}
	h = h.withInfer("train: {documents: 100, most: 1000, hold_out: 0.5, scratch: true, epochs: 20}")
	for _, step := range []struct{ from, to, published int }{{0, 99, 0}, {99, 100, 1}, {100, 199, 1}, {199, 200, 2}} {
		news := slices.Values(knitting(step.from, step.to))
		h.mustRun(RunOptions{Stages: []string{"words", config.TrainName}, Source: From(news)})
		h.with(func(p *Pipeline) {
			published, inUse, err := p.Models().List(t.Context())
			h.check(err)
			if len(published) != step.published {
				t.Fatalf("after %d documents %d models are published, want %d", step.to, len(published), step.published)
			}
			// The first model learns all there is, so the second model cannot beat it.
			for _, m := range published {
				isFirst := m.Trial.Seen == 100
				isInUse := inUse[0] == m.ID
				if m.Trial.Won != isFirst || isInUse != isFirst || m.Trial.HeldOut != int(m.Trial.Seen)/2 {
					t.Errorf("%s had the trial %+v, and %s is in use", m.ID, m.Trial, inUse[0])
				}
				if gain := m.Trial.Gain; gain == nil || (gain.Low > 0) != isFirst {
					t.Errorf("%s had the gain %+v", m.ID, gain)
				}
			}
		})
	}
}

func TestARateModelIsPromotedBesideTheModelsOfEvents(t *testing.T) {
	t.Parallel()
	h := harness{t, stages.Config{Data: t.TempDir(), Knowledge: "none"}}.withInfer("")
	b, err := bundled.Read(forecast.Kind, forecast.Kind)
	h.check(err)
	file, err := bundle.Encode(b.Kind, bundle.Card{Command: "again"}, b.Meta, b.Tensors)
	h.check(err)
	path := filepath.Join(t.TempDir(), "other.model")
	h.check(os.WriteFile(path, file, 0o600))
	h.with(func(p *Pipeline) {
		name, err := p.Models().Promote(t.Context(), path)
		h.check(err)
		paths, err := p.Models().InUse(t.Context(), forecast.Kind)
		h.check(err)
		f, err := forecast.Open(paths[0], "cpu")
		h.check(err)
		ofEvents, err := p.Models().InUse(t.Context())
		h.check(err)
		if f.Name != name || name == b.Name || !slices.Equal(ofEvents, infer.Kinds()) {
			t.Errorf("after the promotion of %s, %s and %v are in use", name, f.Name, ofEvents)
		}
	})
}
