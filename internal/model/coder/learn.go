package coder

import (
	"maps"
	"slices"

	"ensue/internal/lang/parse"
	"ensue/internal/nn"
)

// A Label is what is known of one word of a sentence.
type Label struct {
	Word int
	// Modalities lists the modalities that would be right.
	Modalities []string
	// Kind is empty if the word tells of no kind of news.
	Kind string
	// Parts has a word of the phrase that plays each part, or -1. It is known only if there is a Kind.
	Parts [Parts]int
}

// An Example is an annotated sentence with its labels.
type Example struct {
	*parse.Sentence
	Labels []Label
	// Coded says that every word that tells of a kind of news has a label with that kind.
	Coded bool
}

// A Lesson is an example as the scorers see it.
type Lesson struct {
	words     []view
	questions [scorers][]question
}

// A question has the views that one scorer is shown, and the answers that are right.
// The scorer of parts chooses a view for each part. The others choose an output for their one view.
type question struct {
	views []view
	right [Parts][]int
}

// Teach returns the lesson of an example. It needs only the model's kinds, cues and words.
func (m *Model) Teach(e Example) Lesson {
	r := m.read(e.Sentence)
	lesson := Lesson{words: r.appendWordViews(nil)}
	ask := func(scorer int, v view, right ...int) {
		q := question{views: []view{v}, right: [Parts][]int{right}}
		lesson.questions[scorer] = append(lesson.questions[scorer], q)
	}
	kinds := map[int]string{}
	for _, l := range e.Labels {
		var right []int
		for _, modality := range l.Modalities {
			right = append(right, slices.Index(modalities, modality))
		}
		ask(modalityScorer, r.modalityView(l.Word, l.Kind), right...)
		if l.Kind != "" {
			kinds[l.Word] = l.Kind
			lesson.questions[partScorer] = append(lesson.questions[partScorer], r.partQuestion(l))
		}
	}
	for i := range e.Words {
		if e.Coded && r.mayTell(i) {
			ask(kindScorer, r.kindView(i), slices.Index(m.Kinds, kinds[i]))
		}
	}
	return lesson
}

func (r *reading) partQuestion(l Label) question {
	players := r.players(l.Word)
	q := question{views: r.partViews(l.Word, l.Kind, players)}
	for part, word := range l.Parts {
		for i, player := range players {
			if r.sameOne(word, player) {
				q.right[part] = append(q.right[part], i)
			}
		}
	}
	return q
}

// sameOne reports whether two words stand for one thing, as the words of "Ivo Brandt" do, or are both -1.
func (r *reading) sameOne(a, b int) bool {
	if a < 0 || b < 0 {
		return a == b
	}
	return r.nameHead(a) == r.nameHead(b)
}

// ListFeatures lists in a vocabulary the features that so many of some lessons have.
func (v *Vocabulary) ListFeatures(lessons []Lesson, least int) {
	v.Tags = commonFeatures(lessons, least, func(l Lesson) []view { return l.words })
	for scorer := range scorers {
		v.Features[scorer] = commonFeatures(lessons, least, func(l Lesson) []view { return l.views(scorer) })
	}
}

func commonFeatures(lessons []Lesson, least int, viewsOf func(Lesson) []view) []uint32 {
	counts := map[uint32]int{}
	for _, lesson := range lessons {
		var features []uint32
		for _, v := range viewsOf(lesson) {
			features = append(features, v.features...)
		}
		slices.Sort(features)
		for _, hash := range slices.Compact(features) {
			counts[hash]++
		}
	}
	maps.DeleteFunc(counts, func(_ uint32, count int) bool { return count < least })
	return slices.Sorted(maps.Keys(counts))
}

// views returns the views of all the questions that a lesson has for a scorer.
func (l Lesson) views(scorer int) []view {
	var views []view
	for _, q := range l.questions[scorer] {
		views = append(views, q.views...)
	}
	return views
}

// Losses returns the losses of each scorer that some lessons have questions for.
func (m *Model) Losses(g *nn.Graph, lessons []Lesson) []nn.Value {
	const weight = 0.02
	var words []view
	var lengths []int
	for _, lesson := range lessons {
		words = append(words, lesson.words...)
		lengths = append(lengths, len(lesson.words))
	}
	states := m.states(g, words, lengths)

	var losses []nn.Value
	for scorer := range scorers {
		var questions []question
		var views []view
		var firsts []int
		first := 0
		for _, lesson := range lessons {
			own := lesson.views(scorer)
			questions = append(questions, lesson.questions[scorer]...)
			views = append(views, own...)
			firsts = append(firsts, slices.Repeat([]int{first}, len(own))...)
			first += len(lesson.words)
		}
		if len(questions) == 0 {
			continue
		}
		for output, scores := range m.score(g, scorer, views, states, firsts) {
			losses = append(losses, nn.CrossEntropy(g, scores, choices(scores, questions, output), weight))
		}
	}
	return losses
}

// choices returns a choice for each question whose answer is known, among all the scores of the question's views.
func choices(scores nn.Value, questions []question, output int) []nn.Choice {
	var choices []nn.Choice
	start := 0
	for _, q := range questions {
		count := len(q.views) * scores.Cols
		if right := q.right[output]; len(right) > 0 {
			choices = append(choices, nn.Choice{Start: start, N: count, Right: right})
		}
		start += count
	}
	return choices
}
