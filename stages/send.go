package stages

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

	topics "ensue/internal/log"
	"ensue/internal/sys"
	"ensue/schemas"
)

const (
	sendBatch = 32
	// mostBehind is how many messages may wait for the stages of this process
	// before the source stops reading.
	mostBehind = 512
)

// feed sends documents until they or ctx end.
func (r *run) feed(ctx context.Context, documents iter.Seq[schemas.Record]) error {
	// The input may block for long, and what it has given must not wait for more.
	queue, input := make(chan schemas.Record, sendBatch), rand.Text()
	most := sendBatch
	if r.replay != nil {
		most = r.replay.limiter.Burst()
	}
	go func() {
		defer close(queue)
		for d := range documents {
			select {
			case queue <- d:
			case <-ctx.Done():
				return
			}
		}
	}()
	for {
		var batch []schemas.Record
		select {
		case d, ok := <-queue:
			if !ok {
				// The sequence may have been cut short.
				return ctx.Err()
			}
			for batch = append(batch, d); len(queue) > 0 && len(batch) < most; {
				batch = append(batch, <-queue)
			}
		case <-ctx.Done():
			return ctx.Err()
		}
		if err := r.send(ctx, input, batch); err != nil {
			return err
		} else if err := r.holdBack(ctx); err != nil {
			return err
		}
	}
}

// stamp returns a copy of an input to send, what the ledger is to know of it, and its topic.
func (r *run) stamp(original schemas.Record) (record schemas.Record, d *schemas.Document, topic string, err error) {
	switch in := original.(type) {
	case *schemas.Document:
		d = new(*in)
		record, topic, d.Hash = d, documentsTopic, d.Sum()
	case *schemas.Annotation:
		a := *in
		record, topic, d, a.Hash = &a, annotationsTopic, &a.Document, cmp.Or(a.Hash, a.Sum())
	case *schemas.Events:
		e := *in
		e.Thread = nil
		record, topic, d = &e, eventsTopic, &schemas.Document{Header: e.Header, Published: e.Published, Story: e.Story}
		if d.Hash == "" {
			content, _ := json.Marshal(e)
			d.Hash = fmt.Sprintf("%.16x", sha256.Sum256(content))
		}
	default:
		return nil, nil, "", fmt.Errorf("a %T cannot be a run's input; give documents, annotations or events", original)
	}
	if topic != documentsTopic && !slices.ContainsFunc(r.config.Stages, func(s StageConfig) bool { return s.From == r.config.lane(topic) }) {
		return nil, nil, "", fmt.Errorf("%s belongs on the topic %q, and no stage reads that", d.ID, topic)
	}
	d.Pipeline = r.settings
	return record, d, r.config.lane(topic), nil
}

// send writes some inputs to their topics. With no ledger, it does so as another program would.
func (r *run) send(ctx context.Context, input string, batch []schemas.Record) error {
	var to string
	var messages []topics.Message
	var docs []*schemas.Document
	for _, original := range batch {
		record, d, topic, err := r.stamp(original)
		if err == nil && topic != to {
			err = r.enter(ctx, to, messages, docs)
			to, messages, docs = topic, nil, nil
		}
		if err != nil {
			return err
		}
		if d.Replay = nil; r.replay != nil {
			d.Replay = r.replay.Stages
		}
		needed := true
		if r.ledger != nil {
			needed, err = r.sink.admit(d, input)
		} else if d.Revision == 0 {
			d.Arrived = time.Now().UnixMicro()
		}
		if err != nil {
			return err
		} else if !needed || slices.ContainsFunc(docs, func(o *schemas.Document) bool {
			return sentAs(&o.Header) == sentAs(&d.Header) && o.Deleted == d.Deleted && o.Story == d.Story
		}) {
			continue
		}
		*record.Head() = d.Header
		m, err := r.config.encode(topic, record)
		if err != nil {
			return err
		}
		messages, docs = append(messages, m), append(docs, d)
	}
	return r.enter(ctx, to, messages, docs)
}

// enter writes the messages of some documents, once those that were sent to earlier topics have passed this one.
// Otherwise a story's events could overtake the text that came before them.
func (r *run) enter(ctx context.Context, topic string, messages []topics.Message, docs []*schemas.Document) error {
	if len(messages) == 0 {
		return nil
	}
	var before []*StageConfig
	for from, i := topic, len(r.runners)-1; i >= 0; i-- {
		if s := r.runners[i].StageConfig; s.To == from {
			before, from = slices.Insert(before, 0, s), s.From
		}
	}
	if err := r.await(ctx, before); err != nil {
		return err
	} else if err := r.write(ctx, topic, messages); err != nil {
		return err
	}
	for _, d := range docs {
		if r.metrics.documents.WithLabelValues("sent").Inc(); d.DuplicateOf != "" {
			r.metrics.documents.WithLabelValues("duplicate").Inc()
		}
	}
	if r.ledger == nil {
		return nil
	}
	return r.sink.logged(docs)
}

func (r *run) write(ctx context.Context, topic string, messages []topics.Message) error {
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
		if waiting, err := r.waiting(ctx); err != nil || waiting <= mostBehind {
			return err
		} else if err := sys.Sleep(ctx, 200*time.Millisecond); err != nil {
			return err
		}
	}
}

func (r *run) waiting(ctx context.Context) (n int64, err error) {
	for _, local := range r.runners {
		// A webhook that is down must not keep news from being read.
		if local.sink == nil {
			p, err := r.progress(ctx, local.StageConfig)
			if n += p.behind(); err != nil {
				return 0, err
			}
		}
	}
	return n, nil
}
