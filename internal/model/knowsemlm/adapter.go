package knowsemlm

import (
	"slices"

	"ensue/internal/model"
	"ensue/internal/nn/device"
	"ensue/schemas"
)

// An adapter is the model as a model.Runner. It turns each question into requests, and their results into an answer.
type adapter struct {
	model *Model
	queue *device.Queue[*Request]
}

// Answer implements model.Runner.
func (a *adapter) Answer(questions []*model.Question) []*model.Answer {
	requests := make([][]*Request, len(questions))
	var queued []*Request
	for i, q := range questions {
		requests[i] = a.requests(q)
		queued = append(queued, requests[i]...)
	}
	a.queue.Do(queued...)
	answers := make([]*model.Answer, len(questions))
	for i := range questions {
		answers[i] = a.collect(requests[i])
	}
	return answers
}

// requests cuts a document into stories of MostSentences, counting from its end. The last story gives the lists,
// and the stories before it give only the surprise of their events.
func (a *adapter) requests(q *model.Question) []*Request {
	var requests []*Request
	for end := len(q.Document.Sentences); end > 0; end -= MostSentences {
		story := a.model.Read(q.Document, max(0, end-MostSentences), end, q.Effects, q.Causes)
		requests = append(requests, &Request{Story: story, Surprise: !q.OnlyNext})
		if q.OnlyNext {
			break
		}
	}
	slices.Reverse(requests)

	last := requests[len(requests)-1]
	last.Top = q.Top
	last.Gaps = q.Wants(model.Missing)
	if !q.All {
		last.Barred = q.Stale
	}
	for list, o := range q.Opinions {
		if o != nil {
			last.Opinions[list] = &Opinion{Proposed: o.Proposed, Rate: o.Rate}
		}
	}
	if q.WantRate {
		last.Outlooks = []Outlook{{Token: last.Story.Len() - 1, Sentence: true}}
	}
	return requests
}

// collect gathers the results of one document's requests.
func (a *adapter) collect(requests []*Request) *model.Answer {
	last := requests[len(requests)-1]
	answer := new(model.Answer)
	answer.Guesses[model.Next] = adaptGuesses(last.Next)
	answer.Guesses[model.Missing] = adaptGuesses(last.Missing)
	for _, r := range requests {
		answer.Surprise = append(answer.Surprise, r.Bits...)
	}
	answer.Rate = func(e *schemas.Event) float64 {
		return a.model.PerSentence * a.model.Chance(&last.Outlooks[0], e.Predicate)
	}
	return answer
}

func adaptGuesses(guesses []Guess) []model.Guess {
	adapted := make([]model.Guess, len(guesses))
	for i, g := range guesses {
		adapted[i] = model.Guess{Lemma: g.Lemma, Predicate: g.Predicate, Chance: g.Chance, Sentence: g.Sentence}
		for _, b := range g.Backing {
			adapted[i].Backing = append(adapted[i].Backing, model.Backing(b))
		}
	}
	return adapted
}
