// Package cli is the command line.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strings"

	"github.com/spf13/cobra"

	"ensue/internal/nn/device"
)

// A Process is what a command gets from the system.
type Process struct {
	Args           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Pipeline is the default pipeline file.
	Pipeline []byte
	// Yield, if set, lowers the priority of the process.
	Yield func()
}

// An app is one run of a command, with the flags that all commands share.
type app struct {
	Process
	*screen
	json, verbose bool
	config, data  string
	logFormat     string
	brokers       []string
	source        *sourceFlags
	// device is the flag, and once the settings are read, the one in force.
	device string
	// command is the one that is running.
	command *cobra.Command
}

// Run runs a command, and returns its exit status.
func Run(ctx context.Context, p Process) int {
	a := &app{Process: p, screen: newScreen(p.Stdout, p.Stderr), source: newSourceFlags()}
	root := &cobra.Command{
		Use:   "ensue",
		Short: "Read news, and predict what happens next and what a report left out",
		Long: `ensue reads English news, turns it into events, mines which events cause which,
and predicts what happens next and what a report left out.

An INPUT is a file, a folder, the address of a feed, or - for standard input. A file
may be text, JSON, CSV, HTML, Markdown, a feed, OPML, NITF or WARC, and may be in
tar, zip, gzip or zstd.`,
		Example: "  ensue demo\n  ensue predict story.txt\n  ensue run news.jsonl.zst --json\n  ensue run --follow https://news.example/rss\n  ensue kb query crash",
		Version: version(), SilenceUsage: true, SilenceErrors: true,
		PersistentPreRunE: func(c *cobra.Command, _ []string) error { return a.start(c) },
	}
	flags := root.PersistentFlags()
	flags.BoolVar(&a.json, "json", false, "print one JSON object a line")
	flags.BoolVarP(&a.verbose, "verbose", "v", false, "log more")
	flags.StringVar(&a.logFormat, "log-format", "text", "the `form` of a line of the log: text, which is key=value, or json")
	flags.StringVar(&a.config, "config", "", "a pipeline `file`, laid over the default one")
	flags.StringVar(&a.data, "data", "", "the data `folder` (default .ensue)")
	flags.StringSliceVar(&a.brokers, "brokers", nil, "Kafka's `addresses`, in place of the embedded log")
	flags.StringVar(&a.device, "device", "", "where the models run: cpu, cuda, or auto, which takes a GPU if one works (default auto)")
	root.AddCommand(a.runCommand(), a.predictCommand(), a.annotateCommand(), a.eventsCommand(), a.kbCommand(), a.similarCommand(), a.storiesCommand(), a.scoreCommand(), a.demoCommand(),
		a.tailCommand(), a.lagCommand(), a.dlqCommand(), a.replayCommand(), a.feedsCommand(), a.lintCommand(), a.trainCommand(), a.evalCommand(), a.modelsCommand(), a.doctorCommand())
	a.source.addTo(root)
	root.SetFlagErrorFunc(func(c *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %q", err, c.CommandPath()+" --help")
	})
	root.SetArgs(append([]string{}, p.Args...))
	root.SetOut(p.Stdout)
	root.SetErr(p.Stderr)

	err := root.ExecuteContext(ctx)
	a.endBar()
	if n := a.skipped.Load(); n > 0 {
		a.notef("Set aside as not English: %d of the documents.", n)
	}
	if n := a.bad.Load(); err == nil && n > 0 {
		err = fmt.Errorf("%d of the records could not be processed", n)
	}
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		a.notef("ensue: stopped before the end")
		return 130
	}
	for line := range strings.Lines(err.Error()) {
		a.notef("ensue: %s", strings.TrimSuffix(line, "\n"))
	}
	if errors.Is(err, errLagging) {
		return 2
	}
	return 1
}

func (a *app) start(c *cobra.Command) error {
	o := &slog.HandlerOptions{Level: slog.LevelInfo}
	if a.command = c; a.verbose {
		o.Level = slog.LevelDebug
	}
	switch a.logFormat {
	case "text":
		slog.SetDefault(slog.New(slog.NewTextHandler(a.logWriter(), o)))
	case "json":
		a.log = slog.New(slog.NewJSONHandler(a.logWriter(), o))
		slog.SetDefault(a.log)
	default:
		return fmt.Errorf("there is no log format %q; choose text or json", a.logFormat)
	}
	if a.device == device.CUDA && c.Name() != doctorName {
		return device.Ready(a.device)
	}
	return device.Valid(a.device)
}

// group returns a command that only holds others.
func group(use, short string, commands ...*cobra.Command) *cobra.Command {
	c := &cobra.Command{Use: use, Short: short, RunE: func(c *cobra.Command, args []string) error {
		var names []string
		for _, sub := range c.Commands() {
			names = append(names, sub.Name())
		}
		if len(args) > 0 {
			return fmt.Errorf("%s has no command %q; choose from %s", c.CommandPath(), args[0], strings.Join(names, ", "))
		}
		return c.Help()
	}}
	c.AddCommand(commands...)
	return c
}
