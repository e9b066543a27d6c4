package scoreboard

import (
	"reflect"
	"testing"
	"time"

	"ensue/schemas"
)

const hour = 60 * 60

// report returns a report of three sentences, whose second sentence asserts some lemmas.
func report(joined, hours int64, lemmas ...string) *Report {
	r := &Report{Joined: joined, Read: true, Time: hours * hour, Sentences: 3, Facts: map[string][]Fact{}}
	r.Expires = r.Time + 48*hour
	for _, lemma := range lemmas {
		r.Facts[lemma] = []Fact{{Sentence: 1}}
	}
	return r
}

func forecasting(r *Report, lemma string) *Report {
	r.SetForecast(&schemas.Prediction{
		Model: "m",
		Forecast: &schemas.Forecast{
			Next:     []schemas.Expectation{{Lemma: lemma, Probability: 0.05}},
			Baseline: []string{"kill"},
		},
	})
	return r
}

func TestJudge(t *testing.T) {
	forecaster := forecasting(report(1, 9), "arrest")
	got := Judge(nil, forecaster, []*Report{report(2, 10, "kill"), report(3, 12, "arrest")})
	want := &Result{
		Model:       "m",
		Expires:     forecaster.Expires,
		Predictions: 1,
		Tested:      true,
		Hits:        []Hit{{Joined: 3, Sentence: 1, Lead: 3 * hour}},
		Baseline:    []int64{hour},
	}
	want.Bands[bandOf(0.05)] = band{Sentences: 5, Promised: 5 * 0.05 * million, Hits: 1}
	if !got.Equal(want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestAForecastOfAnotherVersionIsNotJudged(t *testing.T) {
	corrected := forecasting(report(1, 9), "arrest")
	corrected.Header.Hash = "corrected"
	if got := Judge(nil, corrected, []*Report{report(2, 10, "arrest")}); got != nil {
		t.Errorf("got %+v", got)
	}
}

func TestAResultCanBeTakenOutAgain(t *testing.T) {
	forecaster := forecasting(report(1, 9), "arrest")
	untested := Judge(nil, forecaster, nil)
	hit := Judge(nil, forecaster, []*Report{report(2, 10, "arrest")})
	now := time.Unix(forecaster.Time, 0)

	direct := Totals{}
	direct.Replace(StoryCounts{}, nil, hit)
	revised := Totals{}
	story := StoryCounts{}
	revised.Replace(story, nil, untested)
	revised.Replace(story, untested, hit)
	if !reflect.DeepEqual(revised, direct) {
		t.Errorf("got  %+v\nwant %+v", revised.Scores(now), direct.Scores(now))
	}

	revised.Replace(story, hit, nil)
	if scores := revised.Scores(now); len(scores) > 0 {
		t.Errorf("with no results the scores are %+v", scores)
	}
}

func TestAnIntervalIsOverStories(t *testing.T) {
	var sum total
	sum.addStory(count{testedPredictions: 100, modelHits: 10, baselineHits: 5}, 1)
	sum.addStory(count{testedPredictions: 100, modelHits: 20, baselineHits: 5}, 1)
	// The rates are 0.1 and 0.2, so their mean has a standard error of 0.05.
	if got := sum.tally(modelHits); got.HitRate != 0.15 || got.Interval != [2]float64{0.052, 0.248} {
		t.Errorf("got %+v", got)
	}
}
