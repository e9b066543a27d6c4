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

const (
	// sequelChoices is the number of choices in the inverse narrative cloze (Weber and others, 2018).
	sequelChoices = 6
	// sequelsPerDocument keeps a long document from giving more questions than a short document.
	sequelsPerDocument = 2
	// coreWords counts the first words of a tuple: its predicate, its subject and its object.
	coreWords = 3
)

// A sequel asks which of some tails of events followed a first event, the seed.
type sequel struct {
	seed shem.Tuple
	// tails indexes the choices in a list of all tails. The first choice is the right one.
	tails []int
}

// InverseCloze scores the choice of the five events that follow a seed. Each wrong choice followed an event in
// another document.
func (j *Judge) InverseCloze(ctx context.Context, docs []*schemas.Events) (Sheet, error) {
	random := rand.New(rand.NewPCG(1, 1))
	questions := make([][]sequel, len(docs))
	var tails [][]shem.Tuple
	// owners has the document of each tail.
	var owners []int
	for doc, d := range docs {
		windows := wholeWindows(d, 1+shem.WindowEvents)
		for _, i := range random.Perm(len(windows))[:min(sequelsPerDocument, len(windows))] {
			questions[doc] = append(questions[doc], sequel{seed: windows[i][0], tails: []int{len(tails)}})
			tails = append(tails, windows[i][1:])
			owners = append(owners, doc)
		}
	}
	if distinct := slices.Compact(slices.Clone(owners)); len(distinct) < sequelChoices {
		return Sheet{}, nil
	}
	for _, ofDocument := range questions {
		for i := range ofDocument {
			ofDocument[i].drawWrongTails(random, owners)
		}
	}
	return j.scoreSequels(ctx, questions, tails)
}

// drawWrongTails adds choices until there are enough, no two of them from one document.
func (q *sequel) drawWrongTails(random *rand.Rand, owners []int) {
	for len(q.tails) < sequelChoices {
		drawn := random.IntN(len(owners))
		if !slices.ContainsFunc(q.tails, func(tail int) bool { return owners[tail] == owners[drawn] }) {
			q.tails = append(q.tails, drawn)
		}
	}
}

// scoreSequels scores some groups of questions, each group on a sheet of its own.
func (j *Judge) scoreSequels(ctx context.Context, questions [][]sequel, tails [][]shem.Tuple) (Sheet, error) {
	natsAlone := make([]float64, len(tails))
	err := j.each(ctx, len(tails), func(i int) error {
		natsAlone[i] = totalNats(j.try(shem.Trial{Written: j.shem.Read(tails[i])})[0])
		return nil
	})
	if err != nil {
		return Sheet{}, err
	}
	return j.sum(ctx, len(questions), func(s *Sheet, i int) error {
		for _, q := range questions[i] {
			j.scoreSequel(s, q, tails, natsAlone)
		}
		return nil
	})
}

// scoreSequel chooses in two ways. The paper takes the tail that is likeliest after the seed, which favours common
// words. The headline takes the tail that gains most from the seed, against its cost with no seed in natsAlone.
func (j *Judge) scoreSequel(s *Sheet, q sequel, tails [][]shem.Tuple, natsAlone []float64) {
	var trials []shem.Trial
	var lifts, likelihoods, overlaps []float64
	for _, tail := range q.tails {
		events := j.shem.Read(append([]shem.Tuple{q.seed}, tails[tail]...))
		trials = append(trials, shem.Trial{Read: events[:1], Written: events, From: 1})
		overlaps = append(overlaps, overlap(q.seed, tails[tail]))
	}
	for n, t := range j.try(trials...) {
		nats := totalNats(t)
		lifts = append(lifts, natsAlone[q.tails[n]]-nats)
		likelihoods = append(likelihoods, -nats/float64(len(t.Written)-1))
	}
	s.choose(Model, accuracy, lifts, 0)
	s.choose(Model, "likelihood_accuracy", likelihoods, 0)
	s.choose(Overlap, accuracy, overlaps, 0)
	s.put(Chance, accuracy, 1/float64(len(q.tails)), 1)
}

func totalNats(t shem.Trial) float64 {
	total := 0.0
	for _, layer := range t.Nats {
		total += f64.Sum(layer)
	}
	return total
}

// overlap counts the words of a tail that are the seed's predicate, subject or object.
func overlap(seed shem.Tuple, tail []shem.Tuple) float64 {
	count := 0.0
	for _, t := range tail {
		for _, word := range t.Words {
			count += oneIf(word != "" && slices.Contains(seed.Words[:coreWords], word))
		}
	}
	return count
}

// HAQAEMark parts the choices in HAQAE's files.
const HAQAEMark = "<DIST>"

// HAQAECloze scores a file with a question on each line. The right choice is first, and starts with the seed.
func (j *Judge) HAQAECloze(ctx context.Context, file string) (Sheet, error) {
	const layout = "it needs choices with " + HAQAEMark + " between them, " +
		"each of up to five events after the seed with <TUP> between them, each of four words"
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
				q.seed = tuples[0]
				tuples = tuples[1:]
			}
			if len(choices) < 2 || len(tuples) == 0 || len(tuples) > shem.WindowEvents {
				return Sheet{}, fmt.Errorf("line %d is not a question; %s", n+1, layout)
			}
			q.tails = append(q.tails, len(tails))
			tails = append(tails, tuples)
		}
		questions = append(questions, []sequel{q})
	}
	return j.scoreSequels(ctx, questions, tails)
}

// haqaeTuples reads events of a verb, a subject, an object and a preposition. It returns nil if any is malformed.
func (j *Judge) haqaeTuples(choice string) []shem.Tuple {
	var tuples []shem.Tuple
	for event := range strings.SplitSeq(choice, "<TUP>") {
		words := strings.Fields(event)
		if len(words) != shem.Slots {
			return nil
		}
		// The model's fourth word is a noun, so it has no place for a preposition.
		var t shem.Tuple
		for slot, word := range words[:coreWords] {
			if word == "_NULL_" {
				continue
			}
			stems := lexicon.Stems(strings.ToLower(word))
			t.Words[slot] = stems[max(0, slices.IndexFunc(stems, j.shem.Knows))]
		}
		tuples = append(tuples, t)
	}
	return tuples
}
