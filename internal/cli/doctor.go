package cli

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/spf13/cobra"

	"ensue/abstract"
	"ensue/infer"
	"ensue/internal/model/annotator"
	"ensue/internal/model/bundled"
	"ensue/internal/model/ensemble"
	"ensue/internal/nn/device"
	"ensue/internal/nn/kernel"
	"ensue/internal/safe"
	"ensue/mine"
	"ensue/preprocess"
	"ensue/schemas"
)

const doctorName = "doctor"

func (a *app) doctorCommand() *cobra.Command {
	var models modelFlags
	c := &cobra.Command{
		Use:   doctorName + " [INPUT...]",
		Short: "List the devices, and compare a GPU with the processor",
		Long: `Doctor runs each layer and each model on both the GPU and the processor, and fails
if they differ by more than rounding. Given an input, it also counts how often
they read it alike and predict alike. Having no GPU is a failure only for the
device cuda.`,
		RunE: func(c *cobra.Command, args []string) error {
			config, err := models.settings(a)
			if err != nil {
				return err
			}
			if found, err := a.listDevices(); err != nil || a.device == device.CPU {
				return err
			} else if !found && a.device == device.CUDA {
				return device.Ready(a.device)
			} else if !found {
				return nil
			}
			if err := a.checkGPU(&models); err != nil || len(args) == 0 {
				return err
			}
			k, err := a.readKnowledge(config)
			if err != nil {
				return err
			}
			return a.countAgreement(c.Context(), &models, k, args)
		},
	}
	models.addModels(c.Flags())
	return c
}

// finding prints an object or a line.
func (a *app) finding(object map[string]any, format string, args ...any) error {
	if a.json {
		return a.printJSON(object)
	}
	return a.print(safe.Line(fmt.Sprintf(format, args...)) + "\n")
}

func (a *app) listDevices() (gpu bool, err error) {
	show := func(name string, usable bool, detail string) {
		err = errors.Join(err, a.finding(map[string]any{"device": name, "usable": usable, "detail": detail}, "%-5s %s", name, detail))
	}
	show(device.CPU, true, fmt.Sprintf("%d cores, %s kernels", runtime.GOMAXPROCS(0), kernel.Name()))
	cards, missing := device.Cards()
	if missing != nil {
		show(device.CUDA, false, "cannot be used: "+missing.Error())
	}
	for i, card := range cards {
		if i > 0 {
			card += "; not in use, as CUDA_VISIBLE_DEVICES chooses one"
		}
		show(device.CUDA, i == 0, card)
	}
	return missing == nil, err
}

func (a *app) checkGPU(models *modelFlags) error {
	reader, readerErr := bundled.Open(annotator.Kind, models.annotator, annotator.Open)
	predictors, predictorErr := ensemble.Open(models.infer.Model)
	if err := errors.Join(readerErr, predictorErr); err != nil {
		return err
	}
	failed := 0
	for _, p := range slices.Concat(device.Layers(), []device.Probe{reader.Network().Probe}, predictors.Probes()) {
		difference, err := device.Difference(p)
		if err != nil {
			return fmt.Errorf("check %s: %w", p.Name, err)
		}
		ok, verdict := difference <= p.Limit, "ok"
		if !ok {
			failed, verdict = failed+1, "WRONG"
		}
		object := map[string]any{"check": p.Name, "difference": difference, "limit": p.Limit, "ok": ok}
		if err := a.finding(object, "  %-22s differs by %7.3f%%, and may by %4.1f%%  %s", p.Name, 100*difference, 100*p.Limit, verdict); err != nil {
			return err
		}
	}
	if failed > 0 {
		return fmt.Errorf("%d of the checks failed; use --device cpu on this machine", failed)
	}
	return nil
}

// A vote says whether the two devices gave the same for one item of a measure.
type vote struct {
	measure string
	same    bool
}

var agreements = []struct{ measure, what string }{
	{"tokens", "tokens have the same lemma, tag and head"},
	{"events", "documents have the same events"},
	{"next", "documents have the same top next event, given the same events"},
	{"missing", "documents have the same top missing event, given the same events"},
}

func (a *app) countAgreement(ctx context.Context, models *modelFlags, k *mine.Knowledge, inputs []string) error {
	in, err := a.openInput(inputs)
	if err != nil {
		return err
	}
	both := twins{knowledge: k}
	for i, name := range []string{device.CPU, device.CUDA} {
		var readerErr, predictorErr error
		both.readers[i], readerErr = preprocess.OpenOn(name, models.annotator)
		both.predictors[i], predictorErr = infer.OpenOn(name, models.infer.Model)
		if err := errors.Join(readerErr, predictorErr); err != nil {
			return err
		}
	}
	items, same := map[string]int{}, map[string]int{}
	a.device = device.CUDA
	err = each(ctx, a, in, nil, both.compare, func(votes []vote) error {
		for _, v := range votes {
			if items[v.measure]++; v.same {
				same[v.measure]++
			}
		}
		return nil
	})
	if n := device.Fallbacks(); err == nil && n > 0 {
		return fmt.Errorf("the GPU failed to do %d calls, so there is nothing to compare", n)
	}
	for _, m := range agreements {
		if n := items[m.measure]; n > 0 && err == nil {
			share := float64(same[m.measure]) / float64(n)
			err = a.finding(map[string]any{"agreement": m.measure, "items": n, "same": share}, "  %6.2f%% of %d %s", 100*share, n, m.what)
		}
	}
	return err
}

// twins has each model on the processor and then on the GPU.
type twins struct {
	readers    [2]*preprocess.Annotator
	predictors [2]*infer.Predictor
	knowledge  *mine.Knowledge
}

func (t twins) compare(r record) (votes []vote, err error) {
	if r.Annotation != nil {
		r.Document = &r.Annotation.Document
	}
	if r.Events == nil {
		if r.Events, votes, err = t.read(r.Document); err != nil {
			return nil, err
		}
	}
	var p [2]*schemas.Prediction
	for i, predictor := range t.predictors {
		if p[i], err = predictor.Predict(r.Events, t.knowledge, infer.Options{}); err != nil {
			return nil, err
		}
	}
	if len(p[0].Next) > 0 {
		votes = append(votes, vote{"next", len(p[1].Next) > 0 && p[0].Next[0].Lemma == p[1].Next[0].Lemma})
	}
	if len(p[0].Missing) > 0 {
		votes = append(votes, vote{"missing", len(p[1].Missing) > 0 && p[0].Missing[0].Lemma == p[1].Missing[0].Lemma})
	}
	return votes, nil
}

// read returns the processor's events.
func (t twins) read(d *schemas.Document) (_ *schemas.Events, votes []vote, err error) {
	var read [2]*schemas.Annotation
	var events [2]*schemas.Events
	var told [2]string
	for i, reader := range t.readers {
		if read[i], err = reader.Annotate(d); err != nil {
			return nil, nil, err
		}
		if events[i], err = abstract.Events(read[i]); err != nil {
			return nil, nil, err
		}
		for _, e := range events[i].Events {
			told[i] += e.FES + " "
		}
	}
	for n, s := range read[0].Sentences {
		for i, want := range s.Tokens {
			got := read[1].Sentences[n].Tokens[i]
			votes = append(votes, vote{"tokens", got.Lemma == want.Lemma && got.UPOS == want.UPOS && got.Head == want.Head})
		}
	}
	return events[0], append(votes, vote{"events", told[0] == told[1]}), nil
}
