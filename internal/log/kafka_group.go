package log

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/segmentio/kafka-go"
)

const (
	// joinPatience is how long a member goes on failing to join before it gives up.
	joinPatience = 2 * time.Minute
	// rebalanceTimeout is how long a group waits for a member to finish the work in hand. It is well over the
	// time that a stopped run is given for the same purpose.
	rebalanceTimeout  = time.Minute
	heartbeatInterval = time.Second
)

func (l *kafkaLog) Join(ctx context.Context, group, topic string, work func(context.Context, Session) error) error {
	return l.join(ctx, group, topic, l.groupConfig(group, topic), work)
}

func (l *kafkaLog) JoinAlone(
	ctx context.Context, group, topic string, work func(context.Context, Session) error,
) error {
	config := l.groupConfig(group, topic)
	config.GroupBalancers = []kafka.GroupBalancer{eldestBalancer{started: time.Now()}}
	return l.join(ctx, group, topic, config, work)
}

func (l *kafkaLog) groupConfig(group, topic string) kafka.ConsumerGroupConfig {
	return kafka.ConsumerGroupConfig{
		ID:                    l.Prefix + group,
		Topics:                []string{l.Prefix + topic},
		Brokers:               l.Brokers,
		Dialer:                l.dialer,
		StartOffset:           kafka.FirstOffset,
		WatchPartitionChanges: true,
		HeartbeatInterval:     heartbeatInterval,
		SessionTimeout:        l.sessionTimeout,
		RebalanceTimeout:      rebalanceTimeout,
		JoinGroupBackoff:      time.Second,
	}
}

// join runs a session for each generation of a group that reads a single topic. It uses a ConsumerGroup, because
// kafka-go's Reader does not say when a partition is taken away.
func (l *kafkaLog) join(
	ctx context.Context, group, topic string, config kafka.ConsumerGroupConfig,
	work func(context.Context, Session) error,
) error {
	member, err := kafka.NewConsumerGroup(config)
	if err != nil {
		return err
	}
	defer leave(member)
	for ctx.Err() == nil {
		generation, err := nextGeneration(ctx, member, config.ID)
		if ctx.Err() != nil {
			break
		}
		if err != nil {
			return err
		}
		s := &kafkaSession{log: l, generation: generation, group: group, topic: topic}
		if err := s.run(ctx, work); err != nil {
			return err
		}
	}
	return nil
}

// leave takes a member out of its group. A member that is waiting to be admitted cannot leave until the others have
// finished their work, so leave waits only briefly, and lets the rest happen in the background.
func leave(member *kafka.ConsumerGroup) {
	left := make(chan error, 1)
	go func() { left <- member.Close() }()
	select {
	case <-left:
	case <-time.After(dialTimeout):
	}
}

// nextGeneration waits until the group admits the member, and retries failures for up to joinPatience.
func nextGeneration(ctx context.Context, member *kafka.ConsumerGroup, group string) (*kafka.Generation, error) {
	deadline := time.Now().Add(joinPatience)
	for {
		generation, err := member.Next(ctx)
		if err == nil || ctx.Err() != nil {
			return generation, err
		}
		if Permanent(err) || time.Now().After(deadline) {
			return nil, fmt.Errorf("join the group %s: %w", group, err)
		}
		level := slog.LevelWarn
		if coordinatorMoving(err) || errors.Is(err, kafka.RebalanceInProgress) {
			level = slog.LevelDebug
		}
		slog.Log(ctx, level, "cannot join yet; trying again", "group", group, "error", err)
	}
}

// coordinatorMoving reports whether an error means only that the cluster is still setting a group up.
func coordinatorMoving(err error) bool {
	return errors.Is(err, kafka.GroupCoordinatorNotAvailable) ||
		errors.Is(err, kafka.NotCoordinatorForGroup) ||
		errors.Is(err, kafka.GroupLoadInProgress)
}

// eldestBalancer gives every partition to the member that has run longest, so that a new member does not take the
// work away.
type eldestBalancer struct{ started time.Time }

func (eldestBalancer) ProtocolName() string { return "ensue-eldest" }

// UserData encodes the member's start time so that earlier times sort first as bytes.
func (b eldestBalancer) UserData() ([]byte, error) {
	return binary.BigEndian.AppendUint64(nil, uint64(b.started.UnixNano())), nil
}

func (eldestBalancer) AssignGroups(
	members []kafka.GroupMember, partitions []kafka.Partition,
) kafka.GroupMemberAssignments {
	assignments := kafka.GroupMemberAssignments{}
	for _, m := range members {
		assignments[m.ID] = map[string][]int{}
	}
	eldest := slices.MinFunc(members, func(a, b kafka.GroupMember) int {
		return bytes.Compare(a.UserData, b.UserData)
	})
	claims := assignments[eldest.ID]
	for _, p := range partitions {
		claims[p.Topic] = append(claims[p.Topic], p.ID)
	}
	return assignments
}

func (l *kafkaLog) Group(ctx context.Context, group, topic string) (committed []int64, active bool, err error) {
	err = insist(ctx, requestTimeout, coordinatorMoving, func() error {
		committed, active, err = l.describeGroup(ctx, group, topic)
		return err
	})
	if err != nil || !slices.Contains(committed, NotCommitted) {
		return committed, active, err
	}
	mirrored, err := l.mirror.offsets(ctx, group, topic)
	for partition, offset := range mirrored {
		if partition < len(committed) && committed[partition] == NotCommitted {
			committed[partition] = offset
		}
	}
	return committed, active, err
}

// describeGroup returns what the brokers themselves know of a group.
func (l *kafkaLog) describeGroup(ctx context.Context, group, topic string) (committed []int64, active bool, err error) {
	found, err := l.layout(ctx, topic)
	if err != nil || !found.exists() {
		return nil, false, err
	}
	if _, err := l.coordinator(ctx, group); err != nil {
		return nil, false, err
	}
	committed, err = l.committedOffsets(ctx, group, topic, found.partitions())
	if errors.Is(err, kafka.GroupIdNotFound) {
		return committed, false, nil
	}
	if err != nil {
		return nil, false, err
	}
	active, err = l.hasMembers(ctx, group)
	return committed, active, err
}

// coordinator returns the broker that looks after a group, and fails if there is none. The transport routes a
// group's requests without that check.
func (l *kafkaLog) coordinator(ctx context.Context, group string) (int32, error) {
	found, err := l.client.FindCoordinator(ctx, &kafka.FindCoordinatorRequest{
		Key:     l.Prefix + group,
		KeyType: kafka.CoordinatorKeyTypeConsumer,
	})
	if err != nil {
		return 0, err
	}
	return int32(found.Coordinator.NodeID), found.Error
}

// committedOffsets returns a group's offset in each partition. If the broker does not know the group, it returns
// NotCommitted for each partition as well as the broker's error.
func (l *kafkaLog) committedOffsets(ctx context.Context, group, topic string, partitions []int) ([]int64, error) {
	found, err := l.client.OffsetFetch(ctx, &kafka.OffsetFetchRequest{
		GroupID: l.Prefix + group,
		Topics:  map[string][]int{l.Prefix + topic: partitions},
	})
	if err != nil {
		return nil, err
	}
	committed := slices.Repeat([]int64{NotCommitted}, len(partitions))
	errs := []error{found.Error}
	for _, p := range found.Topics[l.Prefix+topic] {
		committed[p.Partition] = p.CommittedOffset
		errs = append(errs, p.Error)
	}
	return committed, errors.Join(errs...)
}

func (l *kafkaLog) hasMembers(ctx context.Context, group string) (bool, error) {
	found, err := l.client.DescribeGroups(ctx, &kafka.DescribeGroupsRequest{GroupIDs: []string{l.Prefix + group}})
	if err != nil {
		return false, err
	}
	return len(found.Groups) > 0 && len(found.Groups[0].Members) > 0, nil
}
