package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"ensue/internal/sys"
	"ensue/train"
)

// A fitFunc trains a model on a command's arguments, and returns the content of the model's file.
type fitFunc func(ctx context.Context, args []string) ([]byte, error)

// trainer completes a command that trains a model with fit, writes its file, and prints its card.
func (a *app) trainer(c *cobra.Command, o *train.Options, fit fitFunc) *cobra.Command {
	var out string
	c.Flags().StringVarP(&out, "out", "o", c.Name()+".model", "the `file` to write")
	c.Flags().StringVar(&o.Licence, "licence", "", "the licence, for the model's card")
	c.Flags().StringArrayVar(&o.Credits, "credit", nil, "a source of the data, for the model's card")
	c.RunE = func(c *cobra.Command, args []string) error {
		o.Command = commandLine(a.Args)
		o.Progress = a.trainingProgress
		return a.trainToFile(c.Context(), fit, args, out)
	}
	return c
}

func (a *app) trainToFile(ctx context.Context, fit fitFunc, args []string, out string) error {
	// Better to fail now than after an hour.
	if !isFolder(filepath.Dir(out)) || sys.Exists(out+"/.") {
		return fmt.Errorf("cannot write %s; name a file in a folder that exists with --out", out)
	}
	file, err := fit(ctx, args)
	a.endBar()
	if err != nil {
		return err
	}
	if err := sys.WriteBytes(out, file); err != nil {
		return err
	}
	m, err := decodeEntry(out, file)
	if err != nil {
		return err
	}
	return a.showCard(m)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// commandLine returns the command that a model's card records, with quotes where a shell would need them.
func commandLine(args []string) string {
	line := "ensue"
	for _, arg := range args {
		arg = withoutAddress(arg)
		if strings.ContainsAny(arg, ` "'()`) {
			arg = strconv.Quote(arg)
		}
		line += " " + arg
	}
	return line
}

func addFitFlags(c *cobra.Command, o *train.Options, epochs *float64, defaultEpochs float64) {
	c.Flags().Float64Var(epochs, "epochs", defaultEpochs, "passes over the data")
	c.Flags().Float64Var(&o.Rate, "rate", 0, "the highest learning rate; zero is the model's own")
	c.Flags().Uint64Var(&o.Seed, "seed", 1, "the seed of all randomness")
	c.Flags().StringVar(&o.Checkpoint, "checkpoint", "", "a `file` to save progress in, and to resume from")
}

// scoreWith returns a train.Options.Score that writes the model to a temporary file, for score to read.
func (a *app) scoreWith(score func(path string) ([]result, error)) func([]byte) (map[string]float64, error) {
	return func(file []byte) (map[string]float64, error) {
		a.endBar()
		dir, err := os.MkdirTemp("", "ensue")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(dir)
		path := filepath.Join(dir, "model")
		if err := os.WriteFile(path, file, 0o600); err != nil {
			return nil, err
		}
		results, err := score(path)
		return cardScores(results), err
	}
}

// cardScores returns the headline measure of each result, for the model and for each baseline, by its name on a card.
func cardScores(results []result) map[string]float64 {
	scores := map[string]float64{}
	for _, r := range results {
		for _, f := range r.figures {
			headline := r.figures[0]
			if f.Measure != headline.Measure {
				continue
			}
			name := strings.TrimSpace(r.task+" "+r.layer) + " " + f.Measure
			if f.System != "" {
				name += ", " + f.System
			}
			scores[name] = f.Value
		}
	}
	return scores
}

func (a *app) trainKnowledge() *cobra.Command {
	var o train.Options
	var models modelFlags
	c := &cobra.Command{
		Use:   "knowledge [INPUT...]",
		Short: "Mine a base for the knowledge base to start from",
		Long:  corpusNote,
	}
	models.addAnnotator(c.Flags(), "annotator")
	return a.trainer(c, &o, func(ctx context.Context, inputs []string) ([]byte, error) {
		if _, err := models.settings(a); err != nil {
			return nil, err
		}
		return train.Knowledge(a.stream(ctx, models.annotator, inputs), o)
	})
}
