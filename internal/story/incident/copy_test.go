package incident

import (
	"strings"
	"testing"

	"ensue/internal/ingest/copies"
	"ensue/schemas"
)

const (
	article = strike + " The attack hit a block of flats in the north of the city, the regional governor said in a " +
		"statement. Rescue teams worked through the night with cranes and dogs. Residents said that they had no time " +
		"to reach the shelters, and that the windows of a nearby school were gone."
	item  = "Russian forces launch an airstrike on Kharkiv."
	tally = "Portugal reports a record 4,310 new cases of COVID-19 in the past 24 hours, according to the daily " +
		"bulletin of the ministry of health, which again asks people to stay at home and to wear masks in all shops."
)

// copied returns a document that is marked as a copy of an original, as the stage thread would mark it.
func copied(t *testing.T, original *schemas.Events, id, date, text string) *schemas.Events {
	t.Helper()
	d := news(t, id, date, text)
	if shared := copies.SketchOfEvents(d).Shared(copies.SketchOfEvents(original)); shared < 0.5 {
		t.Fatalf("%q shares only %.2f with its original", text, shared)
	}
	d.DuplicateOf = original.ID
	return d
}

func TestACopyIsNewsOnlyIfItTellsOfAnotherEvent(t *testing.T) {
	const thursday, nextWeek = "2026-03-05", "2026-03-11"
	smaller := strings.Replace(article, "12 people", "one person", 1)
	for _, test := range []struct {
		name, text, date, old, new string
		isNews                     bool
	}{
		{"a reprint", article, nextWeek, "", "", false},
		{"an update of the toll", article, thursday, "12", "19", false},
		{"an article about another town", article, wednesday, "Kharkiv", "Odesa", true},
		{"an article about the next day", smaller, thursday, "Wednesday", "Thursday", true},
		{"an item twice in a day", item, wednesday, "", "", false},
		{"an item on the next day", item, thursday, "", "", true},
		{"an item a week later", item, nextWeek, "", "", true},
		{"a count that is corrected", tally, wednesday, "4,310", "4,130", false},
		{"the next day's count", tally, thursday, "4,310", "5,022", true},
		{"another country's count", tally, wednesday, "Portugal", "Norway", true},
	} {
		t.Run(test.name, func(t *testing.T) {
			k := newDesk(t, DefaultCapacity)
			original := news(t, "a", wednesday, test.text)
			first := k.first(original)
			text := strings.Replace(test.text, test.old, test.new, 1)
			got := k.first(copied(t, original, "b", test.date, text))
			if got.New != test.isNews || (got.Incident != first.Incident) != test.isNews {
				t.Fatalf("the copy has %+v, and the original %+v", got, first)
			}
			k.write(k.Load)
			if again := k.first(copied(t, original, "b", test.date, text)); again.Incident != got.Incident {
				t.Errorf("sent again, the copy has %+v, want %s", again, got.Incident)
			}
			if next := k.first(copied(t, original, "c", test.date, text)); next.Incident != got.Incident || next.New {
				t.Errorf("a second copy has %+v, want %s and not as new", next, got.Incident)
			}
		})
	}
}

func TestACopyUpdatesTheTollAndIsNoSecondSource(t *testing.T) {
	for _, date := range []string{wednesday, "2026-03-05"} {
		k := newDesk(t, DefaultCapacity)
		original := news(t, "a", wednesday, article)
		update := copied(t, original, "b", date, strings.Replace(article, "12", "19", 1))
		k.take(original)
		k.take(update)
		in := Sum([]Telling{Tellings(original)[0], Tellings(update)[0]})
		if in.Killed == nil || *in.Killed != 19 || in.Sources != 1 || len(in.Disagreements) > 0 {
			t.Errorf("an update on %s gave %+v, want 19 killed, one source and no disagreement", date, in)
		}
	}
}
