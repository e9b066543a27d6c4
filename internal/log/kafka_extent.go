package log

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
	"github.com/segmentio/kafka-go/protocol/listoffsets"
)

func (l *kafkaLog) Ranges(ctx context.Context, topic string) ([]Range, error) {
	found, err := l.layout(ctx, topic)
	if err != nil || !found.exists() {
		return nil, err
	}
	firsts, err := l.listOffsets(ctx, topic, found, kafka.FirstOffset)
	if err != nil {
		return nil, err
	}
	ends, err := l.listOffsets(ctx, topic, found, kafka.LastOffset)
	if err != nil {
		return nil, err
	}
	ranges := make([]Range, len(firsts))
	for partition, first := range firsts {
		ranges[partition] = Range{First: first, End: max(first, ends[partition])}
	}
	return ranges, nil
}

// listOffsets returns the first or the last stable offset of each partition.
func (l *kafkaLog) listOffsets(ctx context.Context, topic string, y layout, which int64) ([]int64, error) {
	const none = -1
	offsets := make([]int64, len(y.leaders))
	return offsets, l.atLeaders(topic, y, func(broker int32, partitions []int32) error {
		wanted := listoffsets.RequestTopic{Topic: l.Prefix + topic}
		for _, partition := range partitions {
			one := listoffsets.RequestPartition{Partition: partition, CurrentLeaderEpoch: none, Timestamp: which}
			wanted.Partitions = append(wanted.Partitions, one)
		}
		response, err := ask[*listoffsets.Response](ctx, l, broker, &listoffsets.Request{
			ReplicaID:      none,
			IsolationLevel: int8(kafka.ReadCommitted),
			Topics:         []listoffsets.RequestTopic{wanted},
		})
		if err != nil {
			return err
		}
		if len(response.Topics) == 0 || len(response.Topics[0].Partitions) != len(partitions) {
			return errShortFrame
		}
		for _, p := range response.Topics[0].Partitions {
			if p.ErrorCode != 0 {
				return errorOf(p.ErrorCode, wanted.Topic)
			}
			offsets[p.Partition] = p.Offset
		}
		return nil
	})
}

func (l *kafkaLog) Cut(ctx context.Context, topic string, before []int64) error {
	ranges, err := l.Ranges(ctx, topic)
	if err != nil {
		return err
	}
	cuts := map[int]int64{}
	for partition, held := range ranges[:min(len(ranges), len(before))] {
		if offset := min(before[partition], held.End); offset > held.First {
			cuts[partition] = offset
		}
	}
	if len(cuts) == 0 {
		return nil
	}
	if err := l.mirror.noteCuts(ctx, topic, cuts); err != nil {
		return err
	}
	for partition, offset := range cuts {
		err := l.deleteRecords(ctx, topic, partition, offset)
		switch {
		case denied(err):
			return fmt.Errorf("%w; grant Delete on the topic", err)
		case errors.Is(err, kafka.PolicyViolation):
			return fmt.Errorf("%w; add delete to the topic's %s", err, cleanupPolicy)
		case err != nil:
			return err
		}
	}
	return nil
}

func (l *kafkaLog) deleteRecords(ctx context.Context, topic string, partition int, before int64) error {
	cut := cutTopic{Name: l.Prefix + topic, Partitions: []cutPartition{{Number: int32(partition), Offset: before}}}
	request := &cutRequest{Topics: []cutTopic{cut}, TimeoutMillis: brokerTimeoutMillis}
	return l.atLeader(ctx, topic, partition, func(broker int32) error {
		response, err := ask[*cutResponse](ctx, l, broker, request)
		if err != nil {
			return err
		}
		if len(response.Topics) == 0 || len(response.Topics[0].Partitions) == 0 {
			return errShortFrame
		}
		return errorOf(response.Topics[0].Partitions[0].Code, cut.Name)
	})
}

func (l *kafkaLog) Size(ctx context.Context, topic string) (int64, bool, error) {
	found, err := l.layout(ctx, topic)
	if err != nil {
		return 0, false, err
	}
	const unknown = -1
	sizes := slices.Repeat([]int64{unknown}, len(found.leaders))
	err = l.atLeaders(topic, found, func(broker int32, partitions []int32) error {
		request := &sizeRequest{Topics: []sizeTopic{{Name: l.Prefix + topic, Partitions: partitions}}}
		response, err := ask[*sizeResponse](ctx, l, broker, request)
		if err != nil {
			return err
		}
		for _, replica := range response.replicas() {
			if slices.Contains(partitions, replica.Partition) {
				sizes[replica.Partition] = max(sizes[replica.Partition], replica.Bytes)
			}
		}
		return nil
	})
	if err != nil && !Refused(err) {
		return 0, false, err
	}
	// A broker lists no folders to a user who may not describe the cluster.
	if slices.Contains(sizes, unknown) {
		return 0, false, nil
	}
	var total int64
	for _, size := range sizes {
		total += size
	}
	return total, true, nil
}

// These are Kafka's DeleteRecords and DescribeLogDirs, for which kafka-go has no types.
func init() {
	protocol.Register(new(cutRequest), new(cutResponse))
	protocol.Register(new(sizeRequest), new(sizeResponse))
}

type cutRequest struct {
	Topics        []cutTopic `kafka:"min=v0,max=v1"`
	TimeoutMillis int32      `kafka:"min=v0,max=v1"`
}

type cutTopic struct {
	Name       string         `kafka:"min=v0,max=v1"`
	Partitions []cutPartition `kafka:"min=v0,max=v1"`
}

type cutPartition struct {
	Number int32 `kafka:"min=v0,max=v1"`
	Offset int64 `kafka:"min=v0,max=v1"`
}

type cutResponse struct {
	Throttle int32 `kafka:"min=v0,max=v1"`
	Topics   []struct {
		Name       string `kafka:"min=v0,max=v1"`
		Partitions []struct {
			Number int32 `kafka:"min=v0,max=v1"`
			First  int64 `kafka:"min=v0,max=v1"`
			Code   int16 `kafka:"min=v0,max=v1"`
		} `kafka:"min=v0,max=v1"`
	} `kafka:"min=v0,max=v1"`
}

type sizeRequest struct {
	Topics []sizeTopic `kafka:"min=v0,max=v1"`
}

type sizeTopic struct {
	Name       string  `kafka:"min=v0,max=v1"`
	Partitions []int32 `kafka:"min=v0,max=v1"`
}

type sizeResponse struct {
	Throttle int32 `kafka:"min=v0,max=v1"`
	Folders  []struct {
		Code   int16  `kafka:"min=v0,max=v1"`
		Path   string `kafka:"min=v0,max=v1"`
		Topics []struct {
			Name     string        `kafka:"min=v0,max=v1"`
			Replicas []replicaSize `kafka:"min=v0,max=v1"`
		} `kafka:"min=v0,max=v1"`
	} `kafka:"min=v0,max=v1"`
}

type replicaSize struct {
	Partition int32 `kafka:"min=v0,max=v1"`
	Bytes     int64 `kafka:"min=v0,max=v1"`
	Lag       int64 `kafka:"min=v0,max=v1"`
	Future    bool  `kafka:"min=v0,max=v1"`
}

func (r *sizeResponse) replicas() (all []replicaSize) {
	for _, folder := range r.Folders {
		for _, topic := range folder.Topics {
			all = append(all, topic.Replicas...)
		}
	}
	return all
}

// ApiKey implements protocol.Message.
func (*cutRequest) ApiKey() protocol.ApiKey { return protocol.DeleteRecords }

// ApiKey implements protocol.Message.
func (*cutResponse) ApiKey() protocol.ApiKey { return protocol.DeleteRecords }

// ApiKey implements protocol.Message.
func (*sizeRequest) ApiKey() protocol.ApiKey { return protocol.DescribeLogDirs }

// ApiKey implements protocol.Message.
func (*sizeResponse) ApiKey() protocol.ApiKey { return protocol.DescribeLogDirs }
