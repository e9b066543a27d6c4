package scoreboard

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"ensue/infer/forecast"
	"ensue/internal/lang/kinds"
	"ensue/internal/scoreboard/desk"
	"ensue/internal/scoreboard/newstest"
	"ensue/internal/store"
	"ensue/schemas"
)

// TestMain keeps the stores in memory.
func TestMain(m *testing.M) {
	store.FS = vfs.NewMem()
	m.Run()
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type docs = []*schemas.Events

var (
	rateModel = must(forecast.Open("", "cpu"))
	weekly    = desk.Options{Days: 7, From: desk.Never}
	doc       = newstest.Doc
)

func openBoard(t *testing.T, dir string) *Board { return must(Open(dir, rateModel, weekly)) }

// give gives a board some records, and has it do all its work.
func give(t *testing.T, b *Board, threaded docs, outlooks ...*schemas.Outlook) {
	t.Helper()
	check(t, errors.Join(b.ApplyThreads(threaded, nil), b.ApplyOutlooks(outlooks, nil), b.EndRound(), b.EndRound()))
	for must(b.Advance()) {
		continue
	}
}

func filled(t *testing.T, news docs, outlooks ...*schemas.Outlook) *Board {
	t.Helper()
	b := openBoard(t, t.TempDir())
	t.Cleanup(func() { check(t, b.Close()) })
	give(t, b, newstest.Thread(news), outlooks...)
	return b
}

// outlook gives a story odds of a flood as of a day, with a tenth for each baseline.
func outlook(story string, day int, probability float64) *schemas.Outlook {
	return &schemas.Outlook{
		Header:      schemas.Header{Arrived: (newstest.Start + forecast.Day(day)).Time().UnixMicro()},
		Scope:       "story",
		About:       story,
		AsOf:        (newstest.Start + forecast.Day(day)).String(),
		Days:        7,
		Model:       "m",
		Scored:      true,
		Kinds:       []string{"flood"},
		Probability: []int{desk.Parts(probability)},
		Frequency:   []int{desk.Parts(0.1)},
		Recurrence:  []int{desk.Parts(0.1)},
	}
}

// daily returns a document of another story for every so many days, from one day and before another.
func daily(from, before, every int) (news docs) {
	for day := from; day < before; day += every {
		news = append(news, doc(fmt.Sprint("other", day), "other", day))
	}
	return news
}

func inOrder(lists ...docs) docs {
	all := slices.Concat(lists...)
	slices.SortStableFunc(all, func(a, b *schemas.Events) int { return newstest.DayOf(a) - newstest.DayOf(b) })
	return all
}

func merging(d *schemas.Events, absorbed string) *schemas.Events {
	d.Thread.Merged = []string{absorbed}
	return d
}

func verdicts(t *testing.T, b *Board, f Filter) (all []schemas.Verdict) {
	t.Helper()
	check(t, b.Verdicts(t.Context(), f, func(v *schemas.Verdict) error {
		all = append(all, *v)
		return nil
	}))
	return all
}

func TestHowAForecastSettles(t *testing.T) {
	const asOf = 30
	flood := doc("f", "s", 33, "flood")
	copied := doc("c", "s", 33, "flood")
	copied.DuplicateOf = "f"
	recalled := doc("r", "s", 33, "flood")
	recalled.Thread.Reports[0].Recalled = true
	theirs := doc("f", "t", 33, "flood")
	steady := daily(0, 45, 1)
	tests := map[string]struct {
		news docs
		want string
	}{
		"a quiet story":          {steady, "miss"},
		"a new incident":         {inOrder(steady, docs{flood}), "hit after 3"},
		"on its own day":         {inOrder(steady, docs{doc("f", "s", 30, "flood")}), "miss"},
		"on its last day":        {inOrder(steady, docs{doc("f", "s", 37, "flood")}), "hit after 7"},
		"a day too late":         {inOrder(steady, docs{doc("f", "s", 38, "flood")}), "miss"},
		"another kind":           {inOrder(steady, docs{doc("f", "s", 33, "fire")}), "miss"},
		"another story":          {inOrder(steady, docs{theirs}), "miss"},
		"a retelling":            {inOrder(steady, docs{doc("f", "s", 33, "flood?")}), "miss"},
		"a look back":            {inOrder(steady, docs{recalled}), "miss"},
		"a copy":                 {inOrder(steady, docs{copied}), "miss"},
		"a late document":        {slices.Concat(steady, docs{flood}), "hit after 3"},
		"retracted":              {append(inOrder(steady, docs{flood}), newstest.Retraction(flood)), "miss"},
		"corrected":              {append(inOrder(steady, docs{flood}), doc("f", "s", 33, "fire")), "miss"},
		"absorbed before":        {inOrder(steady, docs{merging(doc("m", "t", 31), "s"), theirs}), "hit after 3"},
		"absorbed after":         {inOrder(steady, docs{theirs, merging(doc("m", "t", 34), "s")}), "miss"},
		"absorbing another":      {inOrder(steady, docs{theirs, merging(doc("m", "s", 34), "t")}), "miss"},
		"the last day is open":   {inOrder(daily(0, 38, 1), docs{flood}), "open"},
		"an outage":              {inOrder(daily(0, 32, 1), daily(38, 45, 1)), "void"},
		"a hit in an outage":     {inOrder(daily(0, 31, 1), docs{flood}, daily(38, 45, 1)), "void"},
		"a weekend off":          {inOrder(daily(0, 33, 1), daily(35, 45, 1)), "miss"},
		"a feed of two per week": {daily(0, 60, 4), "miss"},
		"one stray date":         {append(daily(0, 36, 1), doc("x", "t", 900)), "open"},
	}
	for name, test := range tests {
		day := (newstest.Start + asOf).String()
		b := filled(t, test.news, outlook("s", asOf, 0.4))
		v := verdicts(t, b, Filter{Scope: "story", Kind: "flood", Since: day, Until: day})[0]
		got := "open"
		switch {
		case v.Void:
			got = "void"
		case v.Outcome != nil && *v.Outcome:
			got = fmt.Sprint("hit after ", v.LeadDays)
		case v.Outcome != nil:
			got = "miss"
		}
		if got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestTheFirstFinalOutlookStands(t *testing.T) {
	draft := outlook("s", 1, 0.1)
	draft.Draft = true
	renewal := outlook("s", 2, 0.2)
	renewal.Scored = false
	b := filled(t, daily(0, 20, 1), draft, renewal, outlook("s", 1, 0.3), outlook("s", 1, 0.4))
	got := verdicts(t, b, Filter{Until: (newstest.Start + 9).String()})
	if len(got) != 1 || got[0].Probability != 0.3 {
		t.Errorf("got %+v", got)
	}
}

// made returns the outlooks that the stage makes of some threaded records.
func made(t *testing.T, threaded docs) (outlooks []*schemas.Outlook) {
	m := must(desk.OpenMaker(t.TempDir(), rateModel, weekly, newstest.Start.Time))
	defer m.Close()
	check(t, errors.Join(m.Apply(threaded, nil), m.EndRound()))
	task := &desk.Task{Made: []desk.Made{desk.NothingMade}, Share: []int{0}, First: true, Last: true}
	for more := true; more; task.First = false {
		some, again, err := m.Work(task)
		check(t, err)
		more = again
		outlooks = append(outlooks, some...)
	}
	return outlooks
}

func TestOrderRedeliveryAndRestartsChangeNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	news := newstest.Archive(random, 40)
	threaded := newstest.Thread(news)
	outlooks := made(t, threaded)
	calm := filled(t, news, outlooks...)

	random.Shuffle(len(threaded), reflect.Swapper(threaded))
	random.Shuffle(len(outlooks), reflect.Swapper(outlooks))
	dir := t.TempDir()
	b := openBoard(t, dir)
	check(t, b.ApplyThreads(threaded[:100], nil))
	give(t, b, threaded, outlooks[:len(outlooks)/2]...)
	check(t, b.Close())
	b = openBoard(t, dir)
	defer b.Close()
	give(t, b, threaded, outlooks...)

	show := func(b *Board) []any {
		story := schemas.Story{Outline: schemas.Outline{ID: news[len(news)-1].Story}}
		check(t, b.Fill(&story))
		scores := must(b.Scores(t.Context(), ScoreQuery{}))
		return []any{scores, must(b.Totals()), must(b.Forecasts(Query{Top: 5})), story}
	}
	got := show(b)
	want := show(calm)
	for i := range want {
		if !reflect.DeepEqual(got[i], want[i]) {
			t.Errorf("got  %+v\nwant %+v", got[i], want[i])
		}
	}
	for _, s := range want[0].([]schemas.Score) {
		if s.CameTrue < leastHits || s.Open == 0 {
			t.Errorf("the score %+v has too little to test with", s)
		}
	}
}

func TestTheScoresAreThoseOfTheRows(t *testing.T) {
	news := newstest.Archive(rand.New(rand.NewPCG(3, 4)), 40)
	b := filled(t, news, made(t, newstest.Thread(news))...)
	rows := verdicts(t, b, Filter{Scope: "story"})
	rows = slices.DeleteFunc(rows, func(v schemas.Verdict) bool { return v.Outcome == nil })
	slices.SortStableFunc(rows, func(a, b schemas.Verdict) int { return cmp.Compare(b.Probability, a.Probability) })
	var own, usual, precisions float64
	var firstTimes, hits int
	for _, v := range rows {
		outcome := float64(min(v.LeadDays, 1))
		own += (v.Probability - outcome) * (v.Probability - outcome)
		usual += (v.Baselines.Frequency - outcome) * (v.Baselines.Frequency - outcome)
		if v.FirstTime {
			firstTimes++
			hits += int(outcome)
			precisions += outcome * share(hits, firstTimes)
		}
	}
	s := must(b.Scores(t.Context(), ScoreQuery{Filter: Filter{Scope: "story"}}))[0]
	near := func(a, b, by float64) bool { return math.Abs(a-b) < by }
	if s.Settled != len(rows) || !near(s.OverFrequency.Skill, 1-own/usual, 1e-6) {
		t.Errorf("%d rows have the skill %f, and the score is %+v", len(rows), 1-own/usual, s)
	}
	if want := precisions / float64(hits); !near(s.FirstTimes.AveragePrecision, want, want/10) {
		t.Errorf("the rows have the average precision %f, and the score has %+v", want, s.FirstTimes)
	}
	for _, by := range Cuts() {
		settled := 0
		for _, part := range must(b.Scores(t.Context(), ScoreQuery{Filter: Filter{Scope: "story"}, By: by})) {
			settled += part.Settled
		}
		if settled != s.Settled {
			t.Errorf("cut by %s, %d forecasts are settled, want %d", by, settled, s.Settled)
		}
	}
}

// floods returns a board on which each of 40 stories is given even odds once a week for 20 weeks.
func floods(t *testing.T, flooded func(story, week int) bool) *Board {
	const stories, weeks = 40, 20
	var news docs
	var outlooks []*schemas.Outlook
	for week := range weeks {
		for story := range stories {
			outlooks = append(outlooks, outlook(fmt.Sprint(story), 7*week, 0.5))
			if flooded(story, week) {
				news = append(news, doc(fmt.Sprint(story, "/", week), fmt.Sprint(story), 7*week+2, "flood"))
			}
		}
	}
	return filled(t, inOrder(news, daily(0, 7*weeks+40, 1)), outlooks...)
}

func TestIntervalsRespectTheClustering(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	width := func(flooded func(story, week int) bool) float64 {
		s := must(floods(t, flooded).Scores(t.Context(), ScoreQuery{Filter: Filter{Until: "2020-07"}}))[0]
		if s.Tested != 20*WeeklyPicks || s.LeadSeconds != 2*secondsPerDay {
			t.Errorf("the tally is %+v", s.Tally)
		}
		return s.Confident.Interval[1] - s.Confident.Interval[0]
	}
	apart := width(func(_, _ int) bool { return random.IntN(2) == 0 })
	byStory := width(func(story, _ int) bool { return story%2 == 0 })
	byTime := width(func(_, week int) bool { return week < 10 })
	// For 800 independent tosses the width is 0.069.
	if apart < 0.06 || apart > 0.11 || byStory < 2*apart || byTime < 2*apart {
		t.Errorf("the widths are %.3f apart, %.3f by story and %.3f by time", apart, byStory, byTime)
	}
}

func TestTheRecordOnSimilarOdds(t *testing.T) {
	flood := doc("f", "s", 2, "flood")
	news := inOrder(daily(0, 40, 1), docs{flood})
	b := filled(t, news, outlook("s", 0, 0.6), outlook("t", 0, 0.5), outlook("s", 10, 0.6), outlook("u", 0, 0.1))
	want := schemas.Band{From: 0.5, To: 0.7, Forecasts: 2, Promised: 0.55, Observed: 0.5}
	if got := must(b.Record(forecast.Story, 0.64, newstest.Start+12)); got != want {
		t.Errorf("as of day 12 the record is %+v, want %+v", got, want)
	}
	give(t, b, newstest.Thread(append(news, newstest.Retraction(flood))))
	if got := must(b.Record(forecast.Story, 0.64, Today)); got.Forecasts != 3 || got.Observed != 0 {
		t.Errorf("after a retraction the record is %+v", got)
	}
}

func TestWhatCameTrue(t *testing.T) {
	news := inOrder(daily(0, 40, 1), docs{
		doc("first", "s", 3, "fire", "flood"),
		doc("again", "s", 4, "flood"),
		merging(doc("m", "t", 20), "s"),
		doc("unforeseen", "t", 30, "flood"),
	})
	b := filled(t, news, outlook("s", 0, 0.3), outlook("s", 1, 0.6), outlook("t", 28, 0.001))
	stories := []schemas.Story{{Outline: schemas.Outline{ID: "t"}}, {Outline: schemas.Outline{ID: "unknown"}}}
	check(t, b.FillList(stories))
	want := []schemas.Hit{{
		Text:        "a flood",
		Kind:        "flood",
		Probability: 0.3,
		Model:       "m",
		AsOf:        "2020-03-02",
		Document:    "first",
		Sentence:    1,
		Quote:       "There was flood in first.",
		LeadSeconds: 3 * secondsPerDay,
	}}
	if got := stories[0]; !reflect.DeepEqual(got.CameTrue, want) || len(got.Next) == 0 || len(stories[1].Next) > 0 {
		t.Errorf("got %+v", stories)
	}
}

func TestForecastsOfAnyScopeAndHorizon(t *testing.T) {
	b := filled(t, docs{doc("1", "s", 0, "flood"), doc("2", "s", 1, "flood")})
	one := func(q Query) schemas.Forecast {
		q.Top = 1
		q.Kind = "flood"
		return must(b.Forecasts(q))[0]
	}
	week := one(Query{About: "Norway"})
	if week.Text != "a flood in Norway" || week.Until != "2020-03-10" || week.FirstTime || len(week.Because) == 0 {
		t.Errorf("got %+v", week)
	}
	if month := one(Query{About: "no", Days: 30}); month.Probability <= week.Probability {
		t.Errorf("a month has %+v, and a week %+v", month, week)
	}
	pair := one(Query{About: "Chile > Norway", AsOf: "2020-03-02"})
	if pair.About != "CL>NO" || pair.AsOf != "2020-03-02" {
		t.Errorf("got %+v", pair)
	}
	if got := must(b.Forecasts(Query{Top: 1, AsOf: "2019-01-01"})); len(got) > 0 {
		t.Errorf("before any news there are the forecasts %+v", got)
	}
	for _, q := range []Query{
		{About: "Atlantis"}, {About: "Nobody>Norway"}, {Kind: "picnic"}, {Days: 91}, {AsOf: "soon"}, {Scope: "town"},
	} {
		if _, err := b.Forecasts(q); !errors.As(err, new(Mistake)) {
			t.Errorf("%+v gives the error %v", q, err)
		}
	}
}

func TestExpiry(t *testing.T) {
	news := inOrder(daily(0, 40, 1), docs{doc("f", "s", 2, "flood")})
	b := filled(t, news, outlook("s", 0, 0.5), outlook("s", 20, 0.5))
	check(t, b.Expire((newstest.Start + 10).Time()))
	got := verdicts(t, b, Filter{Until: (newstest.Start + 25).String()})
	r := store.NewReader(b.db)
	r.Each(store.Within(sightingKind), func(key, _ []byte) bool {
		t.Errorf("it keeps the sighting %q", key)
		return true
	})
	if len(got) != 1 || got[0].AsOf != "2020-03-22" || got[0].Outcome == nil {
		t.Errorf("got %+v", got)
	}
}

func TestEveryKindHasWords(t *testing.T) {
	for _, k := range kinds.Bundled() {
		if wordings[k.Name].alone == "" {
			t.Errorf("the kind %s has no words in wordings", k.Name)
		}
	}
	for _, test := range []struct {
		scope      forecast.Scope
		kind, want string
	}{
		{forecast.PairOf("US", "CL"), "sanction", "sanctions by the United States on Chile"},
		{forecast.PairOf("corvane-lines", "brask-air"), "acquisition", "a takeover of Brask Air by Corvane Lines"},
		{forecast.Scope{Level: forecast.Country, About: "NL"}, "bad_food", "a case of bad food in the Netherlands"},
	} {
		if got := Phrase(test.scope, test.kind); got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}
