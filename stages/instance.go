package stages

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"reflect"
	"runtime/debug"
	"slices"
	"time"

	"ensue/internal/config"
	"ensue/internal/store"
	"ensue/schemas"
)

// An Instance is an open stage as its host sees it, with the types of its records erased. It is how
// the engine and stagetest run a stage by the same rules. The author of a stage has no use for it,
// and it may change in any release.
type Instance struct {
	// Stage is the value that the kind's Open returned.
	Stage any
	// Serial says that calls must not overlap, and that Begin must come before the first.
	Serial    bool
	SkipsPast bool
	// Feeds are the topics that the host must keep the stage up with.
	Feeds []Feed
	// EndRound and Work are those of a Rounder, and are nil for any other stage. Work passes its result to accept.
	EndRound func() error
	Work     func(ctx context.Context, r Round, accept func(Result) error) (more bool, err error)

	state   *state
	process func(context.Context, []schemas.Record) ([]schemas.Record, error)
	// wake is nil unless the stage is a Waker.
	wake func(ctx context.Context, key string) ([]schemas.Record, error)
}

// A Feed is a call of Follow, with the type of its records erased.
type Feed struct {
	Topic string
	Type  reflect.Type
	Place []byte
	Apply func(records []schemas.Record, place []byte) error
}

// A Result is what one call of a stage gives. The host writes the records first, and then the changes.
type Result struct {
	Records []schemas.Record
	Changes []*Change
}

// OpenInstance opens a stage of a registered kind. Options points to the kind's struct of options.
func OpenInstance(host Host, kind string, options any) (*Instance, error) {
	k := config.KindOf(kind)
	s := &state{values: store.NewKeyed()}
	s.timers.table = &Table[time.Time]{state: s, prefix: timersPrefix}
	env := &Env{Host: host, kind: k, state: s}
	in := &Instance{Serial: k.Alone || k.InRounds || k.In == nil, state: s}
	if err := openers[kind](env, options, in); err != nil {
		return nil, errors.Join(err, s.values.Close())
	}
	if in.Wakes() && !in.Serial {
		err := fmt.Errorf("timers need one instance to own them; set Alone in the kind %s", kind)
		return nil, errors.Join(err, in.Close())
	}
	in.Feeds = env.feeds
	s.timers.byKey = map[string]time.Time{}
	s.timers.update(s.values.Staged())
	s.timers.initial = slices.Clone(s.timers.byTime)
	return in, nil
}

// Close closes the stage and its tables.
func (in *Instance) Close() error {
	var err error
	if closer, ok := in.Stage.(io.Closer); ok {
		err = closer.Close()
	}
	return errors.Join(err, in.state.values.Close())
}

// HasTables reports whether the stage needs its state topic.
func (in *Instance) HasTables() bool { return in.state.values.Attached() }

// Wakes reports whether the stage is a Waker.
func (in *Instance) Wakes() bool { return in.wake != nil }

// Begin starts a serial stage's turn at the work. Its feeds must have caught up.
func (in *Instance) Begin() error {
	s := in.state
	s.err = nil
	s.values.Forget()
	s.timers.load()
	return errors.Join(s.err, in.begin())
}

// Process runs the stage on a batch, and passes the result to accept. The stage's changes to
// its tables and timers stand only if both succeed. A panic is returned as an error.
func (in *Instance) Process(ctx context.Context, batch []schemas.Record, accept func(Result) error) error {
	return in.discardAfter(in.transact(func() ([]schemas.Record, error) { return in.process(ctx, batch) }, accept))
}

// Due returns the time of the stage's earliest timer, and whether it has any.
func (in *Instance) Due() (time.Time, bool) {
	pending := in.state.timers.byTime
	if len(pending) == 0 || !in.Wakes() {
		return time.Time{}, false
	}
	return pending[0].at, true
}

// Wake wakes the stage for the timer that Due has found, and passes the result to accept. If that fails through
// the stage's own fault, accept is given the dropping of the timer, so that the failure is not repeated.
func (in *Instance) Wake(ctx context.Context, accept func(Result) error) error {
	key := in.state.timers.byTime[0].key
	timers := in.state.timers.table
	err := in.transact(func() ([]schemas.Record, error) {
		timers.Delete(key)
		out, err := in.wake(ctx, key)
		// The timer's change is made again, so that it is recorded last. If a crash keeps only
		// some of the changes, the old timer is then still set, and the stage is woken again.
		if at, again := timers.Get(key); again {
			timers.Put(key, at)
		} else {
			timers.Delete(key)
		}
		return out, err
	}, accept)
	if err == nil || ctx.Err() != nil || IsUnfinished(err) {
		return err
	}
	dropping := in.transact(func() ([]schemas.Record, error) {
		timers.Delete(key)
		return nil, nil
	}, accept)
	return errors.Join(fmt.Errorf("the timer %q: %w", key, err), dropping)
}

func (in *Instance) transact(call func() ([]schemas.Record, error), accept func(Result) error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			slog.Debug("a stage panicked", "stack", string(debug.Stack()))
			err = fmt.Errorf("panic: %v", p)
		}
	}()
	if !in.Serial {
		records, err := call()
		if err != nil {
			return err
		}
		return accept(Result{Records: records})
	}

	s := in.state
	s.err = nil
	defer s.values.Discard()
	records, err := call()
	// A table that failed gave the stage wrong values, so its failure is the cause of any other.
	if s.err != nil {
		return s.err
	}
	if err != nil {
		return err
	}
	if err := accept(Result{Records: records, Changes: s.staged()}); err != nil {
		return err
	}
	s.timers.update(s.values.Staged())
	s.values.Keep()
	return nil
}
