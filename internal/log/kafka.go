package log

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
	"github.com/segmentio/kafka-go/sasl"
)

// KafkaOptions say where the topics are, and how to make them.
type KafkaOptions struct {
	Brokers []string
	// Prefix starts the name of every topic and group.
	Prefix string
	// Replication is -1 for the brokers' default.
	Replication int
	// TLS and SASL may be nil.
	TLS  *tls.Config
	SASL sasl.Mechanism
}

type kafkaLog struct {
	KafkaOptions
	id string
	// Groups connect with the dialer, and all else with the transport.
	dialer    *kafka.Dialer
	transport *kafka.Transport
	client    *kafka.Client
	writer    *kafka.Writer
}

const clientID, noteHeader = "ensue", "ensue-note"

// OpenKafka connects to a cluster, and fails at once if no broker lets it in.
func OpenKafka(ctx context.Context, o KafkaOptions) (Log, error) {
	l := &kafkaLog{
		KafkaOptions: o,
		dialer:       &kafka.Dialer{ClientID: clientID, Timeout: 5 * time.Second, TLS: o.TLS, SASLMechanism: o.SASL},
		transport:    &kafka.Transport{ClientID: clientID, MetadataTTL: 2 * time.Second, TLS: o.TLS, SASL: o.SASL},
	}
	l.client = &kafka.Client{Addr: kafka.TCP(o.Brokers...), Transport: l.transport, Timeout: 20 * time.Second}
	// The defaults would lose refused writes, hold a lone one for a second, and ignore keys.
	l.writer = &kafka.Writer{
		Addr: l.client.Addr, Transport: l.transport, RequiredAcks: kafka.RequireAll, Balancer: kafka.BalancerFunc(byRoute),
		BatchTimeout: 2 * time.Millisecond, BatchBytes: MaxValue + 2*Slack, Compression: kafka.Zstd, MaxAttempts: 3,
	}
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	var cluster *kafka.MetadataResponse
	err := l.knock(ctx)
	if err == nil {
		cluster, err = l.client.Metadata(ctx, &kafka.MetadataRequest{Topics: []string{}})
	}
	if err != nil {
		cure := "the brokers' addresses, and whether they need TLS or SASL"
		if errors.Is(err, kafka.SASLAuthenticationFailed) || errors.Is(err, kafka.UnsupportedSASLMechanism) {
			cure = "the SASL mechanism, user name and password"
		}
		return nil, errors.Join(fmt.Errorf("reach Kafka at %s: %w; check %s", strings.Join(o.Brokers, ","), err, cure), l.Close())
	}
	l.id = "kafka-" + cluster.ClusterID + "-" + o.Prefix
	return l, nil
}

// knock asks a broker something. The transport would take ten seconds to tell of a wrong password.
func (l *kafkaLog) knock(ctx context.Context) (err error) {
	for _, broker := range l.Brokers {
		var conn *kafka.Conn
		if conn, err = l.dialer.DialContext(ctx, "tcp", broker); err == nil {
			_ = conn.SetDeadline(time.Now().Add(l.dialer.Timeout))
			_, err = conn.Brokers()
			_ = conn.Close()
		}
		if err == nil || errors.As(err, new(kafka.Error)) {
			break
		}
	}
	return err
}

// byRoute puts a message where Java's client would put one with its route for a key.
func byRoute(m kafka.Message, partitions ...int) int {
	if route, _ := m.WriterData.([]byte); route != nil {
		m.Key = route
	}
	return kafka.Murmur2Balancer{}.Balance(m, partitions...)
}

func (l *kafkaLog) ID() string { return l.id }

func (l *kafkaLog) Close() error {
	defer l.transport.CloseIdleConnections()
	return l.writer.Close()
}

func (l *kafkaLog) Create(ctx context.Context, topic string, s Settings) error {
	if ids, err := l.partitions(ctx, topic); err == nil && ids != nil {
		return nil
	}
	config := kafka.TopicConfig{Topic: l.Prefix + topic, NumPartitions: s.Partitions, ReplicationFactor: l.Replication}
	set := func(name string, value any) {
		config.ConfigEntries = append(config.ConfigEntries, kafka.ConfigEntry{ConfigName: name, ConfigValue: fmt.Sprint(value)})
	}
	set("max.message.bytes", MaxValue+3*Slack)
	set("retention.ms", cmp.Or(s.Retention.Milliseconds(), -1))
	switch {
	case !s.Compact:
		set("cleanup.policy", "delete")
	case s.Retention > 0:
		set("cleanup.policy", "compact,delete")
	default:
		set("cleanup.policy", "compact")
	}
	// With one in sync, a write that all have acknowledged may still be lost.
	if l.Replication >= 3 {
		set("min.insync.replicas", 2)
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

func (l *kafkaLog) Expire(context.Context, string, time.Time) error { return nil }

func (l *kafkaLog) Append(ctx context.Context, topic string, messages []Message) error {
	if err := checkSizes(messages); err != nil {
		return err
	}
	out := make([]kafka.Message, len(messages))
	for i, m := range messages {
		out[i] = kafka.Message{Topic: l.Prefix + topic, Key: m.Key, Value: m.Value, WriterData: m.Route}
		if m.Note != "" {
			out[i].Headers = []kafka.Header{{Key: noteHeader, Value: []byte(m.Note)}}
		}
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
		m := Message{Key: key, Value: value, Offset: r.Offset, Time: r.Time}
		for _, h := range r.Headers {
			if h.Key == noteHeader {
				m.Note = string(h.Value)
			}
		}
		if r.Offset >= next {
			messages, next = append(messages, m), r.Offset+1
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

// Refused reports whether an error is a broker's answer that will be the same next time.
func Refused(err error) bool {
	var answer kafka.Error
	return errors.As(err, &answer) && !answer.Temporary()
}
