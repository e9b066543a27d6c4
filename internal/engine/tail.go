package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"ensue/internal/config"
	"ensue/internal/log"
	"ensue/schemas"
	"ensue/stages"
)

// TailOptions say which part of a topic to read.
type TailOptions struct {
	// FromStart reads the whole topic. Otherwise Last is how many records to read from the end of each partition.
	FromStart bool
	Last      int
	// Follow goes on until the context ends.
	Follow bool
}

// Tail passes the records of a topic to visit, one at a time.
func (p *Pipeline) Tail(ctx context.Context, topic string, o TailOptions, visit func(schemas.Record) error) error {
	if strings.HasSuffix(topic, config.BackfillSuffix) {
		p = p.Backfill()
	}
	recordType, err := p.recordType(topic)
	if err != nil {
		return err
	}
	c := p.cursor(topic, nil, func(_ int, messages []log.Message) error {
		for _, m := range messages {
			record := newRecord(recordType)
			if err := decode(m, record); err != nil {
				passOver(topic, m, err)
				continue
			}
			if err := visit(record); err != nil {
				return err
			}
		}
		return nil
	})
	if !o.FromStart {
		if err := c.seekLast(ctx, int64(max(o.Last, 0))); err != nil {
			return err
		}
	}
	if o.Follow {
		return c.follow(ctx)
	}
	return c.catchUp(ctx)
}

// HasHeld reports whether a topic has ever held a record.
func (p *Pipeline) HasHeld(ctx context.Context, topic string) (bool, error) {
	ranges, err := p.ranges(ctx, topic)
	return slices.ContainsFunc(ranges, func(r log.Range) bool { return r.End > 0 }), err
}

// recordType returns the type of a topic's records.
func (p *Pipeline) recordType(topic string) (reflect.Type, error) {
	types := p.config.RecordTypes()
	if t := types[topic]; t != nil {
		return t, nil
	}
	for _, s := range p.config.InOrder() {
		if topic == p.config.StateTopic(s) {
			return reflect.TypeFor[stages.Change](), nil
		}
	}
	others := config.OneOf(slices.Collect(maps.Keys(types)))
	return nil, fmt.Errorf("the pipeline has no topic %q; %s, or name another pipeline with --config", topic, others)
}

// ErrForeignPlace is the error of offsets that the topic has never had.
var ErrForeignPlace = errors.New("the offsets are not those of this topic")

// FollowPredictions gives visit each prediction from some offsets on, with the offsets after that prediction, until
// ctx ends. With no offsets it gives only new predictions. The first call of visit has the offsets and no prediction.
func (p *Pipeline) FollowPredictions(
	ctx context.Context, from []int64, visit func(p *schemas.Prediction, after []int64) error,
) error {
	c := p.cursor(config.PredictionsTopic, nil, nil)
	if err := c.seekLast(ctx, 0); err != nil {
		return err
	}
	for partition, offset := range from {
		if partition >= len(c.offsets) || offset > c.offsets[partition] {
			return ErrForeignPlace
		}
	}
	if from != nil {
		c.offsets = padded(from, len(c.offsets))
	}
	// The cursor moves a fetch at a time, and passed moves a prediction at a time.
	passed := slices.Clone(c.offsets)
	c.apply = func(partition int, messages []log.Message) error {
		passed = padded(passed, len(c.offsets))
		return decodeEach(c.topic, messages, func(prediction *schemas.Prediction, m log.Message) error {
			passed[partition] = m.Offset + 1
			return visit(prediction, passed)
		})
	}
	if err := visit(nil, passed); err != nil {
		return err
	}
	return c.follow(ctx)
}

// padded returns some offsets with a zero for each partition that they lack.
func padded(offsets []int64, partitions int) []int64 {
	return append(offsets, make([]int64, partitions-len(offsets))...)
}
