package stages

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	topics "ensue/internal/log"
	"ensue/internal/sys"
	"ensue/schemas"
)

// The topics that a run itself reads or writes.
const (
	documentsTopic   = "documents"
	annotationsTopic = "annotations"
	eventsTopic      = "events"
	pairsTopic       = "pairs"
	predictionsTopic = "predictions"
	deadLettersTopic = "dead-letters"
	modelsTopic      = "models"
	partsTopic       = "model-parts"
)

// A TopicConfig gives one topic, and its backfill topic, settings of their own.
type TopicConfig struct {
	Name       string        `yaml:"name" doc:"The topic, without the prefix."`
	Retention  time.Duration `yaml:"retention" doc:"How long it keeps a record. Zero is the pipeline's retention."`
	Partitions int           `yaml:"partitions" min:"0" doc:"Its partitions, if it is new on Kafka. Zero is the common number."`
	Compact    bool          `yaml:"compact" doc:"On Kafka, drop the earlier copies of a record that was written again."`
}

// lasting topics never expire, since state is rebuilt from them.
func lasting(topic string) bool {
	return topic == pairsTopic || topic == modelsTopic || topic == partsTopic
}

func (c *Config) settings(topic string) topics.Settings {
	var own TopicConfig
	if i := slices.IndexFunc(c.Topics, func(t TopicConfig) bool { return t.Name == strings.TrimSuffix(topic, backfillSuffix) }); i >= 0 {
		own = c.Topics[i]
	}
	s := topics.Settings{Partitions: cmp.Or(own.Partitions, c.Kafka.Partitions), Retention: cmp.Or(own.Retention, c.Retention), Compact: own.Compact}
	switch {
	case topic == pairsTopic:
		s.Retention, s.Compact = 0, true
	case lasting(topic):
		// One partition gives all their records one order.
		s = topics.Settings{Partitions: 1}
	}
	return s
}

// recordTypes returns what each topic holds, by the first stage to write it.
func (c *Config) recordTypes() map[string]reflect.Type {
	types := map[string]reflect.Type{
		c.lane(documentsTopic): reflect.TypeFor[schemas.Document](), pairsTopic: reflect.TypeFor[schemas.Pairs](),
		c.lane(predictionsTopic): reflect.TypeFor[schemas.Prediction](), deadLettersTopic: reflect.TypeFor[schemas.DeadLetter](),
		modelsTopic: reflect.TypeFor[schemas.Model](), partsTopic: reflect.TypeFor[schemas.ModelPart](),
	}
	for _, s := range c.Stages {
		if k := kinds[s.Kind]; k != nil && types[s.To] == nil {
			types[s.To] = k.out
		}
	}
	return types
}

func (p *Pipeline) createTopics(ctx context.Context) error {
	for _, topic := range slices.Sorted(maps.Keys(p.config.recordTypes())) {
		if err := p.create(ctx, topic); err != nil {
			return err
		}
	}
	return nil
}

// create makes a topic. It bears with a cluster that is choosing a new leader, but not with one that says no.
func (p *Pipeline) create(ctx context.Context, topic string) (refusal error) {
	err := retry(ctx, "create "+topic, func() error {
		err := p.log.Create(ctx, topic, p.config.settings(topic))
		if topics.Refused(err) {
			refusal, err = err, nil
		}
		return err
	})
	return cmp.Or(refusal, err)
}

// expire keeps the topics to their retention, until ctx ends.
func (p *Pipeline) expire(ctx context.Context) {
	for wait := 10 * time.Minute; ctx.Err() == nil; _ = sys.Sleep(ctx, wait) {
		for topic := range p.config.recordTypes() {
			retention := p.config.settings(topic).Retention
			if topic = strings.TrimSuffix(topic, backfillSuffix); retention == 0 {
				continue
			}
			wait = min(wait, max(retention/10, time.Second))
			for _, name := range []string{topic, topic + backfillSuffix} {
				if err := p.log.Expire(ctx, name, time.Now().Add(-retention)); err != nil && ctx.Err() == nil {
					slog.Warn("cannot drop old records", "topic", name, "error", err)
				}
			}
		}
	}
}

// append returns once the messages are durable.
func (p *Pipeline) append(ctx context.Context, topic string, messages ...topics.Message) error {
	return retry(ctx, "write "+topic, func() error { return p.log.Append(ctx, topic, messages) })
}

func (p *Pipeline) publish(ctx context.Context, topic string, r schemas.Record) error {
	m, err := p.config.encode(topic, r)
	if err != nil {
		return err
	}
	return p.append(ctx, topic, m)
}

// scan gives f each record of a topic from some offsets on. With none, it reads it all.
func scan[R any, P interface {
	*R
	schemas.Record
}](ctx context.Context, log topics.Log, topic string, from []int64, f func(P, topics.Message) error) error {
	c := cursor{log: log, topic: topic, at: from, apply: each(topic, f)}
	return c.catchUp(ctx)
}

// each decodes messages for f, and passes over those that it cannot.
func each[R any, P interface {
	*R
	schemas.Record
}](topic string, f func(P, topics.Message) error) func([]topics.Message) error {
	return func(messages []topics.Message) error {
		for _, m := range messages {
			r := P(new(R))
			if err := decode(m, r); err != nil {
				passOver(topic, m, err)
			} else if err := f(r, m); err != nil {
				return err
			}
		}
		return nil
	}
}
