package stages

import "errors"

// An Undoer is a stage that is Alone and changes a store of its own before its outputs are written.
// It is told when outputs have not reached their topic, so that it can take those changes back.
// An error from either method ends the run.
type Undoer interface {
	// Begin is called whenever the stage takes over the work, once its stores have caught up and before Process.
	// Any output that is not on its topic by then never will be.
	Begin() error
	// Discard is called when a call of Process has failed or panicked, or its outputs have been refused.
	Discard() error
}

// begin tells an Undoer that its turn at the work starts.
func (in *Instance) begin() error {
	if undoer, ok := in.Stage.(Undoer); ok {
		return undoer.Begin()
	}
	return nil
}

// discardAfter returns the error of a call of Process, once it has told an Undoer of it.
func (in *Instance) discardAfter(err error) error {
	undoer, ok := in.Stage.(Undoer)
	if err == nil || !ok || IsUnfinished(err) {
		return err
	}
	if failure := undoer.Discard(); failure != nil {
		return Unfinished(errors.Join(err, failure))
	}
	return err
}
