package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"ensue/internal/config"
	"ensue/schemas"
	"ensue/stages"
)

type tallyOptions struct {
	Wait time.Duration `yaml:"wait"`
}

// tally counts documents, and notes the count in each prediction. It fails on the text "fail", after
// counting it. Once it has had no document for a time, it gives a prediction with the id "total".
type tally struct {
	env    *stages.Env
	wait   time.Duration
	counts *stages.Table[int]
}

func init() {
	stages.Register(stages.Kind[tallyOptions, *schemas.Document, *schemas.Prediction]{
		Name:  "tally",
		Alone: true,
		Open: func(env *stages.Env, o tallyOptions) (stages.Stage[*schemas.Document, *schemas.Prediction], error) {
			counts, err := stages.OpenTable[int](env, "counts")
			return &tally{env: env, wait: o.Wait, counts: counts}, err
		},
	})
}

func (s *tally) Process(_ context.Context, in []*schemas.Document) (out []*schemas.Prediction, err error) {
	for _, d := range in {
		n, _ := s.counts.Get("all")
		s.counts.Put("all", n+1)
		if d.Text == "fail" {
			return nil, errors.New("told to fail")
		}
		s.env.SetTimer("total", s.env.Now().Add(s.wait))
		out = append(out, &schemas.Prediction{Header: d.Header, Note: fmt.Sprintf("%03d", n+1)})
	}
	return out, nil
}

func (s *tally) Wake(_ context.Context, key string) ([]*schemas.Prediction, error) {
	n, _ := s.counts.Get("all")
	return []*schemas.Prediction{{Header: schemas.Header{ID: key}, Note: fmt.Sprintf("%03d", n)}}, nil
}

// withTally returns a harness whose only stage is a tally that gives its total after a wait.
func (h harness) withTally(wait string) harness {
	const file = "stages: [{name: tally, from: documents, to: predictions, options: {wait: %s}}]"
	h.check(h.Read("test", fmt.Appendf(nil, file, wait)))
	return h
}

// totals returns the count that the tally stage gave each time that its timer woke it.
func (h harness) totals() (notes []string) {
	for _, record := range h.tail(config.PredictionsTopic) {
		if record.Head().ID == "total" {
			notes = append(notes, record.(*schemas.Prediction).Note)
		}
	}
	return notes
}

func TestStateSurvivesALostDiskAndAFailedBatch(t *testing.T) {
	onEachLog(t, func(h harness) {
		h = h.withTally("1h")
		var counts, want []string
		for round := range 3 {
			docs := slices.Collect(stories(40*round, 40*round+40))
			docs = slices.Insert(docs, 20, schemas.Record(article(fmt.Sprint("bad", round), "fail")))
			notes, err := h.run(h.Context(), RunOptions{Source: From(slices.Values(docs))})
			if !errors.Is(err, ErrDeadLetters) {
				h.Fatalf("the run ended with %v", err)
			}
			counts = append(counts, notes...)
			if round == 1 {
				h.check(os.RemoveAll(filepath.Join(h.Data, "state")))
			}
		}
		for n := range 120 {
			want = append(want, fmt.Sprintf("%03d", n+1))
		}
		if !slices.Equal(counts, want) || len(h.totals()) > 0 {
			h.Errorf("got the counts %q and the totals %q, want 1 to 120 and no total", counts, h.totals())
		}
	})
}

func TestAFiniteRunFiresTheTimersThatAreDue(t *testing.T) {
	onEachLog(t, func(h harness) {
		h = h.withTally("0")
		h.mustRun(RunOptions{Source: From(stories(0, 10))})
		if totals := h.totals(); !slices.Contains(totals, "010") {
			h.Errorf("the totals are %q", totals)
		}
	})
}

func TestATimerOutlivesItsProcess(t *testing.T) {
	onEachLog(t, func(h harness) {
		h = h.withTally("2s")
		h.mustRun(RunOptions{Source: From(stories(0, 10))})
		h.check(os.RemoveAll(filepath.Join(h.Data, "state")))
		h.follow(RunOptions{})
		h.eventually("the timer", func() bool { return slices.Contains(h.totals(), "010") })
	})
}
