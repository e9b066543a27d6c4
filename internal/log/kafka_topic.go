package log

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol/createtopics"
)

// These are the names of a topic's settings in Kafka.
const (
	cleanupPolicy  = "cleanup.policy"
	maxBytes       = "max.message.bytes"
	minInSync      = "min.insync.replicas"
	retentionTime  = "retention.ms"
	retentionBytes = "retention.bytes"
	segmentTime    = "segment.ms"
	timestampType  = "message.timestamp.type"
)

const (
	unlimited = "-1"
	// safeReplicas is the least number of replicas with which two can be made to take each write and one may fail.
	safeReplicas = 3
)

var (
	// ownLimit is the size limit that a new topic asks for. It also marks the topic as one that ensue made.
	ownLimit = strconv.Itoa(MaxValue + 2*Slack)
	// firstReleaseLimit marks a topic that the first release made, and to which it may have given a retention.
	firstReleaseLimit = strconv.Itoa(MaxValue + 3*Slack)
	// hostedLimit is the highest size limit that hosted clusters commonly allow.
	hostedLimit = strconv.Itoa(8 << 20)
)

// topicConfig maps the names of some of a topic's settings to their values.
type topicConfig map[string]string

func (l *kafkaLog) Create(ctx context.Context, topic string, s Settings) error {
	l.doubtLayout(topic)
	found, err := l.layout(ctx, topic)
	if err != nil {
		return err
	}
	made := false
	if !found.exists() {
		made, err = l.makeTopic(ctx, topic, s)
		if err != nil {
			return fmt.Errorf("create the topic %s: %w", l.Prefix+topic, err)
		}
		if err := l.awaitLeaders(ctx, topic); err != nil {
			return err
		}
	}
	return l.checkTopic(ctx, topic, s, made)
}

// makeTopic makes a topic with the best settings that the cluster allows, unless another process is quicker.
func (l *kafkaLog) makeTopic(ctx context.Context, topic string, s Settings) (made bool, err error) {
	request := createtopics.RequestTopic{
		Name:              l.Prefix + topic,
		NumPartitions:     int32(s.Partitions),
		ReplicationFactor: int16(l.Replication),
	}
	for _, config := range offers(topic, s, l.replicasOf(ctx, request)) {
		request.Configs = nil
		for _, name := range slices.Sorted(maps.Keys(config)) {
			request.Configs = append(request.Configs, createtopics.RequestConfig{Name: name, Value: config[name]})
		}
		_, err = l.requestTopic(ctx, request, false)
		if !isAny(err, kafka.PolicyViolation, kafka.InvalidConfiguration, kafka.InvalidRequest) {
			break
		}
	}
	if errors.Is(err, kafka.TopicAlreadyExists) {
		return false, nil
	}
	return err == nil, err
}

// replicasOf returns the number of replicas that a new topic would have. If the cluster will not say, the number
// is too low, and checkTopic makes up for that once the topic exists.
func (l *kafkaLog) replicasOf(ctx context.Context, request createtopics.RequestTopic) int {
	if l.Replication > 0 {
		return l.Replication
	}
	trial, _ := l.requestTopic(ctx, request, true)
	return int(trial.ReplicationFactor)
}

func (l *kafkaLog) requestTopic(
	ctx context.Context, topic createtopics.RequestTopic, onlyTrial bool,
) (createtopics.ResponseTopic, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	cluster, err := l.client.Metadata(ctx, &kafka.MetadataRequest{Topics: []string{}})
	if err != nil {
		return createtopics.ResponseTopic{}, err
	}
	response, err := ask[*createtopics.Response](ctx, l, int32(cluster.Controller.ID), &createtopics.Request{
		Topics:       []createtopics.RequestTopic{topic},
		TimeoutMs:    brokerTimeoutMillis,
		ValidateOnly: onlyTrial,
	})
	if err != nil {
		return createtopics.ResponseTopic{}, err
	}
	if len(response.Topics) == 0 {
		return createtopics.ResponseTopic{}, errShortFrame
	}
	result := response.Topics[0]
	return result, errorOf(result.ErrorCode, result.ErrorMessage)
}

// offers returns the settings to ask for in turn, from all that a topic should have down to the least that will do.
func offers(topic string, s Settings, replicas int) []topicConfig {
	wanted := topicConfig{
		cleanupPolicy:  policyOf(s),
		retentionTime:  unlimited,
		retentionBytes: unlimited,
		// A producer's clock then has no say in the order of arrival, or in when a message is old.
		timestampType: brokerClock,
	}
	if replicas >= safeReplicas {
		// With only one replica in sync, a write that "all" replicas have acknowledged may still be lost.
		wanted[minInSync] = "2"
	}
	if topic == mirrorTopic {
		wanted[segmentTime] = strconv.FormatInt(mirrorSegment.Milliseconds(), 10)
	}
	var all []topicConfig
	offer := func() {
		for _, limit := range []string{ownLimit, hostedLimit} {
			limited := maps.Clone(wanted)
			limited[maxBytes] = limit
			all = append(all, limited)
		}
		all = append(all, maps.Clone(wanted))
	}
	offer()
	for _, name := range []string{segmentTime, retentionBytes, timestampType, minInSync, retentionTime} {
		if wanted[name] != "" {
			delete(wanted, name)
			offer()
		}
	}
	return all
}

// policyOf returns the cleanup policy of a new topic. Kafka lets only a topic with the policy "delete" be cut.
func policyOf(s Settings) string {
	switch {
	case !s.Compact:
		return "delete"
	case s.Essential:
		return "compact"
	}
	return "compact,delete"
}

// awaitLeaders waits until every partition of a new topic has a leader, which takes the cluster a moment.
func (l *kafkaLog) awaitLeaders(ctx context.Context, topic string) error {
	return insist(ctx, requestTimeout, mayPass, func() error {
		ranges, err := l.Ranges(ctx, topic)
		if ranges == nil {
			return errors.Join(fmt.Errorf("the new topic %s has no leader", l.Prefix+topic), err)
		}
		return nil
	})
}
