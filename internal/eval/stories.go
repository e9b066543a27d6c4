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
	r.FieldsPerRecord = 8
	rows, err := r.ReadAll()
	if err != nil {
		return Sheet{}, fmt.Errorf("%w; %s", err, layout)
	}
	var stories [][]string
	for i, row := range rows {
		if row[7] = strings.TrimSpace(row[7]); row[7] == "1" || row[7] == "2" {
			stories = append(stories, row)
		} else if i > 0 && strings.Join(row, "") != "" {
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
	// Each has its case for the second ending.
	var single, votes float64
	for k := range min(len(features[0]), len(features[1])) {
		ratio := features[1][k] - features[0][k]
		if votes += float64(cmp.Compare(ratio, 0)); math.Abs(ratio) > math.Abs(single) {
			single = ratio
		}
	}
	s.choose(Model, accuracy, []float64{0, single}, right)
	s.choose(Model, "vote_accuracy", []float64{0, votes}, right)
	j.baselines(s, given, answers, right)
	s.choose("length", accuracy, []float64{float64(len(endings[0])), float64(len(endings[1]))}, right)
	return nil
}

// endingFeatures returns, for each number of events looked back, the log of how
// much likelier they make those of the ending, which start at first.
func (j *Judge) endingFeatures(d *schemas.Events, first int) (features []float64, err error) {
	advice, err := j.knowledge.Consult(d)
	if err != nil || first == len(d.Events) {
		return make([]float64, mostContext), err
	}
	for from := first; from >= max(0, first-mostContext); from-- {
		part := &schemas.Events{Events: d.Events[from:], Sentences: d.Sentences}
		story := j.Read(part, part.Events[0].Sentence, len(d.Sentences), advice.Effects[from:], advice.Causes[from:])
		outlooks := make([]knowsemlm.Outlook, len(d.Events)-first)
		for i := range outlooks {
			outlooks[i].Token = story.Token(first-from+i) - 1
		}
		sum := 0.0
		for i, o := range j.look(story, outlooks...) {
			e := &d.Events[first+i]
			sum += math.Log(j.Chance(&o, e.Predicate) * o.Entities(e.Subject, e.Object) * o.Sentiment(e.Sentiment))
		}
		features = append(features, sum/float64(len(outlooks)))
	}
	for k := range features[1:] {
		features[k+1] -= features[0]
	}
	return features[1:], nil
}
