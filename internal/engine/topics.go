package engine

import (
	"context"
	"errors"
	"maps"
	"slices"

	"ensue/internal/config"
	"ensue/internal/log"
	"ensue/schemas"
)

// stateSettings are those of every state topic. One partition gives a stage's changes
// one order, and compaction keeps only the last change to each key.
var stateSettings = log.Settings{Partitions: 1, Compact: true, Essential: true, Ordered: true}

// entryTopics are the topics at which other programs may put records into the pipeline.
var entryTopics = []string{config.DocumentsTopic, config.AnnotationsTopic, config.EventsTopic}

// createTopics makes the topics of the pipeline that do not exist, and checks those that do.
// It reports all the topics that are refused together, so that they can be mended in one go.
func (p *Pipeline) createTopics(ctx context.Context) error {
	var refusals []error
	own := p.config.RecordTypes()
	for _, name := range p.allTopics() {
		if _, needed := own[name]; !needed {
			// A topic of the other lane is not made here, but one that exists must not drop its records either.
			ranges, err := p.ranges(ctx, name)
			if err != nil {
				return err
			}
			if ranges == nil {
				continue
			}
		}
		err := p.createTopic(ctx, name)
		if err != nil && !log.Refused(err) {
			return errors.Join(append(refusals, err)...)
		}
		refusals = append(refusals, err)
	}
	return errors.Join(refusals...)
}

func (p *Pipeline) createTopic(ctx context.Context, name string) error {
	lane := p.laneOf(name)
	t := lane.Topic(name)
	models := name == config.ModelsTopic || name == config.ModelPartsTopic
	return p.create(ctx, name, log.Settings{
		Partitions: t.Partitions,
		Retention:  t.Retention,
		// All the dead letters of a document have one key, so compaction would leave only the last.
		Compact:   t.Compact && name != config.DeadLettersTopic,
		Essential: models || name == config.PairsTopic,
		Ordered:   models,
		Public:    slices.Contains(entryTopics, name),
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

// bothLanes returns the names that a topic has in live news and in replays.
func bothLanes(topic string) []string {
	live := config.LiveName(topic)
	return []string{live, live + config.BackfillSuffix}
}

// allTopics returns the sorted names of the topics of live news and of replays, without the state topics.
func (p *Pipeline) allTopics() []string {
	types := p.live.RecordTypes()
	replays := p.live.ForBackfill()
	maps.Copy(types, replays.RecordTypes())
	return slices.Sorted(maps.Keys(types))
}

// laneOf returns the settings of the lane that a topic is in.
func (p *Pipeline) laneOf(topic string) config.Pipeline {
	if topic == config.LiveName(topic) {
		return p.live
	}
	return p.live.ForBackfill()
}
