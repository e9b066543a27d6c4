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

// joinPatience is how long a member goes on failing to join before it gives up.
const joinPatience = 2 * time.Minute

func (l *kafkaLog) Join(ctx context.Context, group, topic string, work func(context.Context, Session) error) error {
	return l.join(ctx, group, topic, nil, work)
}

func (l *kafkaLog) JoinAlone(ctx context.Context, group, topic string, work func(context.Context, Session) error) error {
	return l.join(ctx, group, topic, []kafka.GroupBalancer{eldest{time.Now()}}, work)
}

// eldest gives every partition to the member that has run longest, so that a new one does not take the work away.
type eldest struct{ since time.Time }

func (eldest) ProtocolName() string { return "ensue-eldest" }

func (e eldest) UserData() ([]byte, error) {
	return binary.BigEndian.AppendUint64(nil, uint64(e.since.UnixNano())), nil
}

func (eldest) AssignGroups(members []kafka.GroupMember, partitions []kafka.Partition) kafka.GroupMemberAssignments {
	all := kafka.GroupMemberAssignments{}
	for _, m := range members {
		all[m.ID] = map[string][]int{}
	}
	chosen := all[slices.MinFunc(members, func(a, b kafka.GroupMember) int { return bytes.Compare(a.UserData, b.UserData) }).ID]
	for _, p := range partitions {
		chosen[p.Topic] = append(chosen[p.Topic], p.ID)
	}
	return all
}

// join uses a ConsumerGroup, since kafka-go's group Reader does not tell when a partition is taken away.
func (l *kafkaLog) join(ctx context.Context, group, topic string, balancers []kafka.GroupBalancer, work func(context.Context, Session) error) error {
	topic = l.Prefix + topic
	members, err := kafka.NewConsumerGroup(kafka.ConsumerGroupConfig{
		ID: l.Prefix + group, Brokers: l.Brokers, Dialer: l.dialer, Topics: []string{topic}, StartOffset: kafka.FirstOffset, WatchPartitionChanges: true,
		HeartbeatInterval: time.Second, SessionTimeout: 10 * time.Second, JoinGroupBackoff: time.Second, GroupBalancers: balancers,
	})
	if err != nil {
		return err
	}
	defer members.Close()
	for since := time.Now(); ; {
		generation, err := members.Next(ctx)
		switch {
		case ctx.Err() != nil:
			return nil
		case err != nil && time.Since(since) > joinPatience:
			return fmt.Errorf("join the group %s: %w", l.Prefix+group, err)
		case err != nil:
			level := slog.LevelWarn
			if coordinatorMoving(err) || errors.Is(err, kafka.RebalanceInProgress) {
				level = slog.LevelDebug
			}
			slog.Log(ctx, level, "cannot join yet; trying again", "group", l.Prefix+group, "error", err)
			continue
		}
		s := Session{map[int]int64{}, func(partition int, offset int64) error {
			return generation.CommitOffsets(map[string]map[int]int64{topic: {partition: offset}})
		}}
		for _, a := range generation.Assignments[topic] {
			s.Claims[a.ID] = max(a.Offset, NotCommitted)
		}
		done := make(chan error)
		generation.Start(func(turn context.Context) {
			session, cancel := context.WithCancel(ctx)
			defer cancel()
			defer context.AfterFunc(turn, cancel)()
			done <- work(session, s)
		})
		if err := <-done; err != nil || ctx.Err() != nil {
			return err
		}
		since = time.Now()
	}
}

// coordinatorMoving reports the errors of a cluster that is setting a group up.
func coordinatorMoving(err error) bool {
	return errors.Is(err, kafka.GroupCoordinatorNotAvailable) || errors.Is(err, kafka.NotCoordinatorForGroup) || errors.Is(err, kafka.GroupLoadInProgress)
}

func (l *kafkaLog) Group(ctx context.Context, group, topic string) (committed []int64, active bool, err error) {
	for deadline := time.Now().Add(l.client.Timeout); ; time.Sleep(100 * time.Millisecond) {
		if committed, active, err = l.group(ctx, l.Prefix+group, topic); !coordinatorMoving(err) || time.Now().After(deadline) {
			return committed, active, err
		}
	}
}

func (l *kafkaLog) group(ctx context.Context, group, topic string) ([]int64, bool, error) {
	ids, err := l.partitions(ctx, topic)
	if err != nil || ids == nil {
		return nil, false, err
	}
	// The transport routes a group's requests without checking that it has a coordinator.
	coordinator, err := l.client.FindCoordinator(ctx, &kafka.FindCoordinatorRequest{Key: group, KeyType: kafka.CoordinatorKeyTypeConsumer})
	if err == nil {
		err = coordinator.Error
	}
	if err != nil {
		return nil, false, err
	}
	committed := make([]int64, len(ids))
	for i := range committed {
		committed[i] = NotCommitted
	}
	found, err := l.client.OffsetFetch(ctx, &kafka.OffsetFetchRequest{GroupID: group, Topics: map[string][]int{l.Prefix + topic: ids}})
	if err != nil {
		return nil, false, err
	}
	err = found.Error
	for _, p := range found.Topics[l.Prefix+topic] {
		committed[p.Partition], err = p.CommittedOffset, errors.Join(err, p.Error)
	}
	if errors.Is(err, kafka.GroupIdNotFound) {
		return committed, false, nil
	} else if err != nil {
		return nil, false, err
	}
	described, err := l.client.DescribeGroups(ctx, &kafka.DescribeGroupsRequest{GroupIDs: []string{group}})
	return committed, err == nil && len(described.Groups) > 0 && len(described.Groups[0].Members) > 0, err
}
