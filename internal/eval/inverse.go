package eval

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/tphakala/simd/f64"

	"ensue/internal/lang/lexicon"
	"ensue/internal/model/shem"
	"ensue/schemas"
)

// The inverse narrative cloze (Weber and others, 2018) has six choices. A long document gives no more questions than a short one.
const inverseChoices, inversePerDocument = 6, 2

// A sequel is a first event, and the indexes of some tails. The first is the one that followed it.
type sequel struct {
	seed  shem.Tuple
	tails []int
}

// InverseCloze scores the choice of the five events that follow one. Each wrong choice followed an event in another document.
func (j *Judge) InverseCloze(ctx context.Context, docs []*schemas.Events) (Sheet, error) {
	var tails [][]shem.Tuple
	var owners []int
	questions, r := make([][]sequel, len(docs)), rand.New(rand.NewPCG(1, 1))
	for doc, d := range docs {
		windows := wholeWindows(d, 1+shem.WindowEvents)
		for _, i := range r.Perm(len(windows))[:min(inversePerDocument, len(windows))] {
			questions[doc] = append(questions[doc], sequel{windows[i][0], []int{len(tails)}})
			tails, owners = append(tails, windows[i][1:]), append(owners, doc)
		}
	}
	if len(slices.Compact(slices.Clone(owners))) < inverseChoices {
		return Sheet{}, nil
	}
	for _, own := range questions {
		for i := range own {
			for q := &own[i]; len(q.tails) < inverseChoices; {
				if tail := r.IntN(len(tails)); !slices.ContainsFunc(q.tails, func(t int) bool { return owners[t] == owners[tail] }) {
					q.tails = append(q.tails, tail)
				}
			}
		}
	}
	return j.sequels(ctx, questions, tails)
}

// sequels scores some groups of questions. The paper takes the tail that is likeliest
// after the seed, which favours common words. We take the one that the seed makes likelier by most.
func (j *Judge) sequels(ctx context.Context, questions [][]sequel, tails [][]shem.Tuple) (Sheet, error) {
	m, alone := j.Scored.SHEM, make([]float64, len(tails))
	nats := func(t shem.Trial) (sum float64) {
		for _, layer := range t.Nats {
			sum += f64.Sum(layer)
		}
		return sum
	}
	err := j.each(ctx, len(tails), func(i int) error {
		alone[i] = nats(j.try(shem.Trial{Written: m.Read(tails[i])})[0])
		return nil
	})
	if err != nil {
		return Sheet{}, err
	}
	return j.sum(ctx, len(questions), func(s *Sheet, i int) error {
		for _, q := range questions[i] {
			var trials []shem.Trial
			var lifts, plain, overlaps []float64
			for _, tail := range q.tails {
				events := m.Read(append([]shem.Tuple{q.seed}, tails[tail]...))
				trials, overlaps = append(trials, shem.Trial{Read: events[:1], Written: events, From: 1}), append(overlaps, overlap(q.seed, tails[tail]))
			}
			for n, t := range j.try(trials...) {
				lifts, plain = append(lifts, alone[q.tails[n]]-nats(t)), append(plain, -nats(t)/float64(len(t.Written)-1))
			}
			s.choose(Model, accuracy, lifts, 0)
			s.choose(Model, "likelihood_accuracy", plain, 0)
			s.choose(Overlap, accuracy, overlaps, 0)
			s.put(Chance, accuracy, 1/float64(len(q.tails)), 1)
		}
		return nil
	})
}

// overlap counts the words of a tail that are the seed's predicate, subject or object.
func overlap(seed shem.Tuple, tail []shem.Tuple) (n float64) {
	for _, t := range tail {
		for _, word := range t.Words {
			n += one(word != "" && slices.Contains(seed.Words[:3], word))
		}
	}
	return n
}

// HAQAEMark parts the choices in HAQAE's files.
const HAQAEMark = "<DIST>"

// HAQAECloze scores a file with a question on each line. The right choice is first, and starts with the seed.
func (j *Judge) HAQAECloze(ctx context.Context, file string) (Sheet, error) {
	var questions [][]sequel
	var tails [][]shem.Tuple
	for n, line := range strings.Split(file, "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		var q sequel
		choices := strings.Split(line, HAQAEMark)
		for i, choice := range choices {
			tuples := j.haqaeTuples(choice)
			if i == 0 && len(tuples) > 0 {
				q.seed, tuples = tuples[0], tuples[1:]
			}
			if len(choices) < 2 || len(tuples) == 0 || len(tuples) > shem.WindowEvents {
				return Sheet{}, fmt.Errorf("line %d is not a question; it needs choices with %s between them, each of up to five events after the seed with <TUP> between them, each of four words", n+1, HAQAEMark)
			}
			q.tails, tails = append(q.tails, len(tails)), append(tails, tuples)
		}
		questions = append(questions, []sequel{q})
	}
	return j.sequels(ctx, questions, tails)
}

// haqaeTuples reads events of a verb, a subject, an object and a preposition. It returns nil if one is malformed.
func (j *Judge) haqaeTuples(choice string) (tuples []shem.Tuple) {
	for event := range strings.SplitSeq(choice, "<TUP>") {
		words := strings.Fields(event)
		if len(words) != shem.Slots {
			return nil
		}
		// The model's fourth word is a noun, so it has no place for a preposition.
		var t shem.Tuple
		for slot, word := range words[:3] {
			if stems := lexicon.Stems(strings.ToLower(word)); word != "_NULL_" {
				t.Words[slot] = stems[max(0, slices.IndexFunc(stems, j.Scored.SHEM.Knows))]
			}
		}
		tuples = append(tuples, t)
	}
	return tuples
}
