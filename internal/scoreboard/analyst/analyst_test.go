package analyst

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	"ensue/infer/forecast"
	"ensue/internal/model/atlas"
	"ensue/internal/scoreboard"
	"ensue/internal/scoreboard/desk"
	"ensue/internal/scoreboard/newstest"
	"ensue/internal/store"
	"ensue/internal/story/board"
	"ensue/internal/story/search"
	"ensue/schemas"
)

// TestMain keeps the boards in memory.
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

func wallClock() time.Time { return time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC) }

var (
	analyst   = New(search.NewReader(""), wallClock)
	rateModel = must(forecast.Open("", "cpu"))
)

func dayOf(n int) string { return (newstest.Start + forecast.Day(n)).String() }

// report returns a document with one new incident in a named place.
func report(story string, day int, kind, where string) *schemas.Events {
	d := newstest.Doc(fmt.Sprint(kind, "-", where, "-", day), story, day, kind)
	d.URL = "https://news.example/" + d.ID
	d.Title = "The " + story + " of day " + fmt.Sprint(day)
	d.Situation = "t-" + story
	d.Thread.Joined = d.Arrived
	d.Thread.Reports[0].Place = &must(atlas.Bundled()).Find(where)[0]
	return d
}

// news has 60 days. Norway strikes Chile every other day, Kenya has protests in Nairobi, and a flood there on day 40
// has a toll that rises on day 45, when an election is also announced.
func news() (docs []*schemas.Events) {
	for day := range 60 {
		docs = append(docs, report("markets", day, "economic_change", "Japan"))
		if day%2 == 0 {
			d := report("feud", day, "airstrike", "Chile")
			d.Thread.Reports[0].Subject = &schemas.Party{Name: "Norway", ID: "NO", Country: "NO"}
			docs = append(docs, d)
		}
		if day%5 == 0 {
			docs = append(docs, report("unrest", day, "protest", "Nairobi"))
		}
		if day == 40 || day == 45 {
			d := report("deluge", day, "flood", "Mombasa")
			r := &d.Thread.Reports[0]
			r.Incident = "flood"
			r.New = day == 40
			r.Killed = new(day)
			docs = append(docs, d)
		}
		if day == 45 {
			d := report("ballot", day, "election", "Kenya")
			d.Events[0].Place = d.Thread.Reports[0].Place
			d.Events[0].Modality = schemas.Possible
			d.Events[0].Time = &schemas.Period{From: dayOf(63), To: dayOf(63)}
			d.Thread.Reports = nil
			docs = append(docs, d)
		}
	}
	return docs
}

func boardsOf(t testing.TB, docs []*schemas.Events) Boards {
	t.Helper()
	stories := must(board.Open(t.TempDir(), wallClock))
	forecasts := must(scoreboard.Open(t.TempDir(), rateModel, desk.Options{Days: 7, From: desk.Never}))
	t.Cleanup(func() { _ = errors.Join(stories.Close(), forecasts.Close()) })
	threaded := newstest.Thread(docs)
	err := errors.Join(stories.Apply(threaded, nil, "threads", nil), forecasts.ApplyThreads(threaded, nil))
	if err := errors.Join(err, forecasts.EndRound(), forecasts.EndRound()); err != nil {
		t.Fatal(err)
	}
	for must(forecasts.Advance()) {
		continue
	}
	return Boards{Stories: stories, Forecasts: forecasts}
}

func ask(b Boards, question string) *schemas.Answer {
	return must(analyst.Ask(b, Inquiry{Question: question}))
}

func odds(t *testing.T, b Boards, question string) float64 {
	t.Helper()
	a := ask(b, question)
	if a.Probability == nil {
		t.Fatalf("%q has no odds: %s", question, a.Note)
	}
	return *a.Probability
}

func TestWhoWhereAndHowLongChangeTheOdds(t *testing.T) {
	b := boardsOf(t, news())
	for _, falling := range [][]string{
		{"will norway strike chile", "will chile strike norway"},
		{"protests in kenya", "protests in nairobi", "protests in kisumu"},
		{"protests in africa", "protests in kenya", "protests in uganda"},
		{"protests in kenya within a month", "protests in kenya this week", "protests in kenya tomorrow"},
		{"will norway attack chile tomorrow", "will norway strike chile tomorrow"},
		{"an airstrike in the feud story", "a flood in the feud story"},
	} {
		for i := range len(falling) - 1 {
			if odds(t, b, falling[i]) <= odds(t, b, falling[i+1]) {
				t.Errorf("%q is no likelier than %q", falling[i], falling[i+1])
			}
		}
	}
	if sum := odds(t, b, "protests in kenya") + odds(t, b, "no protests in kenya"); sum < 0.9999 || sum > 1.0001 {
		t.Errorf("a question and its negation sum to %v", sum)
	}
}

func TestAnAnswerIsTheBoardsForecastWithItsEvidence(t *testing.T) {
	b := boardsOf(t, news())
	a := ask(b, "Will Norway strike Chile within a year?")
	want := must(b.Forecasts.Forecasts(scoreboard.Query{About: "NO>CL", Kind: "airstrike", Days: 90, Top: 1}))[0]
	if *a.Probability != want.Probability || *a.BaseRate != want.BaseRate || len(a.Because) == 0 {
		t.Errorf("the answer is %+v, and the forecast is %+v", a, want)
	}
	if a.Days != 90 || !strings.Contains(fmt.Sprint(a.Caveats), "365 days") {
		t.Errorf("the horizon is %d, with the caveats %q", a.Days, a.Caveats)
	}
	if e := a.Evidence; len(e) != mostPrecedents || e[0].URL != "https://news.example/airstrike-Chile-58" {
		t.Errorf("the evidence is %+v", e)
	}
}

func TestWhatCannotBeAnsweredGetsANote(t *testing.T) {
	b := boardsOf(t, news())
	for question, note := range map[string]string{
		"will putin be arrested":             "named person",
		"will the king of Norway die":        "named person",
		"will putin die in a flood":          "named person",
		"will john smith be jailed in Kenya": "named person",
		"a flood in Atlantis":                "small place",
		"a flood in Kenyaland":               `"Kenyaland"`,
		"a flood in Zenya":                   "Kenya",
		"will it rain frogs in Kenya":        "No kind",
		"will there be a flood":              "where or who",
		"will Bhutan strike Paraguay":        "too little",
		"an arrest in the spaceship story":   "No story",
		"a flood in the Pacific Ocean soon":  "lies in none",
	} {
		if a := ask(b, question); a.Probability != nil || !strings.Contains(a.Note, note) {
			t.Errorf("%q gives %+v", question, a)
		}
	}
}

func TestWithNoNewsThePriorsAnswer(t *testing.T) {
	a := ask(Boards{}, "earthquake in Japan within a month")
	if !a.Unread || a.AsOf != "2030-01-01" || !strings.Contains(fmt.Sprint(a.Caveats), "No news has been read") {
		t.Errorf("the answer is %+v", a)
	}
	if odds(t, Boards{}, "earthquake in Japan") < 3*odds(t, Boards{}, "earthquake in Ireland") {
		t.Error("Japan is little likelier to have an earthquake than Ireland")
	}
	early := must(analyst.Ask(Boards{}, Inquiry{Question: "earthquake in Japan", AsOf: "2010-01-01"}))
	if early.Probability != nil {
		t.Errorf("priors of a later day give %+v", early)
	}
}

func TestLaterNewsChangesNothing(t *testing.T) {
	const day = 42
	all := boardsOf(t, news())
	cut := boardsOf(t, newstest.Through(news(), day))
	for _, question := range []string{
		"will norway strike chile", "a flood in mombasa", "an election in kenya", "a rescue in the deluge story",
	} {
		got := must(analyst.Ask(all, Inquiry{Question: question, AsOf: dayOf(day)}))
		if want := ask(cut, question); !reflect.DeepEqual(got, want) || got.Probability == nil {
			t.Errorf("%q gives\n%+v, and with no later news\n%+v", question, got, want)
		}
	}
	for _, about := range []string{"Kenya", "Mombasa", "Norway", "deluge", "t-deluge"} {
		got := must(analyst.Brief(all, Order{About: about, AsOf: dayOf(day)}))
		want := must(analyst.Brief(cut, Order{About: about}))
		if !reflect.DeepEqual(got, want) || len(got.Incidents) == 0 {
			t.Errorf("the brief on %s is\n%+v, and with no later news\n%+v", about, got, want)
		}
	}
}

func TestABrief(t *testing.T) {
	b := boardsOf(t, news())
	brief := must(analyst.Brief(b, Order{About: "kenya", AsOf: dayOf(46)}))
	if in := brief.Incidents; len(in) != 3 || in[0].Kind != "flood" || *in[0].Killed != 45 || in[0].Sources != 2 {
		t.Errorf("the incidents are %+v", in)
	}
	if c := brief.Change; brief.Since != dayOf(40) || c.Incidents != 3 || c.Before != 1 {
		t.Errorf("the change since %s is %+v", brief.Since, c)
	}
	if a := brief.Announced; len(a) != 1 || a[0].Kind != "election" || a[0].Time.From != dayOf(63) {
		t.Errorf("the announcements are %+v", a)
	}
	if f := must(analyst.Brief(b, Order{About: "Norway"})).Forecasts[0]; f.About != "NO>CL" ||
		f.Standing != schemas.AlwaysLikely {
		t.Errorf("a strike that comes every week is %+v", f)
	}
	for _, o := range []Order{{About: "Qwertyland"}, {About: "Kenya", Since: "2031"}, {About: "Kenya", AsOf: "May"}} {
		if _, err := analyst.Brief(b, o); !errors.As(err, new(search.Refusal)) {
			t.Errorf("%+v gives %v", o, err)
		}
	}
}

func TestASuddenRunIsNewlyLikely(t *testing.T) {
	docs := news()
	for day := 60; day < 64; day++ {
		docs = append(docs, report("fighting", day, "clash", "Kenya"))
	}
	brief := must(analyst.Brief(boardsOf(t, docs), Order{About: "Kenya"}))
	isNew := func(f schemas.Prospect) bool { return f.Kind == "clash" && f.Standing == schemas.NewlyLikely }
	if !slices.ContainsFunc(brief.Forecasts, isNew) || !strings.Contains(fmt.Sprint(brief.Change.Lines), "clashes (4") {
		t.Errorf("the forecasts are %+v, after the change %q", brief.Forecasts, brief.Change.Lines)
	}
}

func TestTheGlossaryCounts(t *testing.T) {
	path := filepath.Join(t.TempDir(), "glossary.yaml")
	const glossary = `
kinds: [{name: blackout_drill, words: [rehearsal]}]
places: [{name: Tarn Mill, country: KE, lat: 1, lon: 37}]`
	if err := os.WriteFile(path, []byte(glossary), 0o600); err != nil {
		t.Fatal(err)
	}
	b := boardsOf(t, append(news(), report("drills", 59, "blackout_drill", "Kenya")))
	a := must(New(search.NewReader(path), wallClock).Ask(b, Inquiry{Question: "a rehearsal at tarn mill"}))
	if q := a.Question; a.Probability == nil || q.Kind != "blackout_drill" || q.Place.ID != "user:tarn-mill" {
		t.Errorf("the answer is %+v", a)
	}
}
