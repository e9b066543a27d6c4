package log

import (
	"context"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"

	"ensue/internal/log/logtest"
)

// A site is a test with a log on a cluster, and an administrator of that cluster. It starts with no topics.
type site struct {
	*testing.T
	log   *kafkaLog
	admin *logtest.Admin
}

func newSite(t *testing.T, brokers []string, prefix string) site {
	s := site{T: t, admin: logtest.NewAdmin(t, brokers, prefix)}
	s.log = openKafka(t, KafkaOptions{Brokers: brokers, Prefix: prefix, Replication: -1})
	return s
}

func openKafka(t *testing.T, o KafkaOptions) *kafkaLog {
	t.Helper()
	log, err := OpenKafka(t.Context(), o)
	check(t, err)
	t.Cleanup(func() { check(t, log.Close()) })
	return log.(*kafkaLog)
}

// onKafka runs a test on the fake cluster and on the real brokers.
func onKafka(t *testing.T, test func(site)) {
	logtest.Each(t, func(t *testing.T, brokers []string, prefix string) { test(newSite(t, brokers, prefix)) })
}

// onFake returns a site on a fake cluster, for what the real brokers of the tests cannot be made to do.
func onFake(t *testing.T, options ...kfake.Opt) (site, *kfake.Cluster) {
	t.Parallel()
	cluster := logtest.Fake(t, options...)
	return newSite(t, cluster.ListenAddrs(), logtest.Prefix()), cluster
}

// deny makes a fake cluster answer every request of one kind as it does a user without the right to it.
func deny(cluster *kfake.Cluster, key kmsg.Key) *kfake.FaultHandle {
	return cluster.Fault(kfake.Fault{Keys: []kmsg.Key{key}, Err: kerr.TopicAuthorizationFailed, Count: -1})
}

// restarted returns the site as a new process sees it.
func (s site) restarted() site {
	s.log = openKafka(s.T, s.log.KafkaOptions)
	return s
}

func (s site) check(err error) {
	s.Helper()
	check(s.T, err)
}

func (s site) create(settings Settings) {
	s.Helper()
	s.check(s.log.Create(s.Context(), testTopic, settings))
}

func (s site) append(messages ...Message) {
	s.Helper()
	s.check(s.log.Append(s.Context(), testTopic, messages))
}

// held returns the range of the first partition of testTopic.
func (s site) held() Range {
	s.Helper()
	ranges, err := s.log.Ranges(s.Context(), testTopic)
	s.check(err)
	return ranges[0]
}

// keys returns the keys in the first partition of testTopic, with spaces between them.
func (s site) keys() string {
	s.Helper()
	var keys []string
	for _, m := range readAll(s.T, s.log)[0] {
		keys = append(keys, string(m.Key))
	}
	return strings.Join(keys, " ")
}

// session joins testGroup for one session.
func (s site) session(work func(Session)) {
	s.Helper()
	ctx, leave := context.WithCancel(s.Context())
	defer leave()
	s.check(s.log.Join(ctx, testGroup, testTopic, func(_ context.Context, session Session) error {
		work(session)
		leave()
		return nil
	}))
}

// noise returns bytes that do not compress.
func noise(seed byte, size int) []byte {
	b := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(b)
	return b
}

func TestMetadataIsAskedOnlyForOurTopics(t *testing.T) {
	s, cluster := onFake(t, kfake.SeedTopics(1, "foreign"))
	var asked, strayed atomic.Int64
	foreign := func(topic kmsg.MetadataRequestTopic) bool { return !strings.HasPrefix(*topic.Topic, s.log.Prefix) }
	cluster.ControlKey(kmsg.Metadata.Int16(), func(request kmsg.Request) (kmsg.Response, error, bool) {
		topics := request.(*kmsg.MetadataRequest).Topics
		asked.Add(1)
		if topics == nil || slices.ContainsFunc(topics, foreign) {
			strayed.Add(1)
		}
		return nil, nil, false
	})
	s = s.restarted()
	s.create(Settings{Partitions: 2})
	s.append(numbered("key", 0, 3)...)
	s.session(func(session Session) { s.check(session.Commit(0, 0)) })
	readAll(t, s.log)
	if asked.Load() == 0 || strayed.Load() > 0 {
		t.Errorf("%d of %d requests were about other topics", strayed.Load(), asked.Load())
	}
}

func TestWritesAndReadsFollowALeaderThatMoves(t *testing.T) {
	s, cluster := onFake(t)
	s.create(Settings{Partitions: 1})
	for i, key := range []string{"a", "b", "c"} {
		s.check(cluster.MoveTopicPartition(s.log.Prefix+testTopic, 0, int32(i%2)))
		written := func() bool { return s.log.Append(t.Context(), testTopic, numbered(key, 0, 1)) == nil }
		s.admin.Await("a write", written)
	}
	if got := s.keys(); got != "a b c" {
		t.Errorf("the topic has %q", got)
	}
}

func TestAStartBearsABrokerThatGoesDown(t *testing.T) {
	t.Parallel()
	cluster := logtest.Fake(t)
	var requests atomic.Int32
	cluster.ControlKey(kmsg.Metadata.Int16(), func(kmsg.Request) (kmsg.Response, error, bool) {
		// The first request is the probe's. An error closes the connection of the second.
		if requests.Add(1) != 2 {
			return nil, nil, false
		}
		return nil, io.ErrClosedPipe, true
	})
	openKafka(t, KafkaOptions{Brokers: cluster.ListenAddrs()})
	if got := requests.Load(); got < 2 {
		t.Errorf("the cluster had %d requests, so none was cut off", got)
	}
}
