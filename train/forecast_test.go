package train

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"

	"ensue/infer/forecast"
	"ensue/internal/eval/trial"
	"ensue/internal/model/bundle"
	"ensue/schemas"
)

const firstDay forecast.Day = 20000

// aftermaths returns made-up news in which a product recall is followed by a lawsuit two days later, and a flood by
// nothing.
func aftermaths(days int) (news stream) {
	r := rand.New(rand.NewPCG(1, 2))
	add := func(day forecast.Day, story, kind, country string) {
		mentions := []forecast.Mention{{Kind: kind, Country: country}}
		news = append(news, &forecast.Observation{ID: story + kind, Day: day, Story: story, Mentions: mentions})
	}
	for day := firstDay; day < firstDay+forecast.Day(days); day++ {
		for i := range 6 {
			story := fmt.Sprint(day, i)
			country := []string{"NO", "SE", "DK"}[r.IntN(3)]
			kind := []string{"product_recall", "flood"}[r.IntN(2)]
			add(day, story, kind, country)
			if kind == "product_recall" {
				add(day+2, story, "lawsuit", country)
			}
		}
	}
	return inDayOrder(news)
}

func trainRates(t *testing.T, o ForecastOptions) ([]byte, *forecast.Forecaster) {
	t.Helper()
	file, err := Forecast(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	b, err := bundle.Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	f, err := forecast.OpenBundle(b, "cpu")
	if err != nil {
		t.Fatal(err)
	}
	return file, f
}

func TestARateModelLearnsWhatFollowsAndWhenAndWinsItsTrial(t *testing.T) {
	news := aftermaths(190)
	const heldOut = firstDay + 150
	_, f := trainRates(t, ForecastOptions{News: between(news, firstDay, heldOut), Plain: true, Epochs: 20})
	w := f.NewWorld()
	forecast.Replay(w, between(news, firstDay, heldOut+20), func(day forecast.Day) { f.Close(w, day) })
	for _, o := range f.Forecast(w, w.Closed, w.Due(w.Closed)...) {
		lawsuit := o.Of("lawsuit")
		due := !o.Of("product_recall").FirstTime && lawsuit.FirstTime
		soon := lawsuit.Model.Within(3)
		if o.Scope.Level == forecast.Story && (due != (soon > 0.5) || lawsuit.Model.Within(1) > 0.3) {
			t.Errorf("%v: a lawsuit is due: %v, and its curve is %v", o.Scope, due, lawsuit.Model)
		}
	}

	bundled, err := forecast.Open("", "cpu")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		challenger, rival *forecast.Forecaster
		from              forecast.Day
		won               bool
	}{
		{f, bundled, heldOut, true},
		{bundled, f, heldOut, false},
		{f, f, heldOut, false},
		{f, bundled, heldOut + 25, false},
	} {
		result, err := trial.Forecasts(t.Context(), c.challenger, c.rival, news, c.from)
		if err != nil {
			t.Fatal(err)
		}
		if tooShort := c.from != heldOut; result.Won != c.won || (result.Note != "") != tooShort {
			t.Errorf("%s against %s from %v: %+v, %+v", c.challenger.Name, c.rival.Name, c.from, result, result.Gain)
		}
	}
}

func TestASeedGivesOneRateModel(t *testing.T) {
	o := ForecastOptions{News: aftermaths(40), Rows: 1500}
	first, _ := trainRates(t, o)
	if second, _ := trainRates(t, o); !bytes.Equal(first, second) {
		t.Error("two runs gave different files")
	}
}

func TestTooLittleNewsForARateModel(t *testing.T) {
	for _, o := range []ForecastOptions{
		{}, {News: aftermaths(1)}, {News: aftermaths(40), Without: []string{"own"}},
	} {
		if _, err := Forecast(t.Context(), o); err == nil {
			t.Errorf("%d documents without %v trained a model", len(o.News), o.Without)
		}
	}
	o := RetrainOptions{Kind: forecast.Kind, Documents: []*schemas.Events{{Published: "2026-03-04"}}}
	if _, _, err := Retrain(t.Context(), o); !errors.Is(err, ErrFewDays) {
		t.Errorf("got %v", err)
	}
}
