package engine

import (
	"context"
	"errors"
	"time"

	"ensue/internal/config"
	"ensue/internal/sys"
)

// ErrLogDown is the error of a request that has waited in vain for the log.
var ErrLogDown = errors.New("the log does not answer; check the brokers or the disk, and try again")

// probeEvery is how often a request that is taking long asks whether the log is there.
const probeEvery = 500 * time.Millisecond

// giveUpKey is the key of a context's context.CancelCauseFunc, which ends a request whose log does not answer.
type giveUpKey struct{}

// Impatiently does the work of a request, for which someone is waiting. The work may take as long as it needs, but if
// any one call to the log has not succeeded within ProbeTime, its context ends and the error is ErrLogDown.
func (p *Pipeline) Impatiently(ctx context.Context, work func(context.Context) error) error {
	ctx, giveUp := context.WithCancelCause(ctx)
	ctx = context.WithValue(ctx, giveUpKey{}, giveUp)
	probed := make(chan struct{})
	// The work may be queued behind a more patient caller, and so make no call of its own.
	go func() {
		defer close(probed)
		for sys.Sleep(ctx, probeEvery) == nil {
			_ = p.Ping(ctx)
		}
	}()
	err := work(ctx)
	giveUp(nil)
	<-probed
	if err != nil && errors.Is(context.Cause(ctx), ErrLogDown) {
		return ErrLogDown
	}
	return err
}

// Ping returns once the log has answered.
func (p *Pipeline) Ping(ctx context.Context) error {
	_, err := p.ranges(ctx, config.PairsTopic)
	return err
}

// timeCall starts the clock on one call to the log, with all its retries, if an impatient request is making it.
func timeCall(ctx context.Context) (stop func()) {
	giveUp, ok := ctx.Value(giveUpKey{}).(context.CancelCauseFunc)
	if !ok {
		return func() {}
	}
	timer := time.AfterFunc(ProbeTime, func() { giveUp(ErrLogDown) })
	return func() { timer.Stop() }
}
