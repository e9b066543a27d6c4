package incident

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"

	"ensue/schemas"
)

// told returns a telling of an airstrike, from the document with an id, on a day of March.
func told(id string, day int, change func(*Telling)) Telling {
	t := Telling{Document: id, Story: "s-" + id, Filed: fmt.Sprintf("2026-03-%02dT00:00:00Z", day)}
	t.Incident = "i-1"
	t.Kind = "airstrike"
	change(&t)
	return t
}

func killed(n int) func(*Telling) { return func(t *Telling) { t.Killed = &n } }

func TestTheLatestTollStandsAndDisputesAreShown(t *testing.T) {
	for name, c := range map[string]struct {
		days, tolls []int
		want        int
		disputed    bool
	}{
		"a rise":               {[]int{1, 2, 3}, []int{12, 12, 30}, 30, false},
		"a fall":               {[]int{1, 2}, []int{30, 25}, 25, true},
		"two at one time":      {[]int{1, 1}, []int{30, 25}, 30, true},
		"a part":               {[]int{1, 2}, []int{170, 3}, 170, true},
		"a deep fall, twice":   {[]int{1, 2, 3}, []int{170, 20, 20}, 20, true},
		"a dispute, then more": {[]int{1, 1, 2}, []int{9, 12, 15}, 15, true},
	} {
		var tellings []Telling
		for i, day := range c.days {
			tellings = append(tellings, told(fmt.Sprint(i), day, killed(c.tolls[i])))
		}
		in := Sum(tellings)
		if *in.Killed != c.want || len(in.Disagreements) > 0 != c.disputed {
			t.Errorf("%s: got %d with %+v, want %d, %t", name, *in.Killed, in.Disagreements, c.want, c.disputed)
		}
	}
}

func TestCopiesAreOneSourceInAnyOrder(t *testing.T) {
	copyOfA := func(t *Telling) {
		t.DuplicateOf = "a"
		t.Killed = new(12)
	}
	tellings := []Telling{
		told("a", 1, killed(12)), told("b", 2, killed(20)), told("c", 3, copyOfA), told("d", 4, copyOfA),
	}
	want := Sum(tellings)
	copies := want.Reports[0].Copies
	if want.Sources != 2 || len(copies) != 2 || *want.Killed != 20 || want.Disagreements != nil || want.Story != "s-a" {
		t.Errorf("got %+v", want)
	}
	if orphans := Sum(tellings[2:]); orphans.Sources != 1 || orphans.Reports[0].ID != "c" {
		t.Errorf("two copies with no original gave %+v", orphans)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		random.Shuffle(len(tellings), func(i, j int) { tellings[i], tellings[j] = tellings[j], tellings[i] })
		if got := Sum(tellings); !reflect.DeepEqual(got, want) {
			t.Fatalf("another order gave %+v, want %+v", got, want)
		}
	}
}

func TestAnotherActorOrPlaceIsADispute(t *testing.T) {
	by := func(id, name, place string) func(*Telling) {
		return func(t *Telling) {
			t.Subject = &schemas.Party{Name: name, Type: "LOC", ID: id, Country: id}
			t.Place = &world().Find(place)[0]
		}
	}
	tellings := []Telling{told("a", 1, by("RU", "Russia", "Ukraine")), told("b", 1, by("RU", "Moscow", "Kharkiv"))}
	if in := Sum(tellings); in.Disagreements != nil || in.Place.Name != "Kharkiv" {
		t.Errorf("a town and its country gave %+v in %+v", in.Disagreements, in.Place)
	}
	in := Sum(append(tellings, told("c", 2, by("UA", "Ukraine", "Odesa"))))
	if len(in.Disagreements) != 2 || in.Subject.ID != "RU" || in.Place.Name != "Kharkiv" {
		t.Errorf("got %+v, by %+v in %+v", in.Disagreements, in.Subject, in.Place)
	}
}

func TestTheTextIsAReportsOwnSentenceWithTheLatestToll(t *testing.T) {
	k := newDesk(t, DefaultCapacity)
	var tellings []Telling
	for _, d := range []*schemas.Events{
		news(t, "a", wednesday, strike),
		news(t, "b", "2026-03-06", "The death toll from the Russian drone strike on Kharkiv rose to 1,020."),
	} {
		k.take(d)
		tellings = append(tellings, Tellings(d)[0])
	}
	in := Sum(tellings)
	if want := strike + " (Latest toll: 1,020 killed.)"; in.Text != want || in.Date != wednesday {
		t.Errorf("got %q on %s, want %q", in.Text, in.Date, want)
	}
}

func TestAPhraseBlamesOnlyWhomAVerbDoes(t *testing.T) {
	for noun, want := range map[bool]string{
		true:  "Attack on a guard in Oslo: 1 killed, according to police.",
		false: "Attack by Ivo Brandt on a guard in Oslo: 1 killed, according to police.",
	} {
		telling := told("a", 1, killed(1))
		telling.Kind = "attack"
		telling.Subject = &schemas.Party{Name: "Ivo Brandt", Type: "PER"}
		telling.Object = &schemas.Party{Name: "A guard", Type: "ARG"}
		telling.Place = &schemas.Place{Name: "Oslo"}
		telling.Source = "Police"
		telling.Noun = noun
		if got := Sum([]Telling{telling}).Text; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestImportanceGrowsWithSourcesAndToll(t *testing.T) {
	recalled := func(t *Telling) { t.Recalled = true }
	var last float64
	for i, tellings := range [][]Telling{
		{told("a", 1, recalled)},
		{told("a", 1, killed(0))},
		{told("a", 1, killed(9))},
		{told("a", 1, killed(9)), told("b", 1, killed(9))},
	} {
		got := Sum(tellings).Importance
		if got <= last {
			t.Errorf("incident %d has %g, want more than %g", i, got, last)
		}
		last = got
	}
}
