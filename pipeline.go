package ensue

import (
	"context"
	"net/http"
	"slices"

	"ensue/internal/api"
	"ensue/internal/engine"
	"ensue/schemas"
	"ensue/stages"
)

// A Pipeline is ensue inside a server of your own, as "ensue run --listen" would run it.
type Pipeline struct {
	engine *engine.Pipeline
	server *api.Server
}

// DefaultConfig returns the settings of the default pipeline file. Their Read method lays another file over them.
func DefaultConfig() (c stages.Config, err error) {
	err = c.Read("the default pipeline", defaultPipeline)
	return c, err
}

// Open opens the log of a pipeline whose settings have been read without a mistake.
func Open(ctx context.Context, c stages.Config) (*Pipeline, error) {
	p, err := engine.Open(ctx, c)
	if err != nil {
		return nil, err
	}
	return &Pipeline{engine: p, server: api.NewServer(p)}, nil
}

// Handler serves the console, the API and the metrics. It checks no token, host or rate, so guard it yourself.
func (p *Pipeline) Handler() http.Handler { return p.server }

// Run runs every stage on what is posted to the handler or written to the topics. When ctx
// ends, it finishes the work in hand and returns nil.
func (p *Pipeline) Run(ctx context.Context) error {
	// With a source, even an empty one, posted documents go through the ledger, which finds repeats.
	empty := engine.From(slices.Values([]schemas.Record{}))
	return p.engine.Run(ctx, engine.RunOptions{Source: empty, Follow: true, Started: p.server.WarmUp})
}

// Close closes the log. Run must have returned.
func (p *Pipeline) Close() error {
	p.server.Close()
	return p.engine.Close()
}
