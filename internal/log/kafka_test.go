package log

import (
	"testing"
	"time"

	"github.com/segmentio/kafka-go"
)

func onKafka(t *testing.T, test func(*testing.T, *kafkaLog)) {
	conform(t, func(t *testing.T, log Log, _ func() Log) {
		if l, ok := log.(*kafkaLog); ok {
			test(t, l)
		}
	})
}

func TestALoneWriteDoesNotWaitForABatch(t *testing.T) {
	onKafka(t, func(t *testing.T, l *kafkaLog) {
		check(t, l.Append(t.Context(), "t", numbered("key", 0, 1)))
		if s := l.writer.Stats(); s.Messages != 1 || s.BatchTimeout > 5*time.Millisecond {
			t.Errorf("%d messages were written, with a wait of up to %v", s.Messages, s.BatchTimeout)
		}
	})
}

func TestANewTopicHasItsSettings(t *testing.T) {
	onKafka(t, func(t *testing.T, l *kafkaLog) {
		for want, s := range map[[2]string]Settings{
			{"compact", "-1"}:     {Partitions: 2, Compact: true},
			{"delete", "3600000"}: {Partitions: 5, Retention: time.Hour},
		} {
			check(t, l.Create(t.Context(), want[0], s))
			found, err := l.client.DescribeConfigs(t.Context(), &kafka.DescribeConfigsRequest{
				Resources: []kafka.DescribeConfigRequestResource{{ResourceType: kafka.ResourceTypeTopic, ResourceName: l.Prefix + want[0]}},
			})
			check(t, err)
			got := map[string]string{}
			for _, e := range found.Resources[0].ConfigEntries {
				got[e.ConfigName] = e.ConfigValue
			}
			if ranges, _ := l.Ranges(t.Context(), want[0]); len(ranges) != s.Partitions || got["cleanup.policy"] != want[0] || got["retention.ms"] != want[1] {
				t.Errorf("%+v gave %d partitions and %v", s, len(ranges), got)
			}
		}
	})
}
