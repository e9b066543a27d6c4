// Package stages runs a pipeline: stages that read one topic and write another,
// on the embedded log or on Kafka.
//
// Delivery is at least once. An offset is committed only when the outputs of
// every message before it are durable, so a stage may see a record again after
// a crash, and its effects must bear that.
package stages

import (
	"context"
	"fmt"
	"reflect"

	topics "ensue/internal/log"
	"ensue/mine"
	"ensue/schemas"
)

// A Stage turns a batch of records into any number of records. In and Out are
// pointers to structs.
//
// Process is called from several goroutines at once. If it fails or panics,
// each record of the batch is tried alone, and one that fails again becomes a
// dead letter. Its context ends only if a drain takes too long.
//
// A stage that is an io.Closer is closed when the run ends. If it has a method
// Name() string, a change in that name makes a run process known documents again.
type Stage[In, Out schemas.Record] interface {
	Process(ctx context.Context, in []In) ([]Out, error)
}

// Each is a stage that gives one record for each record.
type Each[In, Out schemas.Record] func(In) (Out, error)

// Process implements Stage.
func (f Each[In, Out]) Process(_ context.Context, in []In) ([]Out, error) {
	out := make([]Out, len(in))
	for i := range in {
		var err error
		if out[i], err = f(in[i]); err != nil {
			return nil, err
		}
	}
	return out, nil
}

// A Kind declares a stage for pipeline files to use.
type Kind[Options any, In, Out schemas.Record] struct {
	Name, Doc string
	// Defaults is a struct. A field's yaml tag names the option, its doc tag
	// describes it, and a min tag is the least that an integer may be.
	Defaults Options
	// Open is called once for each stage of this kind that a process runs.
	Open func(env *Env, o Options) (Stage[In, Out], error)
}

// An Env is what a run offers a stage as it opens.
type Env struct {
	knowledge func() (*mine.Knowledge, error)
	device    string
	pipeline  *Pipeline
	stage     *StageConfig
	// promoted gives swap the files of the models in use, now and whenever they change.
	promoted func(swap func(paths []string) error) error
}

// Knowledge returns the process's knowledge base, which the run keeps up with the pairs topic.
func (e *Env) Knowledge() (*mine.Knowledge, error) { return e.knowledge() }

// A kind is a Kind without its type parameters.
type kind struct {
	name, doc string
	in, out   reflect.Type
	// options returns a pointer to a copy of the defaults.
	options func() any
	open    func(env *Env, options any) (stage any, process processor, err error)
}

type processor func(ctx context.Context, messages []topics.Message) ([]schemas.Record, error)

var kinds = map[string]*kind{}

// Register adds a kind. Call it before ensue.Main. It panics if the name is taken.
func Register[Options any, In, Out schemas.Record](k Kind[Options, In, Out]) {
	if kinds[k.Name] != nil || reflect.TypeFor[Options]().Kind() != reflect.Struct {
		panic(fmt.Sprintf("stages: the kind %q is registered twice, or its options are not a struct", k.Name))
	}
	kinds[k.Name] = &kind{
		name: k.Name, doc: k.Doc, in: reflect.TypeFor[In]().Elem(), out: reflect.TypeFor[Out]().Elem(),
		options: func() any { return new(k.Defaults) },
		open: func(env *Env, options any) (any, processor, error) {
			stage, err := k.Open(env, *options.(*Options))
			return stage, erase(stage), err
		},
	}
}

func erase[In, Out schemas.Record](stage Stage[In, Out]) processor {
	return func(ctx context.Context, messages []topics.Message) ([]schemas.Record, error) {
		in := make([]In, len(messages))
		for i, m := range messages {
			in[i] = reflect.New(reflect.TypeFor[In]().Elem()).Interface().(In)
			if err := decode(m, in[i]); err != nil {
				return nil, err
			}
		}
		out, err := stage.Process(ctx, in)
		records := make([]schemas.Record, len(out))
		for i := range out {
			records[i] = out[i]
		}
		return records, err
	}
}
