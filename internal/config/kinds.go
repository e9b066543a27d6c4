package config

import (
	"maps"
	"reflect"
	"slices"
)

// A Kind is what a pipeline file needs to know of a kind of stage. The package stages declares each
// kind here as it is registered.
type Kind struct {
	Name, Doc string
	// In and Out are the struct types of the records that it reads and writes. Either is nil if it has no such topic.
	In, Out reflect.Type
	// Alone says that one instance at a time does its work, with one worker.
	Alone bool
	// InDateOrder says that it is given a backlog in the order of the records' dates.
	InDateOrder bool
	// InRounds says that each instance reads the whole of its topic, and writes a share of the results.
	InRounds bool
	// Options returns a pointer to a new copy of its default options.
	Options func() any
}

// These kinds are placed by ensue itself, and not under "stages" in a file. The slash in their names
// keeps them out of the lists that users see, and apart from the names of users' kinds.
const (
	FileSinkKind    = "sinks/file"
	WebhookSinkKind = "sinks/webhook"
	RetrainKind     = "train/retrain"
	ScoreboardKind  = "views/scoreboard"
	StoriesKind     = "views/stories"
	SimilarKind     = "views/similar"
)

var kinds = map[string]*Kind{}

// Declare adds a kind, and reports whether its name was free.
func Declare(k Kind) bool {
	if kinds[k.Name] != nil {
		return false
	}
	kinds[k.Name] = &k
	return true
}

// KindOf returns the kind with a name, or nil.
func KindOf(name string) *Kind { return kinds[name] }

// listedKind returns the kind with a name if a file may list it among its stages, and otherwise nil.
func listedKind(name string) *Kind {
	placed := []string{FileSinkKind, WebhookSinkKind, RetrainKind, ScoreboardKind, StoriesKind, SimilarKind}
	if slices.Contains(placed, name) {
		return nil
	}
	return kinds[name]
}

// listedKinds returns the sorted names of the kinds that a file may list among its stages.
func listedKinds() []string {
	names := slices.Sorted(maps.Keys(kinds))
	return slices.DeleteFunc(names, func(name string) bool { return listedKind(name) == nil })
}
