package shem

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// NoFrame is the frame of an event that has none, and the parent of a frame that has none.
const NoFrame = 0

// A Frame is one of FrameNet's.
type Frame struct {
	Name string `msgpack:"name"`
	// Parents index the frames that guide a compression layer when the layer below has this one.
	Parents []int32 `msgpack:"parents,omitempty"`
	// Scenario indexes the one that it belongs to, or is -1.
	Scenario int `msgpack:"scenario"`
}

func (m *Meta) checkFrames() error {
	outside := func(f Frame) bool {
		return f.Scenario < -1 || f.Scenario >= len(m.Scenarios) || slices.ContainsFunc(f.Parents, func(p int32) bool { return p < 0 || int(p) >= len(m.Frames) })
	}
	if len(m.Frames) == 0 || len(m.Scenarios) == 0 || slices.ContainsFunc(m.Frames, outside) {
		return errors.New("the model's frames do not match its relations and scenarios")
	}
	return nil
}

// A Relation makes one frame the parent of another.
type Relation struct{ Kind, Child, Parent string }

// These name sets of relations. Any kind of Relation may be named too.
const (
	Grouping     = "grouping"
	ScenarioOnly = "scenario"
)

var (
	grouping = []string{"Inheritance", "Using", "Precedes", "Causative_of", "Inchoative_of", "Subframe"}
	// partOf are the relations whose child is a step or a side of its parent.
	partOf = []string{"Subframe", "Perspective_on"}
)

// An Ontology has the relations of each child.
type Ontology map[string][]Relation

// parents returns those of some frames by some kinds of relation.
func (o Ontology) parents(frames []string, kinds ...string) (parents []string) {
	for _, f := range frames {
		for _, r := range o[f] {
			if slices.Contains(kinds, r.Kind) && !slices.Contains(parents, r.Parent) {
				parents = append(parents, r.Parent)
			}
		}
	}
	return parents
}

// mostSteps bounds a climb, since FrameNet has cycles.
const mostSteps = 4

// guides returns the function that gives the parents of a frame, by a named relation or set of them.
func (o Ontology) guides(name string) (func(frame string) []string, error) {
	all := append(slices.Clone(grouping), "Perspective_on")
	kinds := grouping
	switch i := slices.IndexFunc(all, func(kind string) bool { return strings.EqualFold(kind, name) }); {
	case i >= 0:
		kinds = all[i : i+1]
	case strings.EqualFold(name, ScenarioOnly):
		// A scenario is often the whole of a whole: Arrest, Criminal_process, Crime_scenario.
		return func(frame string) []string {
			level := o.parents([]string{frame}, all...)
			for range mostSteps {
				if named := slices.DeleteFunc(slices.Clone(level), func(f string) bool { return !strings.Contains(f, "_scenario") }); len(named) > 0 {
					return named
				}
				level = o.parents(level, partOf...)
			}
			return nil
		}, nil
	case !strings.EqualFold(name, Grouping):
		return nil, fmt.Errorf("there is no relation %q; choose %s, %s or one of %s", name, Grouping, ScenarioOnly, strings.Join(all, ", "))
	}
	return func(frame string) []string { return o.parents([]string{frame}, kinds...) }, nil
}

// Frames returns NoFrame, some observed frames, and their parents by a relation.
// It also returns the scenarios, which have no weights yet.
func (o Ontology) Frames(observed []string, relation string) ([]Frame, []Scenario, error) {
	guides, err := o.guides(relation)
	if err != nil {
		return nil, nil, err
	}
	names := append([]string{NoFrame: ""}, observed...)
	for _, f := range observed {
		for _, parent := range guides(f) {
			if !slices.Contains(names, parent) {
				names = append(names, parent)
			}
		}
	}
	frames := make([]Frame, len(names))
	for i, name := range names {
		frames[i] = Frame{Name: name, Scenario: o.scenario(name)}
		for _, parent := range guides(name) {
			if at := slices.Index(names, parent); at >= 0 {
				frames[i].Parents = append(frames[i].Parents, int32(at))
			}
		}
	}
	scenarios := make([]Scenario, len(stories))
	for i, roots := range stories {
		scenarios[i].Name = roots[0]
	}
	return frames, scenarios, nil
}
