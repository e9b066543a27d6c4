package eval

import (
	"strings"

	"ensue/internal/eval/trial"
	"ensue/internal/lang/lexicon"
	"ensue/schemas"
)

const freshRecall = "fresh_recall_at_10"

// Recall scores the predictions for a document that is cut in up to n places.
func (j *Judge) Recall(c Cut, d *schemas.Document, n int) (Sheet, error) {
	riddles, err := c.riddles(d, n, j.readDocuments)
	if err != nil {
		return Sheet{}, err
	}
	var s Sheet
	for _, r := range riddles {
		p, err := j.predict(r.given, trial.Top)
		if err != nil {
			return Sheet{}, err
		}
		listed := c.list(p)
		j.scoreRecall(&s, r, listed)
		scoreExpectations(&s, r, listed)
		if c == Missing {
			scoreGaps(&s, r, p.Missing)
		}
	}
	return s, nil
}

// scoreRecall counts the wanted lemmas that the model lists, and that each baseline would list.
func (j *Judge) scoreRecall(s *Sheet, r riddle, listed []schemas.Expectation) {
	var lemmas []string
	for _, e := range listed {
		lemmas = append(lemmas, e.Lemma)
	}
	fresh := lexicon.Fresh(r.given)
	wanted := float64(len(r.want))
	counts := j.baseline.Counts
	s.put(Model, freshRecall, r.hits(lemmas), wanted)
	s.put(Chance, freshRecall, wanted*min(1, trial.Top/float64(j.baseline.Lemmas)), wanted)
	s.put(Frequency, freshRecall, r.hits(counts.Frequent(trial.Top, fresh)), wanted)
	s.put(Counting, freshRecall, r.hits(counts.Cooccurring(r.given, trial.Top, fresh)), wanted)
}

func (r riddle) hits(lemmas []string) float64 {
	hits := 0.0
	for _, lemma := range lemmas {
		hits += oneIf(r.want[lemma] != nil)
	}
	return hits
}

// scoreExpectations compares the probabilities of a list with what came true, and scores the slots of its hits.
func scoreExpectations(s *Sheet, r riddle, listed []schemas.Expectation) {
	for _, e := range listed {
		event := r.want[e.Lemma]
		won := oneIf(event != nil)
		s.bets = append(s.bets, bet{promised: e.Probability, won: won})
		s.put(Model, "mean_probability", e.Probability, 1)
		s.put(Model, "hit_rate", won, 1)
		if event != nil {
			scoreSlot(s, r.given, "subject", e.Subject, event.Subject)
			scoreSlot(s, r.given, "object", e.Object, event.Object)
		}
	}
}

// scoreGaps counts the hits among the missing events that are put where the sentence was.
func scoreGaps(s *Sheet, r riddle, missing []schemas.Omission) {
	for _, m := range missing {
		if r.want[m.Lemma] != nil {
			s.put(Model, "gap_accuracy", oneIf(m.Offset == r.offset), 1)
			s.put(Chance, "gap_accuracy", 1/float64(len(r.given.Sentences)-1), 1)
		}
	}
}

// scoreSlot counts whether a hit names an entity in a slot that the text fills, and whether it is the right entity.
// The baseline always names the entity that has that role most often.
func scoreSlot(s *Sheet, given *schemas.Events, role string, named *schemas.Referent, want schemas.Slot) {
	if want.Word == "" && want.Kind != "clause" {
		return
	}
	s.put(Model, "slots_named", oneIf(named != nil), 1)
	if named == nil {
		return
	}
	right := matchingEntities(given, want)
	s.put(Model, "slot_accuracy", oneIf(right[named.Entity]), 1)
	s.put(Frequency, "slot_accuracy", oneIf(right[commonestEntity(given, role)]), 1)
}

// matchingEntities returns the entities of a document that have a slot's name or head word. Their numbers cannot be
// compared, because the cut text and the whole text are read apart.
func matchingEntities(d *schemas.Events, want schemas.Slot) map[int]bool {
	matching := map[int]bool{}
	for _, e := range d.Events {
		for _, slot := range []schemas.Slot{e.Subject, e.Object, e.Modifier} {
			same := slot.Word == want.Word || strings.EqualFold(slot.Name, want.Name)
			if slot.Word != "" && same {
				matching[slot.Entity] = true
			}
		}
	}
	return matching
}

// commonestEntity returns the entity that has a role in the most events of a document.
func commonestEntity(d *schemas.Events, role string) int {
	counts := map[int]int{}
	commonest := 0
	for i := range d.Events {
		slot := d.Events[i].Slot(role)
		if slot.Word == "" || slot.Kind == "clause" {
			continue
		}
		counts[slot.Entity]++
		if counts[slot.Entity] > counts[commonest] {
			commonest = slot.Entity
		}
	}
	return commonest
}
