package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"ensue/internal/config"
	"ensue/internal/engine"
	"ensue/schemas"
	"ensue/stages"
)

func (a *app) trainCommand() *cobra.Command {
	var models modelFlags
	var given config.Train
	c := group("train", "Retrain on the pipeline's events, or train a model to a file",
		a.trainAnnotator(), a.trainKnowledge(), a.trainKnowSemLM(), a.trainSHEM(), a.trainBlend(), a.trainSimilarity())
	c.Long = `With no KIND, it trains KnowSemLM on the events that run and replay have read,
and publishes it. It is promoted only if it beats the model in use on the newest
documents, which are held out. With a KIND, it writes a file and promotes nothing.`
	set, unknown := c.Flags(), c.RunE
	models.addKnowledge(set)
	set.BoolVar(&given.Scratch, "scratch", false, "start from nothing, and not from the model in use")
	set.Float64Var(&given.Epochs, "epochs", 0, "passes over the documents (default 2, or 5 from scratch)")
	set.Float64Var(&given.HoldOut, "hold-out", 0, "the `share` of the documents to hold out (default 0.1)")
	set.IntVar(&given.MinCount, "min-count", 0, "how often a new predicate or word must occur to be learnt (default 20)")
	c.RunE = func(c *cobra.Command, args []string) error {
		if len(args) > 0 {
			return unknown(c, args)
		}
		config, err := models.settings(a)
		if err == nil {
			err = needData(config)
		}
		if err != nil {
			return err
		}
		override(set, "scratch", &config.Train.Scratch, given.Scratch)
		override(set, "epochs", &config.Train.Epochs, given.Epochs)
		override(set, "hold-out", &config.Train.HoldOut, given.HoldOut)
		override(set, "min-count", &config.Train.MinCount, given.MinCount)
		if err := config.Train.Check(); err != nil {
			return err
		}
		return engine.With(c.Context(), config, func(p *engine.Pipeline) error {
			m, err := stages.Retrain(c.Context(), p.Config(), p.Archive(), p.Models(), a.trainingProgress)
			if a.endBar(); err != nil {
				return err
			} else if a.json {
				return a.printJSON(published(m, m.Trial.Won))
			}
			verdict := "not promoted: it does not clearly beat the model in use"
			if m.Trial.Won {
				verdict = "promoted"
			}
			return a.print(fmt.Sprintf("%s  %s\n  %s\n", m.ID, verdict, describeTrial(m.Trial)))
		})
	}
	return c
}

func (a *app) trainingProgress(step, steps int, loss float64) {
	a.progress(fmt.Sprintf("training, loss %.3f", loss), step, steps)
}

func describeTrial(t *schemas.Trial) string {
	return fmt.Sprintf("recall@10 %.1f%%, against %.1f%% then in use and %.1f%% for frequency, on %d events of %d documents; it learnt from %d others",
		100*t.Recall, 100*t.RivalRecall, 100*t.Frequency, t.Items, t.HeldOut, t.Documents)
}
