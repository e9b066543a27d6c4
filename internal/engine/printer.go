package engine

import (
	"context"
	"sync"

	"ensue/internal/ingest/ledger"
	"ensue/internal/log"
	"ensue/schemas"
)

// A printer reads predictions as they reach their topic. It records them in the ledger
// of the input, and passes those that the user is waiting for to RunOptions.Print.
type printer struct {
	cursor *cursor

	// mu guards the rest, and keeps the calls of print from overlapping.
	mu sync.Mutex
	// ledger is nil if the run has no input, and print is nil if nothing is to be printed.
	ledger *ledger.Ledger
	print  func(*schemas.Prediction) error
	// awaited counts the documents that are on their way. Unless all is set, only their predictions are printed.
	awaited map[ledger.Version]int
	all     bool
	// sendsOnly says that the run ends when its input has been sent, and waits for no stage.
	sendsOnly bool
}

// resume brings the ledger up to the predictions topic. If the topic has
// been made anew, the ledger first forgets the predictions that it had.
func (p *printer) resume(ctx context.Context) error {
	offsets, err := p.ledger.Place()
	if err != nil {
		return err
	}
	ranges, err := p.cursor.ranges(ctx, p.cursor.topic)
	if err != nil {
		return err
	}
	p.cursor.offsets = offsets
	for partition, offset := range offsets {
		if partition >= len(ranges) || offset > ranges[partition].End {
			p.cursor.offsets = nil
			if err := p.ledger.ForgetPredictions(); err != nil {
				return err
			}
			break
		}
	}
	return p.cursor.catchUp(ctx)
}

// take is the apply function of the printer's cursor.
func (p *printer) take(_ int, messages []log.Message) error {
	var predictions []*schemas.Prediction
	_ = decodeEach(p.cursor.topic, messages, func(prediction *schemas.Prediction, _ log.Message) error {
		predictions = append(predictions, prediction)
		return nil
	})
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ledger != nil {
		if err := p.ledger.Record(predictions, p.cursor.offsets); err != nil {
			return err
		}
	}
	if p.print == nil {
		return nil
	}
	for _, prediction := range predictions {
		// A document that the input has twice is processed once, and printed twice.
		version := ledger.VersionOf(&prediction.Header)
		times := p.awaited[version]
		delete(p.awaited, version)
		if p.all {
			times = 1
		}
		for range times {
			if err := p.print(prediction); err != nil {
				return err
			}
		}
	}
	return nil
}

// admit reports whether a document must be sent. If its prediction is known, a finite run prints that at once.
func (p *printer) admit(d *schemas.Document, pass ledger.Pass) (bool, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	pass.Awaited = !p.all && !p.sendsOnly
	verdict, err := p.ledger.Admit(d, pass)
	if err != nil || p.print == nil || p.all {
		return verdict.Send, err
	}
	if verdict.Known != nil {
		return verdict.Send, p.print(verdict.Known)
	}
	p.awaited[ledger.VersionOf(&d.Header)]++
	return verdict.Send, nil
}

// logged notes that some documents are on their topics.
func (p *printer) logged(docs []*schemas.Document) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.ledger.Logged(docs)
}
