package engine

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"time"

	"ensue/internal/config"
	"ensue/internal/log"
	"ensue/internal/sys"
	"ensue/schemas"
)

// stateSettings are those of every state topic. One partition gives a stage's changes
// one order, and compaction keeps only the last change to each key.
var stateSettings = log.Settings{Partitions: 1, Compact: true, Essential: true, Ordered: true}

// createTopics makes the topics of the pipeline that do not exist, and checks those that do.
// It reports all the topics that are refused together, so that they can be mended in one go.
func (p *Pipeline) createTopics(ctx context.Context) error {
	var refusals []error
	for _, name := range slices.Sorted(maps.Keys(p.config.RecordTypes())) {
		err := p.createTopic(ctx, name)
		if err != nil && !log.Refused(err) {
			return errors.Join(append(refusals, err)...)
		}
		refusals = append(refusals, err)
	}
	return errors.Join(refusals...)
}

func (p *Pipeline) createTopic(ctx context.Context, name string) error {
	t := p.config.Topic(name)
	models := name == config.ModelsTopic || name == config.ModelPartsTopic
	return p.create(ctx, name, log.Settings{
		Partitions: t.Partitions,
		Retention:  t.Retention,
		// All the dead letters of a document have one key, so compaction would leave only the last.
		Compact:   t.Compact && name != config.DeadLettersTopic,
		Essential: models || name == config.PairsTopic,
		Ordered:   models,
	})
}

// publish writes one record to a topic.
func (p *Pipeline) publish(ctx context.Context, topic string, record schemas.Record) error {
	m, err := p.encode(topic, record)
	if err != nil {
		return err
	}
	return p.append(ctx, topic, m)
}

// expire keeps the topics of live news and of replays to their retention, until ctx ends.
func (p *Pipeline) expire(ctx context.Context) error {
	for ctx.Err() == nil {
		wait := 10 * time.Minute
		for name := range p.config.RecordTypes() {
			retention := p.config.Topic(name).Retention
			if retention == 0 {
				continue
			}
			wait = min(wait, max(retention/10, time.Second))
			for _, topic := range bothLanes(name) {
				if err := p.cutBefore(ctx, topic, time.Now().Add(-retention)); err != nil && ctx.Err() == nil {
					slog.Warn("cannot drop old records", "topic", topic, "error", err)
				}
			}
		}
		_ = sys.Sleep(ctx, wait)
	}
	return nil
}

// cutBefore drops the messages of a topic that were appended before a time.
func (p *Pipeline) cutBefore(ctx context.Context, topic string, before time.Time) error {
	ranges, err := p.log.Ranges(ctx, topic)
	if err != nil {
		return err
	}
	offsets := make([]int64, len(ranges))
	for partition, held := range ranges {
		offsets[partition], err = log.Seek(ctx, p.log, topic, partition, held, before)
		if err != nil {
			return err
		}
	}
	return p.log.Cut(ctx, topic, offsets)
}

// bothLanes returns the names that a topic has in live news and in replays.
func bothLanes(topic string) []string {
	live := config.LiveName(topic)
	return []string{live, live + config.BackfillSuffix}
}
