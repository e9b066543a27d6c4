package log

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"
)

const week = "604800000"

func TestANewTopicHasItsSettings(t *testing.T) {
	tests := map[string]Settings{
		"compact":        {Partitions: 2, Compact: true, Essential: true},
		"compact,delete": {Partitions: 1, Compact: true},
		"delete":         {Partitions: 5, Retention: time.Hour},
	}
	onKafka(t, func(s site) {
		for policy, settings := range tests {
			topic := strings.ReplaceAll(policy, ",", "-")
			s.check(s.log.Create(s.Context(), topic, settings))
			if got := s.admin.Partitions(topic); got != settings.Partitions {
				s.Errorf("%+v gave %d partitions", settings, got)
			}
			config := s.admin.Config(topic)
			want := topicConfig{
				cleanupPolicy:  policy,
				retentionTime:  unlimited,
				retentionBytes: unlimited,
				timestampType:  "LogAppendTime",
			}
			for name, value := range want {
				if config[name] != value {
					s.Errorf("%+v gave %s=%s, want %s", settings, name, config[name], value)
				}
			}
		}
	})
}

func TestTwoOfThreeReplicasMustTakeEachWrite(t *testing.T) {
	for brokers, want := range map[int]string{2: "1", 3: "2"} {
		t.Run(fmt.Sprint(brokers, " brokers"), func(t *testing.T) {
			s, cluster := onFake(t, kfake.NumBrokers(brokers))
			deny(cluster, kmsg.IncrementalAlterConfigs)
			s.create(Settings{Partitions: 1})
			if got := s.admin.Config(testTopic)[minInSync]; got != want {
				t.Errorf("%s is %s, want %s", minInSync, got, want)
			}
		})
	}
}

func TestAnExistingTopicIsChecked(t *testing.T) {
	forEver := Settings{Partitions: 1}
	expiring := Settings{Partitions: 1, Retention: time.Hour}
	essential := Settings{Partitions: 1, Essential: true, Compact: true}
	firstRelease := topicConfig{maxBytes: firstReleaseLimit, retentionTime: week}
	tests := map[string]struct {
		config   topicConfig
		settings Settings
		// cure is the end of the refusal, if there must be one. Otherwise retention is what the topic is left with.
		cure, retention string
	}{
		"default":          {settings: forEver, retention: unlimited},
		"default-expiring": {settings: expiring, retention: unlimited},
		"first":            {config: firstRelease, settings: forEver, retention: unlimited},
		"first-expiring":   {config: firstRelease, settings: expiring, retention: unlimited},
		"chosen":           {config: topicConfig{retentionTime: week}, settings: forEver, retention: week},
		"compacted":        {config: topicConfig{cleanupPolicy: "compact"}, settings: essential, retention: week},

		"essential-default": {settings: essential, cure: "essential-default --add-config retention.ms=-1"},
		"essential-sized": {
			config:   topicConfig{cleanupPolicy: "compact,delete", retentionTime: unlimited, retentionBytes: "1000000"},
			settings: essential,
			cure:     "essential-sized --add-config retention.bytes=-1",
		},
		"wrongly-compacted": {
			config:   topicConfig{cleanupPolicy: "compact"},
			settings: forEver,
			cure:     "wrongly-compacted --add-config cleanup.policy=delete,retention.bytes=-1,retention.ms=-1",
		},
		"ordered": {settings: Settings{Partitions: 1, Ordered: true}, cure: "ordered"},
	}
	onKafka(t, func(s site) {
		for topic, test := range tests {
			s.admin.Create(topic, 2, test.config)
			err := s.log.Create(s.Context(), topic, test.settings)
			if test.cure == "" {
				s.check(err)
				s.admin.AwaitConfig(topic, retentionTime, test.retention)
			} else if !Refused(err) || !strings.HasSuffix(err.Error(), s.log.Prefix+test.cure) {
				s.Errorf("%s gave %v, want a refusal that ends in %q", topic, err, test.cure)
			}
		}

		// A limit that is set after the upgrade is the administrator's.
		s.admin.Set("first", retentionTime, week)
		s.check(s.log.Create(s.Context(), "first", forEver))
		if got := s.admin.Config("first")[retentionTime]; got != week {
			s.Errorf("the administrator's retention became %s", got)
		}
	})
}

func TestTheBrokersStampWhatOtherProgramsWrite(t *testing.T) {
	onKafka(t, func(s site) {
		s.admin.Create(testTopic, 1, topicConfig{timestampType: "CreateTime"})
		s.create(Settings{Partitions: 1, Public: true})
		s.admin.AwaitConfig(testTopic, timestampType, brokerClock)
	})
}

func TestATopicThatMayNotBeChangedOrDescribed(t *testing.T) {
	s, cluster := onFake(t)
	s.admin.Create(testTopic, 1, nil)
	deny(cluster, kmsg.IncrementalAlterConfigs)
	err := s.log.Create(t.Context(), testTopic, Settings{})
	text := fmt.Sprint(err)
	if !Refused(err) || !strings.Contains(text, "set keep") || !strings.HasSuffix(text, "retention.ms=-1") {
		t.Errorf("got %v, want a refusal with both cures", err)
	}
	s.create(Settings{Retention: time.Hour, Public: true})
	deny(cluster, kmsg.DescribeConfigs)
	s.create(Settings{Essential: true})
}

func TestATopicIsMadeWithinAHostsLimit(t *testing.T) {
	for _, limit := range []int{8 << 20, 1_000_000} {
		t.Run(strconv.Itoa(limit), func(t *testing.T) {
			s, cluster := onFake(t)
			overLimit := func(c kmsg.CreateTopicsRequestTopicConfig) bool {
				size, _ := strconv.Atoi(*c.Value)
				return c.Name == maxBytes && size > limit
			}
			cluster.Fault(kfake.Fault{
				Keys:  []kmsg.Key{kmsg.CreateTopics},
				Err:   kerr.PolicyViolation,
				Count: -1,
				When: func(request kmsg.Request) bool {
					return slices.ContainsFunc(request.(*kmsg.CreateTopicsRequest).Topics[0].Configs, overLimit)
				},
			})
			s.create(Settings{Partitions: 1})
			s.append(Message{Value: noise(0, limit*9/10)})
			if got := s.admin.Config(testTopic)[retentionTime]; got != unlimited {
				t.Errorf("the topic has the retention %s", got)
			}
		})
	}
}

func TestOnlyAMessageThatCanNeverFitIsTooLarge(t *testing.T) {
	const limit = 100_000
	onKafka(t, func(s site) {
		s.admin.Create(testTopic, 1, topicConfig{maxBytes: strconv.Itoa(limit)})
		var batch []Message
		for i := range 100 {
			batch = append(batch, Message{Key: []byte("key"), Value: noise(byte(i), 900*i)})
		}
		s.append(batch...)
		sameValue := func(a, b Message) bool { return bytes.Equal(a.Value, b.Value) }
		if got := readAll(s.T, s.log)[0]; !slices.EqualFunc(got, batch, sameValue) {
			s.Errorf("the topic has %d messages, want the %d of the batch in their order", len(got), len(batch))
		}

		err := s.log.Append(s.Context(), testTopic, []Message{batch[1], {Value: noise(0, limit+1)}})
		if !errors.Is(err, ErrTooLarge) || !Permanent(err) {
			s.Fatalf("got %v, want ErrTooLarge", err)
		}
		if !strings.Contains(err.Error(), s.log.Prefix+testTopic) || !strings.Contains(err.Error(), maxBytes) {
			s.Errorf("%q does not name the topic and its setting", err)
		}
	})
}

func TestARefusedWriteIsPermanent(t *testing.T) {
	t.Parallel()
	for _, refusal := range []*kerr.Error{kerr.InvalidRecord, kerr.TopicAuthorizationFailed} {
		t.Run(refusal.Message, func(t *testing.T) {
			s, cluster := onFake(t)
			s.create(Settings{Partitions: 1})
			cluster.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.Produce}, Err: refusal})
			if err := s.log.Append(t.Context(), testTopic, numbered("key", 0, 1)); !Permanent(err) {
				t.Errorf("got %v, want a permanent error", err)
			}
		})
	}
}

func TestATopicHasASizeUnlessTheBrokersWillNotSay(t *testing.T) {
	const size = 50_000
	onKafka(t, func(s site) {
		s.create(Settings{Partitions: 3})
		s.append(Message{Key: []byte("a"), Value: noise(0, size)}, Message{Key: []byte("b"), Value: noise(1, size)})
		got, known, err := s.log.Size(s.Context(), testTopic)
		if got < 2*size || got > 3*size || !known {
			s.Errorf("the size is %d, known is %v, and the error is %v", got, known, err)
		}
	})
	t.Run("denied", func(t *testing.T) {
		s, cluster := onFake(t)
		s.create(Settings{Partitions: 1})
		cluster.ControlKey(kmsg.DescribeLogDirs.Int16(), func(request kmsg.Request) (kmsg.Response, error, bool) {
			return request.ResponseKind(), nil, true
		})
		if _, known, err := s.log.Size(t.Context(), testTopic); known || err != nil {
			t.Errorf("known is %v, and the error is %v", known, err)
		}
	})
}
