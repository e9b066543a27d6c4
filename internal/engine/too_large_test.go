package engine

import (
	"context"
	"encoding/base64"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ensue/internal/config"
	"ensue/internal/log/logtest"
	"ensue/schemas"
	"ensue/stages"
)

// noise returns a text of some length that hardly compresses.
func noise(seed uint64, length int) string {
	random := rand.New(rand.NewPCG(seed, 0))
	raw := make([]byte, length*3/4)
	for i := range raw {
		raw[i] = byte(random.Uint32())
	}
	return base64.StdEncoding.EncodeToString(raw)
}

func init() {
	stages.Register(stages.Kind[struct{}, *schemas.Document, *schemas.Prediction]{Name: "swell", Open: openSwell})
}

// openSwell opens a stage whose output is eight times the size of a long text, as an annotation is.
func openSwell(*stages.Env, struct{}) (stages.Stage[*schemas.Document, *schemas.Prediction], error) {
	swell := func(d *schemas.Document) (*schemas.Prediction, error) {
		if len(d.Text) < 1000 {
			return &schemas.Prediction{Header: d.Header, Note: d.ID}, nil
		}
		return &schemas.Prediction{Header: d.Header, Note: noise(1, 8*len(d.Text))}, nil
	}
	return stages.Each[*schemas.Document, *schemas.Prediction](swell), nil
}

// onSmallTopics runs a test on Kafka, with topics that an administrator has made with limits in bytes.
func onSmallTopics(t *testing.T, limits map[string]string, test func(harness)) {
	withAdmin(t, func(h harness, admin *logtest.Admin) {
		h.check(h.Read("test", []byte("stages: [{name: swell, from: documents, to: predictions, workers: 1}]")))
		for topic, limit := range limits {
			admin.Create(topic, 2, map[string]string{"max.message.bytes": limit, "retention.ms": "-1"})
		}
		test(h)
	})
}

const brokerDefault = "1048588"

func TestAnOutputThatIsTooLargeIsADeadLetter(t *testing.T) {
	limits := map[string]string{"documents": brokerDefault, "predictions": brokerDefault, "dead-letters": "100000"}
	onSmallTopics(t, limits, func(h harness) {
		long := article("long", noise(0, 250_000))
		notes := h.runFailing(slices.Insert(slices.Collect(stories(0, 6)), 3, schemas.Record(long))...)
		if len(notes) != 6 {
			h.Errorf("the other documents gave %d predictions, want 6", len(notes))
		}
		h.wantRecords(config.PredictionsTopic, 6)
		letters := h.wantLetters("long")
		if l := letters[0]; !strings.Contains(l.Reason, "max.message.bytes") || !l.Omitted {
			h.Errorf("the letter is %+v", l.DeadLetter)
		}
		h.mustRun(RunOptions{})

		h.with(func(p *Pipeline) {
			h.check(p.OpenLetters(h.Context(), letters, func(l Letter) error {
				var kept schemas.Document
				if err := schemas.Unmarshal(l.Value, &kept); err != nil || kept.Text != long.Text {
					h.Errorf("the letter's message has %d bytes: %v", len(l.Value), err)
				}
				return p.Retry(h.Context(), l)
			}))
		})
		h.runFailing()
		if again := h.wantLetters("long"); again[0].Ref == letters[0].Ref {
			h.Error("the retry did not reach the stage")
		}
	})
}

func TestAnInputThatIsTooLargeIsADeadLetterOrARefusal(t *testing.T) {
	onSmallTopics(t, map[string]string{"documents": "100000", "dead-letters": "100000"}, func(h harness) {
		notes := h.runFailing(article("a", "first"), article("long", noise(0, 250_000)), article("b", "second"))
		if got := slices.Compact(notes); !slices.Equal(got, []string{"a", "b"}) {
			h.Errorf("the predictions are %q", got)
		}
		l := h.wantLetters("long")[0]
		if l.Stage != config.SourceName || !strings.Contains(l.Reason, "max.message.bytes") {
			h.Errorf("the letter is %+v", l.DeadLetter)
		}

		p, _ := h.follow(RunOptions{Source: From(stories(0, 0))})
		err := p.Impatiently(h.Context(), func(ctx context.Context) error {
			return p.Send(ctx, []schemas.Record{article("posted", noise(2, 250_000))})
		})
		if !errors.Is(err, ErrTooLarge) {
			h.Errorf("the request gave %v", err)
		}
		h.wantLetters("long")
	})
}
