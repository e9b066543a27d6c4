package cli

import (
	"context"
	"errors"
	"math"
	"os"

	"github.com/spf13/pflag"

	"ensue/internal/api"
	"ensue/internal/engine"
)

// listenFlags say where the console and the API are served, and to whom.
type listenFlags struct {
	address string
	api.Options
}

func (f *listenFlags) add(set *pflag.FlagSet, defaultAddress string) {
	set.StringVar(&f.address, "listen", defaultAddress,
		"serve the console, the API and metrics at this `port` of loopback, or at host:port with "+
			api.TokenVariable+" set")
	set.StringSliceVar(&f.Hosts, "allow-host", nil, "`names` that the server may be called by, besides its addresses")
	set.Float64Var(&f.Rate, "rate", 50, "the `requests` a second that one address may keep up; zero is no limit")
}

func (f *listenFlags) open() (*api.Listener, error) {
	if f.Rate < 0 || math.IsNaN(f.Rate) {
		return nil, errors.New("--rate must be at least 0")
	}
	f.Token = os.Getenv(api.TokenVariable)
	return api.Listen(f.address, f.Options)
}

// runAndServe runs a pipeline, and serves its console and its API until the run ends.
func runAndServe(ctx context.Context, p *engine.Pipeline, o engine.RunOptions, listener *api.Listener) error {
	server := api.NewServer(p)
	defer server.Close()
	stop := listener.Serve(server)
	defer stop()
	o.Started = server.WarmUp
	return p.Run(ctx, o)
}
