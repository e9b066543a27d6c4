// Package engine runs a pipeline on its log. It feeds the stages, keeps views up with their topics, sends the
// input, and provides replays, lag, dead letters and the promotion of models.
//
// It knows a stage only through the contract of the package stages, and names none. Its invariants are these:
//
//   - An offset is committed only when the outputs of every message before it are durable.
//   - A view stores its place in the same batch as its state, so any view can be rebuilt from its topic.
//   - A pipeline that is opened to be read changes nothing, in the data folder or on the log.
//   - Every queue is bounded, so a slow stage holds back its reader and in the end the input.
//
// To follow a document through, read run.go, then send.go, then runner.go.
package engine

import (
	"context"
	"errors"
	"path/filepath"
	"sync"
	"sync/atomic"

	"ensue/internal/config"
	"ensue/internal/log"
	"ensue/internal/sys"
)

// These are the engine's own folders in the data folder.
const (
	logDir       = "log"
	knowledgeDir = "knowledge"
	ledgerDir    = "ledger"
	modelsDir    = "models"
	replaysDir   = "replays"
)

// A Pipeline is the settings of a pipeline and its open log. It has one run at a time. The methods in
// beside.go, and those that only read topics, may be called while that run goes on.
type Pipeline struct {
	config config.Pipeline
	*shared
}

// shared is what a pipeline and its backfill have in common.
type shared struct {
	log     log.Log
	metrics *metrics
	// live has the settings of live news, which a backfill needs in order to know every reader of a topic.
	live config.Pipeline
	// letters has the dead letters that the runs of this process may clear.
	letters letterBook
	// running is set while the stages of a run are open.
	running atomic.Pointer[run]
	// knowledge is opened when it is first needed.
	knowledge *knowledgeView
	// scratch takes the files that a read-only pipeline may not put in the data folder.
	scratch *sys.Scratch

	// mu guards views, which has the views that have been opened.
	mu    sync.Mutex
	views map[viewKey]*View
}

// Open opens the log of a pipeline whose file has been read without a mistake.
func Open(ctx context.Context, c config.Pipeline) (*Pipeline, error) {
	l, err := openLog(ctx, c, log.OpenEmbedded)
	if err != nil {
		return nil, err
	}
	return newPipeline(c, l), nil
}

// openLog opens the pipeline's brokers, or else gives the folder of its embedded log to embedded.
func openLog(
	ctx context.Context, c config.Pipeline, embedded func(context.Context, string) (log.Log, error),
) (log.Log, error) {
	if c.OnKafka() {
		return openKafka(ctx, c.Kafka)
	}
	return embedded(ctx, filepath.Join(c.Data, logDir))
}

func newPipeline(c config.Pipeline, l log.Log) *Pipeline {
	both := &shared{log: l, metrics: newMetrics(), live: c, views: map[viewKey]*View{}}
	return &Pipeline{config: c, shared: both}
}

// With opens a pipeline for the time of one function.
func With(ctx context.Context, c config.Pipeline, use func(*Pipeline) error) error {
	p, err := Open(ctx, c)
	if err != nil {
		return err
	}
	return errors.Join(use(p), p.Close())
}

// Close closes the log and the views of it.
func (p *Pipeline) Close() error {
	var errs []error
	for _, v := range p.views {
		errs = append(errs, v.close())
	}
	if p.knowledge != nil {
		errs = append(errs, p.knowledge.store.Close())
	}
	errs = append(errs, p.log.Close())
	return errors.Join(errs...)
}

// Config returns the settings of the pipeline, which the caller must not change.
func (p *Pipeline) Config() *config.Pipeline { return &p.config }

// Backfill returns the pipeline as replays see it. It needs no Close of its own.
func (p *Pipeline) Backfill() *Pipeline {
	if p.config.IsBackfill() {
		return p
	}
	return &Pipeline{config: p.config.ForBackfill(), shared: p.shared}
}

// IsDataFolder reports whether a path is a data folder that input has been sent from.
func IsDataFolder(path string) bool { return sys.Exists(filepath.Join(path, ledgerDir)) }
