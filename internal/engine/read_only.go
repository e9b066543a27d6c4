package engine

import (
	"context"
	"errors"
	"path/filepath"

	"ensue/internal/config"
	"ensue/internal/log"
	"ensue/internal/store"
	"ensue/internal/sys"
)

// OpenToRead opens a pipeline that changes nothing, in the data folder or on the log, and that shuts nobody out. Its
// views are shadows of the stored views, which it brings up to date for itself alone, and no timer fires in them.
// It puts the files of models that the data folder lacks in scratch, where they outlast the pipeline.
func OpenToRead(ctx context.Context, c config.Pipeline, scratch *sys.Scratch) (*Pipeline, error) {
	l, err := openLog(ctx, c, log.ReadEmbedded)
	if err != nil {
		return nil, err
	}
	p := newPipeline(c, readOnlyLog{l})
	p.scratch = scratch
	return p, nil
}

// Read is With for a pipeline that is only read.
func Read(ctx context.Context, c config.Pipeline, scratch *sys.Scratch, use func(*Pipeline) error) error {
	p, err := OpenToRead(ctx, c, scratch)
	if err != nil {
		return err
	}
	return errors.Join(use(p), p.Close())
}

// readOnly reports whether OpenToRead has opened the pipeline.
func (s *shared) readOnly() bool {
	_, isReadOnly := s.log.(readOnlyLog)
	return isReadOnly
}

// viewFolder returns the path at which to open a view that has a place in the data folder.
func (p *Pipeline) viewFolder(place ...string) string {
	dir := filepath.Join(p.config.Data, filepath.Join(place...))
	if p.readOnly() {
		return store.Shadow(dir)
	}
	return dir
}

// A readOnlyLog is a log without its writes.
type readOnlyLog struct{ log.Log }

// Create does nothing, because a missing topic reads as an empty one.
func (readOnlyLog) Create(context.Context, string, log.Settings) error { return nil }

func (readOnlyLog) Append(context.Context, string, []log.Message) error { return log.ErrReadOnly }

func (readOnlyLog) Cut(context.Context, string, []int64) error { return log.ErrReadOnly }
