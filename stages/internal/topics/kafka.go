package topics

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
)

// KafkaOptions say where the topics are, and how to make them.
type KafkaOptions struct {
	Brokers []string
	// Prefix starts the name of every topic and group.
	Prefix string
	// Replication is -1 for the brokers' default.
	Partitions, Replication int
}

type kafkaLog struct {
	KafkaOptions
	id        string
	transport *kafka.Transport
	client    *kafka.Client
	writer    *kafka.Writer
}

// OpenKafka connects to a cluster, and fails at once if no broker answers.
func OpenKafka(ctx context.Context, o KafkaOptions) (Log, error) {
	l := &kafkaLog{KafkaOptions: o, transport: &kafka.Transport{ClientID: "ensue", MetadataTTL: 2 * time.Second}}
	l.client = &kafka.Client{Addr: kafka.TCP(o.Brokers...), Transport: l.transport, Timeout: 20 * time.Second}
	// The defaults would lose refused writes, hold a lone one for a second, and ignore keys.
	l.writer = &kafka.Writer{
		Addr: l.client.Addr, Transport: l.transport, RequiredAcks: kafka.RequireAll, Balancer: kafka.Murmur2Balancer{},
		BatchTimeout: 2 * time.Millisecond, BatchBytes: MaxValue + 2*Slack, Compression: kafka.Zstd, MaxAttempts: 3,
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	cluster, err := l.client.Metadata(ctx, &kafka.MetadataRequest{Topics: []string{}})
	if err != nil {
		return nil, errors.Join(fmt.Errorf("reach Kafka at %s: %w; check the brokers' addresses", strings.Join(o.Brokers, ","), err), l.Close())
	}
	l.id = "kafka-" + cluster.ClusterID + "-" + o.Prefix
	return l, nil
}

func (l *kafkaLog) ID() string { return l.id }

func (l *kafkaLog) Close() error {
	defer l.transport.CloseIdleConnections()
	return l.writer.Close()
}

func (l *kafkaLog) Create(ctx context.Context, topic string, keep bool) error {
	if ids, err := l.partitions(ctx, topic); err == nil && ids != nil {
		return nil
	}
	config := kafka.TopicConfig{
		Topic: l.Prefix + topic, NumPartitions: l.Partitions, ReplicationFactor: l.Replication,
		ConfigEntries: []kafka.ConfigEntry{{ConfigName: "max.message.bytes", ConfigValue: strconv.Itoa(MaxValue + 3*Slack)}},
	}
	if keep {
		config.ConfigEntries = append(config.ConfigEntries, kafka.ConfigEntry{ConfigName: "retention.ms", ConfigValue: "-1"})
	}
	made, err := l.client.CreateTopics(ctx, &kafka.CreateTopicsRequest{Topics: []kafka.TopicConfig{config}})
	if err == nil {
		err = made.Errors[config.Topic]
	}
	if err != nil && !errors.Is(err, kafka.TopicAlreadyExists) {
		return fmt.Errorf("create the topic %s: %w", config.Topic, err)
	}
	// A new topic takes a moment to have leaders.
	for deadline := time.Now().Add(l.client.Timeout); ; time.Sleep(50 * time.Millisecond) {
		ranges, err := l.Ranges(ctx, topic)
		if ranges != nil {
			return nil
		} else if ctx.Err() != nil || time.Now().After(deadline) {
			return errors.Join(fmt.Errorf("the new topic %s has no leader", config.Topic), err)
		}
	}
}

func (l *kafkaLog) Append(ctx context.Context, topic string, messages []Message) error {
	if err := checkSizes(messages); err != nil {
		return err
	}
	out := make([]kafka.Message, len(messages))
	for i, m := range messages {
		out[i] = kafka.Message{Topic: l.Prefix + topic, Key: m.Key, Value: m.Value}
	}
	return l.writer.WriteMessages(ctx, out...)
}

// partitions numbers those of a topic. It returns nil if there is no such topic.
func (l *kafkaLog) partitions(ctx context.Context, topic string) (ids []int, err error) {
	found, err := l.client.Metadata(ctx, &kafka.MetadataRequest{Topics: []string{l.Prefix + topic}})
	if err != nil || len(found.Topics) == 0 || errors.Is(found.Topics[0].Error, kafka.UnknownTopicOrPartition) {
		return nil, err
	}
	for i := range found.Topics[0].Partitions {
		ids = append(ids, i)
	}
	return ids, found.Topics[0].Error
}

func (l *kafkaLog) Ranges(ctx context.Context, topic string) ([]Range, error) {
	ids, err := l.partitions(ctx, topic)
	if err != nil || ids == nil {
		return nil, err
	}
	var asked []kafka.OffsetRequest
	for _, id := range ids {
		asked = append(asked, kafka.FirstOffsetOf(id), kafka.LastOffsetOf(id))
	}
	found, err := l.client.ListOffsets(ctx, &kafka.ListOffsetsRequest{Topics: map[string][]kafka.OffsetRequest{l.Prefix + topic: asked}})
	if err != nil {
		return nil, err
	}
	ranges := make([]Range, len(ids))
	for _, p := range found.Topics[l.Prefix+topic] {
		if p.Error != nil {
			return nil, p.Error
		}
		ranges[p.Partition] = Range{p.FirstOffset, p.LastOffset}
	}
	return ranges, nil
}

func (l *kafkaLog) Fetch(ctx context.Context, topic string, partition int, offset int64) ([]Message, int64, error) {
	if offset < 0 {
		return nil, offset, ErrOutOfRange
	}
	found, err := l.client.Fetch(ctx, &kafka.FetchRequest{
		Topic: l.Prefix + topic, Partition: partition, Offset: offset, MinBytes: 1, MaxBytes: fetchBytes / 4, MaxWait: fetchWait,
	})
	if err == nil {
		err = found.Error
	}
	if errors.Is(err, kafka.OffsetOutOfRange) {
		return nil, offset, ErrOutOfRange
	} else if err != nil {
		return nil, offset, err
	}
	batches := []kafka.RecordReader{found.Records}
	if stream, ok := found.Records.(*protocol.RecordStream); ok {
		batches = stream.Records
	}
	var messages []Message
	next := offset
	for _, batch := range batches {
		// A transaction's marker is no message, but it takes up an offset.
		if marker, ok := batch.(*protocol.ControlBatch); ok {
			next = max(next, marker.BaseOffset+1)
		} else if messages, next, err = readBatch(batch, messages, next); err != nil {
			return nil, offset, err
		}
	}
	return messages, next, nil
}

// readBatch appends the records from next on. A batch may start before that.
func readBatch(batch kafka.RecordReader, messages []Message, next int64) ([]Message, int64, error) {
	for {
		r, err := batch.ReadRecord()
		if errors.Is(err, io.EOF) {
			return messages, next, nil
		} else if err != nil {
			return nil, next, err
		}
		key, keyErr := drain(r.Key)
		value, valueErr := drain(r.Value)
		if err := errors.Join(keyErr, valueErr); err != nil {
			return nil, next, err
		}
		if r.Offset >= next {
			messages, next = append(messages, Message{key, value, r.Offset, r.Time}), r.Offset+1
		}
	}
}

func drain(b kafka.Bytes) ([]byte, error) {
	if b == nil {
		return nil, nil
	}
	defer b.Close()
	return kafka.ReadAll(b)
}
