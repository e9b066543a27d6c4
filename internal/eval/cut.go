package eval

import (
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strings"

	"ensue/infer"
	"ensue/internal/lang/lexicon"
	"ensue/schemas"
)

// A Cut says which sentences of a document to predict.
type Cut int

const (
	// Next is a sentence given those before it, and Missing one given all the others.
	Next Cut = iota
	Missing
	// Lead is the sentence after the first two, which with the title is all that most feeds carry.
	Lead
	// Last is the last sentence.
	Last
)

// top is the length of the list that recall is measured on.
const top = 10

// A riddle is what is left of a document, and the fresh events of the sentence to predict.
type riddle struct {
	given *schemas.Events
	want  map[string]*schemas.Event
	// offset is where a missing sentence was.
	offset int
}

// targets returns up to n sentences of a document, which its id chooses.
func (c Cut) targets(d *schemas.Events, n int) []int {
	places := len(d.Sentences) - 1
	switch {
	case places < 1 || c == Lead && places < 2 || n < 1:
		return nil
	case c == Lead:
		return []int{2}
	case c == Last:
		return []int{places}
	case c == Missing:
		places--
	}
	seed := fnv.New64()
	seed.Write([]byte(d.ID))
	targets := rand.New(rand.NewPCG(seed.Sum64(), 0)).Perm(places)[:min(n, places)]
	for i := range targets {
		targets[i]++
	}
	return targets
}

// riddles cuts a document. What is left is read anew, since coreference in the whole would leak the answer.
func (c Cut) riddles(d *schemas.Document, n int, read func(...*schemas.Document) ([]*schemas.Events, error)) (riddles []riddle, err error) {
	all, err := read(d)
	if err != nil {
		return nil, err
	}
	whole := all[0]
	for _, target := range c.targets(whole, n) {
		cut, r := *d, riddle{want: map[string]*schemas.Event{}, offset: whole.Sentences[target].Start}
		if cut.Text = d.Text[:r.offset]; c == Missing {
			// A paragraph break after the sentence stays, or its neighbours might run together.
			if gap := d.Text[whole.Sentences[target].End:whole.Sentences[target+1].Start]; strings.Contains(gap, "\n") && !strings.HasSuffix(cut.Text, "\n") {
				cut.Text += gap
			}
			r.offset = len(cut.Text)
			cut.Text += d.Text[whole.Sentences[target+1].Start:]
		}
		if all, err = read(&cut); err != nil {
			return nil, err
		}
		r.given = all[0]
		fresh := lexicon.Fresh(r.given)
		for i, e := range whole.Events {
			if e.Sentence == target && fresh(e.Lemma) && r.want[e.Lemma] == nil {
				r.want[e.Lemma] = &whole.Events[i]
			}
		}
		riddles = append(riddles, r)
	}
	return riddles, nil
}

func (j *Judge) predict(d *schemas.Events, top int) (*schemas.Prediction, error) {
	p, err := j.predictor()
	if err != nil {
		return nil, err
	}
	return p.Predict(d, j.knowledge, infer.Options{Top: top})
}

// list returns the one of a prediction that answers a cut.
func (c Cut) list(p *schemas.Prediction) (listed []schemas.Expectation) {
	if c != Missing {
		return p.Next
	}
	for _, m := range p.Missing {
		listed = append(listed, m.Expectation)
	}
	return listed
}

// Recall scores the lists of a document that is cut in up to n places.
func (j *Judge) Recall(c Cut, d *schemas.Document, n int) (s Sheet, err error) {
	riddles, err := c.riddles(d, n, j.readAll)
	for _, r := range riddles {
		p, err := j.predict(r.given, top)
		if err != nil {
			return s, err
		}
		j.scoreList(&s, r, c.list(p))
		for _, m := range p.Missing {
			if c == Missing && r.want[m.Lemma] != nil {
				s.put(Model, "gap_accuracy", one(m.Offset == r.offset), 1)
				s.put(Chance, "gap_accuracy", 1/float64(len(r.given.Sentences)-1), 1)
			}
		}
	}
	return s, err
}

func (j *Judge) scoreList(s *Sheet, r riddle, listed []schemas.Expectation) {
	const recall = "fresh_recall_at_10"
	hits := func(lemmas []string) float64 {
		return float64(len(slices.DeleteFunc(lemmas, func(l string) bool { return r.want[l] == nil })))
	}
	var lemmas []string
	for _, e := range listed {
		lemmas = append(lemmas, e.Lemma)
	}
	fresh, wanted := lexicon.Fresh(r.given), float64(len(r.want))
	s.put(Model, recall, hits(lemmas), wanted)
	s.put(Chance, recall, wanted*min(1, top/float64(j.Lemmas())), wanted)
	s.put(Frequency, recall, hits(j.Counts.Frequent(top, fresh)), wanted)
	s.put(Counting, recall, hits(j.Counts.Cooccurring(r.given, top, fresh)), wanted)
	for _, e := range listed {
		event := r.want[e.Lemma]
		s.listed = append(s.listed, bet{e.Probability, one(event != nil)})
		s.put(Model, "mean_probability", e.Probability, 1)
		s.put(Model, "hit_rate", one(event != nil), 1)
		if event != nil {
			scoreSlot(s, r.given, "subject", e.Subject, event.Subject)
			scoreSlot(s, r.given, "object", e.Object, event.Object)
		}
	}
}

// scoreSlot counts whether a hit names the entity that the text has in a slot, if it says which.
// The two readings number entities apart, so they are matched by name or head word.
func scoreSlot(s *Sheet, given *schemas.Events, role string, named *schemas.Referent, want schemas.Slot) {
	if want.Word == "" && want.Kind != "clause" {
		return
	}
	if s.put(Model, "slots_named", one(named != nil), 1); named == nil {
		return
	}
	right, counts, commonest := map[int]bool{}, map[int]int{}, 0
	for i := range given.Events {
		e := &given.Events[i]
		for _, slot := range []schemas.Slot{e.Subject, e.Object, e.Modifier} {
			right[slot.Entity] = right[slot.Entity] || slot.Word != "" && (slot.Word == want.Word || strings.EqualFold(slot.Name, want.Name))
		}
		if slot := e.Slot(role); slot.Word != "" && slot.Kind != "clause" {
			if counts[slot.Entity]++; counts[slot.Entity] > counts[commonest] {
				commonest = slot.Entity
			}
		}
	}
	s.put(Model, "slot_accuracy", one(right[named.Entity]), 1)
	s.put(Frequency, "slot_accuracy", one(right[commonest]), 1)
}
