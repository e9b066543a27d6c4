package config

import (
	"errors"
	"fmt"
	"slices"
)

// These names choose a part of a run, as the names of stages do, so no stage may take them.
const (
	// SourceName chooses the sending of the input.
	SourceName = "source"
	// SinkName chooses every sink, and the printing of predictions.
	SinkName = "sink"
	// TrainName chooses retraining.
	TrainName = "train"
)

// A Stage places a kind of stage between two topics.
type Stage struct {
	Name    string `yaml:"name" doc:"Names the stage and its consumer group."`
	Kind    string `yaml:"kind" doc:"One of the kinds below. Empty is the same as the name."`
	From    string `yaml:"from" doc:"The topic that it reads, unless its kind reads nothing."`
	To      string `yaml:"to" doc:"The topic that it writes, unless its kind writes nothing."`
	Workers int    `yaml:"workers" min:"0" doc:"How many batches it processes at once. Zero is one for each core, or four for a model on a GPU."`
	Batch   int    `yaml:"batch" min:"0" doc:"The most records in a batch. Zero is the default."`
	// Options points to the kind's struct of options.
	Options any `yaml:"options" doc:"The options of its kind."`

	// Section is SinkName or TrainName for a stage that comes from that section of the file, and otherwise empty.
	Section string `yaml:"-"`
}

// ChosenBy reports whether a run that is given some names runs the stage. With no names, it runs every stage.
func (s *Stage) ChosenBy(names []string) bool {
	if len(names) == 0 || slices.Contains(names, LiveName(s.Name)) {
		return true
	}
	return s.Section != "" && slices.Contains(names, s.Section)
}

// StageOf returns the first stage of a kind, or nil.
func (c *Pipeline) StageOf(kind string) *Stage {
	for i := range c.Stages {
		if c.Stages[i].Kind == kind {
			return &c.Stages[i]
		}
	}
	return nil
}

// IsRead reports whether any stage or sink reads a topic.
func (c *Pipeline) IsRead(topic string) bool {
	return slices.ContainsFunc(c.InOrder(), func(s *Stage) bool { return s.From == topic })
}

// InOrder returns every stage, with the sinks and retraining, each after the stages that feed it.
func (c *Pipeline) InOrder() []*Stage {
	ordered, _ := c.sortStages()
	return ordered
}

// sortStages returns the stages that can be put in order, and then the stages that are in a loop or behind a loop.
func (c *Pipeline) sortStages() (ordered, looped []*Stage) {
	var left []*Stage
	for i := range c.Stages {
		left = append(left, &c.Stages[i])
	}
	for i := range c.Sinks {
		left = append(left, c.Sinks[i].stage())
	}
	if c.Train.Scheduled() {
		left = append(left, c.Train.stage())
	}
	ready := func(s *Stage) bool {
		return !slices.ContainsFunc(left, func(other *Stage) bool { return other.To != "" && other.To == s.From })
	}
	for {
		i := slices.IndexFunc(left, ready)
		if i < 0 {
			break
		}
		ordered = append(ordered, left[i])
		left = slices.Delete(left, i, i+1)
	}
	// A stage that neither reads nor writes a topic works on what all the others have done, so it goes last.
	detached := func(s *Stage) int {
		if s.From == "" && s.To == "" {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(ordered, func(a, b *Stage) int { return detached(a) - detached(b) })
	return ordered, left
}

// CheckChoice reports a name that chooses no part of a run.
func (c *Pipeline) CheckChoice(chosen []string) error {
	names := []string{SourceName, SinkName, TrainName}
	for _, s := range c.InOrder() {
		if s.Section != TrainName {
			names = append(names, LiveName(s.Name))
		}
	}
	for _, name := range chosen {
		if !slices.Contains(names, name) {
			return fmt.Errorf("the pipeline has no stage %q; %s", name, OneOf(names))
		}
		if name == TrainName && !c.Train.Scheduled() {
			return errors.New(`the stage train has no schedule; ` +
				`set every or documents under train in the pipeline file, or run "ensue train" once`)
		}
	}
	return nil
}
