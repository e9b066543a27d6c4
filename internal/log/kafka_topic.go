package log

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/segmentio/kafka-go"

	"ensue/internal/sys"
)

// leaderPoll is how often Create asks whether a new topic has leaders.
const leaderPoll = 50 * time.Millisecond

func (l *kafkaLog) Create(ctx context.Context, topic string, s Settings) error {
	if ids, err := l.partitions(ctx, topic); err == nil && ids != nil {
		return nil
	}
	config := l.topicConfig(topic, s)
	made, err := l.client.CreateTopics(ctx, &kafka.CreateTopicsRequest{Topics: []kafka.TopicConfig{config}})
	if err == nil {
		err = made.Errors[config.Topic]
	}
	if err != nil && !errors.Is(err, kafka.TopicAlreadyExists) {
		return fmt.Errorf("create the topic %s: %w", config.Topic, err)
	}
	return l.awaitLeaders(ctx, topic)
}

func (l *kafkaLog) topicConfig(topic string, s Settings) kafka.TopicConfig {
	var entries []kafka.ConfigEntry
	set := func(name string, value any) {
		entries = append(entries, kafka.ConfigEntry{ConfigName: name, ConfigValue: fmt.Sprint(value)})
	}
	const forEver = -1
	set("max.message.bytes", MaxValue+3*Slack)
	set("retention.ms", cmp.Or(s.Retention.Milliseconds(), forEver))
	set("cleanup.policy", cleanupPolicy(s))
	// With only one replica in sync, a write that "all" replicas have acknowledged may still be lost.
	if l.Replication >= 3 {
		set("min.insync.replicas", 2)
	}
	return kafka.TopicConfig{
		Topic:             l.Prefix + topic,
		NumPartitions:     s.Partitions,
		ReplicationFactor: l.Replication,
		ConfigEntries:     entries,
	}
}

func cleanupPolicy(s Settings) string {
	switch {
	case !s.Compact:
		return "delete"
	case s.Retention > 0:
		return "compact,delete"
	default:
		return "compact"
	}
}

// awaitLeaders waits until every partition of a new topic has a leader, which takes the cluster a moment.
func (l *kafkaLog) awaitLeaders(ctx context.Context, topic string) error {
	noLeader := fmt.Errorf("the new topic %s has no leader", l.Prefix+topic)
	deadline := time.Now().Add(requestTimeout)
	for {
		ranges, err := l.Ranges(ctx, topic)
		if ranges != nil {
			return nil
		}
		if time.Now().After(deadline) {
			return errors.Join(noLeader, err)
		}
		if err := sys.Sleep(ctx, leaderPoll); err != nil {
			return errors.Join(noLeader, err)
		}
	}
}

// Cut does nothing, because the brokers apply a topic's retention by themselves.
func (l *kafkaLog) Cut(context.Context, string, []int64) error { return nil }

func (l *kafkaLog) Size(context.Context, string) (int64, bool, error) { return 0, false, nil }

// partitions returns the numbers of a topic's partitions, or nil if there is no such topic.
func (l *kafkaLog) partitions(ctx context.Context, topic string) ([]int, error) {
	found, err := l.client.Metadata(ctx, &kafka.MetadataRequest{Topics: []string{l.Prefix + topic}})
	if err != nil || len(found.Topics) == 0 {
		return nil, err
	}
	metadata := found.Topics[0]
	if errors.Is(metadata.Error, kafka.UnknownTopicOrPartition) {
		return nil, nil
	}
	var ids []int
	for id := range metadata.Partitions {
		ids = append(ids, id)
	}
	return ids, metadata.Error
}

func (l *kafkaLog) Ranges(ctx context.Context, topic string) ([]Range, error) {
	ids, err := l.partitions(ctx, topic)
	if err != nil || ids == nil {
		return nil, err
	}
	var wanted []kafka.OffsetRequest
	for _, id := range ids {
		wanted = append(wanted, kafka.FirstOffsetOf(id), kafka.LastOffsetOf(id))
	}
	found, err := l.client.ListOffsets(ctx, &kafka.ListOffsetsRequest{
		Topics: map[string][]kafka.OffsetRequest{l.Prefix + topic: wanted},
	})
	if err != nil {
		return nil, err
	}
	ranges := make([]Range, len(ids))
	for _, p := range found.Topics[l.Prefix+topic] {
		if p.Error != nil {
			return nil, p.Error
		}
		ranges[p.Partition] = Range{First: p.FirstOffset, End: p.LastOffset}
	}
	return ranges, nil
}
