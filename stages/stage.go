// Package stages is the contract between ensue and a stage, and the built-in stages, which use nothing else.
//
// A stage takes a batch of records from one topic and returns records for another. The engine does the rest:
// decoding, batching, workers, order, retries, dead letters, offsets and metrics. To add a stage, call
// [Register] and then ensue.Main. To test it with no log, use the package stagetest.
//
// Delivery is at least once. An offset is committed only when the outputs of every record before it are
// durable, so a stage may see a record again after a crash, and its effects must bear that. The usual way is
// to key each effect by the document's id.
//
// All else is optional:
//
//   - State: [OpenTable] gives keyed state that survives a lost disk. [Follow] keeps a store of the stage's own
//     up with any topic.
//   - Time: [Env.SetTimer] wakes a stage that is a [Waker]. [Host.Now] is the clock, which a test can set.
//   - One instance only: Alone in [Kind].
//   - Work that needs all the news, shared between instances: [Rounder].
//   - Checks of options: [Checker].
//   - A stage that is an io.Closer is closed when the run ends. A stage that is a prometheus.Collector is
//     scraped with the run's metrics. See also [Named] and [Parallel].
package stages

import (
	"context"
	"errors"

	"ensue/internal/config"
	"ensue/schemas"
)

// A Stage turns a batch of records into any number of records. In and Out are pointers to structs that embed
// a schemas.Header. An output must have an id, which is its key, so it usually copies the header of its input.
//
// Process is called from several goroutines at once, unless the stage's kind is Alone. If it fails or panics,
// each record of the batch is tried by itself, and a record that fails again becomes a dead letter. Its context
// ends only if a drain takes too long.
type Stage[In, Out schemas.Record] interface {
	Process(ctx context.Context, in []In) ([]Out, error)
}

// Each is a stage that gives one record for each record.
type Each[In, Out schemas.Record] func(In) (Out, error)

// Process implements Stage.
func (f Each[In, Out]) Process(_ context.Context, in []In) ([]Out, error) {
	out := make([]Out, len(in))
	for i, record := range in {
		result, err := f(record)
		if err != nil {
			return nil, err
		}
		out[i] = result
	}
	return out, nil
}

// None stands for the records of a topic that a stage does not have. A stage whose Out is *None writes no
// topic, as a sink does, and takes no part in replays. A stage whose In is *None reads no topic, and works
// only through Follow and its timers.
type None struct{ schemas.Header }

// NoInput is embedded by a stage whose In is *None, to supply the Process that is never called.
type NoInput[Out schemas.Record] struct{}

// Process implements Stage.
func (NoInput[Out]) Process(context.Context, []*None) ([]Out, error) { return nil, nil }

// A Kind declares a stage for pipeline files to use.
type Kind[Options any, In, Out schemas.Record] struct {
	// Name is what a pipeline file calls the kind, and Doc describes it in "ensue lint --reference".
	Name, Doc string
	// Defaults is a struct. A field's yaml tag names the option, its doc tag
	// describes it, and a min tag is the least that an integer may be.
	Defaults Options
	// Alone says that one instance does all the work, with one worker, however many processes run the stage.
	// The others stand by. Calls of Process and Wake then never overlap. Tables need it.
	Alone bool
	// InDateOrder has a finite input or a backlog given to the stage by date, and then by id, whatever its order on
	// the topics. Undated documents follow by arrival. Live news is given as it comes. It implies Alone.
	InDateOrder bool
	// InRounds says that the stage is a Rounder. Its instances share the work, and it may have tables and timers.
	InRounds bool
	// SkipsPast says that a stage that has never run starts at the end of its topic, and not at the start.
	SkipsPast bool
	// Open is called once for each stage of this kind that a process runs. Tables have no content
	// until the first call of Process or Wake.
	Open func(env *Env, o Options) (Stage[In, Out], error)
}

// A Checker is a struct of options that can refuse its values. Its error is reported
// with the stage's line when the pipeline file is read, before anything starts.
type Checker interface {
	Check() error
}

// A Waker is a stage that sets timers with Env.SetTimer.
//
// Wake is called once for each timer, with its key, when its time has come. Its records are written as those of
// Process are. Its context ends when the run stops, and the timer then stays set. If it fails otherwise or
// panics, the error is logged and the timer is dropped.
type Waker[Out schemas.Record] interface {
	Wake(ctx context.Context, key string) ([]Out, error)
}

// Named is a stage that runs a model. The name appears in the metrics, and a
// change in it makes a run process known documents again.
type Named interface {
	Name() string
}

// Parallel is a stage that knows how many batches it should process at once. Without it that is one batch
// for each core. The field "workers" of the pipeline file overrides both.
type Parallel interface {
	Workers() int
}

// Unfinished marks an error that is no fault of the records, such as a full disk. The run ends, no record
// becomes a dead letter, and the next run reads the batch again.
func Unfinished(err error) error { return unfinished{err} }

// IsUnfinished reports whether Unfinished has marked an error.
func IsUnfinished(err error) bool { return errors.As(err, new(unfinished)) }

type unfinished struct{ error }

func (u unfinished) Unwrap() error { return u.error }

// A Config is the content of a pipeline file. Its Read method checks a file against the kinds
// that are registered, and reports each mistake with its line.
type Config = config.Pipeline
