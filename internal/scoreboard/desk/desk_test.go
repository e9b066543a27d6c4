package desk

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	"ensue/infer/forecast"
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

var model = must(forecast.Open("", "cpu"))

const days = 30

func archive() []*schemas.Events { return newstest.Archive(rand.New(rand.NewPCG(1, 2)), days) }

// A site has what the topics hold: how far each part has been made, and the outlooks by scope and day.
type site struct {
	*testing.T
	made           []Made
	finals, drafts map[string]*schemas.Outlook
	written        int
	now            time.Time
}

func newSite(t *testing.T, parts int) *site {
	return &site{
		T:      t,
		made:   slices.Repeat([]Made{NothingMade}, parts),
		finals: map[string]*schemas.Outlook{},
		drafts: map[string]*schemas.Outlook{},
	}
}

func (s *site) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) open(dir string) *Maker {
	return must(OpenMaker(dir, model, Options{Days: 7, From: Never}, func() time.Time { return s.now }))
}

// work has a maker do all that it can, and writes the results. It makes a checkpoint at each step.
func (s *site) work(m *Maker, t Task) {
	for more := true; more; t.First = false {
		t.Made = slices.Clone(s.made)
		m.work = time.Hour
		out, again, err := m.Work(&t)
		s.check(err)
		more = again
		s.made = t.Made
		for _, o := range out {
			s.write(o)
		}
	}
}

func (s *site) write(o *schemas.Outlook) {
	s.written++
	key := o.AsOf + " " + o.ID
	o.Arrived = 0
	if o.Draft {
		o.Draft = false
		o.Hash = ""
		s.drafts[key] = o
		return
	}
	if earlier := s.finals[key]; earlier != nil && !reflect.DeepEqual(earlier, o) {
		s.Errorf("the outlook %s was made twice, and differs", key)
	}
	s.finals[key] = o
}

// give gives a maker some records, and ends two rounds.
func (s *site) give(m *Maker, records []*schemas.Events) {
	s.check(m.Apply(records, nil))
	s.check(m.EndRound())
	s.check(m.EndRound())
}

// run returns the site of one maker that has had some threaded records at once.
func run(t *testing.T, records []*schemas.Events) *site {
	s := newSite(t, 1)
	m := s.open(t.TempDir())
	defer m.Close()
	s.give(m, records)
	s.work(m, Task{Share: []int{0}, First: true, Last: true})
	return s
}

func wantOutlooks(t *testing.T, how string, got, want map[string]*schemas.Outlook) {
	t.Helper()
	if len(want) == 0 || len(got) != len(want) {
		t.Errorf("%s there are %d outlooks, want %d and more than none", how, len(got), len(want))
	}
	for _, key := range slices.Sorted(maps.Keys(want)) {
		if !reflect.DeepEqual(got[key], want[key]) {
			t.Fatalf("%s the outlook %s is\n%+v\nwant\n%+v", how, key, got[key], want[key])
		}
	}
}

func TestRemovingAllLaterDocumentsChangesNoForecast(t *testing.T) {
	docs := archive()
	whole := run(t, newstest.Thread(docs)).finals
	for _, day := range []int{0, 1, 6, 13, 14, 22} {
		cut := run(t, newstest.Thread(newstest.Through(docs, day)))
		maps.Copy(cut.finals, cut.drafts)
		want := maps.Clone(whole)
		last := int64(newstest.Start) + int64(day)
		maps.DeleteFunc(want, func(_ string, o *schemas.Outlook) bool { return o.Revision > last })
		wantOutlooks(t, fmt.Sprintf("with no news after day %d,", day), cut.finals, want)
	}
}

func TestALateDocumentChangesNoForecastThatWasMade(t *testing.T) {
	docs := archive()
	want := run(t, newstest.Thread(docs)).finals
	late := newstest.Doc("late", "a", 3, "coup")
	wantOutlooks(t, "with a late document,", run(t, newstest.Thread(append(docs, late))).finals, want)
}

// Two makers share three parts. They get the records in any order and twice, lose their outputs, their memory and
// their disks, and trade parts.
func TestFaultsChangeNoForecast(t *testing.T) {
	records := newstest.Thread(archive())
	calm := run(t, records)
	for seed := range uint64(3) {
		random := rand.New(rand.NewPCG(seed, 0))
		s := newSite(t, 3)
		dirs := []string{t.TempDir(), t.TempDir()}
		makers := []*Maker{s.open(dirs[0]), s.open(dirs[1])}
		shares := [][]int{{0, 1}, {2}}
		first := []bool{true, true}
		turn := func(i, written int, last bool) {
			known := slices.Clone(records[:written])
			random.Shuffle(len(known), reflect.Swapper(known))
			s.check(makers[i].Apply(known[:len(known)/2], nil))
			s.give(makers[i], known)
			s.work(makers[i], Task{Share: shares[i], First: first[i], Last: last})
			first[i] = false
		}
		for written := 0; written < len(records); written += random.IntN(20) {
			i := random.IntN(len(makers))
			before := slices.Clone(s.made)
			finals := maps.Clone(s.finals)
			turn(i, written, false)
			fault := random.IntN(6)
			switch fault {
			case 0:
				shares[0], shares[1] = shares[1], shares[0]
				first = []bool{true, true}
			case 1:
				s.finals = finals
			case 2:
				dirs[i] = t.TempDir()
			}
			if 1 <= fault && fault <= 3 {
				s.made = before
				s.check(makers[i].Close())
				makers[i] = s.open(dirs[i])
				first[i] = true
			}
		}
		for i, m := range makers {
			turn(i, len(records), true)
			s.check(m.Close())
		}
		wantOutlooks(t, fmt.Sprintf("with the faults of seed %d,", seed), s.finals, calm.finals)
		for key, want := range calm.drafts {
			if !reflect.DeepEqual(s.drafts[key], want) {
				t.Errorf("seed %d: the last draft %s is %+v, want %+v", seed, key, s.drafts[key], want)
			}
		}
	}
}

func TestAMakerKeepsOnlyWhatSomePartNeeds(t *testing.T) {
	records := newstest.Thread(archive())
	s := newSite(t, 1)
	m := s.open(t.TempDir())
	defer m.Close()
	first := true
	for batch := range slices.Chunk(records, 16) {
		s.give(m, batch)
		s.work(m, Task{Share: []int{0}, First: first, Last: true})
		first = false
	}
	written := s.written
	s.work(m, Task{Share: []int{0}, First: true, Last: true})
	entries := 0
	s.check(m.eachEntry(0, func(*entry) bool {
		entries++
		return true
	}))
	if entries > 16 || len(m.labels) > 2 || s.written != written {
		t.Errorf("it keeps %d entries and %d checkpoints, and wrote %d outlooks with no news",
			entries, len(m.labels), s.written-written)
	}
}

func TestGapsInTheSequence(t *testing.T) {
	records := newstest.Thread(archive())[:24]
	without := func(i int) []*schemas.Events { return slices.Delete(slices.Clone(records), i, i+1) }
	early := newstest.Doc("of release 1", "a", 0)
	tests := map[string]struct {
		records []*schemas.Events
		// taken has the last entry that is taken after one round, and after two.
		taken [2]int64
	}{
		"none":              {records, [2]int64{24, 24}},
		"pruned":            {records[5:], [2]int64{0, 24}},
		"refused":           {without(9), [2]int64{9, 24}},
		"in the last batch": {without(19), [2]int64{19, 19}},
		"not numbered":      {[]*schemas.Events{early, {Header: schemas.Header{ID: "superseded"}}}, [2]int64{}},
	}
	for name, test := range tests {
		s := newSite(t, 1)
		m := s.open(t.TempDir())
		s.check(m.Apply(test.records, nil))
		for round, want := range test.taken {
			s.check(m.EndRound())
			must(m.Advance())
			if m.Taken() != want {
				t.Errorf("%s: after round %d it has taken %d, want %d", name, round+1, m.Taken(), want)
			}
		}
		s.check(m.Close())
	}
}

func TestAnEarlierDayIsAsItWas(t *testing.T) {
	docs := archive()
	scopes := []forecast.Scope{{Level: forecast.Country, About: "NO"}, {Level: forecast.Story, About: "a"}}
	s := newSite(t, 1)
	// The desk is asked about today after each record, so that its copy of the stream must be kept up.
	outlooksOf := func(m *Maker, day forecast.Day) []*forecast.Outlook {
		at := must(m.At(day))
		return at.Model.Forecast(at.World, at.Day, scopes...)
	}
	m := s.open(t.TempDir())
	defer m.Close()
	then := map[int][]*forecast.Outlook{}
	for i, d := range newstest.Thread(docs) {
		s.give(m, []*schemas.Events{d})
		if i%7 == 0 {
			m.work = time.Hour
		}
		must(m.Advance())
		then[newstest.DayOf(d)] = outlooksOf(m, newstest.Start+days)
	}
	if len(m.labels) < recentCheckpoints {
		t.Errorf("there are only %d checkpoints", len(m.labels))
	}
	for day, want := range then {
		if got := outlooksOf(m, newstest.Start+forecast.Day(day)); !reflect.DeepEqual(got, want) {
			t.Errorf("the forecasts as of day %d are not those that were given on that day", day)
		}
	}
	s.check(m.Expire((newstest.Start + days).Time().UnixMicro()))
	m.past = nil
	if _, err := m.At(newstest.Start); !errors.Is(err, ErrExpired) {
		t.Errorf("a day that has expired gives the error %v", err)
	}
}

func TestDraftsComeAtOnceAndThenArePaced(t *testing.T) {
	records := newstest.Thread([]*schemas.Events{
		newstest.Doc("1", "a", 0, "flood"), newstest.Doc("2", "b", 0, "fire"),
	})
	s := newSite(t, 1)
	m := s.open(t.TempDir())
	defer m.Close()
	drafted := func(story string) bool { return s.drafts[newstest.Start.String()+" story/"+story] != nil }
	s.give(m, records[:1])
	s.work(m, Task{Share: []int{0}, First: true})
	s.give(m, records[1:])
	s.work(m, Task{Share: []int{0}})
	if !drafted("a") || drafted("b") || len(s.finals) > 0 {
		t.Errorf("within a second the drafts are %v", slices.Sorted(maps.Keys(s.drafts)))
	}
	s.now = s.now.Add(leastPause)
	s.work(m, Task{Share: []int{0}})
	if !drafted("b") {
		t.Errorf("after a second the drafts are %v", slices.Sorted(maps.Keys(s.drafts)))
	}
}

func TestTheDayOfTheStream(t *testing.T) {
	sparse := []*schemas.Events{newstest.Doc("1", "a", 0), newstest.Doc("2", "a", 90)}
	undated := newstest.Thread(archive())
	for _, d := range undated {
		d.Thread.Clock = ""
	}
	tests := map[string]struct {
		records []*schemas.Events
		today   int
		// leastOpen is the earliest day that may still be open.
		leastOpen int
	}{
		"an archive":   {newstest.Thread(archive()), days - 1, days - 5},
		"a stray date": {newstest.Thread(append(archive(), newstest.Doc("x", "a", 900, "coup"))), days - 1, days - 5},
		"two reports":  {newstest.Thread(sparse), 90, 0},
		"no dates":     {undated, days - 1, days - 15},
	}
	for name, test := range tests {
		s := newSite(t, 1)
		m := s.open(t.TempDir())
		s.give(m, test.records)
		must(m.Advance())
		today := int(m.Today() - newstest.Start)
		if open := int(m.FirstOpen() - newstest.Start); today != test.today || open < test.leastOpen {
			t.Errorf("%s: today is day %d, and day %d is open", name, today, open)
		}
		s.check(m.Close())
	}
}

func TestAQuietStoryIsKeptCurrent(t *testing.T) {
	docs := []*schemas.Events{newstest.Doc("1", "quiet", 0, "flood"), newstest.Doc("2", "quiet", 1)}
	docs = append(docs, archive()...)
	var got []string
	for key, o := range run(t, newstest.Thread(docs)).finals {
		if o.About == "quiet" {
			got = append(got, fmt.Sprint(key[:len(time.DateOnly)], " ", o.Scored))
		}
	}
	slices.Sort(got)
	want := []string{"2020-03-02 true", "2020-03-03 true", "2020-03-10 false", "2020-03-17 false"}
	if !slices.Equal(got[:min(len(got), len(want))], want) {
		t.Errorf("its outlooks are %q, want %q", got, want)
	}
}
