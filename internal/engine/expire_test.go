package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"ensue/internal/config"
	"ensue/schemas"
	"ensue/stages"
)

func init() {
	stages.Register(stages.Kind[struct{}, *schemas.Document, *schemas.Annotation]{Name: "gloss", Open: openGloss})
	stages.Register(stages.Kind[struct{}, *schemas.Annotation, *schemas.Prediction]{Name: "gist", Open: openGist})
	stages.Register(stages.Kind[struct{}, *stages.None, *stages.None]{Name: "index", Open: openIndex})
}

func openGloss(*stages.Env, struct{}) (stages.Stage[*schemas.Document, *schemas.Annotation], error) {
	gloss := func(d *schemas.Document) (*schemas.Annotation, error) { return &schemas.Annotation{Document: *d}, nil }
	return stages.Each[*schemas.Document, *schemas.Annotation](gloss), nil
}

func openGist(*stages.Env, struct{}) (stages.Stage[*schemas.Annotation, *schemas.Prediction], error) {
	gist := func(a *schemas.Annotation) (*schemas.Prediction, error) {
		return &schemas.Prediction{Header: a.Header, Note: a.Text}, nil
	}
	return stages.Each[*schemas.Annotation, *schemas.Prediction](gist), nil
}

// openIndex opens a stage whose state would be rebuilt from the annotations.
func openIndex(env *stages.Env, _ struct{}) (stages.Stage[*stages.None, *stages.None], error) {
	stages.Follow(env, config.AnnotationsTopic, nil, func([]*schemas.Annotation, []byte) error { return nil })
	return stages.NoInput[*stages.None]{}, nil
}

// onChain runs a test on each kind of log, with documents that become annotations and then predictions.
// Annotations are past their retention after an hour.
func onChain(t *testing.T, moreStages string, test func(harness)) {
	const file = `retention: 1h
stages:
  - {name: gloss, from: documents, to: annotations}
  - {name: gist, from: annotations, to: predictions}
  - {name: join, from: documents, to: pairs}
`
	onEachLog(t, func(h harness) {
		h.check(h.Read("test", []byte(file+moreStages)))
		test(h)
	})
}

// expireAfter does what a run would do to the topics after some time.
func (h harness) expireAfter(wait time.Duration) {
	h.with(func(p *Pipeline) {
		for _, topic := range p.allTopics() {
			h.check(p.expireTopic(h.Context(), topic, time.Now().Add(wait)))
		}
	})
}

// wantHeld checks how many records some topics hold. Want is like "documents=5 annotations=0".
func (h harness) wantHeld(want string) {
	h.Helper()
	var use schemas.DiskUse
	h.with(func(p *Pipeline) {
		var err error
		use, err = p.DiskUse(h.Context())
		h.check(err)
	})
	var got []string
	for _, size := range use.Topics {
		got = append(got, fmt.Sprint(size.Topic, "=", size.Records))
	}
	for count := range strings.FieldsSeq(want) {
		if !slices.Contains(got, count) {
			h.Errorf("the topics hold %v, want %s", got, count)
		}
	}
}

func TestOnlyWhatCanBeMadeAgainExpires(t *testing.T) {
	onChain(t, "", func(h harness) {
		h.mustRun(RunOptions{Source: From(stories(0, 5))})
		h.expireAfter(time.Minute)
		h.wantHeld("annotations=5")
		h.expireAfter(1000 * time.Hour)
		h.wantHeld("documents=5 annotations=0 predictions=5 pairs=5")
		h.Keep = 2 * time.Hour
		h.expireAfter(3 * time.Hour)
		h.wantHeld("documents=0 predictions=0 pairs=5")
	})
}

func TestARunExpires(t *testing.T) {
	onChain(t, "", func(h harness) {
		h.Retention = time.Millisecond
		h.follow(RunOptions{Source: From(stories(0, 5))})
		h.eventually("the predictions", func() bool { return len(h.tail(config.PredictionsTopic)) == 5 })
		h.eventually("the annotations to expire", func() bool { return len(h.tail(config.AnnotationsTopic)) == 0 })
		h.wantHeld("documents=5")
	})
}

func TestNothingExpiresUnread(t *testing.T) {
	onChain(t, "", func(h harness) {
		h.Keep = time.Hour
		h.send(stories(0, 5))
		for _, step := range [][2]string{
			{config.SourceName, "documents=5"},
			{"gloss", "documents=5 annotations=5"},
			{"join", "documents=0 annotations=5"},
			{"gist", "annotations=0"},
		} {
			notes := h.mustRun(RunOptions{Stages: []string{step[0]}})
			if step[0] == "gist" && len(notes) != 5 {
				h.Errorf("the last stage gave %d predictions, want 5", len(notes))
			}
			h.expireAfter(2 * time.Hour)
			h.wantHeld(step[1])
		}
	})
}

func TestASinkHoldsWhatItHasNotSent(t *testing.T) {
	onChain(t, "", func(h harness) {
		h.check(h.Read("test", fmt.Appendf(nil, "{keep: 1h, sinks: [{name: out, jsonl: %q}]}", h.Data+"/out.jsonl")))
		h.mustRun(RunOptions{Source: From(stories(0, 5))})
		h.mustRun(RunOptions{Stages: []string{"gloss", "gist", "join"}, Source: From(stories(5, 8))})
		h.expireAfter(2 * time.Hour)
		h.wantHeld("documents=0 predictions=3")
	})
}

func TestImportedAnnotationsAreKept(t *testing.T) {
	onChain(t, "", func(h harness) {
		h.Kafka.Partitions = 1
		h.mustRun(RunOptions{Source: From(stories(0, 3))})
		gold := &schemas.Annotation{Document: *article("gold", "It was annotated by hand.")}
		gold.Annotator = "a person"
		h.mustRun(RunOptions{Source: From(slices.Values([]schemas.Record{gold}))})
		h.expireAfter(1000 * time.Hour)
		h.wantHeld("annotations=1")
		h.Keep = 10 * time.Hour
		h.expireAfter(9 * time.Hour)
		h.wantHeld("annotations=1")
		h.expireAfter(11 * time.Hour)
		h.wantHeld("annotations=0")
	})
}

func TestATopicThatStateIsRebuiltFromIsKept(t *testing.T) {
	onChain(t, "  - {name: index}", func(h harness) {
		h.mustRun(RunOptions{Source: From(stories(0, 5))})
		// The process that expires has not opened the stage that follows the topic.
		h.expireAfter(1000 * time.Hour)
		h.wantHeld("annotations=5")
		h.Topics = []config.Topic{{Name: config.AnnotationsTopic, Retention: time.Hour}}
		h.expireAfter(2 * time.Hour)
		h.wantHeld("annotations=0")
	})
}

func TestAStageThatAReplayLeftOutHoldsNothing(t *testing.T) {
	onChain(t, "", func(h harness) {
		h.Keep = time.Hour
		replay := func(ctx context.Context, o ReplayOptions) (err error) {
			h.with(func(p *Pipeline) { _, err = p.Replay(ctx, o) })
			return err
		}
		h.check(replay(h.Context(), ReplayOptions{Stages: []string{"gloss"}, Source: From(stories(0, 5))}))
		h.expireAfter(2 * time.Hour)
		h.wantHeld("documents.backfill=0 annotations.backfill=0")

		// These are for every stage, and only one has read them.
		h.mustRun(RunOptions{Backfill: true, Stages: []string{"gloss"}, Source: From(stories(5, 9))})
		h.expireAfter(2 * time.Hour)
		h.wantHeld("documents.backfill=4 annotations.backfill=4")
	})
}

func TestPruneSparesWhatIsNewOrUnread(t *testing.T) {
	onChain(t, "", func(h harness) {
		h.mustRun(RunOptions{Source: From(stories(0, 5))})
		h.mustRun(RunOptions{Stages: []string{"gloss", "join"}, Source: From(stories(5, 8))})
		// Kafka's times are whole milliseconds.
		time.Sleep(2 * time.Millisecond)
		before := time.Now().Truncate(time.Millisecond)
		h.mustRun(RunOptions{Stages: []string{"gloss", "join"}, Source: From(stories(8, 10))})
		h.with(func(p *Pipeline) {
			removals, err := p.PlanPrune(h.Context(), before)
			h.check(err)
			h.wantHeld("documents=10")
			var got []string
			for _, r := range removals {
				got = append(got, fmt.Sprint(r.Topic, " ", r.Records, r.UnreadBy))
				if r.Bytes <= 0 || r.Newest.Before(r.Oldest) || !r.Newest.Before(before) {
					h.Errorf("the removal is %+v", r)
				}
				h.check(p.Remove(h.Context(), r))
			}
			want := []string{"annotations 5 [gist]", "documents 8 []", "predictions 5 []"}
			if !slices.Equal(got, want) {
				h.Errorf("the plan is %q, want %q", got, want)
			}
		})
		h.wantHeld("documents=2 annotations=5 predictions=0 pairs=10")
	})
}

func TestPruneFreesTheDisk(t *testing.T) {
	h := harness{t, stages.Config{Data: t.TempDir(), Knowledge: "none"}}
	h.check(h.Read("test", []byte("stages: [{name: join, from: documents, to: pairs}]")))
	var docs []schemas.Record
	for i := range 160 {
		docs = append(docs, article(fmt.Sprint(i), "cause effect "+noise(uint64(i), 250_000)))
	}
	h.mustRun(RunOptions{Source: From(slices.Values(docs))})
	full, err := folderSize(h.Data)
	h.check(err)
	h.with(func(p *Pipeline) {
		removals, err := p.PlanPrune(h.Context(), time.Now())
		h.check(err)
		h.check(p.Remove(h.Context(), removals[0]))
	})
	pruned, err := folderSize(h.Data)
	h.check(err)
	if pruned > full/4 {
		t.Errorf("the folder had %d bytes, and has %d once pruned", full, pruned)
	}
}
