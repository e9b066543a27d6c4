package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"ensue/internal/eval"
	"ensue/internal/ingest/input"
	"ensue/internal/model/knowsemlm"
	"ensue/internal/model/shem"
	"ensue/mine"
	"ensue/schemas"
)

// A scorer scores a model of events on the arguments of a command.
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
	j, err := eval.Open(a.device, model, k, read, kinds...)
	if err != nil {
		return nil, err
	}
	j.Progress = func(done, all int) { a.progress("questions", done, all) }
	return &scorer{a, j, annotator}, nil
}

func (s *scorer) result(task string, sheet eval.Sheet, err error) (result, error) {
	if s.endBar(); err == nil && sheet.Items() == 0 {
		err = fmt.Errorf("there is nothing to score; see \"ensue eval %s --help\" for what it needs", task)
	}
	return result{task: task, model: s.Scored.Name(), items: sheet.Items(), figures: sheet.Figures()}, err
}

// needs says what a task runs on.
type needs struct {
	// kinds are those of the models that it scores. None is all.
	kinds []string
	// sets are rules that it declares.
	sets []string
}

var onlyKnowSemLM, onlySHEM = needs{kinds: []string{knowsemlm.Kind}}, needs{kinds: []string{shem.Kind}}

// task completes a command that scores models with f.
func (a *app) task(c *cobra.Command, n needs, f func(s *scorer, ctx context.Context, args []string) (eval.Sheet, error)) *cobra.Command {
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
			config.Rules = n.sets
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
		sheet, err := f(s, c.Context(), args)
		r, err := s.result(c.Name(), sheet, err)
		if err != nil {
			return err
		}
		return a.showResult(r)
	}
	return c
}

// eachDocument does work on the text of every record of some inputs.
func eachDocument[T any](ctx context.Context, a *app, inputs []string, work func(*schemas.Document) (T, error), add func(T)) error {
	in, err := a.openInput(inputs)
	if err != nil {
		return err
	}
	return each(ctx, a, in, nil, func(r record) (out T, err error) {
		if r.Annotation != nil {
			r.Document = &r.Annotation.Document
		} else if r.Document == nil {
			return out, errNoText
		}
		return work(r.Document)
	}, func(one T) error { add(one); return nil })
}

func (s *scorer) recall(ctx context.Context, cut eval.Cut, cuts int, inputs []string) (total eval.Sheet, err error) {
	err = eachDocument(ctx, s.app, inputs, func(d *schemas.Document) (eval.Sheet, error) { return s.Recall(cut, d, cuts) }, total.Add)
	return total, err
}

func (a *app) evalRecall(use, short string, cut eval.Cut) *cobra.Command {
	var cuts int
	from := "any"
	c := &cobra.Command{Use: use + " [INPUT...]", Short: short, Long: short + ".\nIt needs documents of three sentences or more."}
	if c.Flags().IntVar(&cuts, "cuts", 2, "how many sentences of each document to predict"); cut == eval.Next {
		c.Flags().StringVar(&from, "from", from, "what is given: any start of the text, the lead, which is the title and two sentences, or all but the end")
	}
	return a.task(c, needs{}, func(s *scorer, ctx context.Context, args []string) (eval.Sheet, error) {
		chosen, ok := map[string]eval.Cut{"any": cut, "lead": eval.Lead, "end": eval.Last}[from]
		if !ok {
			return eval.Sheet{}, fmt.Errorf("there is no --from %q; choose any, lead or end", from)
		}
		return s.recall(ctx, chosen, cuts, args)
	})
}

// evalEach returns a task that scores each document by itself.
func (a *app) evalEach(use, short string, n needs, f func(*eval.Judge, *schemas.Events) (eval.Sheet, error)) *cobra.Command {
	return a.task(&cobra.Command{Use: use + " [INPUT...]", Short: short}, n, func(s *scorer, ctx context.Context, args []string) (total eval.Sheet, err error) {
		err = eachEvents(ctx, a, s.annotator, args, func(d *schemas.Events) (eval.Sheet, error) { return f(s.Judge, d) },
			func(one eval.Sheet) error { total.Add(one); return nil })
		return total, err
	})
}

// onFile returns the scores of a benchmark's file.
func onFile(name string, read func(string) (string, error), f func(content string) (eval.Sheet, error)) (eval.Sheet, error) {
	content, err := read(name)
	if err != nil {
		return eval.Sheet{}, err
	}
	sheet, err := f(content)
	if err != nil {
		err = fmt.Errorf("%s: %w", name, err)
	}
	return sheet, err
}

// clozeTask completes a command that scores a benchmark's file, which has a mark, or else makes its questions from documents.
func (a *app) clozeTask(c *cobra.Command, n needs, mark string,
	ofFile func(*eval.Judge, context.Context, string) (eval.Sheet, error),
	ofDocuments func(*eval.Judge, context.Context, []*schemas.Events) (eval.Sheet, error),
) *cobra.Command {
	return a.task(c, n, func(s *scorer, ctx context.Context, args []string) (eval.Sheet, error) {
		if len(args) == 1 && hasMark(args[0], mark) {
			return onFile(args[0], input.ReadText, func(file string) (eval.Sheet, error) { return ofFile(s.Judge, ctx, file) })
		}
		docs, err := a.corpus(ctx, s.annotator, args)
		if err != nil {
			return eval.Sheet{}, err
		}
		return ofDocuments(s.Judge, ctx, docs)
	})
}

func (a *app) evalMCNC() *cobra.Command {
	c := &cobra.Command{
		Use: "mcnc [INPUT...]", Short: "Score the choice of an entity's ninth event among five",
		Long: "It needs several documents in which one entity has nine events, or one file in Weber's format.",
	}
	return a.clozeTask(c, onlyKnowSemLM, "\n"+eval.WeberMark, (*eval.Judge).Weber, (*eval.Judge).MCNC)
}

// hasMark reports whether a file has some text that only a benchmark's would.
func hasMark(name, mark string) bool {
	// A pipe could not be read again.
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return false
	}
	text, _ := input.ReadText(name)
	return strings.Contains(text, mark) && !strings.HasPrefix(strings.TrimSpace(text), "{")
}

func (a *app) evalInverseCloze() *cobra.Command {
	c := &cobra.Command{
		Use: "inverse-cloze [INPUT...]", Short: "Score SHEM's choice of the five events that follow one, among six",
		Long: "It needs six documents of six events or more, or one file in HAQAE's format.",
	}
	return a.clozeTask(c, onlySHEM, eval.HAQAEMark, (*eval.Judge).HAQAECloze, (*eval.Judge).InverseCloze)
}

func (a *app) evalStoryCloze() *cobra.Command {
	var half int
	c := &cobra.Command{Use: "story-cloze FILE", Short: "Score the choice of a story's ending, on the Story Cloze CSV file", Args: cobra.ExactArgs(1)}
	c.Flags().IntVar(&half, "half", 0, "score only half 1 or half 2 of the stories")
	return a.task(c, onlyKnowSemLM, func(s *scorer, ctx context.Context, args []string) (eval.Sheet, error) {
		if half < 0 || half > 2 {
			return eval.Sheet{}, errors.New("--half must be 1 or 2")
		}
		return onFile(args[0], input.ReadText, func(file string) (eval.Sheet, error) { return s.StoryCloze(ctx, file, half) })
	})
}

func (a *app) evalCOPA() *cobra.Command {
	c := &cobra.Command{Use: "copa FILE", Short: "Score the knowledge base's counts on COPA's XML or e-CARE's JSON Lines", Args: cobra.ExactArgs(1)}
	return a.task(c, onlyKnowSemLM, func(s *scorer, ctx context.Context, args []string) (eval.Sheet, error) {
		return onFile(args[0], input.ReadText, func(file string) (eval.Sheet, error) { return s.COPA(ctx, file) })
	})
}

func (a *app) evalReferent() *cobra.Command {
	var split string
	c := &cobra.Command{
		Use: "referent FILE", Short: "Score the prediction of who or what is mentioned next, on InScript", Args: cobra.ExactArgs(1),
		Long: "FILE is the tar archive of InScript's referent prediction data. Unless rules are\nnamed, the sets for its ten scenarios are declared.",
	}
	c.Flags().StringVar(&split, "split", "test", "dev or test")
	return a.task(c, needs{onlyKnowSemLM.kinds, eval.Scenarios}, func(s *scorer, ctx context.Context, args []string) (eval.Sheet, error) {
		if err := checkSplit(split); err != nil {
			return eval.Sheet{}, err
		}
		return onFile(args[0], input.ReadFile, func(file string) (eval.Sheet, error) { return s.Referent(ctx, file, split) })
	})
}
