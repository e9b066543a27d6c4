package stages

import (
	"context"
	"fmt"
	"reflect"

	"ensue/internal/config"
	"ensue/schemas"
)

// An opener opens a stage of one kind, and fills in the parts of an instance that depend on the kind's types.
type opener func(env *Env, options any, into *Instance) error

var openers = map[string]opener{}

// Register adds a kind. Call it before ensue.Main. It panics if the name is taken.
func Register[Options any, In, Out schemas.Record](k Kind[Options, In, Out]) {
	if reflect.TypeFor[Options]().Kind() != reflect.Struct {
		panic(fmt.Sprintf("stages: the options of the kind %q must be a struct; use struct{} for none", k.Name))
	}
	free := config.Declare(config.Kind{
		Name:        k.Name,
		Doc:         k.Doc,
		In:          recordType[In](),
		Out:         recordType[Out](),
		Alone:       k.Alone || k.InDateOrder,
		InDateOrder: k.InDateOrder,
		InRounds:    k.InRounds,
		Options:     func() any { return new(k.Defaults) },
	})
	if !free {
		panic(fmt.Sprintf("stages: the kind %q is registered twice", k.Name))
	}
	openers[k.Name] = k.open
}

func (k Kind[Options, In, Out]) open(env *Env, options any, into *Instance) error {
	stage, err := k.Open(env, *options.(*Options))
	if err != nil {
		return err
	}
	into.Stage = stage
	into.SkipsPast = k.SkipsPast
	into.process = func(ctx context.Context, in []schemas.Record) ([]schemas.Record, error) {
		out, err := stage.Process(ctx, typed[In](in))
		return untyped(out), err
	}
	if waker, ok := stage.(Waker[Out]); ok {
		into.wake = func(ctx context.Context, key string) ([]schemas.Record, error) {
			out, err := waker.Wake(ctx, key)
			return untyped(out), err
		}
	}
	if k.InRounds {
		return setRounder[Out](into)
	}
	return nil
}

// recordType returns the struct that R points to, or nil if that is None.
func recordType[R schemas.Record]() reflect.Type {
	if reflect.TypeFor[R]() == reflect.TypeFor[*None]() {
		return nil
	}
	return reflect.TypeFor[R]().Elem()
}

func typed[R schemas.Record](records []schemas.Record) []R {
	out := make([]R, len(records))
	for i, record := range records {
		out[i] = record.(R)
	}
	return out
}

func untyped[R schemas.Record](records []R) []schemas.Record {
	out := make([]schemas.Record, len(records))
	for i, record := range records {
		out[i] = record
	}
	return out
}
