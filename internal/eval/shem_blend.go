package eval

import (
	"cmp"
	"errors"
	"math"

	"ensue/internal/lang/lexicon"
	"ensue/internal/model/bundle"
	"ensue/internal/model/bundled"
	"ensue/internal/model/shem"
	"ensue/internal/nn"
	"ensue/schemas"
)

// A BlendFitter fits the weights by which a SHEM advises a KnowSemLM, and ranks alone, on held-out documents.
type BlendFitter struct {
	bundle *bundle.Bundle
	model  *shem.Model
	wagers shem.Wagers
}

// Wagers are what a blend is fitted on: the lemmas that the models shortlist, and whether each came true.
type Wagers = shem.Wagers

// OpenBlendFitter reads the SHEM to fit, from a file or by the name of the bundled model.
func OpenBlendFitter(name string) (*BlendFitter, error) {
	b, err := bundled.Read(name, shem.Kind)
	if err != nil {
		return nil, err
	}
	m, err := shem.Open(b)
	if err != nil {
		return nil, err
	}
	return &BlendFitter{bundle: b, model: m}, nil
}

// Wagers returns the wagers of a document that is cut in up to n places for each list. The judge's model is the
// ranker that the SHEM is to advise. It is safe for concurrent use.
func (f *BlendFitter) Wagers(j *Judge, d *schemas.Document, n int) (Wagers, error) {
	var w Wagers
	g := nn.NewGraph(nn.CPU{})
	for list, cut := range [...]Cut{shem.Next: Next, shem.Missing: Missing} {
		riddles, err := cut.riddles(d, n, j.readDocuments)
		if err != nil {
			return Wagers{}, err
		}
		for _, r := range riddles {
			forecast := f.model.Forecast(r.given, lexicon.Stale(r.given), false)
			if forecast == nil {
				continue
			}
			f.model.Predict(g, &shem.Request{Forecast: forecast})
			ranked, err := j.predict(r.given, shem.Shortlist)
			if err != nil {
				return Wagers{}, err
			}
			wager := func(lemma string, rate float64) shem.Wager {
				return shem.Wager{Clues: forecast.Clues(list, lemma, rate), Won: r.want[lemma] != nil}
			}
			for _, e := range cut.list(ranked) {
				// This undoes model.InSentence.
				if rate := -math.Log1p(-e.Probability); rate > 0 {
					w.Paired[list] = append(w.Paired[list], wager(e.Lemma, rate))
				}
			}
			for _, lemma := range forecast.Best(list, shem.Shortlist, 0) {
				w.Alone[list] = append(w.Alone[list], wager(lemma, forecast.Chance(list, lemma)))
			}
		}
	}
	return w, nil
}

// Add keeps a document's wagers for Fit. It is for one goroutine.
func (f *BlendFitter) Add(w Wagers) { f.wagers.Add(w) }

// Fit returns the file of a copy of the SHEM that has the fitted weights. The command and the data of addition are
// appended to the model's card, and its licence, if it has one, replaces the card's.
func (f *BlendFitter) Fit(addition bundle.Card) ([]byte, error) {
	if len(f.wagers.Alone[shem.Missing]) == 0 {
		return nil, errors.New("there is nothing to fit on; give documents of three sentences or more")
	}
	meta := f.model.Meta
	meta.Blend = f.wagers.Fit()
	card := f.bundle.Card
	card.Command += " && " + addition.Command
	card.Licence = cmp.Or(addition.Licence, card.Licence)
	card.Data = append(card.Data, addition.Data...)
	return bundle.Encode(shem.Kind, card, meta, f.bundle.Tensors)
}
