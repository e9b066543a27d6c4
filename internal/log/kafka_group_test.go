package log

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"
	"github.com/twmb/franz-go/pkg/kversion"
)

func TestSlowWorkOutlastsARebalance(t *testing.T) {
	onKafka(t, func(s site) {
		// This is the shortest timeout that brokers allow by default.
		s.log.sessionTimeout = 6 * time.Second
		s.create(Settings{Partitions: 2})
		ctx, leave := context.WithCancel(s.Context())
		var members sync.WaitGroup
		defer members.Wait()
		defer leave()
		join := func(work func(context.Context, Session) error) {
			members.Go(func() {
				if err := s.log.Join(ctx, testGroup, testTopic, work); err != nil {
					s.Error(err)
				}
			})
		}

		var started atomic.Bool
		join(func(session context.Context, first Session) error {
			slow := !started.Swap(true)
			<-session.Done()
			if !slow {
				return nil
			}
			time.Sleep(s.log.sessionTimeout + 2*time.Second)
			if err := first.Commit(0, 7); err != nil {
				return err
			}
			return first.Commit(1, 7)
		})
		s.admin.Await("the first member", started.Load)
		claims := make(chan []int64, 1)
		join(func(_ context.Context, second Session) error {
			claims <- slices.Collect(maps.Values(second.Claims))
			leave()
			return nil
		})
		if got := <-claims; !slices.Equal(got, []int64{7}) {
			s.Errorf("the second member got the offsets %v; want one partition, where the first member finished", got)
		}
	})
}

// wantOffsets checks where a new process finds testGroup, first from outside the group and then as its member.
func (s site) wantOffsets(want ...int64) {
	s.Helper()
	s = s.restarted()
	committed, _, err := s.log.Group(s.Context(), testGroup, testTopic)
	s.check(err)
	if !slices.Equal(committed, want) {
		s.Errorf("the group is at %v, want %v", committed, want)
	}
	s.session(func(session Session) {
		if !maps.Equal(session.Claims, maps.Collect(slices.All(want))) {
			s.Errorf("a member has %v, want %v", session.Claims, want)
		}
	})
}

// commitUpTo makes testTopic with one partition and ten messages, and commits each offset up to one of them.
func (s site) commitUpTo(end int64) {
	s.Helper()
	s.create(Settings{Partitions: 1})
	s.append(numbered("key", 0, 10)...)
	s.session(func(session Session) {
		for offset := range end {
			s.check(session.Commit(0, offset+1))
		}
	})
}

func TestOffsetsOutliveTheBrokersMemoryOfThem(t *testing.T) {
	onKafka(t, func(s site) {
		s.commitUpTo(7)
		s.admin.Forget(testGroup)
		s.wantOffsets(7)

		s.admin.Reset(testGroup, testTopic, 0, 2)
		s.wantOffsets(2)
		s.admin.Forget(testGroup)
		s.admin.Grow(testTopic, 2)
		s.wantOffsets(2, NotCommitted)
	})
}

func TestAFirstCommitIsMirroredAtOnce(t *testing.T) {
	onKafka(t, func(s site) {
		s.create(Settings{Partitions: 1})
		s.append(numbered("key", 0, 10)...)
		s.session(func(session Session) {
			s.check(session.Commit(0, 3))
			offsets, err := s.restarted().log.mirror.offsets(s.Context(), testGroup, testTopic)
			if offsets[0] != 3 {
				s.Errorf("the mirror has %v, and the error is %v", offsets, err)
			}
		})
	})
}

// remake replaces testTopic with one that has some messages, and has the brokers forget testGroup.
func (s site) remake(messages int) {
	s.admin.Delete(testTopic)
	s.admin.Forget(testGroup)
	s.create(Settings{Partitions: 1})
	s.append(numbered("key", 0, messages)...)
}

func TestATopicThatIsMadeAnewIsReadFromItsStart(t *testing.T) {
	onKafka(t, func(s site) {
		s.commitUpTo(7)
		s.remake(20)
		s.wantOffsets(0)
	})
}

func TestOffsetsAreMirroredOnBrokersWithoutTopicIDs(t *testing.T) {
	s, _ := onFake(t, kfake.MaxVersions(kversion.V2_7_0()))
	s.commitUpTo(7)
	s.admin.Forget(testGroup)
	s.wantOffsets(7)
	s.remake(5)
	s.wantOffsets(0)
}

func TestAskingAboutAGroupWritesNothing(t *testing.T) {
	onKafka(t, func(s site) {
		if committed, _, err := s.log.Group(s.Context(), testGroup, testTopic); committed != nil || err != nil {
			s.Errorf("with no topic, the group is at %v and the error is %v", committed, err)
		}
		s.create(Settings{Partitions: 1})
		committed, _, err := s.log.Group(s.Context(), testGroup, testTopic)
		s.check(err)
		if !slices.Equal(committed, []int64{NotCommitted}) || s.admin.Partitions(mirrorTopic) > 0 {
			s.Errorf("the group is at %v, and the mirror has %d partitions", committed, s.admin.Partitions(mirrorTopic))
		}
	})
}

func TestAGroupWorksWhereItMayNotHaveAMirror(t *testing.T) {
	s, cluster := onFake(t)
	s.create(Settings{Partitions: 1})
	deny(cluster, kmsg.CreateTopics)
	s.commitUpTo(7)
	s.wantOffsets(7)
}

func TestOnlyWhatBrokersDropUnreadCountsAsNeverRead(t *testing.T) {
	onKafka(t, func(s site) {
		want := func(why string, count int64) {
			s.Helper()
			if got, err := NeverRead(s.Context(), s.log, testTopic, 0); got != count || err != nil {
				s.Errorf("after %s, %d messages were never read, and the error is %v; want %d", why, got, err, count)
			}
		}
		s.commitUpTo(3)
		s.admin.Drop(testTopic, 0, 2)
		want("a drop of what a group had read", 0)
		s.check(s.log.Cut(s.Context(), testTopic, []int64{5}))
		want("a cut", 0)
		s.admin.Drop(testTopic, 0, 9)
		want("a drop of more", 4)
	})
}
