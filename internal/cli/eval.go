package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ensue/infer"
	"ensue/internal/device"
	"ensue/internal/eval"
	"ensue/internal/gold"
	"ensue/internal/model/annotator"
	"ensue/internal/model/bundled"
	"ensue/internal/model/knowsemlm"
	"ensue/internal/nn"
	"ensue/internal/score"
	"ensue/mine"
	"ensue/schemas"
)

// A result is one line of scores. The first measure is the headline.
type result struct {
	task, layer, data, model string
	items                    int
	measures                 []score.Measure
	baselines                map[string][]score.Measure
}

func (a *app) showResult(r result) error {
	if a.json {
		fields := func(measures []score.Measure) map[string]any {
			out := map[string]any{}
			for _, m := range measures {
				out[m.Name] = math.Round(m.Value*1e4) / 1e4
			}
			return out
		}
		out, baselines := fields(r.measures), map[string]any{}
		for name, measures := range r.baselines {
			baselines[name] = fields(measures)
		}
		if out["task"], out["model"], out["items"], out["baselines"] = r.task, r.model, r.items, baselines; r.layer != "" {
			out["layer"], out["data"] = r.layer, r.data
		}
		return a.printJSON(out)
	}
	text := strings.Join(strings.Fields(fmt.Sprintf("%s %s: %d items, %s %s", r.task, r.layer, r.items, r.data, r.model)), " ") + "\n"
	for _, m := range r.measures {
		text += fmt.Sprintf("  %-18s %8.4f", m.Name, m.Value)
		for _, name := range slices.Sorted(maps.Keys(r.baselines)) {
			if i := slices.IndexFunc(r.baselines[name], func(b score.Measure) bool { return b.Name == m.Name }); i >= 0 {
				text += fmt.Sprintf("   %s %.4f", name, r.baselines[name][i].Value)
			}
		}
		text += "\n"
	}
	return a.print(strings.Replace(text, " :", ":", 1))
}

func (a *app) evalCommand() *cobra.Command {
	return group("eval", "Score a model beside its baselines", a.evalAnnotator(),
		a.evalEvents(eval.Next, "Score the next events, on documents cut after a sentence"),
		a.evalEvents(eval.Missing, "Score the missing events, on documents that have lost a sentence"),
		a.evalEvents(perplexityTask, "Score the model's prediction of each token of a story"))
}

func (a *app) evalAnnotator() *cobra.Command {
	var path, split string
	c := &cobra.Command{
		Use:   "annotator FOLDER",
		Short: "Score each layer of the annotator on a folder of gold corpora",
		Args:  cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if split != "dev" && split != "test" {
				return fmt.Errorf("there is no split %q; choose dev or test", split)
			}
			results, err := a.scoreAnnotator(path, args[0], split)
			for _, r := range results {
				err = errors.Join(err, a.showResult(r))
			}
			return err
		},
	}
	c.Flags().StringVar(&path, "model", "", "an annotator's `file`, in place of the bundled one")
	c.Flags().StringVar(&split, "split", "test", "dev or test")
	return c
}

func (a *app) scoreAnnotator(path, dir, split string) (results []result, err error) {
	m, err := bundled.Open(annotator.Kind, path, annotator.Open)
	if err != nil {
		return nil, err
	}
	if _, err := a.settings(); err != nil {
		return nil, err
	}
	queue, err := device.NewQueue(a.device, m.Network())
	if err != nil {
		return nil, err
	}
	defer a.endBar()
	layers, err := score.Annotator(queue, &gold.Dir{Path: dir}, split, func(done, all int) { a.progress("layers", done, all) })
	for _, l := range layers {
		results = append(results, result{"annotator", l.Name, l.Data, m.Name, l.Items, l.Model, map[string][]score.Measure{"lookup": l.Baseline}})
	}
	return results, err
}

const perplexityTask = "perplexity"

func (a *app) evalEvents(task, short string) *cobra.Command {
	var models modelFlags
	var cuts int
	c := &cobra.Command{
		Use: task + " [INPUT...]", Short: short,
		RunE: func(c *cobra.Command, args []string) error {
			config, err := models.settings(a)
			if err != nil {
				return err
			}
			s := scorer{app: a, annotator: models.annotator, model: models.infer.Model, cuts: cuts}
			if s.knowledge, err = a.readKnowledge(config); err != nil {
				return err
			}
			r, err := s.score(c.Context(), task, args)
			if err != nil {
				return err
			}
			return a.showResult(r)
		},
	}
	if models.addModels(c.Flags()); task != perplexityTask {
		c.Flags().IntVar(&cuts, "cuts", 2, "how many sentences of each document to predict")
	}
	return c
}

// A scorer scores a model of events.
type scorer struct {
	*app
	annotator, model string
	knowledge        *mine.Knowledge
	cuts             int
}

var errNothingToScore = errors.New("there is nothing to score; give documents of three sentences or more")

func (s scorer) score(ctx context.Context, task string, inputs []string) (r result, err error) {
	m, err := bundled.Open(knowsemlm.Kind, s.model, knowsemlm.Open)
	if err != nil {
		return r, err
	}
	if task == perplexityTask {
		return s.perplexity(ctx, m, inputs)
	}
	p, modelErr := infer.OpenOn(s.device, s.model)
	read, annotatorErr := s.lazyAnnotator(s.annotator)
	in, inputErr := s.openInput(inputs)
	if err := cmp.Or(modelErr, annotatorErr, inputErr); err != nil {
		return r, err
	}
	var t eval.Tally
	err = each(ctx, s.app, in, nil, func(r record) (sum eval.Tally, err error) {
		if r.Annotation != nil {
			r.Document = &r.Annotation.Document
		} else if r.Document == nil {
			return sum, errNoText
		}
		cases, err := eval.Cases(task, r.Document, s.cuts, read.document)
		for _, c := range cases {
			one, scoreErr := eval.Score(task, c, p, s.knowledge, m.Counts)
			sum.Add(one)
			err = errors.Join(err, scoreErr)
		}
		return sum, err
	}, func(sum eval.Tally) error { t.Add(sum); return nil })
	if err == nil && t.Wanted == 0 {
		err = errNothingToScore
	}
	share := func(name string, n float64, of int) score.Measure {
		return score.Measure{Name: name, Value: n / float64(max(of, 1))}
	}
	recall := func(hits int) []score.Measure {
		return []score.Measure{share("fresh_recall_at_10", float64(hits), t.Wanted)}
	}
	r = result{
		task: task, model: m.Name, items: t.Wanted,
		measures:  append(recall(t.Hits), share("mean_probability", t.Expected, t.Listed), share("hit_rate", float64(t.Hits), t.Listed)),
		baselines: map[string][]score.Measure{"frequency": recall(t.Frequency), "counting": recall(t.Counting)},
	}
	if task == eval.Missing {
		r.measures, r.baselines["random"] = append(r.measures, share("gap_accuracy", float64(t.Placed), t.Hits)), []score.Measure{share("gap_accuracy", t.ByChance, t.Hits)}
	}
	return r, err
}

func (s scorer) perplexity(ctx context.Context, m *knowsemlm.Model, inputs []string) (result, error) {
	type surprise struct {
		story          *knowsemlm.Story
		tokens         int
		model, unigram float64
	}
	queue, err := device.NewQueue(s.device, device.Network[*surprise]{
		Probe: m.Network().Probe, Cost: func(one *surprise) int { return one.story.Len() },
		Run: func(g *nn.Graph, all ...*surprise) {
			for _, one := range all {
				g.Reset()
				one.tokens, one.model, one.unigram = m.Surprise(g, one.story)
			}
		},
	})
	if err != nil {
		return result{}, err
	}
	var sum surprise
	err = eachEvents(ctx, s.app, s.annotator, inputs, func(d *schemas.Events) (out surprise, err error) {
		advice, err := s.knowledge.Consult(d)
		if err == nil && len(d.Sentences) > 0 {
			out.story = m.Read(d, 0, min(len(d.Sentences), knowsemlm.MostSentences), advice.Effects, advice.Causes)
			queue.Do(&out)
		}
		return out, err
	}, func(one surprise) error {
		sum = surprise{nil, sum.tokens + one.tokens, sum.model + one.model, sum.unigram + one.unigram}
		return nil
	})
	if err == nil && sum.tokens == 0 {
		err = errNothingToScore
	}
	of := func(loss float64) []score.Measure {
		return []score.Measure{{Name: "perplexity", Value: math.Exp(loss / float64(sum.tokens))}}
	}
	return result{task: perplexityTask, model: m.Name, items: sum.tokens, measures: of(sum.model), baselines: map[string][]score.Measure{"frequency": of(sum.unigram)}}, err
}
