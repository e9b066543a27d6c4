package eval

import (
	"errors"
	"fmt"
	"slices"

	"ensue/abstract"
	"ensue/infer"
	"ensue/internal/model"
	"ensue/internal/model/annotator"
	"ensue/internal/model/bundled"
	"ensue/internal/nn/device"
	"ensue/mine"
	"ensue/preprocess"
	"ensue/schemas"
)

// A Check says how far the GPU's results are from the processor's, for one layer or model.
type Check struct {
	Name string
	// Difference is a share of the processor's results. Limit is the most that rounding explains.
	Difference, Limit float64
}

// OK reports whether rounding explains the difference.
func (c Check) OK() bool { return c.Difference <= c.Limit }

// CheckGPU runs each layer, an annotator and some models of events on both the GPU and the processor. It passes each
// check to report as soon as it is done, and stops if report fails.
func CheckGPU(annotatorPath, modelNames string, report func(Check) error) error {
	// Both faults are reported together.
	reader, readerErr := bundled.Open(annotator.Kind, annotatorPath, annotator.Open)
	models, modelsErr := model.Open(modelNames)
	if err := errors.Join(readerErr, modelsErr); err != nil {
		return err
	}
	probes := slices.Concat(device.Layers(), []device.Probe{reader.Network().Probe})
	for _, m := range models {
		probes = append(probes, m.Info().Probe)
	}
	for _, p := range probes {
		difference, err := device.Difference(p)
		if err != nil {
			return fmt.Errorf("check %s: %w", p.Name, err)
		}
		if err := report(Check{Name: p.Name, Difference: difference, Limit: p.Limit}); err != nil {
			return err
		}
	}
	return nil
}

// A Tally counts some items, and how many of them both devices gave the same result for.
type Tally struct{ Items, Same int }

func (t *Tally) count(same bool) {
	t.Items++
	if same {
		t.Same++
	}
}

func (t *Tally) add(other Tally) {
	t.Items += other.Items
	t.Same += other.Same
}

// An Agreement says how often the GPU and the processor read alike and predict alike.
type Agreement struct {
	// Tokens compares the lemma, tag and head of each token.
	Tokens Tally
	// Events compares the events of each document.
	Events Tally
	// Next and Missing compare the top of each list, when both devices are given the processor's events.
	Next, Missing Tally
}

// Add adds the agreement on more documents.
func (a *Agreement) Add(other Agreement) {
	a.Tokens.add(other.Tokens)
	a.Events.add(other.Events)
	a.Next.add(other.Next)
	a.Missing.add(other.Missing)
}

// Twins has the same models on the processor and on the GPU. It is safe for concurrent use.
type Twins struct {
	cpu, gpu  twin
	knowledge *mine.Knowledge
}

type twin struct {
	annotator *preprocess.Annotator
	predictor *infer.Predictor
}

// OpenTwins opens an annotator and some models of events on both devices.
func OpenTwins(annotatorPath, modelNames string, k *mine.Knowledge) (*Twins, error) {
	cpu, err := openTwin(device.CPU, annotatorPath, modelNames)
	if err != nil {
		return nil, err
	}
	gpu, err := openTwin(device.CUDA, annotatorPath, modelNames)
	if err != nil {
		return nil, err
	}
	return &Twins{cpu: cpu, gpu: gpu, knowledge: k}, nil
}

func openTwin(where, annotatorPath, modelNames string) (twin, error) {
	reader, err := preprocess.OpenOn(where, annotatorPath)
	if err != nil {
		return twin{}, err
	}
	predictor, err := infer.OpenOn(where, modelNames)
	if err != nil {
		return twin{}, err
	}
	return twin{annotator: reader, predictor: predictor}, nil
}

func (t twin) read(d *schemas.Document) (*schemas.Annotation, *schemas.Events, error) {
	annotation, err := t.annotator.Annotate(d)
	if err != nil {
		return nil, nil, err
	}
	events, err := abstract.Events(annotation)
	return annotation, events, err
}

// CompareText compares how the devices read a document, and what they predict from the processor's events.
func (t *Twins) CompareText(d *schemas.Document) (Agreement, error) {
	want, wantEvents, err := t.cpu.read(d)
	if err != nil {
		return Agreement{}, err
	}
	got, gotEvents, err := t.gpu.read(d)
	if err != nil {
		return Agreement{}, err
	}
	a, err := t.CompareEvents(wantEvents)
	if err != nil {
		return Agreement{}, err
	}
	for n, sentence := range want.Sentences {
		for i, w := range sentence.Tokens {
			g := got.Sentences[n].Tokens[i]
			a.Tokens.count(g.Lemma == w.Lemma && g.UPOS == w.UPOS && g.Head == w.Head)
		}
	}
	sameEvent := func(w, g schemas.Event) bool { return w.FES == g.FES }
	a.Events.count(slices.EqualFunc(wantEvents.Events, gotEvents.Events, sameEvent))
	return a, nil
}

// CompareEvents compares what the devices predict from the same events.
func (t *Twins) CompareEvents(d *schemas.Events) (Agreement, error) {
	want, err := t.cpu.predictor.Predict(d, t.knowledge, infer.Options{})
	if err != nil {
		return Agreement{}, err
	}
	got, err := t.gpu.predictor.Predict(d, t.knowledge, infer.Options{})
	if err != nil {
		return Agreement{}, err
	}
	var a Agreement
	if len(want.Next) > 0 {
		a.Next.count(len(got.Next) > 0 && got.Next[0].Lemma == want.Next[0].Lemma)
	}
	if len(want.Missing) > 0 {
		a.Missing.count(len(got.Missing) > 0 && got.Missing[0].Lemma == want.Missing[0].Lemma)
	}
	return a, nil
}

// Check reports whether the comparison is void, because the processor did some of the GPU's work.
func (t *Twins) Check() error {
	if n := device.Fallbacks(); n > 0 {
		return fmt.Errorf("the GPU failed to do %d calls, so there is nothing to compare", n)
	}
	return nil
}
