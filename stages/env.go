package stages

import (
	"context"
	"reflect"
	"time"

	"ensue/internal/config"
	"ensue/mine"
	"ensue/schemas"
)

// An Env is what a run offers a stage. The stage may keep it for as long as it is open.
type Env struct {
	Host
	kind  *config.Kind
	feeds []Feed
	state *state
}

// A Host is the pipeline around a stage. The engine is one host, and stagetest is another. It may gain
// methods in any release, so a program should use it and not implement it.
type Host interface {
	// Now returns the time. A stage should use it in place of time.Now, so that a test can set the clock.
	Now() time.Time
	// Stopping returns a context that ends when the run is told to stop. The batch in hand still has time to
	// finish, but it should start no long wait.
	Stopping() context.Context
	// Config returns the settings of the pipeline, which the stage must not change.
	Config() *Config
	// Input returns the topic that the stage reads.
	Input() string
	// Output returns the topic that the stage writes.
	Output() string
	// StateTopic returns the topic that records the changes to the stage's tables.
	StateTopic() string
	// Folder returns a path in the data folder for a store that is worked out from a topic.
	// Group names the subfolder that holds it.
	Folder(group, topic string) string
	// Knowledge returns the process's knowledge base, which the run keeps up with the pairs topic.
	Knowledge() (*mine.Knowledge, error)
	// WatchModels calls swap with the files of the models in use, at once and then whenever they change.
	// If a later call fails, it is logged and tried again. The kinds are as for Models.InUse.
	WatchModels(swap func(paths []string) error, kinds ...string) error
	// Models returns the pipeline's models.
	Models() Models
	// Archive returns the events that the pipeline has read.
	Archive() Archive
}

// Models is the record of the models that a pipeline has been given.
type Models interface {
	// InUse returns the promoted model of each kind: its file, or the name of the kind for a bundled model.
	// With no kinds, they are those of the models of events. The kind of the rate model is "forecast".
	InUse(ctx context.Context, kinds ...string) (paths []string, err error)
	// Published returns every model that has been published, oldest first.
	Published(ctx context.Context) ([]*schemas.Model, error)
	// Publish makes a model's file known to every worker, and promotes the model if it has won its trial.
	Publish(ctx context.Context, file []byte, trial *schemas.Trial) (*schemas.Model, error)
}

// An Archive is the events of live news and of replays together.
type Archive interface {
	// Latest returns the newest version of each document that has events, oldest document first, and leaves out
	// duplicates. If most is not zero, it reads only about so many of the last records of each topic.
	Latest(ctx context.Context, most int) ([]*schemas.Events, error)
	// Count returns how many records the topics have ever held.
	Count(ctx context.Context) (int64, error)
	// Oldest returns when one of the oldest records arrived, or the zero time if there is no record.
	Oldest(ctx context.Context) (time.Time, error)
}

// Follow keeps a store of the stage's own up with a topic. Call it in Open. In a replay, it follows
// that topic's backfill topic.
//
// Apply is given every record of the topic after place, and the place after those records. It must store the
// records and the place in one batch, and Open must pass the stored place back, or nil for a new store. A store
// that is lost is then rebuilt, and a store that survives a crash goes on where it was.
//
// The store has caught up before Process is first called, and again whenever a stage that is Alone takes over
// the work. From then on apply is called beside Process. A record that cannot be decoded, or that has a
// Validate method and fails it, is logged and passed over. An error from apply ends the run.
func Follow[R schemas.Record](env *Env, topic string, place []byte, apply func(records []R, place []byte) error) {
	env.feeds = append(env.feeds, Feed{
		Topic: env.Config().Lane(topic),
		Type:  reflect.TypeFor[R]().Elem(),
		Place: place,
		Apply: func(records []schemas.Record, place []byte) error { return apply(typed[R](records), place) },
	})
}
