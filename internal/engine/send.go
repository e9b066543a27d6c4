package engine

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"time"

	"ensue/internal/config"
	"ensue/internal/ingest/ledger"
	"ensue/internal/log"
	"ensue/schemas"
)

// A delivery says how some records are being sent.
type delivery struct {
	// input names one pass over one input, or is ledger.Posted.
	input string
	// sorted says that the input is being sent in date order.
	sorted bool
}

// An entry is a record of the input on its way to a topic.
type entry struct {
	// record is a copy of the input's record.
	record schemas.Record
	// document is what the ledger is to know of the record.
	document *schemas.Document
	topic    string
}

func notAnInput(record schemas.Record) error {
	return fmt.Errorf("a %T cannot be a run's input; give documents, annotations or events", record)
}

// topicOf returns the topic at which a record of the input enters the pipeline.
func (r *run) topicOf(record schemas.Record) (string, error) {
	var topic string
	switch record.(type) {
	case *schemas.Document:
		return r.config.Lane(config.DocumentsTopic), nil
	case *schemas.Annotation:
		topic = config.AnnotationsTopic
	case *schemas.Events:
		topic = config.EventsTopic
	default:
		return "", notAnInput(record)
	}
	if !slices.ContainsFunc(r.config.Stages, func(s config.Stage) bool { return s.From == r.config.Lane(topic) }) {
		return "", fmt.Errorf("%s belongs on the topic %q, and no stage reads that", record.Head().ID, topic)
	}
	return r.config.Lane(topic), nil
}

// newEntry stamps a copy of an input's record with its hash, its arrival and the run's fingerprint.
func (r *run) newEntry(original schemas.Record) (e entry, err error) {
	e.topic, err = r.topicOf(original)
	if err != nil {
		return e, err
	}
	switch in := original.(type) {
	case *schemas.Document:
		d := *in
		d.Hash = d.Sum()
		e.record, e.document = &d, &d
	case *schemas.Annotation:
		a := *in
		a.Hash = cmp.Or(a.Hash, a.Sum())
		e.record, e.document = &a, &a.Document
	case *schemas.Events:
		events := *in
		events.Thread = nil
		e.record = &events
		e.document = &schemas.Document{Header: events.Header, Published: events.Published, Story: events.Story}
		if events.Hash == "" {
			// A record of events holds only values that JSON can encode.
			content, _ := json.Marshal(events)
			e.document.Hash = fmt.Sprintf("%.16x", sha256.Sum256(content))
		}
	}
	// The record may be ensue's own output, whose stamps are those of another entry.
	h := &e.document.Header
	if h.Counted {
		h.Revision = 0
	}
	h.Counted = false
	h.Arrived = r.arrivals.next()
	h.Origin, h.OriginOffset = schemas.Unplaced, 0
	h.Load = ""
	h.Pipeline = r.fingerprint
	h.Replay = nil
	if r.replay != nil {
		h.Replay = r.replay.Stages
	}
	return e, nil
}

// An arrivalClock gives each record that a process sends a later time than the last, whatever the system's clock does.
type arrivalClock struct {
	mu   sync.Mutex
	last int64
}

func (c *arrivalClock) next() int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.last = max(c.last+1, time.Now().UnixMicro())
	return c.last
}

// repeats reports whether two entries are the same version of one document.
func (e entry) repeats(other entry) bool {
	a, b := e.document, other.document
	return ledger.VersionOf(&a.Header) == ledger.VersionOf(&b.Header) && a.Deleted == b.Deleted && a.Story == b.Story
}

// send writes some records of an input to their topics, in their order.
func (r *run) send(ctx context.Context, in delivery, batch []schemas.Record) error {
	if err := r.witness(ctx); err != nil {
		return err
	}
	// The entries that are pending all have one topic.
	var pending []entry
	for _, record := range batch {
		if letter, ok := record.(*schemas.DeadLetter); ok {
			if err := r.sendLetter(ctx, letter); err != nil {
				return err
			}
			continue
		}
		e, err := r.newEntry(record)
		if err != nil {
			return err
		}
		if len(pending) > 0 && pending[0].topic != e.topic {
			if err := r.enter(ctx, in, pending); err != nil {
				return err
			}
			pending = nil
		}
		needed, err := r.admit(e, in.input)
		if err != nil {
			return err
		}
		if needed && !slices.ContainsFunc(pending, e.repeats) {
			pending = append(pending, e)
		}
	}
	return r.enter(ctx, in, pending)
}

// sendLetter writes a dead letter that the source has made of an item that it could not read.
func (r *run) sendLetter(ctx context.Context, original *schemas.DeadLetter) error {
	letter := *original
	letter.Topic = r.config.Lane(letter.Topic)
	letter.Time = cmp.Or(letter.Time, timestamp())
	letter.Arrived = r.arrivals.next()
	letter.Origin = schemas.Unplaced
	if err := r.appendLetters(ctx, []log.Message{letterMessage(&letter)}); err != nil {
		return err
	}
	r.metrics.dead.WithLabelValues(letter.Stage).Inc()
	return nil
}

func (r *run) hasLedger() bool { return r.printer != nil && r.printer.ledger != nil }

// admit reports whether an entry must be sent. With no ledger, it is sent as another program would send it.
func (r *run) admit(e entry, input string) (bool, error) {
	if !r.hasLedger() {
		e.document.Pipeline = ""
		return true, nil
	}
	_, isText := e.record.(*schemas.Document)
	return r.printer.admit(e.document, ledger.Pass{Input: input, Text: isText})
}

// enter writes some entries to their one topic.
func (r *run) enter(ctx context.Context, in delivery, entries []entry) error {
	if len(entries) == 0 {
		return nil
	}
	topic := entries[0].topic
	// A story's events must not overtake the texts that were sent before them.
	for _, s := range r.stagesBefore(topic) {
		if err := r.await(ctx, s); err != nil {
			return err
		}
	}
	if !in.sorted {
		return r.enterAs(ctx, in, entries, "")
	}
	// A write to several partitions may land in part. So the last entry is written only when
	// the others are durable, and a stage that has seen it knows that none of them is missing.
	last := len(entries) - 1
	if r.config.OnKafka() && last > 0 {
		if err := r.enterAs(ctx, in, entries[:last], schemas.LoadOpen); err != nil {
			return err
		}
		entries = entries[last:]
	}
	return r.enterAs(ctx, in, entries, schemas.LoadClosed)
}

// enterAs writes some entries in one call, with a value for their Load.
func (r *run) enterAs(ctx context.Context, in delivery, entries []entry, load string) error {
	topic := entries[0].topic
	var messages []log.Message
	var docs []*schemas.Document
	for _, e := range entries {
		e.document.Load = load
		*e.record.Head() = e.document.Header
		m, err := r.encode(topic, e.record)
		if err != nil {
			return err
		}
		messages = append(messages, m)
		docs = append(docs, e.document)
	}
	// Documents that have been read are written even if a signal has just come. A request that gives up is sent again.
	writing := r.abort
	if in.input == ledger.Posted {
		writing = ctx
	}
	if err := r.pace(ctx, len(messages)); err != nil {
		return err
	}
	refused, err := r.write(writing, topic, messages, in.input == ledger.Posted)
	if err != nil {
		return err
	}
	for _, i := range slices.Backward(refused) {
		docs = slices.Delete(docs, i, i+1)
	}
	r.metrics.observeSent(docs)
	if !r.hasLedger() {
		return nil
	}
	return r.printer.logged(docs)
}

// stagesBefore returns the chain of local stages that leads to a topic, in the order of the flow.
func (r *run) stagesBefore(topic string) (chain []*config.Stage) {
	for _, local := range slices.Backward(r.runners) {
		if local.To == topic && local.From != "" {
			chain = slices.Insert(chain, 0, local.Stage)
			topic = local.From
		}
	}
	return chain
}

// pace waits until a replay may send so many more records.
func (r *run) pace(ctx context.Context, records int) error {
	if r.replay == nil {
		return nil
	}
	return r.replay.limiter.WaitN(ctx, records)
}
