package shem

import (
	"cmp"
	"slices"

	"ensue/internal/model"
	"ensue/internal/nn/device"
	"ensue/schemas"
)

// As an adviser the model proposes so many of its likeliest lemmas for a list, and as many again from the story's
// likely scenarios.
const proposedLemmas = 6

// An adapter is the model as a model.Adviser. It numbers the lists as package model does.
type adapter struct {
	model *Model
	queue *device.Queue[*Request]
	// ranker is the model that it advises, or nil if it ranks alone.
	ranker model.Runner
}

// Advise implements model.Adviser.
func (a *adapter) Advise(ranker model.Runner) model.Runner {
	return &adapter{model: a.model, queue: a.queue, ranker: ranker}
}

// Answer implements model.Runner. The network runs twice: before the ranking, so that its forecasts shape the
// lists, and after it, to find the words of whatever is listed.
func (a *adapter) Answer(questions []*model.Question) []*model.Answer {
	forecasts := a.forecasts(questions)
	var answers []*model.Answer
	if a.ranker == nil {
		answers = a.rankAlone(questions, forecasts)
	} else {
		answers = a.rankPaired(questions, forecasts)
	}
	for i, f := range forecasts {
		if f != nil {
			a.addScenarios(answers[i], f)
		}
	}
	a.addWords(questions, forecasts, answers)
	return answers
}

// forecasts returns the forecast for each question, or nil where the model reads none of the events.
func (a *adapter) forecasts(questions []*model.Question) []*Forecast {
	forecasts := make([]*Forecast, len(questions))
	var requests []*Request
	for i, q := range questions {
		forecasts[i] = a.model.Forecast(q.Document, q.Stale, q.All)
		if forecasts[i] != nil {
			requests = append(requests, &Request{Forecast: forecasts[i]})
		}
	}
	a.queue.Do(requests...)
	return forecasts
}

func (a *adapter) rankAlone(questions []*model.Question, forecasts []*Forecast) []*model.Answer {
	answers := make([]*model.Answer, len(questions))
	for i, f := range forecasts {
		answers[i] = &model.Answer{Unread: f == nil}
		if f == nil {
			continue
		}
		for list := range model.Lists {
			if questions[i].Wants(list) {
				answers[i].Guesses[list] = a.guesses(questions[i], f, list)
			}
		}
		answers[i].Rate = func(e *schemas.Event) float64 { return a.rateAlone(f, Next, e.Lemma) }
	}
	return answers
}

func (a *adapter) rateAlone(f *Forecast, list int, lemma string) float64 {
	return f.Rate(a.model.Blend.Alone, list, lemma, f.Chance(list, lemma))
}

// guesses returns the model's own list.
func (a *adapter) guesses(q *model.Question, f *Forecast, list int) []model.Guess {
	var guesses []model.Guess
	for _, lemma := range f.Best(list, max(q.Top, Shortlist), 0) {
		rate := a.rateAlone(f, list, lemma)
		if o := q.Opinions[list]; o != nil {
			rate = o.Rate(lemma, rate)
		}
		g := model.Guess{Lemma: lemma, Predicate: a.model.Word(lemma).Predicate, Chance: model.InSentence(rate)}
		if list == Missing {
			g.Sentence = q.Document.Events[f.Place(lemma)].Sentence
		}
		guesses = append(guesses, g)
	}
	slices.SortStableFunc(guesses, func(a, b model.Guess) int { return cmp.Compare(b.Chance, a.Chance) })
	return guesses[:min(q.Top, len(guesses))]
}

// rankPaired has the ranker answer, with the rates of its lemmas corrected by the blend.
func (a *adapter) rankPaired(questions []*model.Question, forecasts []*Forecast) []*model.Answer {
	for i, f := range forecasts {
		for list := range model.Lists {
			if f != nil && questions[i].Wants(list) {
				questions[i].AddOpinion(list, a.opinion(f, list))
			}
		}
	}
	answers := a.ranker.Answer(questions)
	for i, f := range forecasts {
		rankersRate := answers[i].Rate
		if f == nil || rankersRate == nil {
			continue
		}
		answers[i].Rate = func(e *schemas.Event) float64 {
			return f.Rate(a.model.Blend.Paired, Next, e.Lemma, rankersRate(e))
		}
	}
	return answers
}

func (a *adapter) opinion(f *Forecast, list int) model.Opinion {
	likeliest := f.Best(list, proposedLemmas, 0)
	ofScenarios := f.Best(list, proposedLemmas, model.LikelyScenario)
	return model.Opinion{
		Proposed: append(likeliest, ofScenarios...),
		Rate: func(lemma string, rate float64) float64 {
			return f.Rate(a.model.Blend.Paired, list, lemma, rate)
		},
	}
}

func (a *adapter) addScenarios(answer *model.Answer, f *Forecast) {
	answer.ScenarioOf = a.model.Scenario
	answer.Scenarios = make([]model.Scenario, len(f.Scenarios))
	for i, chance := range f.Scenarios {
		answer.Scenarios[i] = model.Scenario{Frame: a.model.Scenarios[i].Name, Chance: chance}
	}
}

// addWords finds the likely subject and object of each guess whose lemma the model knows.
func (a *adapter) addWords(questions []*model.Question, forecasts []*Forecast, answers []*model.Answer) {
	var requests []*Request
	asked := map[*model.Guess]*Arguments{}
	for i, f := range forecasts {
		if f == nil {
			continue
		}
		request := new(Request)
		requests = append(requests, request)
		for list, guesses := range answers[i].Guesses {
			for n, g := range guesses {
				before := len(questions[i].Document.Events)
				if list == Missing {
					before = model.FirstEvent(questions[i].Document, g.Sentence)
				}
				if arguments := f.Arguments(g.Lemma, before); arguments != nil {
					asked[&guesses[n]] = arguments
					request.Arguments = append(request.Arguments, arguments)
				}
			}
		}
	}
	a.queue.Do(requests...)
	const subject, object = 0, 1
	for g, arguments := range asked {
		g.SubjectWords = adaptWords(arguments.Words[subject])
		g.ObjectWords = adaptWords(arguments.Words[object])
	}
}

func adaptWords(arguments []Argument) []model.Word {
	words := make([]model.Word, len(arguments))
	for i, argument := range arguments {
		words[i] = model.Word(argument)
	}
	return words
}
