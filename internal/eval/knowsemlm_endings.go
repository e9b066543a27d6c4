package eval

import (
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"math"
	"slices"
	"strings"

	"ensue/internal/model/knowsemlm"
	"ensue/mine"
	"ensue/schemas"
)

// mostContext is how many events of a story the paper looks back.
const mostContext = 12

// A clozeStory is the start of a story, and two endings.
type clozeStory struct {
	start   string
	endings [2]string
	// right is the index of the true ending.
	right int
}

// StoryCloze scores a CSV file of Mostafazadeh et al. (2016). Half is 1 or 2 for
// that half of its stories, or 0 for all.
func (j *Judge) StoryCloze(ctx context.Context, file string, half int) (Sheet, error) {
	stories, err := readClozeStories(file)
	if err != nil {
		return Sheet{}, err
	}
	switch half {
	case 1:
		stories = stories[:len(stories)/2]
	case 2:
		stories = stories[len(stories)/2:]
	}
	return j.sum(ctx, len(stories), func(s *Sheet, i int) error { return j.scoreStory(s, stories[i]) })
}

func readClozeStories(file string) ([]clozeStory, error) {
	const layout = "a row has an id, four sentences, two endings and the right one, 1 or 2, with commas between"
	const startColumn, endingsColumn, answerColumn = 1, 5, 7
	r := csv.NewReader(strings.NewReader(file))
	r.FieldsPerRecord = -1
	rows, err := r.ReadAll()
	if err != nil {
		return nil, fmt.Errorf("%w; %s", err, layout)
	}
	var stories []clozeStory
	for i, row := range rows {
		if strings.TrimSpace(strings.Join(row, "")) == "" {
			continue
		}
		if len(row) <= answerColumn {
			return nil, fmt.Errorf("row %d has too few columns; %s", i+1, layout)
		}
		answer := strings.TrimSpace(row[answerColumn])
		right := slices.Index([]string{"1", "2"}, answer)
		if right < 0 && i == 0 {
			// The first row may be a header.
			continue
		}
		if right < 0 {
			return nil, fmt.Errorf("row %d has the answer %q; %s", i+1, answer, layout)
		}
		stories = append(stories, clozeStory{
			start:   strings.Join(row[startColumn:endingsColumn], " ") + "\n\n",
			endings: [2]string(row[endingsColumn:answerColumn]),
			right:   right,
		})
	}
	return stories, nil
}

func (j *Judge) scoreStory(s *Sheet, story clozeStory) error {
	docs, err := j.readTexts(story.start+story.endings[0], story.start+story.endings[1])
	if err != nil {
		return err
	}
	var given []schemas.Event
	var endings [2][]schemas.Event
	var features [2][]float64
	var lengths [2]float64
	for i, d := range docs {
		first, _ := slices.BinarySearchFunc(d.Events, len(story.start), func(e schemas.Event, offset int) int {
			return e.Start - offset
		})
		given = d.Events[:first]
		endings[i] = d.Events[first:]
		lengths[i] = float64(len(story.endings[i]))
		features[i], err = j.endingFeatures(d, first)
		if err != nil {
			return err
		}
	}
	// Both scores favour the second ending when they are above zero. The last lead comes from the feature that
	// looks furthest back, which is the most informative.
	var lead, votes float64
	for k := range min(len(features[0]), len(features[1])) {
		lead = features[1][k] - features[0][k]
		votes += float64(cmp.Compare(lead, 0))
	}
	s.choose(Model, accuracy, []float64{0, lead}, story.right)
	s.choose(Model, "vote_accuracy", []float64{0, votes}, story.right)
	j.scoreBaselines(s, given, endings[:], story.right)
	s.choose("length", accuracy, lengths[:], story.right)
	return nil
}

// endingFeatures returns, for each number of events looked back, the log of how much likelier those events make the
// predicates and sentiments of the ending. The ending's events start at first. The types of its entities are left
// out, since they would only add noise.
func (j *Judge) endingFeatures(d *schemas.Events, first int) ([]float64, error) {
	advice, err := j.knowledge.Consult(d)
	if err != nil {
		return nil, err
	}
	features := make([]float64, min(first, mostContext))
	if first == len(d.Events) {
		return features, nil
	}
	sentimentAlone, _ := j.fitOfEnding(d, advice, first, first)
	for i := range features {
		sentiment, lift := j.fitOfEnding(d, advice, first-1-i, first)
		features[i] = sentiment - sentimentAlone + lift
	}
	return features, nil
}

// fitOfEnding reads a document's events starting at from. For the events starting at first, it returns the mean
// log-probability of their sentiments and the mean lift of their predicates.
func (j *Judge) fitOfEnding(d *schemas.Events, advice mine.Advice, from, first int) (sentiment, lift float64) {
	ending := d.Events[first:]
	part := &schemas.Events{Header: d.Header, Events: d.Events[from:], Sentences: d.Sentences}
	story := j.lm.Read(part, part.Events[0].Sentence, len(d.Sentences), advice.Effects[from:], advice.Causes[from:])
	outlooks := []knowsemlm.Outlook{{Token: story.Start(ending[0].Sentence), Sentence: true}}
	for i := range ending {
		outlooks = append(outlooks, knowsemlm.Outlook{Token: story.Token(first-from+i) - 1, Event: &ending[i]})
	}
	j.look(story, outlooks...)
	onSentence, onEvents := &outlooks[0], outlooks[1:]
	for i, e := range ending {
		sentiment += math.Log(onEvents[i].Sentiment(e.Sentiment)) / float64(len(ending))
	}
	return sentiment, j.meanLift(onSentence, ending)
}
