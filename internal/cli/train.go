package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"ensue/internal/engine"
	"ensue/internal/eval"
	"ensue/internal/sys"
	"ensue/mine"
	"ensue/schemas"
	"ensue/train"
)

// trainer completes a command that makes a bundle with f.
func (a *app) trainer(c *cobra.Command, o *train.Options, f func(ctx context.Context, args []string) ([]byte, error)) *cobra.Command {
	var out string
	c.Flags().StringVarP(&out, "out", "o", c.Name()+".model", "the `file` to write")
	c.Flags().StringVar(&o.Licence, "licence", "", "the licence, for the model's card")
	c.Flags().StringArrayVar(&o.Credits, "credit", nil, "a source of the data, for the model's card")
	c.RunE = func(c *cobra.Command, args []string) error {
		// Better to fail now than after an hour.
		if info, err := os.Stat(filepath.Dir(out)); err != nil || !info.IsDir() || sys.Exists(out+"/.") {
			return fmt.Errorf("cannot write %s; name a file in a folder that exists with --out", out)
		}
		o.Command = "ensue"
		for _, arg := range a.Args {
			if strings.ContainsAny(arg, " \"'()") {
				arg = strconv.Quote(arg)
			}
			o.Command += " " + arg
		}
		o.Progress = a.trainingProgress
		file, err := f(c.Context(), args)
		if a.endBar(); err != nil {
			return err
		}
		if err := sys.WriteFile(out, func(w io.Writer) error { _, err := w.Write(file); return err }); err != nil {
			return err
		}
		m, err := listFile(out, file, nil)
		if err != nil {
			return err
		}
		return a.showCard(m)
	}
	return c
}

func addFitFlags(c *cobra.Command, o *train.Options, epochs *float64, defaultEpochs float64) {
	c.Flags().Float64Var(epochs, "epochs", defaultEpochs, "passes over the data")
	c.Flags().Float64Var(&o.Rate, "rate", 0, "the highest learning rate; zero is the model's own")
	c.Flags().Uint64Var(&o.Seed, "seed", 1, "the seed of all randomness")
	c.Flags().StringVar(&o.Checkpoint, "checkpoint", "", "a `file` to save progress in, and to resume from")
}

// scoreWith returns a train.Options.Score that lets f read the bundle from a file.
func (a *app) scoreWith(f func(path string) ([]result, error)) func([]byte) (map[string]float64, error) {
	return func(file []byte) (map[string]float64, error) {
		a.endBar()
		dir, err := os.MkdirTemp("", "ensue")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(dir)
		if err := os.WriteFile(filepath.Join(dir, "model"), file, 0o600); err != nil {
			return nil, err
		}
		results, err := f(filepath.Join(dir, "model"))
		scores := map[string]float64{}
		for _, r := range results {
			for _, f := range r.figures {
				if f.Measure == r.figures[0].Measure {
					scores[strings.TrimSuffix(strings.TrimSpace(r.task+" "+r.layer)+" "+f.Measure+", "+f.System, ", ")] = f.Value
				}
			}
		}
		return scores, err
	}
}

func (a *app) trainAnnotator() *cobra.Command {
	var o train.AnnotatorOptions
	c := &cobra.Command{Use: "annotator FOLDER", Short: "Fine-tune an encoder on a folder of gold corpora", Args: cobra.ExactArgs(1)}
	addFitFlags(c, &o.Options, &o.Epochs, 7)
	c.Flags().StringVar(&o.Encoder, "encoder", "", "a `folder` with the config.json, vocab.txt and model.safetensors of an uncased BERT")
	c.Flags().IntVar(&o.Layers, "layers", 4, "how many of the encoder's layers to keep; zero keeps all")
	c.Flags().StringVar(&o.From, "from", "", "an annotator's `file` to go on from, in place of --encoder; \"annotator\" is the bundled one")
	c.Flags().IntVar(&o.Inner, "inner", 0, "how many units each feed-forward layer keeps; zero keeps all")
	c.Flags().StringVar(&o.Names, "names", "", "a `file` of sentences with model-labelled names, from tools/label_names.py")
	c.Flags().IntVar(&o.Generation, "generation", 1, "orders annotators: the records of a higher one replace those of a lower")
	return a.trainer(c, &o.Options, func(ctx context.Context, args []string) ([]byte, error) {
		if o.Gold = args[0]; (o.Encoder == "") == (o.From == "") {
			return nil, errors.New("name either the folder of a pretrained encoder, such as all-MiniLM-L6-v2, with --encoder, or an annotator with --from")
		}
		o.Score = a.scoreWith(func(path string) ([]result, error) { return a.scoreAnnotator(path, o.Gold, "dev") })
		return train.Annotator(ctx, o)
	})
}

// stream yields the events of some inputs, or else of a log that the user named, and then any error.
func (a *app) stream(ctx context.Context, annotator string, inputs []string) iter.Seq2[*schemas.Events, error] {
	return func(yield func(*schemas.Events, error) bool) {
		stopped := false
		emit := func(d *schemas.Events) error {
			if stopped = stopped || !yield(d, nil); stopped {
				return context.Canceled
			}
			return nil
		}
		var err error
		if len(inputs) > 0 || a.data == "" && len(a.brokers) == 0 {
			err = eachEvents(ctx, a, annotator, inputs, func(d *schemas.Events) (*schemas.Events, error) { return d, nil }, emit)
		} else {
			err = a.withTopics(ctx, func(p *engine.Pipeline) error {
				docs, err := p.Archive().Latest(ctx, 0)
				for i := 0; i < len(docs) && err == nil; i++ {
					err = emit(docs[i])
				}
				return err
			})
		}
		if err != nil && !stopped {
			yield(nil, err)
		}
	}
}

// corpus returns the events of some inputs.
func (a *app) corpus(ctx context.Context, annotator string, inputs []string) (docs []*schemas.Events, err error) {
	for d, err := range a.stream(ctx, annotator, inputs) {
		if err != nil {
			return nil, err
		}
		docs = append(docs, d)
	}
	return docs, nil
}

const corpusNote = `An input holds documents, or the output of "ensue events --json", which saves reading
them again. With no input, --data or --brokers names a pipeline whose events are read.`

func (a *app) trainKnowledge() *cobra.Command {
	var o train.Options
	var models modelFlags
	c := &cobra.Command{Use: "knowledge [INPUT...]", Short: "Mine a base for the knowledge base to start from", Long: corpusNote}
	models.addAnnotator(c.Flags(), "annotator")
	return a.trainer(c, &o, func(ctx context.Context, args []string) ([]byte, error) {
		if _, err := models.settings(a); err != nil {
			return nil, err
		}
		return train.Knowledge(a.stream(ctx, models.annotator, args), o)
	})
}

func (a *app) trainKnowSemLM() *cobra.Command {
	var o train.KnowSemLMOptions
	var models modelFlags
	var background, dev []string
	c := &cobra.Command{
		Use: "knowsemlm [INPUT...]", Short: "Train a model of events on news",
		Long: corpusNote + "\nWith --knowledge none the model is the FES-RNNLM.",
	}
	addFitFlags(c, &o.Options, &o.Epochs, 5)
	models.addAnnotator(c.Flags(), "annotator")
	models.addKnowledge(c.Flags())
	addBackground(c, &background)
	c.Flags().StringArrayVar(&dev, "dev", nil, "an `input` of held-out documents, to score the model on for its card")
	c.Flags().BoolVar(&o.Paper, "paper", false, "train the paper's network, which reads only events")
	c.Flags().BoolVar(&o.Bilinear, "bilinear", false, "train the log-bilinear FES-LM, a baseline with no LSTM")
	c.Flags().StringVar(&o.Init, "init", "", "a model's `file` to fine-tune; \"knowsemlm\" is the bundled one")
	c.Flags().IntVar(&o.Width, "width", 0, "the size of an event's vector (default 128, or 200 with --paper)")
	c.Flags().IntVar(&o.State, "state", 0, "the size of the LSTM (default 128, or 64 with --paper)")
	c.Flags().IntVar(&o.MinCount, "min-count", 20, "how often a predicate or a word must occur to be learnt")
	return a.trainer(c, &o.Options, func(ctx context.Context, args []string) ([]byte, error) {
		config, err := models.settings(a)
		if err != nil {
			return nil, err
		}
		k, err := mine.Load(config.Knowledge, config.Rules...)
		if err != nil {
			return nil, err
		} else if config.Knowledge != "none" || len(config.Rules) > 0 {
			o.Knowledge = k
		}
		if len(dev) > 0 {
			if _, err := a.openInput(dev); err != nil {
				return nil, err
			}
			o.Score = a.scoreWith(func(path string) ([]result, error) {
				s, err := a.scorer(models.annotator, path, k)
				results := []result{eval.Next: {task: "next"}, eval.Missing: {task: "missing"}}
				for cut := 0; cut < len(results) && err == nil; cut++ {
					sheet, scoreErr := s.recall(ctx, eval.Cut(cut), 1, dev)
					results[cut], err = s.result(results[cut].task, sheet, scoreErr)
				}
				return results, err
			})
		}
		if o.News, err = a.corpus(ctx, models.annotator, args); err == nil && len(background) > 0 {
			o.Background, err = a.corpus(ctx, models.annotator, background)
		}
		if err != nil {
			return nil, err
		}
		return train.KnowSemLM(ctx, o)
	})
}
