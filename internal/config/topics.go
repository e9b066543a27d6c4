package config

import (
	"cmp"
	"reflect"
	"time"

	"ensue/schemas"
)

// These are the topics that a run itself reads or writes.
const (
	DocumentsTopic   = "documents"
	AnnotationsTopic = "annotations"
	EventsTopic      = "events"
	PairsTopic       = "pairs"
	PredictionsTopic = "predictions"
	DeadLettersTopic = "dead-letters"
	ModelsTopic      = "models"
	ModelPartsTopic  = "model-parts"
)

// A Topic gives one topic, and its backfill topic, settings of their own.
type Topic struct {
	Name       string        `yaml:"name" doc:"The topic, without the prefix."`
	Retention  time.Duration `yaml:"retention" doc:"How long it keeps a record. Zero is the pipeline's retention or keep, whichever applies to the topic."`
	Partitions int           `yaml:"partitions" min:"0" doc:"Its partitions, if it is new on Kafka. Zero is the common number."`
	Compact    bool          `yaml:"compact" doc:"On Kafka, drop the earlier copies of a record that was written again."`
}

// Lasting reports whether a topic never expires, because state is rebuilt from it.
func Lasting(topic string) bool {
	return topic == PairsTopic || topic == ModelsTopic || topic == ModelPartsTopic
}

// Topic returns the settings that are in force for a topic. A retention of zero is then for ever.
func (c *Pipeline) Topic(name string) Topic {
	if name == ModelsTopic || name == ModelPartsTopic {
		// One partition gives all of their records one order.
		return Topic{Name: name, Partitions: 1}
	}
	t := c.ownSettings(name)
	t.Name = name
	t.Partitions = cmp.Or(t.Partitions, c.Kafka.Partitions)
	t.Retention = c.KeepOf(name)
	if c.Derived(name) {
		t.Retention = cmp.Or(c.ownSettings(name).Retention, shorter(c.Retention, c.Keep))
	}
	if name == PairsTopic {
		t.Compact = true
	}
	return t
}

// ownSettings returns what the file says of one topic, or zeros.
func (c *Pipeline) ownSettings(name string) Topic {
	for _, own := range c.Topics {
		if own.Name == LiveName(name) {
			return own
		}
	}
	return Topic{}
}

// RecordTypes returns the struct type of the records of each topic. The first stage to write a topic decides its type.
func (c *Pipeline) RecordTypes() map[string]reflect.Type {
	types := map[string]reflect.Type{
		c.Lane(DocumentsTopic):   reflect.TypeFor[schemas.Document](),
		c.Lane(PredictionsTopic): reflect.TypeFor[schemas.Prediction](),
		PairsTopic:               reflect.TypeFor[schemas.Pairs](),
		DeadLettersTopic:         reflect.TypeFor[schemas.DeadLetter](),
		ModelsTopic:              reflect.TypeFor[schemas.Model](),
		ModelPartsTopic:          reflect.TypeFor[schemas.ModelPart](),
	}
	for _, s := range c.Stages {
		k := kinds[s.Kind]
		if k != nil && k.Out != nil && types[s.To] == nil {
			types[s.To] = k.Out
		}
	}
	return types
}

// StateTopic returns the topic that records the changes to a stage's tables.
func (c *Pipeline) StateTopic(s *Stage) string { return c.Lane(LiveName(s.Name) + ".state") }
