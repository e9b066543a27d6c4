package stages_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"ensue/internal/config"
	"ensue/internal/scoreboard/newstest"
	"ensue/internal/story/board"
	"ensue/schemas"
	"ensue/stages"
	"ensue/stages/stagetest"
)

type document = *schemas.Document

// ledgerStage obeys the text of each document, and answers with the content of its table.
type ledgerStage struct {
	env    *stages.Env
	values *stages.Table[string]
}

func init() {
	for name, alone := range map[string]bool{"ledger": true, "shared-ledger": false} {
		stages.Register(stages.Kind[struct{}, document, document]{
			Name:  name,
			Alone: alone,
			Open: func(env *stages.Env, _ struct{}) (stages.Stage[document, document], error) {
				values, err := stages.OpenTable[string](env, "values")
				return &ledgerStage{env, values}, err
			},
		})
	}
}

func (s *ledgerStage) Process(_ context.Context, in []document) ([]document, error) {
	for _, d := range in {
		switch verb, argument, _ := strings.Cut(d.Text, " "); verb {
		case "put":
			s.values.Put(d.ID, argument)
		case "delete":
			s.values.Delete(d.ID)
		case "wake":
			wait, _ := time.ParseDuration(argument)
			s.env.SetTimer(d.ID, s.env.Now().Add(wait))
		case "stop":
			s.env.StopTimer(d.ID)
		case "fail":
			return nil, errors.New("told to fail")
		case "panic":
			panic("told to panic")
		case "nameless":
			return []document{{}}, nil
		}
	}
	var content []string
	for key, value := range s.values.All() {
		content = append(content, key+"="+value)
	}
	return []document{order("content", strings.Join(content, " "))}, nil
}

func (s *ledgerStage) Wake(_ context.Context, key string) ([]document, error) {
	return []document{order(key, s.env.Now().Sub(stagetest.Start).String())}, nil
}

func order(id, text string) document {
	return &schemas.Document{Header: schemas.Header{ID: id}, Text: text}
}

func TestATableIsRebuiltFromItsTopic(t *testing.T) {
	h := stagetest.New[document, document](t, "ledger", "")
	h.Process(order("b", "put 1"), order("a", "put 2"), order("c", "put 3"))
	h.Process(order("b", "put 4"), order("c", "delete"))
	h.Restart()
	if got := h.Process(order("d", "put 5"), order("a", "delete"))[0].Text; got != "b=4 d=5" {
		t.Errorf("the table has %q", got)
	}
}

func TestACallThatFailsChangesNothing(t *testing.T) {
	for _, failure := range []string{"fail", "panic", "nameless"} {
		h := stagetest.New[document, document](t, "ledger", "")
		h.Process(order("a", "put 1"))
		if _, err := h.Try(order("a", "put 2"), order("b", "wake 1s"), order("c", failure)); err == nil {
			t.Errorf("%s gave no error", failure)
		}
		if got := h.Process()[0].Text; got != "a=1" {
			t.Errorf("after %s the table has %q", failure, got)
		}
		if woken := h.Advance(time.Hour); len(woken) > 0 {
			t.Errorf("after %s a timer was set", failure)
		}
	}
}

func TestTimersFallDueOnceAndInOrder(t *testing.T) {
	h := stagetest.New[document, document](t, "ledger", "")
	h.Process(order("late", "wake 3h"), order("moved", "wake 1m"), order("stopped", "wake 1m"), order("a", "wake 1h"))
	h.Process(order("moved", "wake 2h"), order("stopped", "stop"))
	var woken []string
	for range 4 {
		for _, d := range h.Advance(90 * time.Minute) {
			woken = append(woken, d.ID+" at "+d.Text)
		}
		h.Restart()
	}
	if want := []string{"a at 1h0m0s", "moved at 2h0m0s", "late at 3h0m0s"}; !slices.Equal(woken, want) {
		t.Errorf("got %q, want %q", woken, want)
	}
}

func TestATableNeedsAStageThatIsAlone(t *testing.T) {
	_, err := stages.OpenInstance(nil, "shared-ledger", &struct{}{})
	if !strings.Contains(fmt.Sprint(err), "set Alone") {
		t.Errorf("got %v", err)
	}
}

// stranding returns a made-up report of a ship that has run aground.
func stranding(id string) *schemas.Events {
	gist := schemas.Gist{Text: "Marlin Star strands in Tessaly Bay.", Words: []string{"marlin", "strand", "tessaly"}}
	return &schemas.Events{
		Header:    schemas.Header{ID: id, Hash: id},
		Sentences: []schemas.Gist{gist},
		Events:    []schemas.Event{{Lemma: "strand", Modality: schemas.Asserted}},
	}
}

func TestThreadGoesOnFromItsOutputsAndKeepsTheClock(t *testing.T) {
	h := stagetest.New[*schemas.Events, *schemas.Events](t, stages.ThreadKind, "")
	first := h.Process(stranding("a"))[0]
	h.Restart()
	h.Advance(time.Hour)
	second := h.Process(stranding("b"))[0]
	if second.Story != first.Story || second.Thread.Sequence != 2 {
		t.Errorf("the second report is in %s and has %+v; the first is in %s", second.Story, second.Thread, first.Story)
	}
	if second.Thread.Time != "2026-01-01T01:00:00Z" {
		t.Errorf("the second report has the times %+v", second.Thread)
	}
}

func TestABatchThatFailsLeavesNoTraceInTheStories(t *testing.T) {
	h := stagetest.New[*schemas.Events, *schemas.Events](t, stages.ThreadKind, "")
	h.Process(stranding("a"))
	invalid := stranding("c")
	invalid.Sentences = nil
	if _, err := h.Try(stranding("b"), invalid); err == nil || stages.IsUnfinished(err) {
		t.Errorf("the batch gave the error %v", err)
	}
	if got := h.Process(stranding("d"))[0].Thread; got.Sequence != 2 {
		t.Errorf("the next report has %+v", got)
	}
}

func TestOnlyTheOtherLaneRetractsThroughThePairs(t *testing.T) {
	thread := stagetest.New[*schemas.Events, *schemas.Events](t, stages.ThreadKind, "")
	h := stagetest.New[*stages.None, *stages.None](t, config.StoriesKind, "", func(c *stages.Config) {
		c.Stages = []config.Stage{{Kind: stages.ThreadKind, To: "threads"}}
	})
	h.Append("threads", thread.Process(stranding("a"))[0])
	retraction := &schemas.Pairs{Header: schemas.Header{ID: "a", Origin: "documents/0", Deleted: true}}
	for _, want := range []int{1, 0} {
		h.Append(config.PairsTopic, retraction)
		count, err := h.Stage().(*stages.Stories).Count()
		if err != nil || count != want {
			t.Errorf("after %+v there are %d stories (%v), want %d", retraction.Header, count, err, want)
		}
		retraction.Replay = []string{"mine"}
	}
}

func TestTheViewOfStoriesDropsWhatIsPastItsRetention(t *testing.T) {
	thread := stagetest.New[*schemas.Events, *schemas.Events](t, stages.ThreadKind, "")
	h := stagetest.New[*stages.None, *stages.None](t, config.StoriesKind, "", func(c *stages.Config) {
		c.Keep = time.Hour
		c.Stages = []config.Stage{{Kind: stages.ThreadKind, To: "threads"}}
	})
	h.Append("threads", thread.Process(stranding("a"))[0])
	for _, want := range []int{1, 0} {
		h.Advance(40 * time.Minute)
		stories, err := h.Stage().(*stages.Stories).Stories(board.Query{})
		if err != nil || stories.Matches != want {
			t.Errorf("at %v there are %d stories (%v), want %d", h.Now(), stories.Matches, err, want)
		}
	}
}

func TestForecastGoesOnWithAnotherShareAndNoDisk(t *testing.T) {
	records := newstest.Thread(newstest.Archive(rand.New(rand.NewPCG(1, 2)), 10))
	h := stagetest.New[*schemas.Events, *schemas.Outlook](t, stages.ForecastKind, "horizon: 3d")
	first := h.Round(stages.Round{Partitions: 2, Share: []int{0}, First: true}, records...)
	h.Restart()
	second := h.Round(stages.Round{Partitions: 2, Share: []int{0, 1}, First: true})
	made := map[string]bool{}
	for _, o := range slices.Concat(first, second) {
		if !o.Draft && made[o.ID+o.AsOf] || o.Days != 3 {
			t.Errorf("the outlook of %s as of %s is made twice, or is for %d days", o.ID, o.AsOf, o.Days)
		}
		made[o.ID+o.AsOf] = true
	}
	if len(first) == 0 || len(second) == 0 {
		t.Errorf("the two turns made %d and %d outlooks", len(first), len(second))
	}
	if err := stagetest.CheckOptions(stages.ForecastKind, "horizon: 36h"); err == nil {
		t.Error("a horizon of a day and a half is allowed")
	}
}
