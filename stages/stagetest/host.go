package stagetest

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"ensue/infer"
	"ensue/internal/nn/device"
	"ensue/mine"
	"ensue/schemas"
	"ensue/stages"
)

const stateTopic = "state"

// host is a pipeline that has the bundled models and knowledge, an empty archive, and its topics in memory.
type host struct {
	stopping context.Context
	now      time.Time
	config   stages.Config
	topics   map[string][][]byte
}

func newHost(stopping context.Context) *host {
	return &host{
		stopping: stopping,
		now:      Start,
		config:   stages.Config{Device: device.CPU},
		topics:   map[string][][]byte{},
	}
}

func (h *host) Now() time.Time            { return h.now }
func (h *host) Stopping() context.Context { return h.stopping }
func (h *host) Config() *stages.Config    { return &h.config }
func (h *host) Input() string             { return InputTopic }
func (h *host) Output() string            { return OutputTopic }
func (h *host) StateTopic() string        { return stateTopic }
func (h *host) Models() stages.Models     { return bundledModels{} }
func (h *host) Archive() stages.Archive   { return emptyArchive{} }

func (h *host) Folder(group, topic string) string { return filepath.Join(h.config.Data, group, topic) }

func (h *host) Knowledge() (*mine.Knowledge, error) {
	return mine.Load(h.config.Knowledge, h.config.Rules...)
}

func (h *host) WatchModels(swap func(paths []string) error, kinds ...string) error {
	return swap(bundledFiles(kinds))
}

func bundledFiles(kinds []string) []string {
	if len(kinds) == 0 {
		return infer.Kinds()
	}
	return kinds
}

type bundledModels struct{}

func (bundledModels) InUse(_ context.Context, kinds ...string) ([]string, error) {
	return bundledFiles(kinds), nil
}

func (bundledModels) Published(context.Context) ([]*schemas.Model, error) { return nil, nil }

func (bundledModels) Publish(context.Context, []byte, *schemas.Trial) (*schemas.Model, error) {
	return nil, errors.New("stagetest has no workers to publish a model to")
}

type emptyArchive struct{}

func (emptyArchive) Latest(context.Context, int) ([]*schemas.Events, error) { return nil, nil }
func (emptyArchive) Count(context.Context) (int64, error)                   { return 0, nil }
func (emptyArchive) Oldest(context.Context) (time.Time, error)              { return time.Time{}, nil }
