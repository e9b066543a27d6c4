package timed

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"
)

// daysOf returns the days from 0 up to an end, but for those that are silent.
func daysOf(end int32, silent func(int32) bool) (days []int32) {
	for day := range end {
		if silent == nil || !silent(day) {
			days = append(days, day)
		}
	}
	return days
}

func scopeOf(link Link, country string, incidents ...Incident) *Scope {
	slices.SortStableFunc(incidents, func(a, b Incident) int { return cmp.Compare(a.Day, b.Day) })
	return &Scope{Link: link, About: "id-" + country, Country: country, Causes: incidents, Effects: incidents}
}

func ruleOf(t *testing.T, link Link, cause, effect string, tables ...*Table) *Rule {
	t.Helper()
	rules := After(link, cause, tables...)
	i := slices.IndexFunc(rules, func(r Rule) bool { return r.Effect == effect })
	if i < 0 {
		t.Fatalf("there is no rule from %s to %s in %+v", cause, effect, rules)
	}
	return &rules[i]
}

// coups returns the table of 20 countries, each with a match every fortnight and one coup. Sanctions follow three
// in four of the coups, after two days.
func coups() *Table {
	table := new(Table)
	for i := range int32(20) {
		incidents := []Incident{{400 + i, "coup"}}
		if i%4 != 0 {
			incidents = append(incidents, Incident{402 + i, "sanction"})
		}
		for day := int32(0); day < 500; day += 14 {
			incidents = append(incidents, Incident{day, "match"})
		}
		table.Mine(scopeOf(SameCountry, fmt.Sprint("C", i), incidents...), NewCalendar(daysOf(500, nil)), -1, 469)
	}
	return table
}

func TestWhatIsUsualAnywayIsNotTelling(t *testing.T) {
	table := coups()
	match := ruleOf(t, SameCountry, "coup", "match", table)
	if match.Share() != 1 || math.Abs(match.Usual-1) > 1e-6 {
		t.Errorf("matches: got %+v, want a share of 1 that is usual", match)
	}
	rules := MostTelling(After(SameCountry, "coup", table))
	if len(rules) != 1 {
		t.Fatalf("got %+v, want sanctions alone", rules)
	}
	r := rules[0]
	if r.Effect != "sanction" || r.Cases != 20 || r.Followed != 15 || r.Usual != 0 || r.MedianDays() != 2 {
		t.Errorf("got %+v with a median of %d days", r, r.MedianDays())
	}
	if r.Chance(1) != 0 || r.Chance(2) != 0.5 {
		t.Errorf("got the chances %v and %v, want 0 and 15 in 30", r.Chance(1), r.Chance(2))
	}
	_, examples := table.Evidence(&r)
	if len(examples) != mostExamples || examples[0] != (Case{About: "id-C19", Country: "C19", Day: 419, Delay: 2}) {
		t.Errorf("got the examples %+v, want the latest", examples)
	}
}

func TestTablesAddUpAndAreLeftAlone(t *testing.T) {
	base := coups()
	r := ruleOf(t, SameCountry, "coup", "sanction", base, nil, coups())
	alone := ruleOf(t, SameCountry, "coup", "sanction", base)
	if r.Cases != 40 || r.Followed != 30 || alone.Followed != 15 || r.Lift() <= alone.Lift() {
		t.Errorf("got %+v together, and %+v alone", r, alone)
	}
}

func TestWhichIncidentsAreCases(t *testing.T) {
	weekend := func(day int32) bool { return day%7 < 2 }
	for name, c := range map[string]struct {
		strikes         []int32
		silent          func(int32) bool
		cases, followed int
	}{
		"one strike":               {strikes: []int32{100}, cases: 1, followed: 1},
		"a run of strikes":         {strikes: []int32{90, 100, 120}, cases: 1, followed: 1},
		"talks on the same day":    {strikes: []int32{110}, cases: 1},
		"talks on the last day":    {strikes: []int32{80}, cases: 1, followed: 1},
		"talks after the window":   {strikes: []int32{79}, cases: 1},
		"a window that is not out": {strikes: []int32{180}},
		"weekends":                 {strikes: []int32{100}, silent: weekend, cases: 1, followed: 1},
		"an outage":                {strikes: []int32{100}, silent: func(d int32) bool { return d > 112 && d < 120 }},
	} {
		incidents := []Incident{{110, "talks"}}
		for _, day := range c.strikes {
			incidents = append(incidents, Incident{day, "strike"})
		}
		var table Table
		table.Mine(scopeOf(SameStory, "NO", incidents...), NewCalendar(daysOf(200, c.silent)), -1, 199)
		y := table.find(SameStory, "strike")
		talks := y.find("talks")
		if int(y.cases) != c.cases || talks.delays.sum() != c.followed {
			t.Errorf("%s: got %d of %d, want %d of %d", name, talks.delays.sum(), y.cases, c.followed, c.cases)
		}
	}
}

func TestAnOutageDoesNotLowerTheUsualShare(t *testing.T) {
	silent := func(day int32) bool { return day > 100 && day < 300 }
	incidents := []Incident{{400, "coup"}}
	for _, day := range daysOf(500, func(day int32) bool { return silent(day) || day%10 != 0 }) {
		incidents = append(incidents, Incident{day, "match"})
	}
	var table Table
	table.Mine(scopeOf(SameCountry, "NO", incidents...), NewCalendar(daysOf(500, silent)), 399, 400)
	r := ruleOf(t, SameCountry, "coup", "match", &table)
	if r.Usual != 1 || table.find(SameCountry, "coup").matched != 1 {
		t.Errorf("got %+v, want a usual share of 1 from the country's own year", r)
	}
}

func TestThinEvidenceDoesNotStandOut(t *testing.T) {
	r := Rule{Cases: 2, Followed: 2, Usual: 0.01, delays: delays{2}}
	if len(MostTelling([]Rule{r})) > 0 || r.Lift() > 2 || r.Chance(Window) > 0.2 {
		t.Errorf("two cases give a lift of %v and a chance of %v", r.Lift(), r.Chance(Window))
	}
}

func TestAStoredTableIsReadWholeOrRefused(t *testing.T) {
	table := coups()
	stored, _ := table.MarshalBinary()
	restored := new(Table)
	if err := restored.UnmarshalBinary(stored); err != nil || !reflect.DeepEqual(restored, table) {
		t.Errorf("got %+v and %v", restored, err)
	}
	for end := range stored {
		if restored.UnmarshalBinary(stored[:end]) == nil {
			t.Fatalf("the first %d of %d bytes were taken for a table", end, len(stored))
		}
	}
}

func TestAnExportHasNoIDsOfStories(t *testing.T) {
	var table Table
	s := scopeOf(SameStory, "NO", Incident{10, "arrest"}, Incident{12, "charge"})
	table.Mine(s, NewCalendar(daysOf(99, nil)), 0, 60)
	r := ruleOf(t, SameStory, "arrest", "charge", &table)
	_, exported := table.Export().Evidence(r)
	_, kept := table.Evidence(r)
	if !slices.Equal(exported, []Case{{Country: "NO", Day: 10, Delay: 2}}) || kept[0].About != "id-NO" {
		t.Errorf("got %+v in the export, and %+v in the table", exported, kept)
	}
}
