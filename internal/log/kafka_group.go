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

	"ensue/internal/sys"
)

const (
	// joinPatience is how long a member goes on failing to join before it gives up.
	joinPatience = 2 * time.Minute
	// coordinatorPoll is how often Group asks again while a group has no coordinator.
	coordinatorPoll = 100 * time.Millisecond
)

func (l *kafkaLog) Join(ctx context.Context, group, topic string, work func(context.Context, Session) error) error {
	return l.join(ctx, l.groupConfig(group, topic), work)
}

func (l *kafkaLog) JoinAlone(
	ctx context.Context, group, topic string, work func(context.Context, Session) error,
) error {
	config := l.groupConfig(group, topic)
	config.GroupBalancers = []kafka.GroupBalancer{eldestBalancer{started: time.Now()}}
	return l.join(ctx, config, work)
}

func (l *kafkaLog) groupConfig(group, topic string) kafka.ConsumerGroupConfig {
	return kafka.ConsumerGroupConfig{
		ID:                    l.Prefix + group,
		Topics:                []string{l.Prefix + topic},
		Brokers:               l.Brokers,
		Dialer:                l.dialer,
		StartOffset:           kafka.FirstOffset,
		WatchPartitionChanges: true,
		HeartbeatInterval:     time.Second,
		SessionTimeout:        10 * time.Second,
		JoinGroupBackoff:      time.Second,
	}
}

// join runs a session for each generation of a group that reads a single topic. It uses a ConsumerGroup, because
// kafka-go's Reader does not say when a partition is taken away.
func (l *kafkaLog) join(
	ctx context.Context, config kafka.ConsumerGroupConfig, work func(context.Context, Session) error,
) error {
	member, err := kafka.NewConsumerGroup(config)
	if err != nil {
		return err
	}
	defer member.Close()
	for ctx.Err() == nil {
		generation, err := nextGeneration(ctx, member, config.ID)
		if ctx.Err() != nil {
			break
		}
		if err != nil {
			return err
		}
		if err := runSession(ctx, generation, config.Topics[0], work); err != nil {
			return err
		}
	}
	return nil
}

// nextGeneration waits until the group admits the member, and retries failures for up to joinPatience.
func nextGeneration(ctx context.Context, member *kafka.ConsumerGroup, group string) (*kafka.Generation, error) {
	deadline := time.Now().Add(joinPatience)
	for {
		generation, err := member.Next(ctx)
		if err == nil || ctx.Err() != nil {
			return generation, err
		}
		if time.Now().After(deadline) {
			return nil, fmt.Errorf("join the group %s: %w", group, err)
		}
		level := slog.LevelWarn
		if coordinatorMoving(err) || errors.Is(err, kafka.RebalanceInProgress) {
			level = slog.LevelDebug
		}
		slog.Log(ctx, level, "cannot join yet; trying again", "group", group, "error", err)
	}
}

// runSession calls work with a generation's partitions, and with a context that ends when ctx or the generation does.
func runSession(
	ctx context.Context, generation *kafka.Generation, topic string, work func(context.Context, Session) error,
) error {
	session := Session{
		Claims: map[int]int64{},
		Commit: func(partition int, offset int64) error {
			return generation.CommitOffsets(map[string]map[int]int64{topic: {partition: offset}})
		},
	}
	for _, assignment := range generation.Assignments[topic] {
		// Where there is no commit, kafka-go gives the negative constant FirstOffset.
		session.Claims[assignment.ID] = max(assignment.Offset, NotCommitted)
	}
	// The member does not rejoin until the function given to Start returns, which lets work make its last commit.
	done := make(chan error)
	generation.Start(func(generationCtx context.Context) {
		sessionCtx, cancel := context.WithCancel(ctx)
		defer cancel()
		forget := context.AfterFunc(generationCtx, cancel)
		defer forget()
		done <- work(sessionCtx, session)
	})
	return <-done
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

func (l *kafkaLog) Group(ctx context.Context, group, topic string) ([]int64, bool, error) {
	deadline := time.Now().Add(requestTimeout)
	for {
		committed, active, err := l.describeGroup(ctx, group, topic)
		if !coordinatorMoving(err) || time.Now().After(deadline) {
			return committed, active, err
		}
		if err := sys.Sleep(ctx, coordinatorPoll); err != nil {
			return nil, false, err
		}
	}
}

// describeGroup is one attempt of Group.
func (l *kafkaLog) describeGroup(ctx context.Context, group, topic string) (committed []int64, active bool, err error) {
	ids, err := l.partitions(ctx, topic)
	if err != nil || ids == nil {
		return nil, false, err
	}
	if err := l.checkCoordinator(ctx, group); err != nil {
		return nil, false, err
	}
	committed, err = l.committedOffsets(ctx, group, topic, ids)
	if errors.Is(err, kafka.GroupIdNotFound) {
		return committed, false, nil
	}
	if err != nil {
		return nil, false, err
	}
	active, err = l.hasMembers(ctx, group)
	return committed, active, err
}

// checkCoordinator fails if a group has no coordinator. The transport routes a group's requests without that check.
func (l *kafkaLog) checkCoordinator(ctx context.Context, group string) error {
	found, err := l.client.FindCoordinator(ctx, &kafka.FindCoordinatorRequest{
		Key:     l.Prefix + group,
		KeyType: kafka.CoordinatorKeyTypeConsumer,
	})
	if err != nil {
		return err
	}
	return found.Error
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
