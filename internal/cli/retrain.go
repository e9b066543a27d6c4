package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"ensue/internal/config"
	"ensue/internal/engine"
	"ensue/internal/model"
	"ensue/schemas"
	"ensue/stages"
	"ensue/train"
)

type retrainOptions struct {
	models modelFlags
	given  config.Train
	kind   string
}

func (a *app) trainCommand() *cobra.Command {
	var o retrainOptions
	c := &cobra.Command{
		Use:   "train",
		Short: "Retrain on the pipeline's events, or train a model to a file",
		Long: `With no KIND, it trains KnowSemLM on the events that run and replay have read,
and publishes it. It is promoted only if it beats the model in use on the newest
documents, which are held out: the whole 95% interval of its gain must be above
zero. --kind forecast does the same for the rate model. With a KIND, it writes a
file and promotes nothing.`,
		RunE: func(c *cobra.Command, args []string) error {
			if len(args) > 0 {
				return explainGroup(c, args)
			}
			return a.retrain(c.Context(), &o)
		},
	}
	c.AddCommand(
		a.trainAnnotator(), a.trainCoder(), a.trainThreads(), a.trainForecast(),
		a.trainKnowledge(), a.trainKnowSemLM(), a.trainSHEM(), a.trainBlend(), a.trainSimilarity())
	flags := c.Flags()
	o.models.addKnowledge(flags)
	flags.StringVar(&o.kind, "kind", train.RetrainedKinds[0], "the `kind` to retrain: knowsemlm or forecast")
	flags.BoolVar(&o.given.Scratch, "scratch", false, "start from nothing, and not from the model in use")
	flags.Float64Var(&o.given.Epochs, "epochs", 0, fmt.Sprintf(
		"passes over the documents (default %d, or %d from scratch)", config.DefaultEpochs, config.ScratchEpochs))
	flags.Float64Var(&o.given.HoldOut, "hold-out", a.defaults.Train.HoldOut, "the `share` of the documents to hold out")
	flags.IntVar(&o.given.MinCount, "min-count", model.DefaultMinCount,
		"how often a new predicate or word must occur to be learnt")
	return c
}

// override lays the flags that the user gave over the section "train" of the pipeline file.
func (o *retrainOptions) override(flags *pflag.FlagSet, section *config.Train) error {
	override(flags, "scratch", &section.Scratch, o.given.Scratch)
	override(flags, "epochs", &section.Epochs, o.given.Epochs)
	override(flags, "hold-out", &section.HoldOut, o.given.HoldOut)
	override(flags, "min-count", &section.MinCount, o.given.MinCount)
	return section.Check()
}

func (a *app) retrain(ctx context.Context, o *retrainOptions) error {
	settings, err := o.models.settings(a)
	if err != nil {
		return err
	}
	if err := needData(settings); err != nil {
		return err
	}
	if err := o.override(a.command.Flags(), &settings.Train); err != nil {
		return err
	}
	return a.writePipeline(ctx, settings, func(p *engine.Pipeline) error {
		m, err := stages.Retrain(ctx, o.kind, p.Config(), p.Archive(), p.Models(), a.trainingProgress)
		a.endBar()
		if err != nil {
			return err
		}
		return a.showRetrained(m)
	})
}

func (a *app) showRetrained(m *schemas.Model) error {
	if a.json {
		return a.printJSON(publishedEntry(m, m.Trial.Won))
	}
	verdict := "not promoted: " + cmp.Or(m.Trial.Note, "it does not beat the model in use beyond noise")
	if m.Trial.Won {
		verdict = "promoted"
	}
	return a.print(fmt.Sprintf("%s  %s\n  %s\n", m.ID, verdict, describeTrial(m.Trial)))
}

func (a *app) trainingProgress(step, steps int, loss float64) {
	a.progress(fmt.Sprintf("training, loss %.3f", loss), step, steps)
}
