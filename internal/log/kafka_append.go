package log

import (
	"context"
	"fmt"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
	"github.com/segmentio/kafka-go/protocol/produce"
	"golang.org/x/sync/errgroup"
)

// The writer of kafka-go mixes the messages of several calls in a batch, and goes on to a partition's next batch when
// one is refused. So it could not split a batch that is too large and keep the order, and the log sends its own.

const (
	// batchBytes is the most that goes into one batch with other messages. It is within Kafka's default limit.
	batchBytes = 900_000
	// recordOverhead is more than Kafka adds to the key, the value and the note of a message.
	recordOverhead = 48
	// batchPatience is how long a batch is sent again while a leader moves. After that the caller must decide.
	batchPatience = 500 * time.Millisecond
	// mostBatches limits the batches that one Append has under way, each of which takes a connection.
	mostBatches = 16
)

func (l *kafkaLog) Append(ctx context.Context, topic string, messages []Message) error {
	if err := checkSizes(l.Prefix+topic, messages); err != nil {
		return err
	}
	found, err := l.layout(ctx, topic)
	if err != nil {
		return err
	}
	if !found.exists() {
		return fmt.Errorf("%s: %w", l.Prefix+topic, kafka.UnknownTopicOrPartition)
	}
	var writers errgroup.Group
	writers.SetLimit(mostBatches)
	for partition, share := range byRoute(messages, found.partitions()) {
		writers.Go(func() error { return l.appendTo(ctx, topic, partition, share) })
	}
	return writers.Wait()
}

// byRoute shares messages out among partitions by their routes, or by their keys if they have no routes. It hashes as
// Java's client does, so that other producers put a key in the same partition.
func byRoute(messages []Message, partitions []int) map[int][]Message {
	shares := map[int][]Message{}
	for _, m := range messages {
		route := m.Route
		if route == nil {
			route = m.Key
		}
		partition := kafka.Murmur2Balancer{}.Balance(kafka.Message{Key: route}, partitions...)
		shares[partition] = append(shares[partition], m)
	}
	return shares
}

// appendTo writes messages to one partition in their order, and halves its batches until the broker takes them.
func (l *kafkaLog) appendTo(ctx context.Context, topic string, partition int, messages []Message) error {
	most := len(messages)
	for len(messages) > 0 {
		batch := firstBatch(messages[:min(most, len(messages))])
		err := insist(ctx, batchPatience, mayPass, func() error { return l.produce(ctx, topic, partition, batch) })
		switch {
		case err == nil:
			messages = messages[len(batch):]
			most = min(most+1, len(messages))
		case !isAny(err, kafka.MessageSizeTooLarge, kafka.RecordListTooLarge):
			return err
		case len(batch) > 1:
			most = len(batch) / 2
		default:
			return fmt.Errorf("%w for the topic %s: it has %d bytes; raise the topic's max.message.bytes",
				ErrTooLarge, l.Prefix+topic, len(batch[0].Key)+len(batch[0].Value))
		}
	}
	return nil
}

// firstBatch returns the first message, and as many of the next ones as fit in batchBytes with it.
func firstBatch(messages []Message) []Message {
	size := 0
	for i, m := range messages {
		size += len(m.Key) + len(m.Value) + len(m.Note) + recordOverhead
		if size > batchBytes && i > 0 {
			return messages[:i]
		}
	}
	return messages
}

// produce sends one batch, and waits until every replica that is in sync has it.
func (l *kafkaLog) produce(ctx context.Context, topic string, partition int, batch []Message) error {
	records := make([]protocol.Record, len(batch))
	for i, m := range batch {
		records[i] = protocol.Record{Key: protocol.NewBytes(m.Key), Value: protocol.NewBytes(m.Value)}
		if m.Note != "" {
			records[i].Headers = []protocol.Header{{Key: noteHeader, Value: []byte(m.Note)}}
		}
	}
	share := produce.RequestPartition{
		Partition: int32(partition),
		RecordSet: protocol.RecordSet{Attributes: protocol.Zstd, Records: protocol.NewRecordReader(records...)},
	}
	request := &produce.Request{
		Acks:    int16(kafka.RequireAll),
		Timeout: brokerTimeoutMillis,
		Topics:  []produce.RequestTopic{{Topic: l.Prefix + topic, Partitions: []produce.RequestPartition{share}}},
	}
	return l.atLeader(ctx, topic, partition, func(broker int32) error {
		response, err := ask[*produce.Response](ctx, l, broker, request)
		if err != nil {
			return err
		}
		if len(response.Topics) == 0 || len(response.Topics[0].Partitions) == 0 {
			return errShortFrame
		}
		result := response.Topics[0].Partitions[0]
		return errorOf(result.ErrorCode, result.ErrorMessage)
	})
}
