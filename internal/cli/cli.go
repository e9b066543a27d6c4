package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"ensue/abstract"
	"ensue/internal/config"
	"ensue/internal/nn/device"
	"ensue/internal/sys"
)

// These are the exit statuses.
const (
	exitOK      = 0
	exitFailed  = 1
	exitLagging = 2
	// exitInterrupted is what a shell reports for Ctrl-C.
	exitInterrupted = 130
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
	// reading holds --glossary at first, and the options in force once the settings are read.
	reading abstract.Options
	brokers []string
	source  *sourceFlags
	// device holds --device at first, and the device in force once the settings are read.
	device string
	// defaults are the values in the default pipeline file, for help to quote.
	defaults config.Pipeline
	// command is the command that is running.
	command *cobra.Command
	// scratch has the files that a command that only reads may not put in the data folder.
	scratch sys.Scratch
}

// Run runs a command, and returns its exit status.
func Run(ctx context.Context, p Process) int {
	a := &app{
		Process:  p,
		screen:   newScreen(p.Stdout, p.Stderr),
		source:   newSourceFlags(),
		defaults: statedDefaults(p.Pipeline),
	}
	defer a.scratch.Remove()
	root := a.rootCommand()
	// Given nil, cobra would read os.Args.
	root.SetArgs(append([]string{}, p.Args...))
	root.SetOut(p.Stdout)
	root.SetErr(p.Stderr)
	return a.finish(ctx, root.ExecuteContext(ctx))
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "ensue",
		Short: "Read news, and predict what happens next and what a report left out",
		Long: `ensue reads English news, turns it into events, mines which events cause which,
and predicts what happens next and what a report left out.

An INPUT is a file, a folder, the address of a feed, or - for standard input. A file
may be text, JSON, CSV, HTML, Markdown, a feed, OPML, NITF or WARC, and may be in
tar, zip, gzip or zstd.`,
		Example: `  ensue demo
  ensue predict story.txt
  ensue run news.jsonl.zst --json
  ensue run --follow https://news.example/rss
  ensue kb query crash`,
		Version:           version(),
		SilenceUsage:      true,
		SilenceErrors:     true,
		PersistentPreRunE: func(c *cobra.Command, _ []string) error { return a.start(c) },
	}
	a.addSharedFlags(root.PersistentFlags())
	root.AddCommand(
		a.annotateCommand(),
		a.askCommand(),
		a.backtestCommand(),
		a.briefCommand(),
		a.demoCommand(),
		a.dlqCommand(),
		a.doctorCommand(),
		a.evalCommand(),
		a.eventsCommand(),
		a.feedsCommand(),
		a.forecastsCommand(),
		a.incidentsCommand(),
		a.kbCommand(),
		a.kindsCommand(),
		a.lagCommand(),
		a.lintCommand(),
		a.modelsCommand(),
		a.predictCommand(),
		a.pruneCommand(),
		a.replayCommand(),
		a.runCommand(),
		a.scoreCommand(),
		a.similarCommand(),
		a.situationsCommand(),
		a.storiesCommand(),
		a.tailCommand(),
		a.trainCommand(),
	)
	a.source.addTo(root)
	root.SetFlagErrorFunc(func(c *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %q", err, c.CommandPath()+" --help")
	})
	return root
}

func (a *app) addSharedFlags(flags *pflag.FlagSet) {
	flags.BoolVar(&a.json, "json", false, "print one JSON object a line")
	flags.BoolVarP(&a.verbose, "verbose", "v", false, "log more")
	flags.StringVar(&a.logFormat, "log-format", "text",
		"the `form` of a line of the log: text, which is key=value, or json")
	flags.StringVar(&a.config, "config", "", "a pipeline `file`, laid over the default one")
	flags.StringSliceVar(&a.brokers, "brokers", nil, "Kafka's `addresses`, in place of the embedded log")
	flags.StringVar(&a.reading.Glossary, "glossary", "", "a `file` of your own kinds, actors and places")
	// These two stay empty unless they are given, so that they do not hide the user's pipeline file.
	flags.StringVar(&a.data, "data", "", fmt.Sprintf("the data `folder` (default %s)", a.defaults.Data))
	flags.StringVar(&a.device, "device", "", fmt.Sprintf(
		"where the models run: cpu, cuda, or auto, which takes a GPU if one works (default %s)", a.defaults.Device))
}

// start acts on the shared flags, before a command runs.
func (a *app) start(c *cobra.Command) error {
	a.command = c
	if err := a.startLog(); err != nil {
		return err
	}
	// Doctor goes on without the GPU, in order to say what is wrong with it.
	if a.device == device.CUDA && c.Name() != doctorName {
		return device.Ready(a.device)
	}
	return device.Valid(a.device)
}

func (a *app) startLog() error {
	o := &slog.HandlerOptions{Level: slog.LevelInfo}
	if a.verbose {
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
	return nil
}

// finish tells the user how a command ended, and returns the exit status.
func (a *app) finish(ctx context.Context, err error) int {
	a.endBar()
	if n := a.skipped.Load(); n > 0 {
		a.notef("Set aside as not English: %d of the documents.", n)
	}
	if n := a.bad.Load(); n > 0 && err == nil {
		err = fmt.Errorf("%d of the records could not be processed", n)
	}
	if err == nil {
		return exitOK
	}
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		a.notef("ensue: stopped before the end")
		return exitInterrupted
	}
	for line := range strings.Lines(err.Error()) {
		a.notef("ensue: %s", strings.TrimSuffix(line, "\n"))
	}
	if errors.Is(err, errLagging) {
		return exitLagging
	}
	return exitFailed
}

// group returns a command that only holds other commands.
func group(use, short string, commands ...*cobra.Command) *cobra.Command {
	c := &cobra.Command{Use: use, Short: short, RunE: explainGroup}
	c.AddCommand(commands...)
	return c
}

// explainGroup prints the help of a group, or refuses an argument that names none of its commands.
func explainGroup(c *cobra.Command, args []string) error {
	if len(args) == 0 {
		return c.Help()
	}
	var names []string
	for _, sub := range c.Commands() {
		names = append(names, sub.Name())
	}
	return fmt.Errorf("%s has no command %q; choose from %s", c.CommandPath(), args[0], strings.Join(names, ", "))
}
