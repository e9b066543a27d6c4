package eval

import (
	"math"
	"slices"

	"github.com/tphakala/simd/f32"

	"ensue/internal/model/knowsemlm"
	"ensue/schemas"
)

// tokens calls f with each token of a document, and each system's probabilities for it.
func (j *Judge) tokens(d *schemas.Events, f func(system string, chances []float32, unit int)) error {
	story, outlooks, err := j.outlooks(d)
	n := len(j.Units)
	uniform, frequency, counting := slices.Repeat([]float32{1 / float32(n)}, n), make([]float32, n), make([]float32, n)
	for unit := range frequency {
		frequency[unit] = float32(j.Frequency(unit))
	}
	copy(counting, frequency)
	context := j.Counts.Context()
	for _, o := range outlooks {
		unit := story.Unit(o.Token + 1)
		f(Model, o.Units, unit)
		f(Chance, uniform, unit)
		f(Frequency, frequency, unit)
		f(Counting, counting, unit)
		if lemma := j.Units[unit].Lemma; lemma != "" {
			context.Add(lemma)
			for i, u := range j.Units {
				counting[i] = frequency[i] * float32(context.Lift(u.Lemma))
			}
			f32.Scale(counting, counting, 1/f32.Sum(counting))
		}
	}
	return err
}

// outlooks returns the start of a document as a story, and the outlook before each of its tokens.
func (j *Judge) outlooks(d *schemas.Events) (*knowsemlm.Story, []knowsemlm.Outlook, error) {
	story, err := j.story(d, min(len(d.Sentences), knowsemlm.MostSentences))
	if err != nil || story.Len() == 1 {
		return nil, nil, err
	}
	outlooks := make([]knowsemlm.Outlook, story.Len()-1)
	for i := range outlooks {
		outlooks[i].Token = i
	}
	return story, j.look(story, outlooks...), nil
}

// Perplexity scores each predicate, marker and sentence end of a document, given those
// before it, for KnowSemLM. For SHEM it scores each word of each window.
func (j *Judge) Perplexity(d *schemas.Events) (s Sheet, err error) {
	if j.Scored.KnowSemLM != nil {
		err = j.tokens(d, func(system string, chances []float32, unit int) {
			s.put(system, perplexity, -math.Log(float64(chances[unit])), 1)
		})
	}
	if j.Scored.SHEM != nil && err == nil {
		j.windowPerplexity(&s, d)
	}
	return s, err
}

// NarrativeCloze counts the tokens that are among the 30 likeliest, and the events that are among the 30 likeliest events.
func (j *Judge) NarrativeCloze(d *schemas.Events) (s Sheet, err error) {
	err = j.tokens(d, func(system string, chances []float32, unit int) {
		// Each has the counts of all units, and of events.
		var better, tied [2]float64
		for i, p := range chances {
			if event := one(j.Units[i].Lemma != ""); p > chances[unit] {
				better[0], better[1] = better[0]+1, better[1]+event
			} else if p == chances[unit] {
				tied[0], tied[1] = tied[0]+1, tied[1]+event
			}
		}
		// An event too rare for the vocabulary is a miss.
		within := func(i int) float64 {
			return one(unit != knowsemlm.Unknown) * min(1, max(0, 30-better[i])/max(tied[i], 1))
		}
		if s.put(system, "recall_at_30", within(0), 1); unit == knowsemlm.Unknown || j.Units[unit].Lemma != "" {
			s.put(system, "event_recall_at_30", within(1), 1)
		}
	})
	return s, err
}

// Activation gives the statistics of the paper's Table 5: how many events match
// the cause of a rule, before how many the rules give most of the likeliest
// event's probability, and the mean λ where any rule applies.
func (j *Judge) Activation(d *schemas.Events) (s Sheet, err error) {
	advice, err := j.knowledge.Consult(d)
	if err != nil {
		return s, err
	}
	story, outlooks, err := j.outlooks(d)
	for i, e := range d.Events {
		if err != nil || e.Sentence >= knowsemlm.MostSentences {
			break
		}
		o, best := &outlooks[story.Token(i)-1], knowsemlm.Unknown
		for unit, p := range o.Units {
			if j.Units[unit].Lemma != "" && (best == knowsemlm.Unknown || p > o.Units[best]) {
				best = unit
			}
		}
		s.put(Model, "match", one(len(advice.Effects[i]) > 0), 1)
		s.put(Model, "activation", one(2*o.Ruled[j.Units[best].Name] > o.Units[best]), 1)
		s.put(Model, "lambda", float64(o.Lambda), one(len(o.Ruled) > 0))
	}
	return s, err
}
