// Package sink sends predictions out of the pipeline, to files and to webhooks.
//
// It knows nothing of topics: stages/sinks.go registers each outlet as a stage, and the engine gives that
// stage the same delivery as any other. So an outlet may be sent a prediction twice, and never loses one.
package sink

import (
	"context"

	"ensue/schemas"
)

// An Outlet is where a sink's predictions go.
type Outlet interface {
	// Send returns once the predictions have been delivered. Calls do not overlap.
	Send(ctx context.Context, predictions []*schemas.Prediction) error
}

// Interrupted is an outlet's error when the fault is not the predictions', so that they must be sent again later.
type Interrupted struct{ Cause error }

func (e Interrupted) Error() string { return e.Cause.Error() }

func (e Interrupted) Unwrap() error { return e.Cause }
