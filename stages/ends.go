package stages

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"iter"
	"slices"
	"sync"
	"time"

	"ensue/schemas"
	"ensue/stages/internal/topics"
)

// A sink hands on predictions as they reach their topic.
type sink struct {
	cursor
	// ledger is nil if the run has no input.
	ledger *ledger

	mu sync.Mutex
	// deliver is nil if nothing is to be handed on.
	deliver func(*schemas.Prediction) error
	// awaited counts the documents on their way. Unless all is set, only theirs are handed on.
	awaited map[sent]int
	all     bool
}

type sent struct {
	id, hash, pipeline string
	revision           int64
}

func sentAs(h *schemas.Header) sent { return sent{h.ID, h.Hash, h.Pipeline, h.Revision} }

func (s *sink) take(messages []topics.Message) error {
	var predictions []*schemas.Prediction
	for _, m := range messages {
		p := new(schemas.Prediction)
		if err := schemas.Unmarshal(m.Value, p); err != nil {
			passOver(predictionsTopic, m, err)
		} else {
			predictions = append(predictions, p)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ledger != nil {
		if err := s.ledger.record(predictions, s.at); err != nil {
			return err
		}
	}
	for _, p := range predictions {
		// A document that the input has twice is processed once, and printed twice.
		n := s.awaited[sentAs(&p.Header)]
		if delete(s.awaited, sentAs(&p.Header)); s.all && s.deliver != nil {
			n = 1
		}
		for range n {
			if err := s.deliver(p); err != nil {
				return err
			}
		}
	}
	return nil
}

// admit reports whether a document must be sent. If its prediction is known, a finite run hands that on at once.
func (s *sink) admit(d *schemas.Document, input string) (bool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	needed, known, err := s.ledger.admit(d, input, !s.all)
	switch {
	case err != nil || s.deliver == nil || s.all:
	case known != nil:
		err = s.deliver(known)
	default:
		s.awaited[sentAs(&d.Header)]++
	}
	return needed, err
}

func (s *sink) logged(docs []*schemas.Document) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.ledger.logged(docs)
}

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
			for batch = append(batch, d); len(queue) > 0 && len(batch) < sendBatch; {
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
		return &d, &d, documentsTopic, nil
	case *schemas.Annotation:
		if !slices.ContainsFunc(r.config.Stages, func(s StageConfig) bool { return s.From == annotationsTopic }) {
			return nil, nil, "", fmt.Errorf("%s is an annotation, and no stage reads the topic %q", in.ID, annotationsTopic)
		}
		a := *in
		a.Hash, a.Pipeline = cmp.Or(a.Hash, a.Sum()), r.settings
		return &a, &a.Document, annotationsTopic, nil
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
		needed, err := r.sink.admit(d, input)
		if err != nil {
			return err
		} else if !needed {
			continue
		}
		m, err := encode(record)
		if err != nil {
			return err
		}
		messages[topic], docs = append(messages[topic], m), append(docs, d)
	}
	if len(messages) == 0 {
		return nil
	}
	// Documents that have been read are written even if a signal has just come.
	for topic, list := range messages {
		if err := retry(r.abort, "write "+topic, func() error { return r.log.Append(r.abort, topic, list) }); err != nil {
			return err
		}
	}
	if err := r.sink.logged(docs); err != nil {
		return err
	}
	for {
		var behind int64
		for _, local := range r.runners {
			// A webhook that is down must not keep news from being read.
			if local.sink != nil {
				continue
			}
			p, err := r.progress(ctx, local.StageConfig)
			if err != nil {
				return err
			}
			behind += p.behind()
		}
		if behind <= mostBehind {
			return nil
		}
		if err := sleep(ctx, 200*time.Millisecond); err != nil {
			return err
		}
	}
}
