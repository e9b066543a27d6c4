package log

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"

	"github.com/segmentio/kafka-go"
)

// topicSource is the source of a setting that was made on the topic itself, and is no default of the brokers.
const topicSource = 1

// brokerClock is the value of timestampType that has the brokers stamp each message.
const brokerClock = "LogAppendTime"

// A topicState is what the brokers say of a topic's settings.
type topicState struct {
	values topicConfig
	// explicit has the names of the settings that were made on the topic itself.
	explicit map[string]bool
	// ours says that some release of ensue made the topic, and firstRelease that the first one did.
	ours, firstRelease bool
}

func (t topicState) hasPolicy(policy string) bool {
	return strings.Contains(t.values[cleanupPolicy], policy)
}

// limits returns the names of the settings by which the brokers drop the topic's old messages.
func (t topicState) limits() (names []string) {
	for _, name := range []string{retentionTime, retentionBytes} {
		finite := t.values[name] != "" && !strings.HasPrefix(t.values[name], "-")
		if finite && t.hasPolicy("delete") {
			names = append(names, name)
		}
	}
	return names
}

// chosen reports whether an administrator gave the topic one of its limits. The first release set a retention time
// on every topic that is not essential.
func (t topicState) chosen(limit string, s Settings) bool {
	setByEnsue := t.firstRelease && limit == retentionTime && !s.Essential
	return t.explicit[limit] && !setByEnsue
}

// checkTopic refuses a topic that would lose messages or their order, and mends what ensue may mend by itself.
// Made says that this process has just made the topic.
func (l *kafkaLog) checkTopic(ctx context.Context, topic string, s Settings, made bool) error {
	found, err := l.layout(ctx, topic)
	if err != nil {
		return err
	}
	if s.Ordered && len(found.leaders) > 1 {
		return fmt.Errorf("%w %s: it has %d partitions and must have one, and Kafka cannot merge them; "+
			"choose another prefix or, if you can do without its records, have it made anew after\n"+
			"  kafka-topics --bootstrap-server %s --delete --topic %[2]s",
			errUnfit, l.Prefix+topic, len(found.leaders), l.Brokers[0])
	}
	var state topicState
	err = insist(ctx, dialTimeout, mayPass, func() error {
		state, err = l.describeTopic(ctx, topic)
		return err
	})
	if Refused(err) {
		if l.firstTime("unchecked") {
			slog.Warn("cannot check that the topics keep their records; grant DescribeConfigs on them",
				"topic", l.Prefix+topic, "error", err)
		}
		return nil
	}
	if err != nil {
		return err
	}
	state.ours = state.ours || made
	if err := l.judge(topic, s, state); err != nil {
		return err
	}
	if err := l.mend(ctx, topic, s, state, found.replicas); err != nil {
		return err
	}
	if !s.Public || state.values[timestampType] == brokerClock {
		return nil
	}
	return l.useBrokerClock(ctx, topic)
}

// useBrokerClock has the brokers stamp a topic's messages. With a producer's own
// clock running ahead, its document would outlast the corrections that came by other routes.
func (l *kafkaLog) useBrokerClock(ctx context.Context, topic string) error {
	change := topicConfig{timestampType: brokerClock}
	err := l.alterTopic(ctx, topic, change)
	if !Refused(err) {
		return err
	}
	if l.firstTime("unstamped " + topic) {
		slog.Warn("cannot change the topic's settings, so a producer's clock decides which version is the latest",
			"topic", l.Prefix+topic, "cure", l.command(topic, change), "error", err)
	}
	return nil
}

// judge returns an error if a topic has a setting that ensue can neither work with nor take upon itself to change.
func (l *kafkaLog) judge(topic string, s Settings, state topicState) error {
	if state.hasPolicy("compact") && !s.Compact {
		cure := topicConfig{cleanupPolicy: "delete", retentionTime: unlimited, retentionBytes: unlimited}
		return fmt.Errorf("%w %s: it is compacted, which would drop records that share a key and are still needed; "+
			"mend it with\n  %s", errUnfit, l.Prefix+topic, l.command(topic, cure))
	}
	fatal := topicConfig{}
	cure := topicConfig{}
	for _, limit := range state.limits() {
		if s.Essential && (state.chosen(limit, s) || !state.ours) {
			fatal[limit] = state.values[limit]
			cure[limit] = unlimited
		}
	}
	if len(fatal) > 0 {
		return fmt.Errorf("%w %s: state is rebuilt from it, but it drops records (%s); mend it with\n  %s",
			errUnfit, l.Prefix+topic, fatal, l.command(topic, cure))
	}
	return nil
}

// mend lifts the limits that nobody chose for a topic, and brings a topic that ensue made up to date.
func (l *kafkaLog) mend(ctx context.Context, topic string, s Settings, state topicState, replicas int) error {
	name := l.Prefix + topic
	changes := topicConfig{}
	for _, limit := range state.limits() {
		if !state.chosen(limit, s) {
			changes[limit] = unlimited
		} else if l.firstTime(limit + " " + topic) {
			slog.Info("the topic has a limit of its own, so Kafka drops its old records, read or not",
				"topic", name, limit, state.values[limit])
		}
	}
	lifts := len(changes) > 0
	if state.ours && replicas >= safeReplicas && state.values[minInSync] == "1" && !state.explicit[minInSync] {
		changes[minInSync] = "2"
	}
	matters := len(changes) > 0
	if state.firstRelease {
		// Without the first release's mark, a retention that the topic gets later is known to be an administrator's.
		changes[maxBytes] = ownLimit
	}
	if len(changes) == 0 {
		return nil
	}
	err := l.alterTopic(ctx, topic, changes)
	switch {
	case err == nil && matters:
		slog.Info("changed the topic's settings, so that Kafka loses none of its records", "topic", name, "to", changes)
	case !Refused(err):
		return err
	case lifts && s.Retention == 0:
		return l.cannotLift(topic, s, changes, err)
	case matters && l.firstTime("unmended "+topic):
		slog.Warn("cannot change the topic's settings, so Kafka may lose records that are unread",
			"topic", name, "cure", l.command(topic, changes), "error", err)
	}
	return nil
}

func (l *kafkaLog) cannotLift(topic string, s Settings, changes topicConfig, refusal error) error {
	alternative := "set keep in the pipeline file to accept a limit, or "
	if s.Essential {
		alternative = ""
	}
	return fmt.Errorf("%w %s: its records are to be kept for ever, but Kafka drops them and refuses a change (%w); "+
		"%shave an administrator run\n  %s", errUnfit, l.Prefix+topic, refusal, alternative, l.command(topic, changes))
}

// command returns the command of Kafka's own tool that changes a topic's settings.
func (l *kafkaLog) command(topic string, changes topicConfig) string {
	const form = "kafka-configs --bootstrap-server %s --alter --entity-type topics --entity-name %s --add-config %s"
	return fmt.Sprintf(form, l.Brokers[0], l.Prefix+topic, changes)
}

// String returns the settings in the form that kafka-configs takes.
func (c topicConfig) String() string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(c)) {
		pairs = append(pairs, name+"="+c[name])
	}
	return strings.Join(pairs, ",")
}

func (l *kafkaLog) describeTopic(ctx context.Context, topic string) (topicState, error) {
	resource := kafka.DescribeConfigRequestResource{
		ResourceType: kafka.ResourceTypeTopic,
		ResourceName: l.Prefix + topic,
	}
	response, err := l.client.DescribeConfigs(ctx, &kafka.DescribeConfigsRequest{
		Resources: []kafka.DescribeConfigRequestResource{resource},
	})
	if err != nil {
		return topicState{}, err
	}
	state := topicState{values: topicConfig{}, explicit: map[string]bool{}}
	for _, described := range response.Resources {
		err = errors.Join(err, described.Error)
		for _, entry := range described.ConfigEntries {
			state.values[entry.ConfigName] = entry.ConfigValue
			state.explicit[entry.ConfigName] = entry.ConfigSource == topicSource
		}
	}
	state.firstRelease = state.explicit[maxBytes] && state.values[maxBytes] == firstReleaseLimit
	state.ours = state.firstRelease || state.explicit[maxBytes] && state.values[maxBytes] == ownLimit
	return state, err
}

func (l *kafkaLog) alterTopic(ctx context.Context, topic string, changes topicConfig) error {
	resource := kafka.IncrementalAlterConfigsRequestResource{
		ResourceType: kafka.ResourceTypeTopic,
		ResourceName: l.Prefix + topic,
	}
	for name, value := range changes {
		change := kafka.IncrementalAlterConfigsRequestConfig{
			Name:            name,
			Value:           value,
			ConfigOperation: kafka.ConfigOperationSet,
		}
		resource.Configs = append(resource.Configs, change)
	}
	response, err := l.client.IncrementalAlterConfigs(ctx, &kafka.IncrementalAlterConfigsRequest{
		Resources: []kafka.IncrementalAlterConfigsRequestResource{resource},
	})
	if err != nil {
		return err
	}
	for _, altered := range response.Resources {
		err = errors.Join(err, altered.Error)
	}
	return err
}
