package engine

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"sync"
	"testing"
	"time"

	"ensue/internal/config"
	"ensue/internal/log"
	"ensue/schemas"
)

func TestARerunAddsNothing(t *testing.T) {
	onEachLog(t, func(h harness) {
		first := h.mustRun(RunOptions{Source: From(stories(0, 100))})
		second := h.mustRun(RunOptions{Source: From(stories(0, 100))})
		if len(first) != 100 || !slices.Equal(first, second) {
			h.Errorf("got %d and then %d predictions, want the same 100", len(first), len(second))
		}
		h.wantRecords(config.DocumentsTopic, 100)
		h.wantRecords(config.PredictionsTopic, 100)
	})
}

func TestACorrectionReplacesItsDocument(t *testing.T) {
	onEachLog(t, func(h harness) {
		for revision, text := range []string{"dam leaks", "dam bursts", "dam leaks"} {
			docs := []schemas.Record{article("a", text), article("b", text+" b"), article("c", text+" c")}
			notes := h.mustRun(RunOptions{Source: From(slices.Values(docs))})
			if len(notes) != 3 || notes[0] != text {
				h.Errorf("revision %d gave %q, want three notes of %q", revision, notes, text)
			}
			rules := h.rules()
			if len(rules) != 1 || "dam "+rules[0].Effect.Predicate != text {
				h.Errorf("revision %d gave %d rules, want only %q", revision, len(rules), text)
			}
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
			junk := log.Message{Key: []byte("junk"), Value: []byte("not msgpack")}
			h.check(p.createTopics(h.Context()))
			h.check(p.log.Append(h.Context(), config.DocumentsTopic, []log.Message{junk}))
		})
		notes, err := h.run(h.Context(), RunOptions{Stages: []string{"echo"}, Source: From(stories(0, 100))})
		if len(notes) != 99 || !errors.Is(err, ErrDeadLetters) {
			h.Errorf("got %d predictions and %v, want 99 and dead letters", len(notes), err)
		}

		letters := map[string]*schemas.DeadLetter{}
		for _, r := range h.tail(config.DeadLettersTopic) {
			letters[r.Head().ID] = r.(*schemas.DeadLetter)
		}
		if len(letters) != 2 {
			h.Fatalf("the dead letters are %v", letters)
		}
		if l := letters["40"]; l.Stage != "echo" || l.Reason != "panic: no such luck" {
			h.Errorf("the letter of the panic is %+v", l)
		}
		if l := letters["junk"]; string(l.Value) != "not msgpack" {
			h.Errorf("the letter of the junk is %+v", l)
		}
	})
}

func TestACommitNeverPassesUnfinishedWork(t *testing.T) {
	onEachLog(t, func(h harness) {
		h.Kafka.Partitions = 1
		echo := &h.Stages[0]
		echo.Batch = 1
		release := make(chan struct{})
		finished := make(chan string, 10)
		hooks.Store(h.Data, func(d *schemas.Document) {
			if d.ID == "3" {
				<-release
			}
			finished <- d.ID
		})
		ctx, interrupt := context.WithCancel(h.Context())
		h.with(func(p *Pipeline) {
			ended := make(chan error)
			go func() { ended <- p.Run(ctx, RunOptions{Stages: []string{"echo"}, Source: From(stories(0, 10))}) }()
			for range 9 {
				<-finished
			}
			h.eventually("a commit up to offset 3", func() bool {
				at, err := p.progress(h.Context(), echo)
				h.check(err)
				if at.next(0) > 3 {
					h.Fatalf("offset %d is committed while 3 is still running", at.next(0))
				}
				return at.next(0) == 3
			})
			interrupt()
			close(release)
			if err := <-ended; !errors.Is(err, context.Canceled) {
				h.Errorf("the run ended with %v", err)
			}
		})
		// The drain has finished the work that was in hand, and has neither lost nor repeated a prediction.
		h.wantLag(0, "caught up")
		h.wantRecords(config.PredictionsTopic, 10)
	})
}

func TestASlowStageHoldsBackTheSender(t *testing.T) {
	onEachLog(t, func(h harness) {
		// The first records wait for the sender to run as far as it may.
		furthestAhead := 0
		waitForSender := sync.OnceFunc(func() {
			for last := -1; last != furthestAhead; time.Sleep(300 * time.Millisecond) {
				last = furthestAhead
				furthestAhead = len(h.tail(config.DocumentsTopic))
			}
		})
		hooks.Store(h.Data, func(*schemas.Document) { waitForSender() })
		h.Stages[0].Batch = 100
		notes := h.mustRun(RunOptions{Stages: []string{"echo"}, Source: From(stories(0, 3*mostBehind))})
		if len(notes) != 3*mostBehind || furthestAhead > mostBehind+sendBatch {
			h.Errorf("got %d predictions, and the sender was %d ahead", len(notes), furthestAhead)
		}
	})
}

func TestWorkersThatComeAndGoGiveTheSameKnowledge(t *testing.T) {
	onEachLog(t, func(h harness) {
		join := &h.Stages[1]
		join.Batch = 20
		alone := h
		alone.Data = h.TempDir()
		alone.Kafka.Brokers = nil
		alone.mustRun(RunOptions{Stages: []string{"join"}, Source: From(stories(0, 1200))})

		h.with(func(p *Pipeline) {
			var workers sync.WaitGroup
			ctx, stop := context.WithCancel(h.Context())
			work := func() {
				worker := &Pipeline{config: p.config, shared: &shared{live: p.live, log: p.log, metrics: newMetrics()}}
				if err := worker.Run(ctx, RunOptions{Stages: []string{"join"}, Follow: true}); err != nil {
					h.Error(err)
				}
			}
			// The first worker starts before its topic exists, and the second starts halfway.
			for _, from := range []int{0, 600} {
				workers.Go(work)
				source := From(stories(from, from+600))
				h.check(p.Run(ctx, RunOptions{Stages: []string{config.SourceName}, Source: source}))
				h.check(p.await(ctx, join))
			}
			stop()
			workers.Wait()
		})
		want := alone.rules()
		got := h.rules()
		if len(want) != 35 || !reflect.DeepEqual(got, want) {
			h.Errorf("two workers gave %d rules and one gave %d, want the same 35", len(got), len(want))
		}
	})
}

func TestAnIdleStageThatStartedFirstTakesALoneStory(t *testing.T) {
	onEachLog(t, func(h harness) {
		notes := make(chan string, 1)
		p, _ := h.follow(RunOptions{Stages: []string{"echo"}, Print: func(p *schemas.Prediction) error {
			notes <- p.Note
			return nil
		}})
		h.awaitReady(p)
		h.send(stories(0, 1))
		if note := <-notes; note != "cause0 effect0 0" {
			h.Errorf("got %q", note)
		}
	})
}
