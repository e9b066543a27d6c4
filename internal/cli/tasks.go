package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"ensue/internal/eval"
	"ensue/mine"
	"ensue/schemas"
)

// A scorer scores models of events on the arguments of a command.
type scorer struct {
	*app
	*eval.Judge
	annotator string
}

func (a *app) scorer(annotator, model string, k *mine.Knowledge, kinds ...string) (*scorer, error) {
	read, err := a.lazyAnnotator(annotator)
	if err != nil {
		return nil, err
	}
	j, err := eval.Open(a.device, model, k, read.annotator, kinds...)
	if err != nil {
		return nil, err
	}
	j.Progress = func(done, all int) { a.progress("questions", done, all) }
	return &scorer{app: a, Judge: j, annotator: annotator}, nil
}

// result ends a task that gave a sheet or an error. An empty sheet is an error too.
func (s *scorer) result(task string, sheet eval.Sheet, err error) (result, error) {
	s.endBar()
	if err != nil {
		return result{}, err
	}
	if sheet.Items() == 0 {
		return result{}, fmt.Errorf(`there is nothing to score; see "ensue eval %s --help" for what it needs`, task)
	}
	return result{task: task, model: s.Name(), items: sheet.Items(), figures: sheet.Figures()}, nil
}

// needs says what a task runs on.
type needs struct {
	// kinds are the kinds of model that the task scores. If it is empty, the task scores any kind.
	kinds []string
	// ruleSets are declared unless the user names rules.
	ruleSets []string
}

// A taskFunc scores the models on a command's arguments.
type taskFunc func(ctx context.Context, s *scorer, args []string) (eval.Sheet, error)

// task completes a command that scores models of events.
func (a *app) task(c *cobra.Command, n needs, score taskFunc) *cobra.Command {
	var models modelFlags
	var noTransitivity bool
	models.addModels(c.Flags())
	c.Flags().BoolVar(&noTransitivity, "no-transitivity", false, "leave out the rules that are derived from chains")
	c.RunE = func(c *cobra.Command, args []string) error {
		config, err := models.settings(a)
		if err != nil {
			return err
		}
		if len(config.Rules) == 0 {
			config.Rules = n.ruleSets
		}
		k, err := a.readKnowledge(config)
		if err != nil {
			return err
		}
		k.NoTransitivity = noTransitivity
		s, err := a.scorer(models.annotator, models.infer.Model, k, n.kinds...)
		if err != nil {
			return err
		}
		sheet, err := score(c.Context(), s, args)
		r, err := s.result(c.Name(), sheet, err)
		if err != nil {
			return err
		}
		return a.showResult(r)
	}
	return c
}

// documentOf returns the document that a record holds, or nil if it holds only events.
func documentOf(r record) *schemas.Document {
	if r.Annotation != nil {
		return &r.Annotation.Document
	}
	return r.Document
}

// neverFails lets a function that cannot fail take the results of each.
func neverFails[T any](add func(T)) func(T) error {
	return func(value T) error {
		add(value)
		return nil
	}
}

// eachDocument does work on the text of every record of some inputs, and passes the results to add in order.
func eachDocument[T any](
	ctx context.Context, a *app, inputs []string, work func(*schemas.Document) (T, error), add func(T),
) error {
	in, err := a.openInput(inputs)
	if err != nil {
		return err
	}
	onText := func(r record) (none T, err error) {
		d := documentOf(r)
		if d == nil {
			return none, errNoText
		}
		return work(d)
	}
	return each(ctx, a, in, nil, onText, neverFails(add))
}

func (s *scorer) recall(ctx context.Context, cut eval.Cut, cuts int, inputs []string) (eval.Sheet, error) {
	var total eval.Sheet
	score := func(d *schemas.Document) (eval.Sheet, error) { return s.Recall(cut, d, cuts) }
	err := eachDocument(ctx, s.app, inputs, score, total.Add)
	return total, err
}

func (a *app) evalRecall(use, short string, cut eval.Cut) *cobra.Command {
	var cuts int
	from := "any"
	c := &cobra.Command{
		Use:   use + " [INPUT...]",
		Short: short,
		Long:  short + ".\nIt needs documents of three sentences or more.",
	}
	c.Flags().IntVar(&cuts, "cuts", 2, "how many sentences of each document to predict")
	if cut == eval.Next {
		c.Flags().StringVar(&from, "from", from,
			"what is given: any start of the text, the lead, which is the title and two sentences, or all but the end")
	}
	return a.task(c, needs{}, func(ctx context.Context, s *scorer, inputs []string) (eval.Sheet, error) {
		switch from {
		case "any":
			return s.recall(ctx, cut, cuts, inputs)
		case "lead":
			return s.recall(ctx, eval.Lead, cuts, inputs)
		case "end":
			return s.recall(ctx, eval.Last, cuts, inputs)
		}
		return eval.Sheet{}, fmt.Errorf("there is no --from %q; choose any, lead or end", from)
	})
}
