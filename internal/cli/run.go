package cli

import (
	"context"
	"errors"
	"iter"
	"log/slog"
	"os"
	"slices"
	"sync/atomic"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"ensue/internal/api"
	"ensue/internal/engine"
	"ensue/internal/ingest"
	"ensue/internal/ingest/input"
	"ensue/schemas"
)

func (a *app) runCommand() *cobra.Command {
	var models modelFlags
	var o engine.RunOptions
	var listen listenFlags
	c := &cobra.Command{
		Use:   "run [INPUT...]",
		Short: "Run the pipeline: print predictions, and learn rules from the input",
		Long: `Run sends its input through the pipeline, prints the predictions, and ends when
the stages have caught up. The knowledge base in the data folder grows with each
document. A document that has been processed is not processed again.

With --follow it polls each feed, every five minutes unless --poll says otherwise,
and reads files as they appear or change. It then prints only what is new.
With --listen it serves the console and the API, and with no input it then follows.

` + probabilityNote,
		RunE: func(c *cobra.Command, args []string) error {
			config, err := models.settings(a)
			if err != nil {
				return err
			}
			sends := !o.Backfill && (len(o.Stages) == 0 || slices.Contains(o.Stages, "source"))
			if sends && len(args) == 0 {
				args = config.Source.Inputs
			}
			if o.Follow = o.Follow || listen.address != "" && len(args) == 0; o.Backfill && (len(args) > 0 || !o.Follow) {
				return errors.New(`--backfill takes --follow and no input; "ensue replay" sends the work`)
			} else if sends && listen.address != "" {
				// Documents that are posted then go through the ledger, which finds repeats and copies.
				o.Source = engine.From(slices.Values([]schemas.Record{}))
			}
			var in *ingest.Reader
			var read atomic.Int64
			if len(args) > 0 || !o.Follow && len(o.Stages) == 0 {
				if in, err = a.openInput(args, func(s *ingest.Options) { s.Follow, s.State = o.Follow, config.FeedsFolder() }); err != nil {
					return err
				}
				o.Source = a.sourceOf(in, lazily(a.device, models.annotator), &read)
			}
			done := 0
			o.Print = func(p *schemas.Prediction) error {
				if done++; in != nil && !o.Follow {
					defer a.progress("predictions", done, estimate(in, read.Load()))
				}
				a.noteSkipped(&p.Header)
				return a.show(p)
			}
			if o.Backfill {
				o.Print = nil
			}
			return engine.With(c.Context(), config, func(p *engine.Pipeline) error {
				if listen.address != "" {
					l, err := listen.open()
					if err != nil {
						return err
					}
					slog.Info("listening", "address", "http://"+l.Addr().String())
					server := api.NewServer(p)
					defer server.Close()
					defer l.Serve(server)()
					o.Started = server.WarmUp
				}
				return p.Run(c.Context(), o)
			})
		},
	}
	models.addLists(c.Flags())
	c.Flags().BoolVarP(&o.Follow, "follow", "f", false, "keep running: poll feeds, watch files and folders, or serve the topics with no input")
	listen.add(c.Flags(), "")
	c.Flags().BoolVar(&o.Backfill, "backfill", false, "work on the topics of replays, and not on live news")
	c.Flags().StringSliceVar(&o.Stages, "stage", nil, "run only the stages with these `names`; source only sends the input, and sink only prints and runs the sinks")
	return c
}

type listenFlags struct {
	address string
	api.Options
}

func (f *listenFlags) add(set *pflag.FlagSet, address string) {
	set.StringVar(&f.address, "listen", address, "serve the console, the API and metrics at this `port` of loopback, or at host:port with "+api.TokenVariable+" set")
	set.StringSliceVar(&f.Hosts, "allow-host", nil, "`names` that the server may be called by, besides its addresses")
	set.Float64Var(&f.Rate, "rate", 50, "the `requests` a second that one address may keep up; zero is no limit")
}

func (f *listenFlags) open() (*api.Listener, error) {
	if f.Token = os.Getenv(api.TokenVariable); !(f.Rate >= 0) {
		return nil, errors.New("--rate must be at least 0")
	}
	return api.Listen(f.address, f.Options)
}

// sourceOf reports the bad records of an input, and hands the rest to a run.
func (a *app) sourceOf(in *ingest.Reader, annotator lazyAnnotator, read *atomic.Int64) engine.Source {
	return func(ctx context.Context, send func(iter.Seq[schemas.Record]) error) error {
		return in.Run(ctx, func(records iter.Seq[input.Record]) error {
			return send(func(yield func(schemas.Record) bool) {
				for r := range records {
					var next schemas.Record = r.Document
					if r.Events != nil {
						next = r.Events
					} else if r.Err == nil && r.Document == nil {
						next, r.Err = annotator.annotation(record{Record: r})
					}
					if read.Add(1); r.Err != nil {
						a.report(r.Place, r.Err)
					} else if !yield(next) {
						return
					}
				}
			})
		})
	}
}
