// Command quiet is ensue with one more kind of stage, which reports each story that has gone quiet.
// The stage shows keyed state, timers, the clock and a check of options.
//
//	go run . run --config pipeline.yaml --follow feeds.opml
//	go run . tail quiet-stories --config pipeline.yaml
package main

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"ensue"
	"ensue/schemas"
	"ensue/stages"
)

func main() { ensue.Main() }

func init() {
	stages.Register(stages.Kind[options, *schemas.Events, *report]{
		Name:     "quiet",
		Doc:      "Reports a story that has had no news for some time.",
		Defaults: options{After: 24 * time.Hour},
		// One instance owns the table and the timers.
		Alone: true,
		Open:  open,
	})
}

type options struct {
	After time.Duration `yaml:"after" doc:"How long a story must have had no news."`
}

// Check is called when the pipeline file is read.
func (o options) Check() error {
	if o.After <= 0 {
		return errors.New("after must be a time above zero, such as 24h")
	}
	return nil
}

// A report says that a story has gone quiet. Its id is the story's.
type report struct {
	schemas.Header
	// Documents has the ids of the story's documents since it was last reported.
	Documents []string `json:"documents"`
}

type quiet struct {
	env   *stages.Env
	after time.Duration
	// stories has the set of documents of each story. A set, unlike a
	// count, is not harmed when a record is delivered twice.
	stories *stages.Table[map[string]bool]
}

func open(env *stages.Env, o options) (stages.Stage[*schemas.Events, *report], error) {
	stories, err := stages.OpenTable[map[string]bool](env, "stories")
	if err != nil {
		return nil, err
	}
	return &quiet{env: env, after: o.After, stories: stories}, nil
}

// Process notes each document under its story, and puts off the story's timer.
func (q *quiet) Process(_ context.Context, in []*schemas.Events) ([]*report, error) {
	for _, d := range in {
		if d.Story == "" || d.Deleted {
			continue
		}
		documents, found := q.stories.Get(d.Story)
		if !found {
			documents = map[string]bool{}
		}
		documents[d.ID] = true
		q.stories.Put(d.Story, documents)
		q.env.SetTimer(d.Story, q.env.Now().Add(q.after))
	}
	return nil, nil
}

// Wake reports a story whose timer has run out, and forgets the story.
func (q *quiet) Wake(_ context.Context, story string) ([]*report, error) {
	documents, found := q.stories.Get(story)
	if !found {
		return nil, nil
	}
	q.stories.Delete(story)
	return []*report{{Header: schemas.Header{ID: story}, Documents: slices.Sorted(maps.Keys(documents))}}, nil
}
