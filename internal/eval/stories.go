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
	"ensue/schemas"
)

// mostContext is how many events of a story the paper looks back.
const mostContext = 12

// StoryCloze scores a CSV file of Mostafazadeh et al. (2016). Half is 1 or 2 for
// that half of its stories, or 0 for all.
func (j *Judge) StoryCloze(ctx context.Context, file string, half int) (Sheet, error) {
	const layout = "a row has an id, four sentences, two endings and the right one, 1 or 2, with commas between"
	r := csv.NewReader(strings.NewReader(file))
	r.FieldsPerRecord = -1
	rows, err := r.ReadAll()
	if err != nil {
		return Sheet{}, fmt.Errorf("%w; %s", err, layout)
	}
	var stories [][]string
	for i, row := range rows {
		if strings.TrimSpace(strings.Join(row, "")) == "" {
			continue
		} else if len(row) < 8 {
			return Sheet{}, fmt.Errorf("row %d has too few columns; %s", i+1, layout)
		}
		if row[7] = strings.TrimSpace(row[7]); row[7] == "1" || row[7] == "2" {
			stories = append(stories, row)
		} else if i > 0 {
			return Sheet{}, fmt.Errorf("row %d has the answer %q; %s", i+1, row[7], layout)
		}
	}
	stories = [][][]string{stories, stories[:len(stories)/2], stories[len(stories)/2:]}[half]
	return j.sum(ctx, len(stories), func(s *Sheet, i int) error {
		row := stories[i]
		return j.scoreStory(s, strings.Join(row[1:5], " ")+"\n\n", row[5:7], int(row[7][0]-'1'))
	})
}

func (j *Judge) scoreStory(s *Sheet, start string, endings []string, right int) error {
	docs, err := j.read(start+endings[0], start+endings[1])
	if err != nil {
		return err
	}
	var features [2][]float64
	var given []schemas.Event
	answers := make([][]schemas.Event, 2)
	for i, d := range docs {
		first, _ := slices.BinarySearchFunc(d.Events, len(start), func(e schemas.Event, at int) int { return e.Start - at })
		given, answers[i] = d.Events[:first], d.Events[first:]
		if features[i], err = j.endingFeatures(d, first); err != nil {
			return err
		}
	}
	// The most informative feature is the one that looks furthest back.
	var single, votes float64
	for k := range min(len(features[0]), len(features[1])) {
		single = features[1][k] - features[0][k]
		votes += float64(cmp.Compare(single, 0))
	}
	s.choose(Model, accuracy, []float64{0, single}, right)
	s.choose(Model, "vote_accuracy", []float64{0, votes}, right)
	j.baselines(s, given, answers, right)
	s.choose("length", accuracy, []float64{float64(len(endings[0])), float64(len(endings[1]))}, right)
	return nil
}

// endingFeatures returns, for each number of events looked back, the log of how
// much likelier they make the predicates and sentiments of the ending, whose
// events start at first. The types of its entities would only add noise.
func (j *Judge) endingFeatures(d *schemas.Events, first int) (features []float64, err error) {
	advice, err := j.knowledge.Consult(d)
	if err != nil || first == len(d.Events) {
		return make([]float64, min(first, mostContext)), err
	}
	ending, alone := d.Events[first:], 0.0
	for from := first; from >= max(0, first-mostContext); from-- {
		part := &schemas.Events{Header: d.Header, Events: d.Events[from:], Sentences: d.Sentences}
		story := j.Read(part, part.Events[0].Sentence, len(d.Sentences), advice.Effects[from:], advice.Causes[from:])
		outlooks := []knowsemlm.Outlook{{Token: story.Start(ending[0].Sentence), Sentence: true}}
		for i := range ending {
			outlooks = append(outlooks, knowsemlm.Outlook{Token: story.Token(first-from+i) - 1, Event: &ending[i]})
		}
		j.look(story, outlooks...)
		sentiment := 0.0
		for i, e := range ending {
			sentiment += math.Log(outlooks[1+i].Sentiment(e.Sentiment)) / float64(len(ending))
		}
		if from == first {
			alone = sentiment
		} else {
			lift := mean(ending, func(e *schemas.Event) float64 { return j.lift(&outlooks[0], e.Predicate) })
			features = append(features, sentiment-alone+lift)
		}
	}
	return features, nil
}
