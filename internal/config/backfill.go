package config

import (
	"slices"
	"strings"
)

// BackfillSuffix ends the topics and the groups of replays. Live news never queues
// behind them, and no sink reads them.
const BackfillSuffix = ".backfill"

// LiveName returns the name of a topic or a stage without the suffix of replays.
func LiveName(name string) string { return strings.TrimSuffix(name, BackfillSuffix) }

// IsBackfill reports whether these are the settings of replays.
func (c *Pipeline) IsBackfill() bool { return c.backfill }

// Lane returns the name that a topic or a stage has here: with the suffix in a replay, and as it is in live news.
// The topics that never expire and the dead letters are shared by both.
func (c *Pipeline) Lane(name string) string {
	if !c.backfill || name == "" || Lasting(name) || name == DeadLettersTopic {
		return name
	}
	return LiveName(name) + BackfillSuffix
}

// ForBackfill returns the settings of replays: the same stages on the backfill topics, with no sinks and no retraining.
func (c Pipeline) ForBackfill() Pipeline {
	c.backfill = true
	c.Sinks = nil
	c.Train = Train{}
	c.Stages = slices.Clone(c.Stages)
	for i := range c.Stages {
		s := &c.Stages[i]
		s.Name = c.Lane(s.Name)
		s.From = c.Lane(s.From)
		s.To = c.Lane(s.To)
	}
	// A stage that reads a shared topic gets a replay's records in its live place. A stage that
	// writes no topic acts on the world, as a sink does, and must not do so for old news.
	c.Stages = slices.DeleteFunc(c.Stages, func(s Stage) bool {
		return !strings.HasSuffix(s.From, BackfillSuffix) || s.To == ""
	})
	return c
}
