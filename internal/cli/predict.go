package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"ensue/infer"
	"ensue/internal/ingest/input"
	"ensue/internal/lang/text"
	"ensue/internal/story"
	"ensue/internal/sys"
	"ensue/schemas"
	"ensue/stages"
)

const probabilityNote = `Predictions are expectations about text, not reports of fact. A percentage is
the chance that one more sentence, at the end or left out of the middle, would
tell of such an event. The names in it are a guess.`

type predictOptions struct {
	models     modelFlags
	rollout    int
	candidates []string
}

func (a *app) predictCommand() *cobra.Command {
	var o predictOptions
	c := &cobra.Command{
		Use:   "predict [INPUT...]",
		Short: "Print predictions, and change nothing",
		Long: `Predict uses the bundled knowledge and models, or those of --data or --brokers. It
groups its input into stories, but only run forecasts those.

` + probabilityNote,
		RunE: func(c *cobra.Command, inputs []string) error { return a.predict(c.Context(), &o, inputs) },
	}
	flags := c.Flags()
	o.models.addLists(flags)
	flags.IntVar(&o.rollout, "rollout", 0,
		"unfold so many `events` after the text, each the likeliest after those before it")
	flags.StringArrayVar(&o.candidates, "candidates", nil,
		"`events` to rank, as sentences with semicolons between them, or a file with one a line")
	return c
}

// A predictedDocument keeps a prediction with the events that it was made from.
type predictedDocument struct {
	*schemas.Prediction
	events *schemas.Events
}

func (a *app) predict(ctx context.Context, o *predictOptions, inputs []string) error {
	settings, err := o.models.settings(a)
	if err != nil {
		return err
	}
	k, err := a.readKnowledge(settings)
	if err != nil {
		return err
	}
	predictor, err := a.openPredictor(settings, o.models.infer.Model)
	if err != nil {
		return err
	}
	lists, err := a.listOptions(ctx, o)
	if err != nil {
		return err
	}
	stories, err := story.NewAssigner(stages.ThreadingOf(&settings), nil)
	if err != nil {
		return err
	}
	work := func(d *schemas.Events) (predictedDocument, error) {
		prediction, err := predictor.Predict(d, k, lists)
		return predictedDocument{Prediction: prediction, events: d}, err
	}
	// A document's story depends on the documents before it, so stories are assigned in the order of the input.
	emit := func(d predictedDocument) error {
		at := stories.Assign(d.events)
		d.Story = at.Story
		d.Situation = at.Situation
		return a.show(d.Prediction)
	}
	return eachEvents(ctx, a, o.models.annotator, inputs, work, emit)
}

// listOptions returns what the flags ask a prediction to list.
func (a *app) listOptions(ctx context.Context, o *predictOptions) (infer.Options, error) {
	candidates, err := a.readCandidates(ctx, o.models.annotator, o.candidates)
	if err != nil {
		return infer.Options{}, err
	}
	lists := infer.Options{
		Top:        o.models.infer.Top,
		All:        o.models.infer.All,
		NamePeople: o.models.infer.NamePeople,
		Rollout:    o.rollout,
		Candidates: candidates,
	}
	return lists, lists.Check()
}

// readCandidates returns the candidates in the values of --candidates, each read as a sentence.
func (a *app) readCandidates(ctx context.Context, annotator string, values []string) ([]infer.Candidate, error) {
	lines, err := splitCandidates(values)
	if err != nil {
		return nil, err
	}
	read := a.lazily(a.device, annotator)
	var candidates []infer.Candidate
	for _, line := range lines {
		line = strings.TrimSpace(line)
		if line == "" || ctx.Err() != nil {
			continue
		}
		d, err := read.document(&schemas.Document{Header: schemas.Header{ID: "candidate"}, Text: text.AsSentence(line)})
		if err != nil {
			return nil, err
		}
		candidates = append(candidates, infer.Candidate{Text: line, Events: d.Events})
	}
	if len(values) > 0 && len(candidates) == 0 {
		return nil, cmp.Or(ctx.Err(), errNoCandidates)
	}
	return candidates, nil
}

var errNoCandidates = errors.New("--candidates has no text; give a sentence, or a file with one a line")

// splitCandidates returns the lines of each value that names a file, and the parts between semicolons of any other.
func splitCandidates(values []string) ([]string, error) {
	const most = 1000
	var lines []string
	for _, value := range values {
		content := strings.ReplaceAll(value, ";", "\n")
		if sys.Exists(value) {
			var err error
			content, err = input.ReadText(value)
			if err != nil {
				return nil, err
			}
		}
		lines = append(lines, strings.FieldsFunc(content, func(r rune) bool { return r == '\n' })...)
	}
	if len(lines) > most {
		return nil, fmt.Errorf("there are %d candidates, and the limit is %d", len(lines), most)
	}
	return lines, nil
}
