package forecast

import (
	"reflect"
	"testing"

	"ensue/schemas"
)

// monday is 2 March 2026.
const monday Day = 20514

func openForecaster(t testing.TB) *Forecaster {
	t.Helper()
	f, err := Open("", "cpu")
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// item returns a document that reports one new incident in Norway.
func item(id string, day Day, story, kind string) *Observation {
	mention := Mention{Kind: kind, Country: "NO", Subject: Actor{ID: "SE"}, Object: Actor{ID: "NO"}}
	return &Observation{ID: id, Day: day, Story: story, Situation: "war", Mentions: []Mention{mention}}
}

func worldOf(f *Forecaster, observations ...*Observation) *World {
	w := f.NewWorld()
	for _, o := range observations {
		w.Observe(o)
	}
	return w
}

var testScopes = []Scope{{Story, "siege"}, {Country, "NO"}, PairOf("SE", "NO")}

func TestWorldsThatEndAlikeForecastAlike(t *testing.T) {
	f := openForecaster(t)
	first := item("a", monday, "siege", "airstrike")
	second := item("b", monday+2, "siege", "talks")
	merger := item("b", monday+2, "siege", "talks")
	merger.Merged = []string{"raid"}
	want := f.Forecast(worldOf(f, first, second), monday+2, testScopes...)
	for name, observations := range map[string][]*Observation{
		"late":       {second, first},
		"repeated":   {first, second, first},
		"corrected":  {item("a", monday+1, "siege", "flood"), second, first},
		"retracted":  {first, item("c", monday+1, "siege", "coup"), second, {ID: "c", Gone: true}},
		"merged":     {item("a", monday, "raid", "airstrike"), merger},
		"later news": {first, second, item("c", monday+3, "siege", "coup")},
		"retracted after a merger": {
			first, item("c", monday+1, "raid", "coup"), merger, {ID: "c", Gone: true},
		},
	} {
		if got := f.Forecast(worldOf(f, observations...), monday+2, testScopes...); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: the forecasts differ", name)
		}
	}
}

func TestAStoredWorldGoesOnAlike(t *testing.T) {
	f := openForecaster(t)
	kept := f.NewWorld()
	stored := f.NewWorld()
	for day := monday; day < monday+40; day++ {
		for _, w := range []*World{kept, stored} {
			w.Observe(item(day.String(), day, "siege", []string{"airstrike", "talks", "recall"}[day%3]))
			f.Close(w, day)
		}
		data, err := stored.MarshalBinary()
		if err != nil {
			t.Fatal(err)
		}
		if err := stored.UnmarshalBinary(data); err != nil {
			t.Fatal(err)
		}
		if !reflect.DeepEqual(f.Forecast(kept, day, testScopes...), f.Forecast(stored, day, testScopes...)) {
			t.Fatalf("the forecasts differ as of %s", day)
		}
	}
}

func TestAnAbsorbedStoryIsSettledByTheSurvivorsLaterNews(t *testing.T) {
	merger := item("c", monday+3, "siege", "talks")
	merger.Merged = []string{"raid"}
	w := worldOf(openForecaster(t), item("a", monday, "raid", "attack"), item("b", monday+1, "siege", "coup"), merger)
	got := w.FirstReports(Scope{Story, "raid"}, monday, monday+7)
	if want := map[string]Day{"talks": monday + 3}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestWhatAReportCountsFor(t *testing.T) {
	sweden := &schemas.Party{ID: "SE", Country: "SE"}
	town := &schemas.Party{ID: "geonames:1", Country: "NO"}
	norway := &schemas.Place{Country: "NO"}
	both := []Scope{{Country, "NO"}, PairOf("SE", "NO")}
	for _, c := range []struct {
		facts schemas.Facts
		want  []Scope
	}{
		{schemas.Facts{Kind: "airstrike", Subject: sweden, Object: town, Place: norway}, both},
		{schemas.Facts{Kind: "airstrike", Subject: sweden, Place: norway}, both},
		{schemas.Facts{Kind: "talks", Subject: sweden, Place: norway}, both[:1]},
		{schemas.Facts{Kind: "arrest", Subject: sweden, Object: sweden}, []Scope{{Country, "SE"}}},
		{schemas.Facts{Kind: "flood"}, []Scope{}},
	} {
		m := MentionOf(&schemas.Report{New: true, Facts: c.facts})
		if got := m.Scopes(""); !reflect.DeepEqual(got, c.want) || m.Stance != Reported {
			t.Errorf("%+v counts for %v, want %v", m, got, c.want)
		}
	}
	for _, r := range []schemas.Report{{}, {New: true, Recalled: true}} {
		if MentionOf(&r).Stance != Retold {
			t.Errorf("%+v counts as new", r)
		}
	}
}

func TestNoGraveForecastIsMadeOfAPerson(t *testing.T) {
	f := openForecaster(t)
	for kind, withheld := range map[string]bool{"PER": true, "": true, "ORG": false} {
		o := item("a", monday, "case", "arrest")
		o.Mentions[0].Object = Actor{ID: "roke", Type: kind}
		outlook := f.Forecast(worldOf(f, o), monday, PairOf("SE", "roke"))[0]
		if (outlook.Of("arrest") == nil) != withheld || outlook.Of("talks") == nil {
			t.Errorf("an actor of type %q: the arrest is %v, and the talks are %v",
				kind, outlook.Of("arrest"), outlook.Of("talks"))
		}
	}
}
