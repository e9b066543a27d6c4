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
	// Documents has the ids of the story's documents since it was last reported, less copies and retractions.
	Documents []string `json:"documents"`
}

type quiet struct {
	env   *stages.Env
	after time.Duration
	// stories has the header of the latest version of each document, by story and then by id.
	// That, unlike a count, is not harmed when a record is delivered twice.
	stories *stages.Table[map[string]schemas.Header]
}

func open(env *stages.Env, o options) (stages.Stage[*schemas.Events, *report], error) {
	stories, err := stages.OpenTable[map[string]schemas.Header](env, "stories")
	if err != nil {
		return nil, err
	}
	return &quiet{env: env, after: o.After, stories: stories}, nil
}

// Process notes each document under its story, and puts off the story's timer.
func (q *quiet) Process(_ context.Context, in []*schemas.Events) ([]*report, error) {
	for _, d := range in {
		if d.Story == "" {
			continue
		}
		documents, found := q.stories.Get(d.Story)
		if !found {
			documents = map[string]schemas.Header{}
		}
		// A repeat does not supersede what is stored, and nor does a version that has come too late.
		if old, known := documents[d.ID]; known && !d.Supersedes(&old) {
			continue
		}
		q.env.SetTimer(d.Story, q.env.Now().Add(q.after))
		// This change marks the record as done, so it goes last. A retraction is
		// stored too, or a repeat of the document would bring the document back.
		documents[d.ID] = d.Header
		q.stories.Put(d.Story, documents)
	}
	return nil, nil
}

// Wake reports a story whose timer has run out, and forgets the story.
func (q *quiet) Wake(_ context.Context, story string) ([]*report, error) {
	documents, _ := q.stories.Get(story)
	q.stories.Delete(story)
	maps.DeleteFunc(documents, func(_ string, h schemas.Header) bool { return h.Deleted || h.DuplicateOf != "" })
	if len(documents) == 0 {
		return nil, nil
	}
	// A story may go quiet more than once, and the revision tells its reports apart.
	header := schemas.Header{ID: story, Revision: q.env.Now().UnixMicro()}
	return []*report{{Header: header, Documents: slices.Sorted(maps.Keys(documents))}}, nil
}
