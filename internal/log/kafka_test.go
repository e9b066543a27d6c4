package log

import (
	"testing"
	"time"

	"github.com/segmentio/kafka-go"
)

// onKafka runs a test on the fake cluster and on the real brokers.
func onKafka(t *testing.T, test func(*testing.T, *kafkaLog)) {
	conform(t, func(t *testing.T, log Log, _ func() Log) {
		l, ok := log.(*kafkaLog)
		if !ok {
			t.Skip("this test applies only to Kafka")
		}
		test(t, l)
	})
}

func TestALoneWriteDoesNotWaitForABatch(t *testing.T) {
	onKafka(t, func(t *testing.T, l *kafkaLog) {
		check(t, l.Append(t.Context(), testTopic, numbered("key", 0, 1)))
		if s := l.writer.Stats(); s.Messages != 1 || s.BatchTimeout > 5*time.Millisecond {
			t.Errorf("%d messages were written, with a wait of up to %v", s.Messages, s.BatchTimeout)
		}
	})
}

func TestANewTopicHasItsSettings(t *testing.T) {
	tests := []struct {
		settings          Settings
		policy, retention string
	}{
		{settings: Settings{Partitions: 2, Compact: true}, policy: "compact", retention: "-1"},
		{settings: Settings{Partitions: 5, Retention: time.Hour}, policy: "delete", retention: "3600000"},
	}
	onKafka(t, func(t *testing.T, l *kafkaLog) {
		for _, test := range tests {
			topic := test.policy
			check(t, l.Create(t.Context(), topic, test.settings))
			ranges, err := l.Ranges(t.Context(), topic)
			check(t, err)
			if len(ranges) != test.settings.Partitions {
				t.Errorf("%+v gave %d partitions", test.settings, len(ranges))
			}
			config := describeTopic(t, l, topic)
			if config["cleanup.policy"] != test.policy || config["retention.ms"] != test.retention {
				t.Errorf("%+v gave %v", test.settings, config)
			}
		}
	})
}

// describeTopic returns the configuration that the brokers have for a topic.
func describeTopic(t *testing.T, l *kafkaLog, topic string) map[string]string {
	t.Helper()
	resource := kafka.DescribeConfigRequestResource{
		ResourceType: kafka.ResourceTypeTopic,
		ResourceName: l.Prefix + topic,
	}
	found, err := l.client.DescribeConfigs(t.Context(), &kafka.DescribeConfigsRequest{
		Resources: []kafka.DescribeConfigRequestResource{resource},
	})
	check(t, err)
	config := map[string]string{}
	for _, e := range found.Resources[0].ConfigEntries {
		config[e.ConfigName] = e.ConfigValue
	}
	return config
}
