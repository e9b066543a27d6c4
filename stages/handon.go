package stages

import (
	"sync"

	topics "ensue/internal/log"
	"ensue/schemas"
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
