package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"time"

	"ensue/internal/config"
	"ensue/internal/ingest/ledger"
	"ensue/internal/log"
	"ensue/internal/sys"
	"ensue/schemas"
)

const (
	// sendBatch is the most records of the input that are written together.
	sendBatch = 32
	// mostBehind is how many messages may wait for the stages of this process before the source stops reading.
	mostBehind = 512
)

// feed sends the records of one input, until they end or ctx does.
func (r *run) feed(ctx context.Context, records iter.Seq[schemas.Record]) error {
	// The input may block for long, and what it has already given must not wait for more.
	queue := make(chan schemas.Record, sendBatch)
	go func() {
		defer close(queue)
		for record := range records {
			if !put(ctx, queue, record) {
				return
			}
		}
	}()
	most := sendBatch
	if r.replay != nil {
		most = r.replay.limiter.Burst()
	}
	input := rand.Text()
	for {
		batch := takeWaiting(ctx, queue, most)
		if len(batch) == 0 {
			// The sequence may have been cut short.
			return ctx.Err()
		}
		if err := r.send(ctx, input, batch); err != nil {
			return err
		}
		if err := r.holdBack(ctx); err != nil {
			return err
		}
	}
}

// takeWaiting waits for one record, and returns it with up to most-1 others that are
// already in the queue. It returns nothing if the queue is closed or ctx ends.
func takeWaiting(ctx context.Context, queue <-chan schemas.Record, most int) (batch []schemas.Record) {
	select {
	case first, ok := <-queue:
		if !ok {
			return nil
		}
		batch = append(batch, first)
	case <-ctx.Done():
		return nil
	}
	for len(queue) > 0 && len(batch) < most {
		batch = append(batch, <-queue)
	}
	return batch
}

// An entry is a record of the input on its way to a topic.
type entry struct {
	// record is a copy of the input's record.
	record schemas.Record
	// document is what the ledger is to know of the record.
	document *schemas.Document
	topic    string
}

// newEntry finds the topic of an input's record, and stamps a copy of the record with its hash and the run's.
func (r *run) newEntry(original schemas.Record) (entry, error) {
	var e entry
	switch in := original.(type) {
	case *schemas.Document:
		d := *in
		d.Hash = d.Sum()
		e = entry{record: &d, document: &d, topic: config.DocumentsTopic}
	case *schemas.Annotation:
		a := *in
		a.Hash = cmp.Or(a.Hash, a.Sum())
		e = entry{record: &a, document: &a.Document, topic: config.AnnotationsTopic}
	case *schemas.Events:
		events := *in
		events.Thread = nil
		d := &schemas.Document{Header: events.Header, Published: events.Published, Story: events.Story}
		if d.Hash == "" {
			// A record of events holds only values that JSON can encode.
			content, _ := json.Marshal(events)
			d.Hash = fmt.Sprintf("%.16x", sha256.Sum256(content))
		}
		e = entry{record: &events, document: d, topic: config.EventsTopic}
	default:
		return e, fmt.Errorf("a %T cannot be a run's input; give documents, annotations or events", original)
	}
	read := slices.ContainsFunc(r.config.Stages, func(s config.Stage) bool { return s.From == r.config.Lane(e.topic) })
	if e.topic != config.DocumentsTopic && !read {
		return e, fmt.Errorf("%s belongs on the topic %q, and no stage reads that", e.document.ID, e.topic)
	}
	e.topic = r.config.Lane(e.topic)
	e.document.Pipeline = r.fingerprint
	e.document.Replay = nil
	if r.replay != nil {
		e.document.Replay = r.replay.Stages
	}
	return e, nil
}

// repeats reports whether two entries are the same version of one document.
func (e entry) repeats(other entry) bool {
	a, b := e.document, other.document
	return ledger.VersionOf(&a.Header) == ledger.VersionOf(&b.Header) && a.Deleted == b.Deleted && a.Story == b.Story
}

// send writes some records of an input to their topics, in their order.
func (r *run) send(ctx context.Context, input string, batch []schemas.Record) error {
	// The entries that are pending all have one topic.
	var pending []entry
	for _, record := range batch {
		e, err := r.newEntry(record)
		if err != nil {
			return err
		}
		if len(pending) > 0 && pending[0].topic != e.topic {
			if err := r.enter(ctx, pending); err != nil {
				return err
			}
			pending = nil
		}
		needed, err := r.admit(e.document, input)
		if err != nil {
			return err
		}
		if needed && !slices.ContainsFunc(pending, e.repeats) {
			pending = append(pending, e)
		}
	}
	return r.enter(ctx, pending)
}

func (r *run) hasLedger() bool { return r.printer != nil && r.printer.ledger != nil }

// admit reports whether a document must be sent. With no ledger, it is sent as another program would send it.
func (r *run) admit(d *schemas.Document, input string) (bool, error) {
	if r.hasLedger() {
		return r.printer.admit(d, input)
	}
	if d.Revision == 0 {
		d.Arrived = time.Now().UnixMicro()
	}
	return true, nil
}

// enter writes some entries to their one topic.
func (r *run) enter(ctx context.Context, entries []entry) error {
	if len(entries) == 0 {
		return nil
	}
	topic := entries[0].topic
	var messages []log.Message
	var docs []*schemas.Document
	for _, e := range entries {
		*e.record.Head() = e.document.Header
		m, err := r.encode(topic, e.record)
		if err != nil {
			return err
		}
		messages = append(messages, m)
		docs = append(docs, e.document)
	}
	// A story's events must not overtake the texts that were sent before them.
	for _, s := range r.stagesBefore(topic) {
		if err := r.await(ctx, s); err != nil {
			return err
		}
	}
	if err := r.write(ctx, topic, messages); err != nil {
		return err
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

// write appends messages of the input, at the pace of the replay if the run is one.
func (r *run) write(ctx context.Context, topic string, messages []log.Message) error {
	if r.replay != nil {
		if err := r.replay.limiter.WaitN(ctx, len(messages)); err != nil {
			return err
		}
		defer r.replay.sent.Add(int64(len(messages)))
	}
	// Documents that have been read are written even if a signal has just come.
	return r.append(r.abort, topic, messages...)
}

// holdBack waits while the stages of this process are far behind.
func (r *run) holdBack(ctx context.Context) error {
	for {
		waiting, err := r.waiting(ctx)
		if err != nil || waiting <= mostBehind {
			return err
		}
		if err := sys.Sleep(ctx, 200*time.Millisecond); err != nil {
			return err
		}
	}
}

// waiting counts the messages that wait for the stages of this process. It leaves out a stage that
// writes no topic, so that a server elsewhere that is down cannot keep news from being read.
func (r *run) waiting(ctx context.Context) (n int64, err error) {
	for _, local := range r.runners {
		if local.From == "" || local.To == "" {
			continue
		}
		at, err := r.progress(ctx, local.Stage)
		if err != nil {
			return 0, err
		}
		n += at.behind()
	}
	return n, nil
}
