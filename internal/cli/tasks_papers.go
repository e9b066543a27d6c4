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
	"ensue/schemas"
)

var (
	onlyKnowSemLM = needs{kinds: []string{eval.KnowSemLM}}
	onlySHEM      = needs{kinds: []string{eval.SHEM}}
)

// paperTasks returns the commands that repeat the experiments of the two papers.
func (a *app) paperTasks() []*cobra.Command {
	return []*cobra.Command{
		a.evalEach("perplexity", needs{}, (*eval.Judge).Perplexity,
			"Score KnowSemLM's prediction of each token, and SHEM's prediction and reconstruction of each word"),
		a.evalEach("narrative-cloze", onlyKnowSemLM, (*eval.Judge).NarrativeCloze,
			"Count the tokens of a story that are among the model's 30 likeliest"),
		a.evalEach("activation", onlyKnowSemLM, (*eval.Judge).Activation,
			"Count how often rules match an event and decide a prediction, and give λ"),
		a.evalEach("masked-event", onlySHEM, (*eval.Judge).MaskedEvent,
			"Score SHEM's writing of a window that has lost an event of a scenario"),
		a.evalInverseCloze(),
		a.evalMCNC(),
		a.evalStoryCloze(),
		a.evalReferent(),
		a.evalCOPA(),
	}
}

// evalEach returns a task that scores each document by itself.
func (a *app) evalEach(
	name string, n needs, score func(*eval.Judge, *schemas.Events) (eval.Sheet, error), short string,
) *cobra.Command {
	c := &cobra.Command{Use: name + " [INPUT...]", Short: short}
	return a.task(c, n, func(ctx context.Context, s *scorer, inputs []string) (eval.Sheet, error) {
		var total eval.Sheet
		work := func(d *schemas.Events) (eval.Sheet, error) { return score(s.Judge, d) }
		err := eachEvents(ctx, a, s.annotator, inputs, work, neverFails(total.Add))
		return total, err
	})
}

// scoreBenchmark reads a benchmark's file and scores its content. A fault in the content is given the file's name.
func scoreBenchmark(
	name string, read func(name string) (string, error), score func(content string) (eval.Sheet, error),
) (eval.Sheet, error) {
	content, err := read(name)
	if err != nil {
		return eval.Sheet{}, err
	}
	sheet, err := score(content)
	if err != nil {
		return eval.Sheet{}, fmt.Errorf("%s: %w", name, err)
	}
	return sheet, nil
}

// A cloze is a task whose questions come from a benchmark's file, or else are made from documents.
type cloze struct {
	// mark is some text that only the benchmark's file has.
	mark        string
	ofFile      func(*eval.Judge, context.Context, string) (eval.Sheet, error)
	ofDocuments func(*eval.Judge, context.Context, []*schemas.Events) (eval.Sheet, error)
}

func (c cloze) score(ctx context.Context, s *scorer, inputs []string) (eval.Sheet, error) {
	if len(inputs) == 1 && hasMark(inputs[0], c.mark) {
		return scoreBenchmark(inputs[0], input.ReadText, func(content string) (eval.Sheet, error) {
			return c.ofFile(s.Judge, ctx, content)
		})
	}
	docs, err := s.corpus(ctx, s.annotator, inputs)
	if err != nil {
		return eval.Sheet{}, err
	}
	return c.ofDocuments(s.Judge, ctx, docs)
}

// hasMark reports whether a file has a benchmark's mark, and is not JSON.
func hasMark(name, mark string) bool {
	// A pipe could not be read again.
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return false
	}
	content, _ := input.ReadText(name)
	return strings.Contains(content, mark) && !strings.HasPrefix(strings.TrimSpace(content), "{")
}

func (a *app) evalMCNC() *cobra.Command {
	c := &cobra.Command{
		Use:   "mcnc [INPUT...]",
		Short: "Score the choice of an entity's ninth event among five",
		Long:  "It needs several documents in which one entity has nine events, or one file in Weber's format.",
	}
	mcnc := cloze{mark: "\n" + eval.WeberMark, ofFile: (*eval.Judge).Weber, ofDocuments: (*eval.Judge).MCNC}
	return a.task(c, onlyKnowSemLM, mcnc.score)
}

func (a *app) evalInverseCloze() *cobra.Command {
	c := &cobra.Command{
		Use:   "inverse-cloze [INPUT...]",
		Short: "Score SHEM's choice of the five events that follow one, among six",
		Long:  "It needs six documents of six events or more, or one file in HAQAE's format.",
	}
	inverse := cloze{mark: eval.HAQAEMark, ofFile: (*eval.Judge).HAQAECloze, ofDocuments: (*eval.Judge).InverseCloze}
	return a.task(c, onlySHEM, inverse.score)
}

func (a *app) evalStoryCloze() *cobra.Command {
	var half int
	c := &cobra.Command{
		Use:   "story-cloze FILE",
		Short: "Score the choice of a story's ending, on the Story Cloze CSV file",
		Args:  cobra.ExactArgs(1),
	}
	c.Flags().IntVar(&half, "half", 0, "score only half 1 or half 2 of the stories")
	return a.task(c, onlyKnowSemLM, func(ctx context.Context, s *scorer, args []string) (eval.Sheet, error) {
		if half < 0 || half > 2 {
			return eval.Sheet{}, errors.New("--half must be 1 or 2")
		}
		return scoreBenchmark(args[0], input.ReadText, func(content string) (eval.Sheet, error) {
			return s.StoryCloze(ctx, content, half)
		})
	})
}

func (a *app) evalCOPA() *cobra.Command {
	c := &cobra.Command{
		Use:   "copa FILE",
		Short: "Score the knowledge base's counts on COPA's XML or e-CARE's JSON Lines",
		Args:  cobra.ExactArgs(1),
	}
	return a.task(c, onlyKnowSemLM, func(ctx context.Context, s *scorer, args []string) (eval.Sheet, error) {
		return scoreBenchmark(args[0], input.ReadText, func(content string) (eval.Sheet, error) {
			return s.COPA(ctx, content)
		})
	})
}

func (a *app) evalReferent() *cobra.Command {
	var split string
	c := &cobra.Command{
		Use:   "referent FILE",
		Short: "Score the prediction of who or what is mentioned next, on InScript",
		Long: `FILE is the tar archive of InScript's referent prediction data. Unless rules are
named, the sets for its ten scenarios are declared.`,
		Args: cobra.ExactArgs(1),
	}
	c.Flags().StringVar(&split, "split", "test", "dev or test")
	n := needs{kinds: onlyKnowSemLM.kinds, ruleSets: eval.Scenarios}
	return a.task(c, n, func(ctx context.Context, s *scorer, args []string) (eval.Sheet, error) {
		if err := checkSplit(split); err != nil {
			return eval.Sheet{}, err
		}
		return scoreBenchmark(args[0], input.ReadFile, func(content string) (eval.Sheet, error) {
			return s.Referent(ctx, content, split)
		})
	})
}
