package stages

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	topics "ensue/internal/log"
	"ensue/internal/store"
	"ensue/internal/story"
	"ensue/schemas"
)

const threadKind = "thread"

// ThreadOptions are those of the kind thread.
type ThreadOptions struct {
	Stories   int           `yaml:"stories" min:"1" doc:"How many stories can be joined. The one that has been quiet longest makes room for a new one."`
	Threshold float64       `yaml:"threshold" doc:"How alike a document and a story must be. A higher one gives more and smaller stories."`
	Horizon   time.Duration `yaml:"horizon" doc:"How long a forecast stays open. It runs on to the next midnight, UTC."`
}

func (o *ThreadOptions) check() error {
	if o.Horizon <= 0 || !(0 < o.Threshold && o.Threshold <= 2) {
		return errors.New("the horizon must be above zero, and the threshold above 0 and at most 2")
	}
	return nil
}

func init() {
	Register(Kind[ThreadOptions, *schemas.Events, *schemas.Events]{
		Name: threadKind, Doc: "Groups documents into stories, and gives each what its story has told. One process runs it at a time, and any others stand by.",
		Defaults: ThreadOptions(story.Defaults),
		Open: func(env *Env, o ThreadOptions) (Stage[*schemas.Events, *schemas.Events], error) {
			s, err := store.FirstFree(env.pipeline.viewDir("threads", env.stage.To), func(dir string) (*story.Store, error) { return story.Open(dir, story.Options(o), time.Now) })
			if err != nil {
				return nil, err
			}
			t := &threader{Store: s}
			t.outputs = cursor{log: env.pipeline.log, topic: env.stage.To, apply: t.restore}
			if err := t.outputs.resume(s.Mark()); err != nil {
				return nil, errors.Join(err, s.Close())
			}
			return t, nil
		},
	})
}

// viewDir returns the folder for what is worked out from a topic of this log.
func (p *Pipeline) viewDir(kind, topic string) string {
	return filepath.Join(p.config.Data, kind, fmt.Sprintf("%s-%.4x", topic, sha256.Sum256([]byte(p.log.ID()))))
}

// A stateful stage has one worker in all, and follows its own outputs, so that it can go on from where any other left off.
type stateful interface{ changes() *cursor }

type threader struct {
	*story.Store
	outputs cursor
}

func (t *threader) changes() *cursor { return &t.outputs }

func (t *threader) Process(ctx context.Context, in []*schemas.Events) ([]*schemas.Events, error) {
	return Each[*schemas.Events, *schemas.Events](func(d *schemas.Events) (*schemas.Events, error) {
		if err := d.Validate(); err != nil {
			return nil, err
		} else if len(d.Story) > schemas.MaxField {
			return nil, fmt.Errorf(`"story" has %d bytes and the limit is %d`, len(d.Story), schemas.MaxField)
		}
		out, err := t.Thread(d)
		if err != nil {
			return nil, unfinished{err}
		}
		return out, nil
	}).Process(ctx, in)
}

func (t *threader) restore(messages []topics.Message) error {
	docs, err := decodeAll(t.outputs.topic, messages, (*schemas.Events).Validate)
	if err != nil {
		return err
	}
	return t.Restore(docs, t.outputs.mark())
}
