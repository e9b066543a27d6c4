package shem

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// NoFrame is the frame of an event that has no frame, and the parent of a frame that has no parent.
const NoFrame = 0

// noScenario is the scenario of a frame that belongs to none.
const noScenario = -1

// A Frame is a frame of FrameNet that a node can choose.
type Frame struct {
	Name string `msgpack:"name"`
	// Parents index the frames that guide a compression layer when the layer below has this frame.
	Parents []int32 `msgpack:"parents,omitempty"`
	// Scenario indexes the scenario that the frame belongs to, or is -1.
	Scenario int `msgpack:"scenario"`
}

var errFrames = errors.New("the model's frames do not match its relations and scenarios")

// checkFrames returns an error unless there are frames and scenarios, and every index in a frame is in range.
func (m *Meta) checkFrames() error {
	if len(m.Frames) == 0 || len(m.Scenarios) == 0 {
		return errFrames
	}
	for _, f := range m.Frames {
		if f.Scenario < noScenario || f.Scenario >= len(m.Scenarios) {
			return errFrames
		}
		for _, parent := range f.Parents {
			if parent < 0 || int(parent) >= len(m.Frames) {
				return errFrames
			}
		}
	}
	return nil
}

// A Relation makes one frame the parent of another.
type Relation struct{ Kind, Child, Parent string }

// These name the sets of relations that can guide a compression layer. Any one kind of Relation may be named too.
const (
	// Grouping takes a frame's parents by every kind of relation but Perspective_on.
	Grouping = "grouping"
	// ScenarioOnly takes the nearest of FrameNet's "_scenario" frames above a frame.
	ScenarioOnly = "scenario"
)

var (
	groupingKinds = []string{"Inheritance", "Using", "Precedes", "Causative_of", "Inchoative_of", "Subframe"}
	allKinds      = slices.Concat(groupingKinds, []string{"Perspective_on"})
	// partKinds are the kinds of relation whose child is a step or a side of its parent.
	partKinds = []string{"Subframe", "Perspective_on"}
)

// An Ontology has the relations of each child frame, by the child's name.
type Ontology map[string][]Relation

// parents returns the distinct parents of some frames, by some kinds of relation.
func (o Ontology) parents(frames, kinds []string) (parents []string) {
	for _, frame := range frames {
		for _, r := range o[frame] {
			if slices.Contains(kinds, r.Kind) && !slices.Contains(parents, r.Parent) {
				parents = append(parents, r.Parent)
			}
		}
	}
	return parents
}

// mostSteps bounds a climb through the relations, since FrameNet has cycles.
const mostSteps = 4

// scenarioParents returns the nearest of FrameNet's "_scenario" frames above a frame.
// A scenario is often the whole of a whole: Arrest, Criminal_process, Crime_scenario.
func (o Ontology) scenarioParents(frame string) []string {
	above := o.parents([]string{frame}, allKinds)
	for range mostSteps {
		var scenarios []string
		for _, name := range above {
			if strings.Contains(name, "_scenario") {
				scenarios = append(scenarios, name)
			}
		}
		if len(scenarios) > 0 {
			return scenarios
		}
		above = o.parents(above, partKinds)
	}
	return nil
}

// parentsBy returns the function that gives the parents of a frame, by a named relation or set of relations.
func (o Ontology) parentsBy(relation string) (func(frame string) []string, error) {
	if strings.EqualFold(relation, ScenarioOnly) {
		return o.scenarioParents, nil
	}
	kinds := groupingKinds
	if !strings.EqualFold(relation, Grouping) {
		i := slices.IndexFunc(allKinds, func(kind string) bool { return strings.EqualFold(kind, relation) })
		if i < 0 {
			return nil, fmt.Errorf("there is no relation %q; choose %s, %s or one of %s",
				relation, Grouping, ScenarioOnly, strings.Join(allKinds, ", "))
		}
		kinds = allKinds[i : i+1]
	}
	return func(frame string) []string { return o.parents([]string{frame}, kinds) }, nil
}

// Frames returns the frames of a model: NoFrame, some observed frames, and their parents
// by a relation. It also returns the scenarios, which have no weights yet.
func (o Ontology) Frames(observed []string, relation string) ([]Frame, []Scenario, error) {
	parentsOf, err := o.parentsBy(relation)
	if err != nil {
		return nil, nil, err
	}
	names := append([]string{NoFrame: ""}, observed...)
	for _, name := range observed {
		for _, parent := range parentsOf(name) {
			if !slices.Contains(names, parent) {
				names = append(names, parent)
			}
		}
	}

	frames := make([]Frame, len(names))
	for i, name := range names {
		frames[i] = Frame{Name: name, Scenario: o.scenarioOf(name)}
		for _, parent := range parentsOf(name) {
			if at := slices.Index(names, parent); at >= 0 {
				frames[i].Parents = append(frames[i].Parents, int32(at))
			}
		}
	}

	scenarios := make([]Scenario, len(scenarioRoots))
	for i, roots := range scenarioRoots {
		scenarios[i].Name = roots[0]
	}
	return frames, scenarios, nil
}
