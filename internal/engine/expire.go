package engine

import (
	"context"
	"log/slog"
	"time"

	"ensue/internal/config"
	"ensue/internal/log"
	"ensue/internal/sys"
)

const (
	// expireEvery is the longest time between two rounds of expiry.
	expireEvery = 10 * time.Minute
	// expireBytes is how much of a partition is looked at before it is cut, so that a short run also gets somewhere.
	expireBytes = 64 << 20
)

// expire keeps the topics of live news and of replays to their limits, until ctx ends.
func (r *run) expire(ctx context.Context) error {
	wait := expireEvery
	for _, topic := range r.allTopics() {
		if limit := r.live.Topic(topic).Retention; limit > 0 {
			wait = min(wait, max(limit/10, time.Second))
		}
	}
	for ctx.Err() == nil {
		for _, topic := range r.allTopics() {
			if err := r.expireTopic(ctx, topic, time.Now()); unlessEnded(ctx, err) != nil {
				slog.Warn("cannot drop old records", "topic", topic, "error", err)
			}
		}
		_ = sys.Sleep(ctx, wait)
	}
	return nil
}

// expireTopic removes the records of a topic that are past their limit at some time.
func (p *Pipeline) expireTopic(ctx context.Context, topic string, now time.Time) error {
	limit, err := p.limitOf(ctx, topic)
	if err != nil || limit == 0 {
		return err
	}
	rule := olderThan(now.Add(-limit))
	rule.mostBytes = expireBytes
	if p.live.Derived(topic) {
		rule.importsBefore = time.Time{}
		if p.live.Keep > 0 {
			rule.importsBefore = now.Add(-p.live.Keep)
		}
	}
	for {
		removal, err := p.planRemoval(ctx, topic, rule)
		if err != nil {
			return err
		}
		if err := p.Remove(ctx, removal); err != nil || !removal.partial {
			return err
		}
	}
}

// limitOf returns how long a topic keeps a record, or zero for ever. A topic that a stage's
// state is rebuilt from is kept as the documents are, even if its records could be made again.
func (p *Pipeline) limitOf(ctx context.Context, topic string) (time.Duration, error) {
	if !p.live.Derived(topic) {
		return p.live.KeepOf(topic), nil
	}
	for _, s := range p.live.InOrder() {
		mark, err := p.ranges(ctx, followMark(s, topic))
		if err != nil || mark != nil {
			return p.live.KeepOf(topic), err
		}
	}
	return p.live.Topic(topic).Retention, nil
}

// followMark names an empty topic whose being there says that a stage follows a derived topic. Only a process that
// has opened a stage knows what the stage follows, and any other process may be the one that expires the topic.
func followMark(s *config.Stage, topic string) string {
	return config.LiveName(s.Name) + ".follows." + config.LiveName(topic)
}

// markFollowed makes the mark of each derived topic that a stage of the run follows.
func (r *run) markFollowed(ctx context.Context) error {
	for _, local := range r.runners {
		for _, feed := range local.instance.Feeds {
			if !r.live.Derived(feed.Topic) {
				continue
			}
			if err := r.create(ctx, followMark(local.Stage, feed.Topic), log.Settings{Partitions: 1}); err != nil {
				return err
			}
		}
	}
	return nil
}
