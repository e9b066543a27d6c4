package stages

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"iter"
	"slices"
	"time"

	"ensue/schemas"
	"ensue/stages/internal/topics"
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
		}
	}
}

// stamp returns a copy of an input to send, the document in that copy, and its topic.
func (r *run) stamp(original schemas.Record) (schemas.Record, *schemas.Document, string, error) {
	switch in := original.(type) {
	case *schemas.Document:
		d := *in
		d.Hash, d.Pipeline = d.Sum(), r.settings
		return &d, &d, r.config.lane(documentsTopic), nil
	case *schemas.Annotation:
		if !slices.ContainsFunc(r.config.Stages, func(s StageConfig) bool { return s.From == r.config.lane(annotationsTopic) }) {
			return nil, nil, "", fmt.Errorf("%s is an annotation, and no stage reads the topic %q", in.ID, annotationsTopic)
		}
		a := *in
		a.Hash, a.Pipeline = cmp.Or(a.Hash, a.Sum()), r.settings
		return &a, &a.Document, r.config.lane(annotationsTopic), nil
	}
	return nil, nil, "", fmt.Errorf("a %T cannot be a run's input; give documents or annotations", original)
}

func (r *run) send(ctx context.Context, input string, batch []schemas.Record) error {
	messages := map[string][]topics.Message{}
	var docs []*schemas.Document
	for _, original := range batch {
		record, d, topic, err := r.stamp(original)
		if err != nil {
			return err
		}
		if d.Replay = nil; r.replay != nil {
			d.Replay = r.replay.Stages
		}
		needed, err := r.sink.admit(d, input)
		if err != nil {
			return err
		} else if !needed {
			continue
		}
		m, err := r.config.encode(topic, record)
		if err != nil {
			return err
		}
		messages[topic], docs = append(messages[topic], m), append(docs, d)
	}
	if len(messages) == 0 {
		return nil
	}
	for topic, list := range messages {
		if err := r.write(ctx, topic, list); err != nil {
			return err
		}
	}
	for _, d := range docs {
		if r.metrics.documents.WithLabelValues("sent").Inc(); d.DuplicateOf != "" {
			r.metrics.documents.WithLabelValues("duplicate").Inc()
		}
	}
	if err := r.sink.logged(docs); err != nil {
		return err
	}
	return r.holdBack(ctx)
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
		} else if err := sleep(ctx, 200*time.Millisecond); err != nil {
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
