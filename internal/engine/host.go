package engine

import (
	"context"
	"crypto/sha256"
	"fmt"
	"sync"
	"time"

	"ensue/internal/config"
	"ensue/mine"
	"ensue/stages"
)

// A task runs beside the stages until its context ends.
type task = func(context.Context) error

// A host is a pipeline as one stage sees it. It implements stages.Host.
type host struct {
	pipeline *Pipeline
	stage    *config.Stage
	// stop ends when the stage's run is told to stop.
	stop context.Context
	// start is given whatever must run beside the stage.
	start func(task)
	// knowledge returns the knowledge base, and sees to it that it is kept up.
	knowledge func() (*mine.Knowledge, error)
	// folders has each path that Folder has returned as a key.
	folders sync.Map
}

func (h *host) Now() time.Time                      { return time.Now() }
func (h *host) Stopping() context.Context           { return h.stop }
func (h *host) Config() *stages.Config              { return &h.pipeline.config }
func (h *host) Input() string                       { return h.stage.From }
func (h *host) Output() string                      { return h.stage.To }
func (h *host) StateTopic() string                  { return h.pipeline.config.StateTopic(h.stage) }
func (h *host) Knowledge() (*mine.Knowledge, error) { return h.knowledge() }
func (h *host) Models() stages.Models               { return h.pipeline.Models() }
func (h *host) Archive() stages.Archive             { return h.pipeline.Archive() }

// Folder puts a hash of the log's id in the name, so that one data folder can follow several logs.
func (h *host) Folder(group, topic string) string {
	name := fmt.Sprintf("%s-%.4x", topic, sha256.Sum256([]byte(h.pipeline.log.ID())))
	dir := h.pipeline.viewFolder(group, name)
	h.folders.Store(dir, nil)
	return dir
}

func (h *host) WatchModels(swap func(paths []string) error, kinds ...string) error {
	models := h.pipeline.Models()
	paths, err := models.InUse(h.stop, kinds...)
	if err != nil {
		return err
	}
	if err := swap(paths); err != nil {
		return err
	}
	h.start(func(ctx context.Context) error { return models.watch(ctx, orEventKinds(kinds), paths, swap) })
	return nil
}
