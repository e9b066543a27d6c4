package config

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	"github.com/prometheus/common/model"

	"ensue/schemas"
)

// Derived reports whether a topic only carries records from one stage to the next, so that a replay of the
// documents makes them again. Only such a topic is subject to the pipeline's retention.
func (c *Pipeline) Derived(topic string) bool {
	topic = LiveName(topic)
	kept := []string{DocumentsTopic, EventsTopic, PredictionsTopic, DeadLettersTopic}
	if Lasting(topic) || slices.Contains(kept, topic) {
		return false
	}
	read := false
	for _, s := range c.Stages {
		if LiveName(s.To) == topic && s.writesOriginals() {
			return false
		}
		read = read || LiveName(s.From) == topic
	}
	// A topic that no stage reads is an end product.
	return read
}

// writesOriginals reports whether a replay would not give the stage's outputs again. That is so if the stage reads
// no topic, if it works in rounds, or if it writes threads. The last two depend on all the news that came before.
func (s *Stage) writesOriginals() bool {
	k := kinds[s.Kind]
	return s.From == "" || k != nil && (k.InRounds || k.Alone && k.Out == reflect.TypeFor[schemas.Events]())
}

// KeepOf returns how long a topic is kept if its records cannot be made again. Zero is for ever.
func (c *Pipeline) KeepOf(topic string) time.Duration {
	if Lasting(topic) {
		return 0
	}
	return cmp.Or(c.ownSettings(topic).Retention, c.Keep)
}

// shorter returns the shorter of two limits, where zero is for ever.
func shorter(a, b time.Duration) time.Duration { return min(cmp.Or(a, b), cmp.Or(b, a)) }

// ParseDuration reads a length of time as Go writes it, or in whole days, weeks or years, such as 90d.
func ParseDuration(text string) (time.Duration, error) {
	if duration, err := time.ParseDuration(text); err == nil {
		return duration, nil
	}
	duration, err := model.ParseDuration(text)
	return time.Duration(duration), err
}
