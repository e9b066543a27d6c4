package log

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"sync"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol/heartbeat"

	"ensue/internal/sys"
)

// mirrorInterval is how often a session copies its commits to the mirror. If a process is killed and Kafka then
// forgets the group, the work of at most this long is done again.
const mirrorInterval = 30 * time.Second

// A kafkaSession is one generation of a group, as one member sees it.
type kafkaSession struct {
	log          *kafkaLog
	generation   *kafka.Generation
	group, topic string
	topicID      string

	mu sync.Mutex
	// committed has the group's offset in each of the member's partitions that has one.
	committed map[int]int64

	// mirroring is locked throughout a write to the mirror. It guards mirrored, which has what has been written.
	mirroring sync.Mutex
	mirrored  map[int]int64
}

// run calls work with the generation's partitions, and with a context that ends when ctx or the generation does.
func (s *kafkaSession) run(ctx context.Context, work func(context.Context, Session) error) error {
	// The member does not rejoin until the function given to Start returns, which lets work make its last commit.
	done := make(chan error)
	s.generation.Start(func(generationCtx context.Context) {
		sessionCtx, cancel := context.WithCancel(ctx)
		defer cancel()
		working, finish := context.WithCancel(context.WithoutCancel(ctx))
		defer finish()
		forget := context.AfterFunc(generationCtx, func() {
			cancel()
			s.keepSeat(working)
		})
		defer forget()
		done <- s.serve(sessionCtx, work)
	})
	return <-done
}

// keepSeat sends heartbeats until ctx ends. In a rebalance kafka-go stops its own, and the group would evict a member
// that is still finishing its work, and then refuse its commit.
func (s *kafkaSession) keepSeat(ctx context.Context) {
	for sys.Sleep(ctx, heartbeatInterval) == nil {
		s.beat(ctx)
	}
}

// beat sends one heartbeat. Whatever the answer, the member can only go on with its work.
func (s *kafkaSession) beat(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, s.log.sessionTimeout/3)
	defer cancel()
	broker, err := s.log.coordinator(ctx, s.group)
	if err != nil {
		return
	}
	_, _ = ask[*heartbeat.Response](ctx, s.log, broker, &heartbeat.Request{
		GroupID:      s.generation.GroupID,
		GenerationID: s.generation.ID,
		MemberID:     s.generation.MemberID,
	})
}

// serve calls work, and mirrors the group's offsets before, during and after it.
func (s *kafkaSession) serve(ctx context.Context, work func(context.Context, Session) error) error {
	var claims map[int]int64
	err := insist(ctx, joinPatience, mayPass, func() (err error) {
		claims, err = s.claims(ctx)
		return err
	})
	if ctx.Err() != nil {
		return nil
	}
	if err != nil {
		return fmt.Errorf("find the offsets of the group %s: %w", s.generation.GroupID, err)
	}
	s.mirrored = map[int]int64{}
	s.committed = maps.Clone(claims)
	maps.DeleteFunc(s.committed, func(_ int, offset int64) bool { return offset == NotCommitted })
	// The offsets may have been reset since the last session, or be older than the mirror itself.
	s.mirrorCommits()
	defer s.mirrorCommits()

	working, finish := context.WithCancel(ctx)
	defer finish()
	go func() {
		for sys.Sleep(working, mirrorInterval) == nil {
			s.mirrorCommits()
		}
	}()
	return work(ctx, Session{Claims: claims, Commit: s.commit})
}

// claims returns the offset of each of the member's partitions, from the brokers or else from the mirror.
func (s *kafkaSession) claims(ctx context.Context) (claims map[int]int64, err error) {
	// The generation may have begun because the topic gained partitions.
	s.log.doubtLayout(s.topic)
	if err := s.log.mirror.prepare(ctx); err != nil {
		return nil, err
	}
	claims = map[int]int64{}
	complete := true
	for _, assignment := range s.generation.Assignments[s.log.Prefix+s.topic] {
		// Where there is no commit, kafka-go gives the negative constant FirstOffset.
		claims[assignment.ID] = max(assignment.Offset, NotCommitted)
		complete = complete && assignment.Offset >= 0
	}
	if len(claims) == 0 {
		return claims, nil
	}
	s.topicID, err = s.log.identity(ctx, s.topic)
	if err != nil || complete {
		return claims, err
	}
	return claims, s.restore(ctx, claims)
}

// restore fills in the claims that the brokers have forgotten and the mirror has not.
func (s *kafkaSession) restore(ctx context.Context, claims map[int]int64) error {
	restored, err := s.log.mirror.offsets(ctx, s.group, s.topic)
	maps.DeleteFunc(restored, func(partition int, _ int64) bool { return claims[partition] != NotCommitted })
	if err != nil || len(restored) == 0 {
		return err
	}
	slog.Info("Kafka has no offsets for the group, so it goes on from ensue's copy of them",
		"group", s.generation.GroupID, "offsets", restored)
	maps.Copy(claims, restored)
	// This commit only lets Kafka's own tools see the group again, so its failure does no harm.
	_ = s.generation.CommitOffsets(map[string]map[int]int64{s.log.Prefix + s.topic: restored})
	return nil
}

// commit is Session.Commit. It mirrors a partition's first commit at once, since a group with no mark counts as new.
func (s *kafkaSession) commit(partition int, offset int64) error {
	offsets := map[string]map[int]int64{s.log.Prefix + s.topic: {partition: offset}}
	if err := s.generation.CommitOffsets(offsets); err != nil {
		return err
	}
	s.mu.Lock()
	_, known := s.committed[partition]
	s.committed[partition] = offset
	s.mu.Unlock()
	if !known {
		s.mirrorCommits()
	}
	return nil
}

// mirrorCommits writes the offsets that the mirror lacks. If that fails, the next call makes up for it.
func (s *kafkaSession) mirrorCommits() {
	s.mirroring.Lock()
	defer s.mirroring.Unlock()
	s.mu.Lock()
	changed := maps.Clone(s.committed)
	s.mu.Unlock()
	maps.DeleteFunc(changed, func(partition int, offset int64) bool {
		old, known := s.mirrored[partition]
		return known && old == offset
	})
	// The last write of a session is made after the session's context has ended.
	ctx, cancel := context.WithTimeout(context.Background(), dialTimeout)
	defer cancel()
	if err := s.log.mirror.write(ctx, s.group, s.topic, s.topicID, changed); err != nil {
		slog.Warn("cannot copy the group's offsets for now", "group", s.generation.GroupID, "error", err)
		return
	}
	maps.Copy(s.mirrored, changed)
}
