package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"ensue/infer/forecast"
	"ensue/internal/eval"
	"ensue/internal/ingest/input"
	"ensue/internal/model/bundle"
	"ensue/internal/sys"
	"ensue/train"
)

type quadruplesOptions struct {
	split string
	every int
	train train.RivalsOptions
}

func (a *app) evalQuadruples() *cobra.Command {
	var o quadruplesOptions
	c := &cobra.Command{
		Use:   "quadruples DIR",
		Short: "Rank who does what to whom next, on a set of dated facts such as ICEWS14",
		Long: `DIR has train.txt, valid.txt and test.txt, which may be compressed. Each line is a subject,
a relation, an object and the number of a day. The timed rules and the rate model for pairs
are learnt from train.txt, with relations as kinds, and are not kept. ICEWS14 takes minutes.`,
		Args: cobra.ExactArgs(1),
		RunE: func(c *cobra.Command, args []string) error { return a.scoreQuadruples(c.Context(), args[0], o) },
	}
	c.Flags().StringVar(&o.split, "split", "test", "dev, which is valid.txt, or test")
	c.Flags().IntVar(&o.every, "every", 1, "score only one in so many questions")
	c.Flags().IntVar(&o.train.Contests, "contests", train.RivalsContests, "about how many questions to learn from")
	c.Flags().StringSliceVar(&o.train.Without, "without", nil, "leave out these `terms`, such as rules or partners")
	c.Flags().Uint64Var(&o.train.Seed, "seed", 1, "the seed of the training")
	return c
}

func (a *app) scoreQuadruples(ctx context.Context, dir string, o quadruplesOptions) error {
	if err := checkSplit(o.split); err != nil {
		return err
	}
	if o.every < 1 || o.train.Contests < 1 {
		return errors.New("--every and --contests must be at least 1")
	}
	if _, err := a.settings(); err != nil {
		return err
	}
	names := []string{"train.txt", "valid.txt", "test.txt"}
	if o.split == "dev" {
		names = names[:2]
	}
	splits, err := readSplits(dir, names)
	if err != nil {
		return err
	}
	defer a.endBar()
	o.train.News = splits[0]
	model, err := a.trainRivals(ctx, o.train)
	if err != nil {
		return err
	}
	last := len(splits) - 1
	sheet, err := eval.Quadruples(ctx, model, eval.QuadruplesOptions{
		Known:    slices.Concat(splits[:last]...),
		Scored:   splits[last],
		Every:    o.every,
		Progress: func(day, days int) { a.progress("days scored", day, days) },
	})
	if err != nil {
		return err
	}
	a.endBar()
	r := result{task: "quadruples", data: filepath.Join(dir, names[last]), model: model.Name}
	r.items = sheet.Items()
	r.figures = sheet.Figures()
	return a.showResult(r)
}

// readSplits reads some files of facts, each of which must begin after the one before it has ended.
func readSplits(dir string, names []string) (splits [][]*forecast.Observation, err error) {
	for i, name := range names {
		endings := []string{"", ".zst", ".gz"}
		path := filepath.Join(dir, name)
		found := slices.IndexFunc(endings, func(ending string) bool { return sys.Exists(path + ending) })
		if found < 0 {
			return nil, fmt.Errorf("there is no file %s; name a folder with train.txt, valid.txt and test.txt", path)
		}
		path += endings[found]
		content, err := input.ReadText(path)
		if err != nil {
			return nil, err
		}
		facts, err := eval.Facts(path, content)
		if err != nil {
			return nil, err
		}
		if i > 0 && facts[0].Day <= splits[i-1][len(splits[i-1])-1].Day {
			return nil, fmt.Errorf("%s has a day that is not after those of %s; split the facts by time",
				path, names[i-1])
		}
		splits = append(splits, facts)
	}
	return splits, nil
}

func (a *app) trainRivals(ctx context.Context, o train.RivalsOptions) (*forecast.Forecaster, error) {
	o.Drawing = func(day, days int) { a.progress("days read", day, days) }
	o.Progress = a.trainingProgress
	file, err := train.Rivals(ctx, o)
	if err != nil {
		return nil, err
	}
	b, err := bundle.Decode(file)
	if err != nil {
		return nil, err
	}
	return forecast.OpenBundle(b, a.device)
}
