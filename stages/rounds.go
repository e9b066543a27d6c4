package stages

import (
	"context"
	"errors"

	"ensue/schemas"
)

// A Rounder is a stage whose kind works in rounds. It is given no batches. Each instance follows the whole of the
// stage's input, with Follow, and writes only its own share of the results. That suits work that needs all the news
// for each result.
//
// In a round the engine gives the stage all that its followed topics hold, calls EndRound, and then calls Work until
// there is no more. It then commits the instance's partitions. No two of these calls overlap, and an error from any
// of them ends the run.
type Rounder[Out schemas.Record] interface {
	// EndRound says that the stage has had every record that was written before any record of the previous round.
	EndRound() error
	// Work returns some outputs, and whether it has more to do. It may use the keys of tables that belong to its share.
	Work(ctx context.Context, r Round) (out []Out, more bool, err error)
}

// A Round says which share of the work is an instance's.
type Round struct {
	// Partitions is the number of parts of the work, and Share lists those that the instance has.
	Partitions int
	Share      []int
	// First says that the share is new, so another instance may have done some of its work.
	First bool
	// Last says that a run is about to end, so that nothing may be put off.
	Last bool
}

// NoBatches is embedded by a Rounder, to supply the Process that is never called.
type NoBatches[In, Out schemas.Record] struct{}

// Process implements Stage.
func (NoBatches[In, Out]) Process(context.Context, []In) ([]Out, error) { return nil, nil }

var errNoRounder = errors.New("a kind that works in rounds must open a Rounder")

// setRounder fills in the parts of an instance that works in rounds.
func setRounder[Out schemas.Record](in *Instance) error {
	rounder, ok := in.Stage.(Rounder[Out])
	if !ok {
		return errNoRounder
	}
	in.EndRound = rounder.EndRound
	in.Work = func(ctx context.Context, r Round, accept func(Result) error) (more bool, err error) {
		err = in.transact(func() (records []schemas.Record, err error) {
			var out []Out
			out, more, err = rounder.Work(ctx, r)
			return untyped(out), err
		}, accept)
		return more, err
	}
	return nil
}
