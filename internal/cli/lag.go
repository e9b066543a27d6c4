package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"ensue/internal/engine"
	"ensue/internal/sys"
	"ensue/schemas"
)

// errLagging ends a command with exitLagging, so that a monitor can tell lag from a failure to measure it.
var errLagging = errors.New("past a threshold")

// thresholds are the lag that a live stage may have.
type thresholds struct {
	// messages is no limit if it is negative.
	messages int64
	// age is no limit if it is zero.
	age time.Duration
	// verdicts are the statuses that no stage may have.
	verdicts []string
}

// normalise spells each verdict as the engine does, so that "falling-behind" needs no quotes in a shell.
func (t *thresholds) normalise() error {
	spaces := strings.NewReplacer("-", " ", "_", " ")
	for i, given := range t.verdicts {
		verdict := strings.ToLower(spaces.Replace(strings.TrimSpace(given)))
		if !slices.Contains(engine.Verdicts, verdict) {
			return fmt.Errorf("there is no verdict %q; choose from %s", given, strings.Join(engine.Verdicts, ", "))
		}
		t.verdicts[i] = verdict
	}
	return nil
}

// enforce returns an errLagging for each live stage that is past a threshold.
func (t *thresholds) enforce(lags []schemas.Lag) error {
	var errs []error
	for _, l := range lags {
		if l.Backfill {
			continue
		}
		switch {
		case t.messages >= 0 && l.Messages > t.messages:
			errs = append(errs, fmt.Errorf("%s is %d messages behind: %w", l.Stage, l.Messages, errLagging))
		case t.age > 0 && l.Seconds > t.age.Seconds():
			errs = append(errs, fmt.Errorf("%s is %s behind: %w", l.Stage, describeSeconds(l.Seconds), errLagging))
		case slices.Contains(t.verdicts, l.Status):
			errs = append(errs, fmt.Errorf("%s is %s: %w", l.Stage, l.Status, errLagging))
		}
	}
	return errors.Join(errs...)
}

type lagOptions struct {
	limits thresholds
	watch  bool
	disk   bool
	every  time.Duration
	stages []string
}

func (a *app) lagCommand() *cobra.Command {
	var o lagOptions
	c := &cobra.Command{
		Use:   "lag",
		Short: "Show how far each stage is behind its topic, and how much disk is in use",
		Long: `If a stage is running, it is watched for three seconds to find its rate, or for up to
thirty if it finishes nothing. The exit status is 2 if a stage is past a threshold,
which also ends --watch. Replays pass none.`,
		Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error { return a.lag(c.Context(), &o) },
	}
	flags := c.Flags()
	flags.BoolVarP(&o.watch, "watch", "w", false, "go on showing it")
	flags.BoolVar(&o.disk, "disk", false, "show only the size of each topic and of the data folder, once")
	flags.DurationVar(&o.every, "every", 2*time.Second, "the `time` between two looks of --watch")
	flags.StringSliceVar(&o.stages, "stage", nil, "show only the stages with these `names`")
	flags.Int64Var(&o.limits.messages, "max-messages", -1, "the most `messages` that may wait for a stage")
	flags.DurationVar(&o.limits.age, "max-age", 0, "the longest `time` that one may have waited")
	flags.StringSliceVar(&o.limits.verdicts, "fail-on", nil,
		"`verdicts` that no stage may have, such as stalled,stopped")
	return c
}

func (a *app) lag(ctx context.Context, o *lagOptions) error {
	if err := o.limits.normalise(); err != nil {
		return err
	}
	if o.every <= 0 {
		return errors.New("--every must be a time such as 5s")
	}
	return a.readExisting(ctx, func(p *engine.Pipeline) error {
		meter := &lagMeter{pipeline: p, watcher: p.WatchLag()}
		switch {
		case o.disk:
			return a.showDiskUse(ctx, p)
		case o.watch:
			return a.watchLag(ctx, o, meter)
		}
		return a.measureLag(ctx, o, meter)
	})
}

// A lagMeter has what the command remembers from one look to the next.
type lagMeter struct {
	pipeline *engine.Pipeline
	watcher  *engine.LagWatcher
	disk     schemas.DiskUse
	// diskFresh is the time until which disk need not be measured again.
	diskFresh time.Time
}

// diskUse returns a recent measure of the disk. A new one takes many calls, which would slow down --watch.
func (m *lagMeter) diskUse(ctx context.Context) (_ schemas.DiskUse, err error) {
	if time.Now().After(m.diskFresh) {
		m.disk, err = m.pipeline.DiskUse(ctx)
		m.diskFresh = time.Now().Add(30 * time.Second)
	}
	return m.disk, err
}

// watchLag shows the lag again and again. Ctrl-C is the usual way to end it, and so is no error.
func (a *app) watchLag(ctx context.Context, o *lagOptions, meter *lagMeter) error {
	for {
		err := a.measureLag(ctx, o, meter)
		if err == nil {
			err = sys.Sleep(ctx, o.every)
		}
		if ctx.Err() != nil {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// measureLag shows the lag once, and fails if a stage is past a threshold.
func (a *app) measureLag(ctx context.Context, o *lagOptions, meter *lagMeter) error {
	all, err := meter.watcher.Measure(ctx)
	if err != nil {
		return err
	}
	lags, err := ofStages(all, o.stages)
	if err != nil {
		return err
	}
	use, err := meter.diskUse(ctx)
	if err == nil {
		err = a.showLag(lags, use, o.watch)
	}
	// A monitor must learn of the lag even if the table could not be written.
	return errors.Join(err, o.limits.enforce(lags))
}

// ofStages returns the lags of the named stages, or of all stages if names is nil.
func ofStages(lags []schemas.Lag, names []string) ([]schemas.Lag, error) {
	var known []string
	var chosen []schemas.Lag
	for _, l := range lags {
		known = append(known, l.Stage)
		if names == nil || slices.Contains(names, l.Stage) {
			chosen = append(chosen, l)
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("the pipeline has no stage %q; choose from %s", name, strings.Join(known, ", "))
		}
	}
	return chosen, nil
}

// A lagLine is the JSON form of one stage's lag.
type lagLine struct {
	schemas.Lag
	// TopicBytes is the size of the topic that the stage reads, and DataBytes is the size of the data folder.
	TopicBytes *int64 `json:"topic_bytes"`
	DataBytes  int64  `json:"data_bytes"`
}

func lagLines(lags []schemas.Lag, use schemas.DiskUse) (lines []lagLine) {
	sizes := map[string]*int64{}
	for _, size := range use.Topics {
		sizes[size.Topic] = size.Bytes
	}
	for _, l := range lags {
		lines = append(lines, lagLine{Lag: l, TopicBytes: sizes[l.Topic], DataBytes: use.Bytes})
	}
	return lines
}

func (a *app) showLag(lags []schemas.Lag, use schemas.DiskUse, watching bool) error {
	const clearScreen = "\x1b[H\x1b[2J"
	if a.json {
		return printEach(a, lagLines(lags, use))
	}
	text := lagTable(lags) + "\n" + diskTable(use)
	if !watching {
		return a.print(text)
	}
	text = time.Now().Format(time.DateTime) + "\n" + text + "\n"
	if isTerminal(a.Stdout) {
		text = clearScreen + text
	}
	return a.print(text)
}

func lagTable(lags []schemas.Lag) string {
	rows := [][]any{{"STAGE", "TOPIC", "PARTITION", "MESSAGES", "OLDEST", "RATE", "CATCH UP", "STATUS"}}
	for _, l := range lags {
		rows = append(rows, backlogRow(l.Stage, l.Topic, "all", l.Backlog))
		if len(l.Partitions) > 1 {
			for _, p := range l.Partitions {
				rows = append(rows, backlogRow("", "", p.Partition, p.Backlog))
			}
		}
	}
	return table(rows)
}

func backlogRow(stage, topic string, partition any, b schemas.Backlog) []any {
	rate := fmt.Sprintf("%.1f/s", b.Rate)
	catchUp := "-"
	if b.CatchUp != nil {
		catchUp = describeSeconds(*b.CatchUp)
	}
	status := b.Status
	if b.Lost > 0 {
		status = fmt.Sprintf("%s: %d", status, b.Lost)
	}
	return []any{stage, topic, partition, b.Messages, describeSeconds(b.Seconds), rate, catchUp, status}
}

func (a *app) showDiskUse(ctx context.Context, p *engine.Pipeline) error {
	use, err := p.DiskUse(ctx)
	if err != nil {
		return err
	}
	if a.json {
		return a.printJSON(use)
	}
	return a.print(diskTable(use))
}

// diskTable lists the topics that hold anything, and then the data folder.
func diskTable(use schemas.DiskUse) string {
	rows := [][]any{{"ON DISK", "RECORDS", "SIZE"}}
	for _, t := range use.Topics {
		size := "unknown"
		if t.Bytes != nil {
			size = describeBytes(*t.Bytes)
		}
		if t.Records > 0 {
			rows = append(rows, []any{t.Topic, t.Records, size})
		}
	}
	return table(append(rows, []any{"the data folder", "-", describeBytes(use.Bytes)}))
}

func describeBytes(bytes int64) string { return humanize.Bytes(uint64(bytes)) }

func describeSeconds(seconds float64) string {
	return time.Duration(seconds * float64(time.Second)).Round(time.Second).String()
}
