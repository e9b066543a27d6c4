package engine

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"iter"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"ensue/internal/config"
	"ensue/internal/log"
	"ensue/internal/log/logtest"
	"ensue/mine"
	"ensue/schemas"
	"ensue/stages"
)

// hooks lets each test act inside the echo stage. It is keyed by data folder.
var hooks sync.Map

type hookOptions struct {
	Hook string `yaml:"hook"`
}

func init() {
	// echo copies a text to the note of a prediction.
	stages.Register(stages.Kind[hookOptions, *schemas.Document, *schemas.Prediction]{
		Name: "echo",
		Open: func(_ *stages.Env, o hookOptions) (stages.Stage[*schemas.Document, *schemas.Prediction], error) {
			return stages.Each[*schemas.Document, *schemas.Prediction](func(d *schemas.Document) (*schemas.Prediction, error) {
				if hook, ok := hooks.Load(o.Hook); ok {
					hook.(func(*schemas.Document))(d)
				}
				return &schemas.Prediction{Header: d.Header, Note: d.Text}, nil
			}), nil
		},
	})
	// join takes the first two words of a text for a cause and its effect.
	stages.Register(stages.Kind[struct{}, *schemas.Document, *schemas.Pairs]{
		Name: "join",
		Open: func(*stages.Env, struct{}) (stages.Stage[*schemas.Document, *schemas.Pairs], error) {
			return stages.Each[*schemas.Document, *schemas.Pairs](func(d *schemas.Document) (*schemas.Pairs, error) {
				words := strings.Fields(d.Text + " no words")
				pair := schemas.Pair{Cause: schemas.Pattern{Predicate: words[0]}, Effect: schemas.Pattern{Predicate: words[1]}, Sentence: fmt.Sprintf("%x", crc32.ChecksumIEEE([]byte(d.ID)))}
				return &schemas.Pairs{Header: d.Header, Pairs: []schemas.Pair{pair}}, nil
			}), nil
		},
	})
}

type harness struct {
	testing.TB
	stages.Config
}

func onEachLog(t *testing.T, test func(harness)) {
	logtest.Each(t, func(t *testing.T, brokers []string, prefix string) {
		h := harness{t, stages.Config{Data: t.TempDir(), Knowledge: "none", Kafka: config.Kafka{Brokers: brokers, Prefix: prefix, Partitions: 3, Replication: 1}}}
		h.check(h.Read("test", fmt.Appendf(nil, `stages:
  - {name: echo, from: documents, to: predictions, workers: 4, batch: 3, options: {hook: %q}}
  - {name: join, from: documents, to: pairs}`, h.Data)))
		test(h)
	})
}

func (h harness) check(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h harness) with(f func(*Pipeline)) {
	h.Helper()
	p, err := Open(h.Context(), h.Config)
	h.check(err)
	defer func() { h.check(p.Close()) }()
	f(p)
}

// run returns the notes of the predictions, sorted.
func (h harness) run(ctx context.Context, o RunOptions) (notes []string, err error) {
	o.Print = func(p *schemas.Prediction) error { notes = append(notes, p.Note); return nil }
	h.with(func(p *Pipeline) { err = p.Run(ctx, o) })
	slices.Sort(notes)
	return notes, err
}

func (h harness) tail(topic string) (records []schemas.Record) {
	h.with(func(p *Pipeline) {
		h.check(p.Tail(h.Context(), topic, TailOptions{FromStart: true}, func(r schemas.Record) error { records = append(records, r); return nil }))
	})
	return records
}

func (h harness) wantLag(messages int64, status string) {
	h.Helper()
	h.with(func(p *Pipeline) {
		lags, err := p.WatchLag().Measure(h.Context())
		h.check(err)
		if l := lags[0]; l.Messages != messages || l.Status != status || (l.Seconds > 0) != (messages > 0) {
			h.Errorf("the lag is %+v, want %d and %s", l, messages, status)
		}
	})
}

// eventually waits for something that a run is bound to do.
func (h harness) eventually(what string, done func() bool) {
	h.Helper()
	for start := time.Now(); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > 3*time.Minute {
			h.Fatal("waited in vain for " + what)
		}
	}
}

// follow runs a worker with a log of its own, until stop is called.
func (h harness) follow(o RunOptions) (p *Pipeline, stop func()) {
	p, err := Open(h.Context(), h.Config)
	h.check(err)
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error, 1)
	o.Follow = true
	go func() { ended <- p.Run(ctx, o) }()
	stop = sync.OnceFunc(func() {
		cancel()
		if err := errors.Join(<-ended, p.Close()); err != nil {
			h.Error(err)
		}
	})
	h.Cleanup(stop)
	h.eventually("the worker to start", func() bool { return p.running.Load() != nil || len(ended) > 0 })
	return p, stop
}

func (h harness) send(records iter.Seq[schemas.Record]) {
	h.Helper()
	_, err := h.run(h.Context(), RunOptions{Stages: []string{config.SourceName}, Source: From(records)})
	h.check(err)
}

func (h harness) stats() (s mine.Stats) {
	h.with(func(p *Pipeline) {
		k, err := p.Knowledge(h.Context())
		h.check(err)
		s = k.Stats()
	})
	return s
}

func stories(from, to int) iter.Seq[schemas.Record] {
	return func(yield func(schemas.Record) bool) {
		for i := from; i < to && yield(article(fmt.Sprint(i), fmt.Sprintf("cause%d effect%d %d", i%7, i%5, i))); i++ {
		}
	}
}

func article(id, text string) *schemas.Document {
	return &schemas.Document{Header: schemas.Header{ID: id}, Text: text}
}

func TestARerunAddsNothing(t *testing.T) {
	onEachLog(t, func(h harness) {
		first, err := h.run(h.Context(), RunOptions{Source: From(stories(0, 100))})
		h.check(err)
		second, err := h.run(h.Context(), RunOptions{Source: From(stories(0, 100))})
		h.check(err)
		if len(first) != 100 || !slices.Equal(first, second) || len(h.tail(config.DocumentsTopic)) != 100 || len(h.tail(config.PredictionsTopic)) != 100 {
			h.Errorf("got %d and then %d predictions, want the same 100, each once on its topic", len(first), len(second))
		}
	})
}

func TestACorrectionReplacesItsDocument(t *testing.T) {
	onEachLog(t, func(h harness) {
		for i, text := range []string{"dam leaks", "dam bursts", "dam leaks"} {
			notes, err := h.run(h.Context(), RunOptions{Source: From(slices.Values([]schemas.Record{article("a", text), article("b", text+" b"), article("c", text+" c")}))})
			h.check(err)
			h.with(func(p *Pipeline) {
				k, err := p.Knowledge(h.Context())
				h.check(err)
				if rules := k.Rules(); len(notes) != 3 || notes[0] != text || len(rules) != 1 || "dam "+rules[0].Effect.Predicate != text {
					h.Errorf("revision %d gave %q and %d rules, want only %q", i, notes, len(rules), text)
				}
			})
		}
	})
}

func TestOneBadRecordDoesNotEndTheRun(t *testing.T) {
	onEachLog(t, func(h harness) {
		hooks.Store(h.Data, func(d *schemas.Document) {
			if d.ID == "40" {
				panic("no such luck")
			}
		})
		h.with(func(p *Pipeline) {
			h.check(p.createTopics(h.Context()))
			h.check(p.log.Append(h.Context(), config.DocumentsTopic, []log.Message{{Key: []byte("junk"), Value: []byte("not msgpack")}}))
		})
		notes, err := h.run(h.Context(), RunOptions{Stages: []string{"echo"}, Source: From(stories(0, 100))})
		if len(notes) != 99 || !errors.Is(err, ErrDeadLetters) {
			h.Errorf("got %d predictions and %v, want 99 and dead letters", len(notes), err)
		}
		letters := map[string]*schemas.DeadLetter{}
		for _, r := range h.tail(config.DeadLettersTopic) {
			letters[r.Head().ID] = r.(*schemas.DeadLetter)
		}
		if len(letters) != 2 || letters["40"].Stage != "echo" || letters["40"].Reason != "panic: no such luck" || string(letters["junk"].Value) != "not msgpack" {
			h.Errorf("the dead letters are %v", letters)
		}
	})
}

func TestACommitNeverPassesUnfinishedWork(t *testing.T) {
	onEachLog(t, func(h harness) {
		h.Kafka.Partitions, h.Stages[0].Batch = 1, 1
		release, finished := make(chan struct{}), make(chan string, 10)
		hooks.Store(h.Data, func(d *schemas.Document) {
			if d.ID == "3" {
				<-release
			}
			finished <- d.ID
		})
		ctx, signal := context.WithCancel(h.Context())
		h.with(func(p *Pipeline) {
			ended := make(chan error)
			go func() { ended <- p.Run(ctx, RunOptions{Stages: []string{"echo"}, Source: From(stories(0, 10))}) }()
			for range 9 {
				<-finished
			}
			for {
				at, err := p.progress(h.Context(), &h.Stages[0])
				if h.check(err); at.next(0) > 3 {
					h.Fatalf("offset %d is committed while 3 is still running", at.next(0))
				} else if at.next(0) == 3 {
					break
				}
			}
			signal()
			close(release)
			if err := <-ended; !errors.Is(err, context.Canceled) {
				h.Errorf("the run ended with %v", err)
			}
		})
		// The drain has finished what was in hand.
		if h.wantLag(0, "caught up"); len(h.tail(config.PredictionsTopic)) != 10 {
			h.Error("the drain lost or repeated a prediction")
		}
	})
}

func TestASlowStageHoldsBackTheReader(t *testing.T) {
	onEachLog(t, func(h harness) {
		var read, done, ahead atomic.Int64
		hooks.Store(h.Data, func(*schemas.Document) {
			// The first records wait for the reader to run as far as it may.
			for last := int64(-1); done.Load() == 0 && last != read.Load(); time.Sleep(300 * time.Millisecond) {
				last = read.Load()
			}
			done.Add(1)
		})
		h.Stages[0].Batch = 100
		notes, err := h.run(h.Context(), RunOptions{Stages: []string{"echo"}, Source: From(func(yield func(schemas.Record) bool) {
			for d := range stories(0, 3*mostBehind) {
				if ahead.Store(max(ahead.Load(), read.Add(1)-done.Load())); !yield(d) {
					return
				}
			}
		})})
		if h.check(err); len(notes) != 3*mostBehind || ahead.Load() > mostBehind+3*sendBatch {
			h.Errorf("got %d predictions, and the reader was %d ahead", len(notes), ahead.Load())
		}
	})
}

func TestWorkersThatComeAndGoGiveTheSameKnowledge(t *testing.T) {
	onEachLog(t, func(h harness) {
		rules := func(h harness) (rules []*schemas.Rule) {
			h.with(func(p *Pipeline) {
				k, err := p.Knowledge(h.Context())
				h.check(err)
				rules = k.Rules()
			})
			return rules
		}
		alone := harness{h.TB, h.Config}
		alone.Data, alone.Kafka.Brokers, h.Stages[1].Batch = h.TempDir(), nil, 20
		_, err := alone.run(h.Context(), RunOptions{Stages: []string{"join"}, Source: From(stories(0, 1200))})
		h.check(err)

		h.with(func(p *Pipeline) {
			var workers sync.WaitGroup
			ctx, stop := context.WithCancel(h.Context())
			start := func() {
				workers.Go(func() {
					worker := &Pipeline{p.config, &shared{log: p.log, metrics: newMetrics()}}
					if err := worker.Run(ctx, RunOptions{Stages: []string{"join"}, Follow: true}); err != nil {
						h.Error(err)
					}
				})
			}
			// The first starts before its topic exists.
			start()
			h.check(p.Run(ctx, RunOptions{Stages: []string{"source"}, Source: From(stories(0, 600))}))
			h.check(p.await(ctx, &h.Stages[1]))
			start()
			h.check(p.Run(ctx, RunOptions{Stages: []string{"source"}, Source: From(stories(600, 1200))}))
			h.check(p.await(ctx, &h.Stages[1]))
			stop()
			workers.Wait()
		})
		if want, got := rules(alone), rules(h); len(want) != 35 || !reflect.DeepEqual(got, want) {
			h.Errorf("two workers gave %d rules and one gave %d, want the same 35", len(got), len(want))
		}
	})
}

func TestAnIdleStageThatStartedFirstTakesALoneStory(t *testing.T) {
	onEachLog(t, func(h harness) {
		notes := make(chan string, 1)
		p, _ := h.follow(RunOptions{Stages: []string{"echo"}, Print: func(p *schemas.Prediction) error { notes <- p.Note; return nil }})
		h.eventually("the stage to join", func() bool { return p.Unready(h.Context()) == "" })
		h.send(stories(0, 1))
		if note := <-notes; note != "cause0 effect0 0" {
			h.Errorf("got %q", note)
		}
	})
}
