// Package stagetest runs a stage with no log, and with a clock that the test sets.
//
// It holds a stage to the rules of a real run: options are checked, every record goes through its wire form,
// the changes of a call that fails are dropped, and Restart leaves the stage only what its topics hold.
package stagetest

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"ensue/internal/config"
	"ensue/schemas"
	"ensue/stages"
)

// Start is the time on a harness's clock until Advance moves it.
var Start = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)

const (
	// InputTopic is the topic of a stage that works in rounds.
	InputTopic = "input"
	// OutputTopic is the topic that the stage under test writes.
	OutputTopic = "output"
)

// A Harness runs one stage. Its methods end the test if the stage fails, but for Try.
type Harness[In, Out schemas.Record] struct {
	t        testing.TB
	kind     string
	options  any
	host     *host
	instance *stages.Instance
}

// New opens a stage of a registered kind. Options is YAML, as under "options" in a pipeline file,
// and may be empty. Each of the setups may change the pipeline's settings first.
func New[In, Out schemas.Record](t testing.TB, kind, options string, setups ...func(*stages.Config)) *Harness[In, Out] {
	t.Helper()
	h := &Harness[In, Out]{t: t, kind: kind, host: newHost(t.Context())}
	for _, setup := range setups {
		setup(&h.host.config)
	}
	var err error
	h.options, err = config.ReadOptions(kind, options)
	h.check(err)
	h.open()
	t.Cleanup(func() { h.check(h.close()) })
	return h
}

// CheckOptions returns the mistakes that a pipeline file would have with some options for a kind, or nil.
func CheckOptions(kind, options string) error {
	_, err := config.ReadOptions(kind, options)
	return err
}

func (h *Harness[In, Out]) check(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatalf("%s: %v", h.kind, err)
	}
}

// open opens the stage on an empty disk, and gives it all that its topics hold.
func (h *Harness[In, Out]) open() {
	h.t.Helper()
	h.host.config.Data = h.t.TempDir()
	var err error
	h.instance, err = stages.OpenInstance(h.host, h.kind, h.options)
	h.check(err)
	for _, feed := range h.instance.Feeds {
		h.check(apply(feed, h.host.topics[feed.Topic]))
	}
	h.check(h.instance.Begin())
}

func (h *Harness[In, Out]) close() error {
	if h.instance == nil {
		return nil
	}
	instance := h.instance
	h.instance = nil
	return instance.Close()
}

// Restart closes the stage and opens it again with its disk lost, as when another machine takes over.
func (h *Harness[In, Out]) Restart() {
	h.t.Helper()
	h.check(h.close())
	h.open()
}

// Crash is a Restart after a crash that has lost the last few changes to the stage's tables and timers.
// A real run would then deliver the last batch again, which is for the test to do.
func (h *Harness[In, Out]) Crash(lost int) {
	h.t.Helper()
	changes := h.host.topics[stateTopic]
	h.host.topics[stateTopic] = changes[:max(0, len(changes)-lost)]
	h.Restart()
}

// Keys returns the keys of one of the stage's tables, in order.
func (h *Harness[In, Out]) Keys(table string) []string {
	h.t.Helper()
	changes, err := unmarshalAll(reflect.TypeFor[stages.Change](), h.host.topics[stateTopic])
	h.check(err)
	keys := map[string]bool{}
	for _, change := range changes {
		if key, ok := strings.CutPrefix(change.Head().ID, table+"/"); ok {
			keys[key] = !change.Head().Deleted
		}
	}
	maps.DeleteFunc(keys, func(_ string, present bool) bool { return !present })
	return slices.Sorted(maps.Keys(keys))
}

// Stage returns the value that the kind's Open returned.
func (h *Harness[In, Out]) Stage() any { return h.instance.Stage }

// Now returns the time on the stage's clock.
func (h *Harness[In, Out]) Now() time.Time { return h.host.now }

// Process gives the stage one batch, and returns its outputs.
func (h *Harness[In, Out]) Process(batch ...In) []Out {
	h.t.Helper()
	out, err := h.Try(batch...)
	h.check(err)
	return out
}

// Try is like Process, but returns the error or the panic that a real run would make a dead letter of.
func (h *Harness[In, Out]) Try(batch ...In) ([]Out, error) {
	h.t.Helper()
	values, err := marshalAll(batch)
	h.check(err)
	records, err := unmarshalAll(reflect.TypeFor[In]().Elem(), values)
	h.check(err)
	return h.call(func(ctx context.Context, accept func(stages.Result) error) error {
		return h.instance.Process(ctx, records, accept)
	})
}

// Round appends some records to the input of a stage that works in rounds, and returns the outputs of one round.
func (h *Harness[In, Out]) Round(r stages.Round, records ...In) (out []Out) {
	h.t.Helper()
	values, err := marshalAll(records)
	h.check(err)
	h.check(h.append(InputTopic, values))
	h.check(h.instance.EndRound())
	for more := true; more; r.First = false {
		some, err := h.call(func(ctx context.Context, accept func(stages.Result) error) (err error) {
			more, err = h.instance.Work(ctx, r, accept)
			return err
		})
		h.check(err)
		out = append(out, some...)
	}
	return out
}

// Advance moves the clock on, and returns the outputs of the timers that fall due. The
// clock stops at each timer on the way, so the stage sees the time that it asked for.
func (h *Harness[In, Out]) Advance(by time.Duration) (out []Out) {
	h.t.Helper()
	end := h.host.now.Add(by)
	for {
		due, ok := h.instance.Due()
		if !ok || due.After(end) {
			break
		}
		if due.After(h.host.now) {
			h.host.now = due.UTC()
		}
		more, err := h.call(h.instance.Wake)
		h.check(err)
		out = append(out, more...)
	}
	h.host.now = end
	return out
}

// Append writes records to a topic, as another stage would. A stage that follows the topic is given them at once.
func (h *Harness[In, Out]) Append(topic string, records ...schemas.Record) {
	h.t.Helper()
	values, err := marshalAll(records)
	h.check(err)
	h.check(h.append(topic, values))
}

// call makes one call of the stage, and writes its results to their topics.
func (h *Harness[In, Out]) call(do func(context.Context, func(stages.Result) error) error) (out []Out, err error) {
	var outputs, changes [][]byte
	failure := do(h.t.Context(), func(result stages.Result) error {
		var outputsErr, changesErr error
		outputs, outputsErr = marshalAll(result.Records)
		changes, changesErr = marshalAll(result.Changes)
		return errors.Join(outputsErr, changesErr)
	})
	if failure != nil {
		return nil, failure
	}
	if err := errors.Join(h.append(OutputTopic, outputs), h.append(stateTopic, changes)); err != nil {
		return nil, err
	}
	records, err := unmarshalAll(reflect.TypeFor[Out]().Elem(), outputs)
	for _, record := range records {
		out = append(out, record.(Out))
	}
	return out, err
}

func (h *Harness[In, Out]) append(topic string, values [][]byte) error {
	h.host.topics[topic] = append(h.host.topics[topic], values...)
	for _, feed := range h.instance.Feeds {
		if feed.Topic != topic {
			continue
		}
		if err := apply(feed, values); err != nil {
			return err
		}
	}
	return nil
}

// apply gives a feed some records. Its place means nothing here, since a restart loses the disk.
func apply(feed stages.Feed, values [][]byte) error {
	records, err := unmarshalAll(feed.Type, values)
	if err != nil || len(records) == 0 {
		return err
	}
	return feed.Apply(records, []byte("place"))
}

func marshalAll[R schemas.Record](records []R) (values [][]byte, err error) {
	for _, record := range records {
		if id := record.Head().ID; id == "" || len(id) > schemas.MaxField {
			return nil, errors.New("a record has no id, or too long a one; an output can copy the header of its input")
		}
		value, err := schemas.Marshal(record)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}

func unmarshalAll(t reflect.Type, values [][]byte) (records []schemas.Record, err error) {
	for _, value := range values {
		record := reflect.New(t).Interface().(schemas.Record)
		if err := schemas.Unmarshal(value, record); err != nil {
			return nil, err
		}
		records = append(records, record)
	}
	return records, nil
}
