package stages

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"

	topics "ensue/internal/log"
	"ensue/schemas"
)

const logDir = "log"

// A Pipeline is a config and its open log. It is for one goroutine.
type Pipeline struct {
	config Config
	*shared
}

// shared is the same for a pipeline and for its backfill.
type shared struct {
	log     topics.Log
	metrics *metrics
	// running is set while a run's stages are open.
	running atomic.Pointer[run]
	// knowledge is opened when it is first needed.
	knowledge *knowledgeView
	boards    boards
	// service is set once the pipeline has a Handler.
	service *service
}

// Open opens the log of a config that Read has accepted.
func Open(ctx context.Context, c Config) (*Pipeline, error) {
	var err error
	p := &Pipeline{config: c, shared: &shared{metrics: newMetrics()}}
	if len(c.Kafka.Brokers) > 0 {
		p.log, err = c.Kafka.open(ctx)
	} else {
		p.log, err = topics.OpenEmbedded(ctx, filepath.Join(c.Data, logDir))
	}
	if err != nil {
		return nil, err
	}
	return p, nil
}

// Close closes the log and the views of it.
func (p *Pipeline) Close() error {
	if p.service != nil {
		p.service.close()
	}
	err := p.boards.close()
	if p.knowledge != nil {
		err = errors.Join(err, p.knowledge.store.Close())
	}
	return errors.Join(err, p.log.Close())
}

// Backfill returns the pipeline as replays see it. It needs no Close of its own.
func (p *Pipeline) Backfill() *Pipeline {
	if p.config.backfill {
		return p
	}
	return &Pipeline{p.config.forBackfill(), p.shared}
}

// TailOptions say which part of a topic to read.
type TailOptions struct {
	// FromStart reads it all. Otherwise Last is how many to read from the end of each partition.
	FromStart bool
	Last      int
	// Follow goes on until the context ends.
	Follow bool
}

// Tail passes the records of a topic to f, one at a time.
func (p *Pipeline) Tail(ctx context.Context, topic string, o TailOptions, f func(schemas.Record) error) error {
	if !p.config.backfill && strings.HasSuffix(topic, backfillSuffix) {
		return p.Backfill().Tail(ctx, topic, o, f)
	}
	types := p.config.recordTypes()
	if types[topic] == nil {
		return fmt.Errorf("the pipeline has no topic %q; %s", topic, oneOf(slices.Collect(maps.Keys(types))))
	}
	c := cursor{log: p.log, topic: topic, apply: func(messages []topics.Message) error {
		for _, m := range messages {
			r := reflect.New(types[topic]).Interface().(schemas.Record)
			if err := decode(m, r); err != nil {
				passOver(topic, m, err)
			} else if err := f(r); err != nil {
				return err
			}
		}
		return nil
	}}
	if o.Follow {
		if err := p.createTopics(ctx); err != nil {
			return err
		}
	}
	ranges, err := rangesOf(ctx, p.log, topic)
	if err != nil {
		return err
	}
	for _, r := range ranges {
		if !o.FromStart {
			c.at = append(c.at, max(r.First, r.End-int64(max(o.Last, 0))))
		}
	}
	if o.Follow {
		return c.follow(ctx)
	}
	return c.catchUp(ctx)
}

// passOver tells of a message that a reader outside any stage cannot use. It stays on its topic.
func passOver(topic string, m topics.Message, err error) {
	slog.Warn("passing over a message", "topic", topic, "key", string(m.Key), "offset", m.Offset, "error", err)
}
