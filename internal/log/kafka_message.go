package log

import (
	"context"
	"errors"
	"io"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
)

func (l *kafkaLog) Append(ctx context.Context, topic string, messages []Message) error {
	if err := checkSizes(l.Prefix+topic, messages); err != nil {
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

// byRoute chooses a partition by a message's route, or by its key if it has no route. It hashes as Java's client does,
// so that other producers put a key in the same partition.
func byRoute(m kafka.Message, partitions ...int) int {
	if route, _ := m.WriterData.([]byte); route != nil {
		m.Key = route
	}
	return kafka.Murmur2Balancer{}.Balance(m, partitions...)
}

func (l *kafkaLog) Fetch(ctx context.Context, topic string, partition int, offset int64) ([]Message, int64, error) {
	// kafka-go would take a negative offset to mean the start or the end of the partition.
	if offset < 0 {
		return nil, offset, ErrOutOfRange
	}
	found, err := l.client.Fetch(ctx, &kafka.FetchRequest{
		Topic:     l.Prefix + topic,
		Partition: partition,
		Offset:    offset,
		MinBytes:  1,
		MaxBytes:  fetchBytes / 4, // the broker counts compressed bytes
		MaxWait:   fetchWait,
	})
	if err == nil {
		err = found.Error
	}
	if errors.Is(err, kafka.OffsetOutOfRange) {
		return nil, offset, ErrOutOfRange
	}
	if err != nil {
		return nil, offset, err
	}
	batches := []kafka.RecordReader{found.Records}
	if stream, ok := found.Records.(*protocol.RecordStream); ok {
		batches = stream.Records
	}
	result := fetched{next: offset}
	for _, batch := range batches {
		if err := result.addBatch(batch); err != nil {
			return nil, offset, err
		}
	}
	return result.messages, result.next, nil
}

// fetched gathers the messages in the batches of one fetch.
type fetched struct {
	messages []Message
	// next is the lowest offset that has not been read yet.
	next int64
}

// addBatch adds the records of a batch from f.next on. A broker sends whole batches, so a batch may start earlier.
func (f *fetched) addBatch(batch kafka.RecordReader) error {
	// The marker that ends a transaction is not a message, but it takes up an offset.
	if marker, ok := batch.(*protocol.ControlBatch); ok {
		f.next = max(f.next, marker.BaseOffset+1)
		return nil
	}
	for {
		record, err := batch.ReadRecord()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		m, err := toMessage(record)
		if err != nil {
			return err
		}
		if m.Offset >= f.next {
			f.messages = append(f.messages, m)
			f.next = m.Offset + 1
		}
	}
}

// toMessage copies a record, and releases the buffers of both its key and its value.
func toMessage(record *kafka.Record) (Message, error) {
	key, keyErr := drain(record.Key)
	value, valueErr := drain(record.Value)
	if err := errors.Join(keyErr, valueErr); err != nil {
		return Message{}, err
	}
	m := Message{Key: key, Value: value, Offset: record.Offset, Time: record.Time}
	for _, header := range record.Headers {
		if header.Key == noteHeader {
			m.Note = string(header.Value)
		}
	}
	return m, nil
}

// drain reads and closes a key or a value, which may be absent.
func drain(b kafka.Bytes) ([]byte, error) {
	if b == nil {
		return nil, nil
	}
	defer b.Close()
	return kafka.ReadAll(b)
}
