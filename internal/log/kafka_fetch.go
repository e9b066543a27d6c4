package log

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
	"github.com/segmentio/kafka-go/protocol/fetch"
)

// The decoder of kafka-go drops three things that a reader needs: a batch's last offset, which compaction may have
// left without a record; the time at which the broker appended a batch; and a batch's damage, if it is not the first.
// So this file reads the response and the headers of its batches, and leaves only the records to kafka-go.

// fetchVersion is the first version of the fetch request that allows zstd.
const fetchVersion = 10

func (l *kafkaLog) Fetch(ctx context.Context, topic string, partition int, offset int64) ([]Message, int64, error) {
	if offset < 0 {
		return nil, offset, ErrOutOfRange
	}
	request := fetchRequest(l.Prefix+topic, partition, offset)
	talk := func(conn *protocol.Conn) (any, error) {
		if err := protocol.WriteRequest(conn, fetchVersion, ownCorrelation, clientID, request); err != nil {
			return nil, err
		}
		response, err := readFrame(conn)
		if err != nil {
			return nil, err
		}
		found := readFetched(response, offset)
		return found, response.err
	}
	var found *fetched
	err := l.atLeader(ctx, topic, partition, func(broker int32) (err error) {
		found, err = converse[*fetched](ctx, l, &exchange{key: protocol.Fetch, broker: broker, talk: talk})
		if err != nil {
			return err
		}
		return errorOf(found.code, l.Prefix+topic)
	})
	if errors.Is(err, kafka.OffsetOutOfRange) {
		return nil, offset, ErrOutOfRange
	}
	if err == nil {
		err = found.decode()
	}
	if err != nil {
		return nil, offset, err
	}
	return found.messages, found.next, nil
}

func fetchRequest(topic string, partition int, offset int64) *fetch.Request {
	// The broker counts compressed bytes. It sends the first batch whole, whatever its size.
	const size, none = fetchBytes / 4, -1
	wanted := fetch.RequestPartition{
		Partition:          int32(partition),
		CurrentLeaderEpoch: none,
		FetchOffset:        offset,
		LogStartOffset:     none,
		PartitionMaxBytes:  size,
	}
	return &fetch.Request{
		ReplicaID:      none,
		MaxWaitTime:    int32(fetchWait.Milliseconds()),
		MinBytes:       1,
		MaxBytes:       mostFrame,
		IsolationLevel: int8(kafka.ReadCommitted),
		SessionEpoch:   none,
		Topics:         []fetch.RequestTopic{{Topic: topic, Partitions: []fetch.RequestPartition{wanted}}},
	}
}

// A transaction is named by its producer and its first offset. The producer's next marker ends it.
type transaction struct{ Producer, First int64 }

// fetched is the response to a fetch from one partition, and the messages that have been decoded from it.
type fetched struct {
	code    int16
	batches []byte
	// aborted has the aborted transactions that have not ended before the batch being decoded, in order of offset.
	aborted []transaction

	messages []Message
	// next is the lowest offset that has not been read yet.
	next int64
}

// readFetched reads the response to a fetch from an offset.
func readFetched(f *frame, offset int64) *fetched {
	head := next[struct {
		Throttle        int32
		Code            int16
		Session, Topics int32
	}](f)
	// A broker that holds a client to its quota sends no topics.
	if head.Code != 0 || head.Topics == 0 {
		return &fetched{code: head.Code, next: offset}
	}
	f.take(int(next[int16](f))) // the topic's name
	partition := next[struct {
		Count, Number            int32
		Code                     int16
		Watermark, Stable, Start int64
		Aborted                  int32
	}](f)
	found := &fetched{code: partition.Code, next: offset}
	for len(found.aborted) < int(partition.Aborted) && f.err == nil {
		found.aborted = append(found.aborted, next[transaction](f))
	}
	slices.SortFunc(found.aborted, func(a, b transaction) int { return cmp.Compare(a.First, b.First) })
	found.batches = f.take(int(next[int32](f)))
	return found
}

// A batchStart is the part of a batch's header that all of Kafka's formats share.
type batchStart struct {
	Offset int64
	// Length counts the bytes of the batch after this field.
	Length int32
	_      int32
	Format int8
}

// A batchHeader is the header of a batch in the format that Kafka has written since version 0.11.
type batchHeader struct {
	Start           batchStart
	_               uint32 // checksum
	Attributes      protocol.Attributes
	LastOffsetDelta int32
	_               int64 // time of the first record
	LatestTime      int64
	Producer        int64
	_               int16 // producer's epoch
	_               int32 // first sequence number
	Records         int32
}

const (
	// batchPrefix is the size of a batch's Offset and Length.
	batchPrefix   = 12
	currentFormat = 2
	// appendTime is the attribute of a batch whose LatestTime the broker has set, and which holds for all its records.
	appendTime protocol.Attributes = 1 << 3
)

// decode reads each whole batch. The broker cuts the last batch short if the fetch has no room for it.
func (f *fetched) decode() error {
	batches := &frame{rest: f.batches}
	for {
		start := next[batchStart](&frame{rest: batches.rest})
		batch := batches.take(batchPrefix + int(start.Length))
		if batch == nil || start.Length <= 0 {
			return nil
		}
		// In the older formats there are no transactions, and Offset is that of the last record.
		header := batchHeader{Start: start, Records: 1}
		if start.Format >= currentFormat {
			header = next[batchHeader](&frame{rest: batch})
		}
		if err := f.addBatch(header, batch); err != nil {
			return err
		}
	}
}

// addBatch adds the messages of a batch, if it has any that count, and steps past all of the batch's offsets.
func (f *fetched) addBatch(header batchHeader, batch []byte) error {
	last := header.Start.Offset + int64(header.LastOffsetDelta)
	aborted := slices.IndexFunc(f.aborted, func(t transaction) bool {
		return header.Attributes.Transactional() && t.Producer == header.Producer && t.First <= last
	})
	switch {
	case aborted >= 0 && header.Attributes.Control():
		f.aborted = slices.Delete(f.aborted, aborted, aborted+1)
	case aborted < 0 && !header.Attributes.Control() && header.Records > 0:
		if err := f.addRecords(header, batch); err != nil {
			return err
		}
	}
	f.next = max(f.next, last+1)
	return nil
}

// addRecords adds the records of a batch from f.next on. A broker sends whole batches, so a batch may start earlier.
func (f *fetched) addRecords(header batchHeader, batch []byte) error {
	size := binary.BigEndian.AppendUint32(nil, uint32(len(batch)))
	var set protocol.RecordSet
	if _, err := set.ReadFrom(io.MultiReader(bytes.NewReader(size), bytes.NewReader(batch))); err != nil {
		return err
	}
	if set.Records == nil {
		return errShortFrame
	}
	for {
		record, err := set.Records.ReadRecord()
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
		if header.Attributes&appendTime != 0 {
			m.Time = time.UnixMilli(header.LatestTime)
		}
		if m.Offset >= f.next {
			f.messages = append(f.messages, m)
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
