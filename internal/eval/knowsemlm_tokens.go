package eval

import (
	"math"
	"slices"

	"github.com/tphakala/simd/f32"

	"ensue/internal/model/knowsemlm"
	"ensue/schemas"
)

// eachToken calls score for each token of a document and each system. Chances has the system's probability of every
// unit at that place, and unit is the unit that came.
func (j *Judge) eachToken(d *schemas.Events, score func(system string, chances []float32, unit int)) error {
	story, outlooks, err := j.tokenOutlooks(d)
	if err != nil {
		return err
	}
	units := j.lm.Units
	uniform := slices.Repeat([]float32{1 / float32(len(units))}, len(units))
	frequency := make([]float32, len(units))
	for unit := range frequency {
		frequency[unit] = float32(j.lm.Frequency(unit))
	}
	counting := slices.Clone(frequency)
	context := j.lm.Counts.Context()
	for _, o := range outlooks {
		unit := story.Unit(o.Token + 1)
		score(Model, o.Units, unit)
		score(Chance, uniform, unit)
		score(Frequency, frequency, unit)
		score(Counting, counting, unit)
		if !j.isEvent(unit) {
			continue
		}
		context.Add(units[unit].Lemma)
		for i, u := range units {
			counting[i] = frequency[i] * float32(context.Lift(u.Lemma))
		}
		f32.Scale(counting, counting, 1/f32.Sum(counting))
	}
	return nil
}

// isEvent reports whether a unit is an event of the vocabulary, and not a marker, a sentence end or a rare event.
func (j *Judge) isEvent(unit int) bool { return j.lm.Units[unit].Lemma != "" }

// tokenOutlooks returns the start of a document as a story, and the outlook before each of its tokens.
func (j *Judge) tokenOutlooks(d *schemas.Events) (*knowsemlm.Story, []knowsemlm.Outlook, error) {
	story, err := j.storyBefore(d, min(len(d.Sentences), knowsemlm.MostSentences), j.knowledge)
	if err != nil {
		return nil, nil, err
	}
	outlooks := make([]knowsemlm.Outlook, story.Len()-1)
	if len(outlooks) == 0 {
		return story, nil, nil
	}
	for i := range outlooks {
		outlooks[i].Token = i
	}
	return story, j.look(story, outlooks...), nil
}

func (j *Judge) tokenPerplexity(s *Sheet, d *schemas.Events) error {
	return j.eachToken(d, func(system string, chances []float32, unit int) {
		s.put(system, perplexity, -math.Log(float64(chances[unit])), 1)
	})
}

// A standing counts the units that are likelier than the true unit, and the units that tie with it.
type standing struct{ better, tied float64 }

func (s *standing) count(chance, trueChance float32) {
	switch {
	case chance > trueChance:
		s.better++
	case chance == trueChance:
		s.tied++
	}
}

// within returns the probability that the true unit is among the n likeliest, if ties are broken at random.
func (s standing) within(n float64) float64 { return min(1, max(0, n-s.better)/max(s.tied, 1)) }

// NarrativeCloze counts the tokens that are among the 30 likeliest tokens, and the events that are among the 30
// likeliest events.
func (j *Judge) NarrativeCloze(d *schemas.Events) (Sheet, error) {
	const top = 30
	var s Sheet
	err := j.eachToken(d, func(system string, chances []float32, unit int) {
		var amongUnits, amongEvents standing
		for other, chance := range chances {
			amongUnits.count(chance, chances[unit])
			if j.isEvent(other) {
				amongEvents.count(chance, chances[unit])
			}
		}
		// An event too rare for the vocabulary is a miss.
		rare := unit == knowsemlm.Unknown
		s.put(system, "recall_at_30", oneIf(!rare)*amongUnits.within(top), 1)
		if rare || j.isEvent(unit) {
			s.put(system, "event_recall_at_30", oneIf(!rare)*amongEvents.within(top), 1)
		}
	})
	return s, err
}

// Activation gives the statistics of the paper's Table 5: how many events match
// the cause of a rule, before how many events the rules give most of the likeliest
// event's probability, and the mean λ where any rule applies.
func (j *Judge) Activation(d *schemas.Events) (Sheet, error) {
	advice, err := j.knowledge.Consult(d)
	if err != nil {
		return Sheet{}, err
	}
	story, outlooks, err := j.tokenOutlooks(d)
	if err != nil {
		return Sheet{}, err
	}
	var s Sheet
	for i, e := range d.Events {
		if e.Sentence >= knowsemlm.MostSentences {
			break
		}
		o := &outlooks[story.Token(i)-1]
		best := j.likeliestEvent(o)
		fromRules := o.Ruled[j.lm.Units[best].Name]
		s.put(Model, "match", oneIf(len(advice.Effects[i]) > 0), 1)
		s.put(Model, "activation", oneIf(2*fromRules > o.Units[best]), 1)
		s.put(Model, "lambda", float64(o.Lambda), oneIf(len(o.Ruled) > 0))
	}
	return s, nil
}

func (j *Judge) likeliestEvent(o *knowsemlm.Outlook) int {
	best := knowsemlm.Unknown
	for unit, chance := range o.Units {
		if j.isEvent(unit) && (best == knowsemlm.Unknown || chance > o.Units[best]) {
			best = unit
		}
	}
	return best
}
