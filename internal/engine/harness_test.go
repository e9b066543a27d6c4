package engine

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"iter"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"ensue/internal/config"
	"ensue/internal/log/logtest"
	"ensue/mine"
	"ensue/schemas"
	"ensue/stages"
)

// hooks lets each test act inside the echo stage. It maps a test's data folder to a func(*schemas.Document).
var hooks sync.Map

type hookOptions struct {
	Hook string `yaml:"hook"`
}

func init() {
	stages.Register(stages.Kind[hookOptions, *schemas.Document, *schemas.Prediction]{Name: "echo", Open: openEcho})
	stages.Register(stages.Kind[struct{}, *schemas.Document, *schemas.Pairs]{Name: "join", Open: openJoin})
}

// openEcho opens a stage that calls the test's hook, and then copies a text to the note of a prediction.
func openEcho(_ *stages.Env, o hookOptions) (stages.Stage[*schemas.Document, *schemas.Prediction], error) {
	echo := func(d *schemas.Document) (*schemas.Prediction, error) {
		if hook, ok := hooks.Load(o.Hook); ok {
			hook.(func(*schemas.Document))(d)
		}
		return &schemas.Prediction{Header: d.Header, Published: d.Published, Note: d.Text}, nil
	}
	return stages.Each[*schemas.Document, *schemas.Prediction](echo), nil
}

// openJoin opens a stage that takes the first two words of a text for a cause and its effect.
func openJoin(*stages.Env, struct{}) (stages.Stage[*schemas.Document, *schemas.Pairs], error) {
	join := func(d *schemas.Document) (*schemas.Pairs, error) {
		words := strings.Fields(d.Text + " no words")
		pair := schemas.Pair{
			Cause:    schemas.Pattern{Predicate: words[0]},
			Effect:   schemas.Pattern{Predicate: words[1]},
			Sentence: fmt.Sprintf("%x", crc32.ChecksumIEEE([]byte(d.ID))),
		}
		return &schemas.Pairs{Header: d.Header, Pairs: []schemas.Pair{pair}}, nil
	}
	return stages.Each[*schemas.Document, *schemas.Pairs](join), nil
}

// A harness is a test with the settings of a pipeline. Each of its methods opens the pipeline anew, as a command does.
type harness struct {
	testing.TB
	stages.Config
}

// onEachLog runs a test on each kind of log, with the stages echo and join in that order.
func onEachLog(t *testing.T, test func(harness)) {
	const file = `stages:
  - {name: echo, from: documents, to: predictions, workers: 4, batch: 3, options: {hook: %q}}
  - {name: join, from: documents, to: pairs}`
	logtest.Each(t, func(t *testing.T, brokers []string, prefix string) {
		h := harness{t, stages.Config{
			Data:      t.TempDir(),
			Knowledge: "none",
			Kafka:     config.Kafka{Brokers: brokers, Prefix: prefix, Partitions: 3, Replication: 1},
		}}
		h.check(h.Read("test", fmt.Appendf(nil, file, h.Data)))
		test(h)
	})
}

func (h harness) check(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

// with opens the pipeline for as long as f runs.
func (h harness) with(f func(*Pipeline)) {
	h.Helper()
	p, err := Open(h.Context(), h.Config)
	h.check(err)
	defer func() { h.check(p.Close()) }()
	f(p)
}

// run returns the notes of the predictions, sorted.
func (h harness) run(ctx context.Context, o RunOptions) (notes []string, err error) {
	o.Print = func(p *schemas.Prediction) error {
		notes = append(notes, p.Note)
		return nil
	}
	h.with(func(p *Pipeline) { err = p.Run(ctx, o) })
	slices.Sort(notes)
	return notes, err
}

// mustRun is run for a run that must succeed.
func (h harness) mustRun(o RunOptions) (notes []string) {
	h.Helper()
	notes, err := h.run(h.Context(), o)
	h.check(err)
	return notes
}

// send writes records to the log, and runs no stage.
func (h harness) send(records iter.Seq[schemas.Record]) {
	h.Helper()
	h.mustRun(RunOptions{Stages: []string{config.SourceName}, Source: From(records)})
}

// follow runs a worker, which opens the log for itself, until stop is called or the test ends.
func (h harness) follow(o RunOptions) (p *Pipeline, stop func()) {
	p, err := Open(h.Context(), h.Config)
	h.check(err)
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error, 1)
	o.Follow = true
	go func() { ended <- p.Run(ctx, o) }()
	stop = sync.OnceFunc(func() {
		cancel()
		runErr := <-ended
		if err := errors.Join(runErr, p.Close()); err != nil {
			h.Error(err)
		}
	})
	h.Cleanup(stop)
	h.eventually("the worker to start", func() bool { return p.running.Load() != nil || len(ended) > 0 })
	return p, stop
}

// eventually waits for something that a run is bound to do.
func (h harness) eventually(what string, done func() bool) {
	h.Helper()
	deadline := time.Now().Add(3 * time.Minute)
	for !done() {
		if time.Now().After(deadline) {
			h.Fatal("waited in vain for " + what)
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// awaitReady waits until each stage of a worker has joined its group.
func (h harness) awaitReady(p *Pipeline) {
	h.Helper()
	h.eventually("the worker to be ready", func() bool { return p.Unready(h.Context()) == "" })
}

// tail returns every record of a topic.
func (h harness) tail(topic string) (records []schemas.Record) {
	h.with(func(p *Pipeline) {
		h.check(p.Tail(h.Context(), topic, TailOptions{FromStart: true}, func(r schemas.Record) error {
			records = append(records, r)
			return nil
		}))
	})
	return records
}

// wantRecords checks how many records a topic has.
func (h harness) wantRecords(topic string, want int) {
	h.Helper()
	if got := len(h.tail(topic)); got != want {
		h.Errorf("the topic %s has %d records, want %d", topic, got, want)
	}
}

// wantLag checks the lag of the first stage.
func (h harness) wantLag(messages int64, status string) {
	h.Helper()
	h.with(func(p *Pipeline) {
		lags, err := p.WatchLag().Measure(h.Context())
		h.check(err)
		lag := lags[0]
		hasAge := lag.Seconds > 0
		if lag.Messages != messages || lag.Status != status || hasAge != (messages > 0) {
			h.Errorf("the lag is %+v, want %d and %s", lag, messages, status)
		}
	})
}

func (h harness) withKnowledge(f func(*mine.Knowledge)) {
	h.Helper()
	h.with(func(p *Pipeline) {
		k, err := p.Knowledge(h.Context())
		h.check(err)
		f(k)
	})
}

func (h harness) stats() (s mine.Stats) {
	h.withKnowledge(func(k *mine.Knowledge) { s = k.Stats() })
	return s
}

func (h harness) rules() (rules []*schemas.Rule) {
	h.withKnowledge(func(k *mine.Knowledge) { rules = k.Rules() })
	return rules
}

// stories yields a document for each id from from up to, but not including, to. Their texts make up to 35 rules.
func stories(from, to int) iter.Seq[schemas.Record] {
	return func(yield func(schemas.Record) bool) {
		for i := from; i < to; i++ {
			text := fmt.Sprintf("cause%d effect%d %d", i%7, i%5, i)
			if !yield(article(fmt.Sprint(i), text)) {
				return
			}
		}
	}
}

func article(id, text string) *schemas.Document {
	return &schemas.Document{Header: schemas.Header{ID: id}, Text: text}
}
