package engine

import (
	"context"
	"reflect"
	"time"

	"ensue/internal/config"
	"ensue/internal/ingest/ledger"
	"ensue/internal/log"
	"ensue/internal/sys"
	"ensue/schemas"
)

// witnesses keep a run's ledger up with the documents topics of live news and of replays. The ledger
// then knows each document's latest version, whether a file, a replay, a request or another program gave it.
type witnesses struct {
	// turn holds a token while the cursors are in use. Unlike a mutex, it lets a request give up waiting.
	turn    chan struct{}
	cursors []*cursor
}

// openWitnesses brings the ledger up to what the documents topics hold now.
func (r *run) openWitnesses(ctx context.Context) error {
	p := r.printer
	r.witnesses.turn = make(chan struct{}, 1)
	types := map[string]reflect.Type{}
	topics := bothLanes(config.DocumentsTopic)
	for _, topic := range topics {
		types[topic] = reflect.TypeFor[schemas.Document]()
	}
	if r.replay != nil {
		// A replay's ledger starts empty. The pairs still tell of a retraction that has been pruned from the documents.
		topics = append(topics, config.PairsTopic)
		types[config.PairsTopic] = reflect.TypeFor[schemas.Pairs]()
	}
	for _, topic := range topics {
		offsets, err := p.ledger.WitnessPlace(topic)
		if err != nil {
			return err
		}
		c := r.cursor(topic, offsets, nil)
		own := topic == r.config.Lane(config.DocumentsTopic)
		c.apply = func(partition int, messages []log.Message) error {
			var seen []ledger.Sighting
			for _, m := range messages {
				// The stage that reads the topic makes a dead letter of what cannot be decoded.
				if d, err := peek(m, types[topic]); err == nil {
					seen = append(seen, ledger.Sighting{
						Header: d.Header, OwnLane: own, Partition: partition, Offset: m.Offset,
					})
				}
			}
			p.mu.Lock()
			defer p.mu.Unlock()
			return p.ledger.Witness(topic, seen, c.offsets)
		}
		r.witnesses.cursors = append(r.witnesses.cursors, c)
	}
	// Other programs may write much between two batches of the input, and a request should not wait for all of that.
	r.tasks = append(r.tasks, func(ctx context.Context) error {
		for sys.Sleep(ctx, 10*time.Second) == nil {
			if err := r.witness(ctx); err != nil {
				return unlessEnded(ctx, err)
			}
		}
		return nil
	})
	return r.witness(ctx)
}

// witness tells the ledger what has reached the documents topics, and what has been pruned from the run's own.
func (r *run) witness(ctx context.Context) error {
	w := &r.witnesses
	if w.cursors == nil {
		return nil
	}
	if !put(ctx, w.turn, struct{}{}) {
		return ctx.Err()
	}
	defer func() { <-w.turn }()
	for _, c := range w.cursors {
		if err := c.catchUp(ctx); err != nil {
			return err
		}
	}
	ranges, err := r.ranges(ctx, r.config.Lane(config.DocumentsTopic))
	if err != nil {
		return err
	}
	firsts := make([]int64, len(ranges))
	for partition, held := range ranges {
		firsts[partition] = held.First
	}
	r.printer.mu.Lock()
	defer r.printer.mu.Unlock()
	r.printer.ledger.PrunedBefore(firsts)
	return nil
}
