package stages

import (
	"context"
	"errors"

	"ensue/internal/config"
	"ensue/internal/store"
	"ensue/internal/story"
	"ensue/schemas"
)

// ThreadKind names the stage that groups documents into stories.
const ThreadKind = "thread"

// ThreadOptions are the options of the kind thread.
type ThreadOptions struct {
	Stories   int     `yaml:"stories" min:"1" doc:"How many stories can be joined. The one that has been quiet longest makes room for a new one."`
	Threshold float64 `yaml:"threshold" doc:"The least chance that a document belongs to a story, at which it joins that story. A higher one gives more and smaller stories."`
}

// Check implements Checker.
func (o ThreadOptions) Check() error {
	if valid := 0 < o.Threshold && o.Threshold <= 2; !valid {
		return errors.New("the threshold must be above 0 and at most 2")
	}
	return nil
}

// ThreadingOf returns the options of a pipeline's thread stage, or the defaults if it has no such stage.
func ThreadingOf(c *Config) story.Options {
	if s := c.StageOf(ThreadKind); s != nil {
		return story.Options(*s.Options.(*ThreadOptions))
	}
	return story.Defaults
}

func init() {
	Register(Kind[ThreadOptions, *schemas.Events, *schemas.Events]{
		Name:        ThreadKind,
		Doc:         "Groups documents into stories and situations, and their events into incidents.",
		Defaults:    ThreadOptions(story.Defaults),
		InDateOrder: true,
		Open:        openThread,
	})
}

// threadStage follows its own outputs, so that it can go on from where any other instance left off.
type threadStage struct{ stories *story.Store }

func openThread(env *Env, o ThreadOptions) (Stage[*schemas.Events, *schemas.Events], error) {
	stories, err := store.FirstFree(env.Folder("threads", env.Output()), func(dir string) (*story.Store, error) {
		return story.Open(dir, story.Options(o), env.Now)
	})
	if err != nil {
		return nil, err
	}
	place, err := stories.Mark()
	if err != nil {
		return nil, errors.Join(err, stories.Close())
	}
	Follow(env, env.Output(), place, stories.Restore)
	return threadStage{stories}, nil
}

func (s threadStage) Process(_ context.Context, in []*schemas.Events) ([]*schemas.Events, error) {
	out, err := s.stories.Thread(in)
	if err != nil && !errors.Is(err, story.ErrInvalid) {
		return nil, Unfinished(err)
	}
	return out, err
}

// Begin implements Undoer.
func (s threadStage) Begin() error { return s.stories.Begin() }

// Discard implements Undoer.
func (s threadStage) Discard() error { return s.stories.Discard() }

// View implements Viewed.
func (threadStage) View() string { return config.StoriesKind }

func (s threadStage) Close() error { return s.stories.Close() }
