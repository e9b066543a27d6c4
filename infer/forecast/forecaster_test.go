package forecast

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"ensue/internal/model/bundle"
	"ensue/internal/model/bundled"
)

var norway = Scope{Country, "NO"}

// digest returns made-up news for the days from one up to another: a match in each of twelve countries every day.
func digest(from, to Day) (news []*Observation) {
	for day := from; day < to; day++ {
		for _, country := range strings.Fields("AR BR CL DE ES FR GB IT JP KE MX NO") {
			id := country + day.String()
			mentions := []Mention{{Kind: "match", Country: country}}
			news = append(news, &Observation{ID: id, Day: day, Story: id, Mentions: mentions})
		}
	}
	return news
}

func weekOdds(f *Forecaster, w *World, day Day, s Scope, kind string) float64 {
	return f.Forecast(w, day, s)[0].Of(kind).Model.Within(daysPerWeek)
}

func TestOddsGrowWithTheHorizonAndFollowUpsComeEarly(t *testing.T) {
	f := openForecaster(t)
	w := worldOf(f, append(digest(monday-30, monday+1), item("a", monday, "siege", "airstrike"))...)
	for _, o := range f.Forecast(w, monday, append(testScopes, Scope{Country, "ZZ"}, PairOf("XA", "XB"))...) {
		for _, odds := range o.Odds {
			for _, c := range []Curve{odds.Model, odds.Frequency, odds.Recurrence} {
				for days := 1; days <= MostDays; days++ {
					if p := c.Within(days); !(p > 0 && p < 1 && p >= c.Within(days-1)) {
						t.Fatalf("%v has %v for %s within %d days: %v", o.Scope, p, odds.Kind, days, c)
					}
				}
			}
		}
	}
	c := f.Forecast(w, monday, testScopes[0])[0].Of("airstrike").Model
	first := c.Within(7)
	if fourth := c.Within(28) - c.Within(21); first < 1.5*fourth {
		t.Errorf("the first week has %v, and the fourth %v", first, fourth)
	}
}

func TestAnOutageIsNoEvidence(t *testing.T) {
	f := openForecaster(t)
	floods := digest(monday-60, monday)
	for day := monday - 60; day < monday; day += 2 {
		floods = append(floods, item("flood"+day.String(), day, "rain", "flood"))
	}
	silent := worldOf(f, append(digest(monday+60, monday+61), floods...)...)
	dry := worldOf(f, append(digest(monday, monday+61), floods...)...)
	usual := func(w *World) float64 { return f.Forecast(w, monday+60, norway)[0].Of("flood").Recurrence.Within(7) }
	if usual(silent) <= usual(dry) {
		t.Errorf("the usual odds are %v after an outage, and %v after news with no flood", usual(silent), usual(dry))
	}
	afterOutage := weekOdds(f, silent, monday+60, norway, "flood")
	if afterNews := weekOdds(f, dry, monday+60, norway, "flood"); afterOutage < 1.5*afterNews {
		t.Errorf("the odds are %v after an outage, and %v after news with no flood", afterOutage, afterNews)
	}
}

func TestAWeeklyFeedIsExpectedToPublishOnceAWeek(t *testing.T) {
	w := NewWorld(nil)
	for day := monday - 70; day <= monday; day += daysPerWeek {
		w.Observe(item(day.String(), day, "siege", "airstrike"))
	}
	days := newCalendar(&w.Stream, monday, keptDays).expected()
	if week := days[weekSpan+1]; week < 1 || week > 1.5 || w.Void(monday-daysPerWeek, daysPerWeek) {
		t.Errorf("a week is expected to have %v days of news, or the last week is void", week)
	}
}

func TestThePriorsServeANewStreamButNoEarlierDay(t *testing.T) {
	f := openForecaster(t)
	ratio := func(day Day) float64 {
		w := worldOf(f, digest(day, day+1)...)
		war := weekOdds(f, w, day, Scope{Country, "UA"}, "airstrike")
		return war / weekOdds(f, w, day, Scope{Country, "NZ"}, "airstrike")
	}
	if got := ratio(f.Meta.Priors.Day + 30); got < 5 {
		t.Errorf("a country at war has only %v times the odds of one at peace", got)
	}
	if got := ratio(f.Meta.Priors.Day - 30); math.Abs(got-1) > 1e-3 {
		t.Errorf("before the day of the priors, two unseen countries differ by a factor of %v", got)
	}
}

func TestAnAnnouncementRaisesTheOddsAndIsGivenAsAReason(t *testing.T) {
	f := openForecaster(t)
	vote := item("a", monday, "vote", "election")
	vote.Mentions = []Mention{{Kind: "election", Stance: Expected, Country: "NO", From: monday + 6, To: monday + 6}}
	w := worldOf(f, append(digest(monday-30, monday+1), vote)...)
	e := f.Explain(w, monday, norway, "election", daysPerWeek)
	var sum float64
	for _, r := range e.Reasons {
		sum += r.Change
	}
	if want := weekOdds(f, w, monday, norway, "election"); math.Abs(sum-want)+math.Abs(e.Probability-want) > 1e-4 {
		t.Errorf("the reasons sum to %v and explain %v, but the forecast is %v", sum, e.Probability, want)
	}
	last := e.Reasons[len(e.Reasons)-1]
	if last.Text != "a report of 2 March expects it on 8 March" || last.Documents[0].ID != "a" {
		t.Errorf("the last reason is %+v", last)
	}
	if last.Change < e.Probability/3 {
		t.Errorf("the announcement gives only %v of %v", last.Change, e.Probability)
	}
}

func TestCalibrationLearnsThatForecastsAreTooHigh(t *testing.T) {
	const promised, observed = 0.7, 0.4
	c := calibration{Shifts: make([]shift, kindShifts+10)}
	random := rand.New(rand.NewPCG(1, 1))
	hazard := float32(hazardOf(promised))
	for i := range 1000 {
		c.learn(partsOf(i%10, hazard, false), hazard, random.Float64() < observed)
	}
	parts := partsOf(3, hazard, false)
	if got := probabilityOf(float64(hazard * c.factor(&parts))); math.Abs(got-observed) > 0.06 {
		t.Errorf("a forecast of %v is corrected to %v, want about %v", promised, got, observed)
	}
}

func TestAWorldStopsGrowing(t *testing.T) {
	w := NewWorld([]string{"match"})
	var sizes []int
	for day := monday; day < monday+3*keptDays; day++ {
		o := item(day.String(), day, day.String(), "match")
		o.Situation = o.Story
		o.Mentions[0].Object.ID = fmt.Sprint("club-", day)
		w.Observe(o)
		w.endDay(day)
		if (day-monday+1)%keptDays == 0 {
			data, err := w.MarshalBinary()
			if err != nil {
				t.Fatal(err)
			}
			sizes = append(sizes, len(data))
		}
	}
	if float64(sizes[2]) > 1.03*float64(sizes[1]) {
		t.Errorf("the world has grown to %v bytes", sizes)
	}
}

func TestAModelOfAnotherBuildIsRefused(t *testing.T) {
	b, err := bundled.Read(Kind, Kind)
	if err != nil {
		t.Fatal(err)
	}
	for name, spoil := range map[string]func(*Meta){
		"source":   func(m *Meta) { m.Sources[0] = "stars" },
		"features": func(m *Meta) { m.Sizes.Features++ },
		"baseline": func(m *Meta) { m.Recurrence[1].HalfLife = 3 },
	} {
		meta := openForecaster(t).Meta
		spoil(meta)
		file, err := bundle.Encode(Kind, b.Card, meta, b.Tensors)
		if err != nil {
			t.Fatal(err)
		}
		spoilt, err := bundle.Decode(file)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := OpenBundle(spoilt, "cpu"); err == nil || !strings.Contains(err.Error(), "ensue train forecast") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func BenchmarkForecast(b *testing.B) {
	f := openForecaster(b)
	w := worldOf(f, digest(monday-400, monday+1)...)
	scopes := append(w.Due(monday), w.Live(Country, monday)...)
	for b.Loop() {
		f.Forecast(w, monday, scopes...)
	}
	b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*len(scopes)), "µs/scope")
}
