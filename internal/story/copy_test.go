package story

import (
	"slices"
	"strings"
	"testing"

	"ensue/abstract"
	"ensue/internal/ingest/copies"
	"ensue/preprocess"
	"ensue/schemas"
)

func TestANearCopyWithOtherNewsIsNoCopy(t *testing.T) {
	const (
		report = "A Russian drone strike on Kharkiv killed 12 people on Wednesday. The attack hit a block of flats " +
			"in the north of the city, the regional governor said in a statement. Rescue teams worked through the " +
			"night with cranes and dogs. Residents said that they had no time to reach the shelters."
		tally = "Portugal reports a record 4,310 new cases of COVID-19 in the past 24 hours, according to the daily " +
			"bulletin of the ministry of health, which again asks people to stay at home and to wear masks in shops."
		item      = "Russian forces launch an airstrike on Kharkiv."
		kindless  = "Kalda paints its bridge."
		wednesday = "2026-03-04"
		nextMonth = "2026-04-08"
	)
	annotator := must(preprocess.Open(""))
	read := func(id, date, text string) *schemas.Events {
		source := &schemas.Document{Header: schemas.Header{ID: id}, Text: text, Published: date}
		d := must(abstract.Events(must(annotator.Annotate(source))))
		d.Arrived = arrived.UnixMicro()
		return d
	}
	isNew := func(r schemas.Report) bool { return r.New }
	for _, test := range []struct {
		name, text, date, old, new string
		isCopy, founds             bool
	}{
		{"a reprint", report, nextMonth, "", "", true, false},
		{"an update of the toll", report, wednesday, "12", "19", true, false},
		{"another town", report, wednesday, "Kharkiv", "Odesa", false, true},
		{"the next day's count", tally, "2026-03-05", "4,310", "5,022", false, true},
		{"an item twice in a day", item, wednesday, "", "", true, false},
		{"an item a month later", item, nextMonth, "", "", false, true},
		{"an item with a date that cannot be", item, "2052-03-04", "", "", true, false},
		{"an item of no kind on the next day", kindless, "2026-03-05", "", "", true, false},
		{"an item of no kind a month later", kindless, nextMonth, "", "", false, false},
	} {
		t.Run(test.name, func(t *testing.T) {
			s := open(t, Defaults)
			text := strings.Replace(test.text, test.old, test.new, 1)
			first := read("a", wednesday, test.text)
			second := read("b", test.date, text)
			if shared := copies.SketchOfEvents(first).Shared(copies.SketchOfEvents(second)); shared < 0.5 {
				t.Fatalf("the texts share only %.2f", shared)
			}
			second.DuplicateOf = "a"
			first = thread(s, first)
			got := thread(s, second)
			if (got.DuplicateOf != "") != test.isCopy || slices.ContainsFunc(got.Thread.Reports, isNew) != test.founds {
				t.Fatalf("it is a copy of %q, with the reports %+v", got.DuplicateOf, got.Thread.Reports)
			}
			if enrolled := slices.Contains(s.members(got.Story), "b"); enrolled == test.isCopy {
				t.Errorf("its story has %v", s.members(got.Story))
			}
			original := "b"
			if test.isCopy {
				original = "a"
			}
			third := thread(s, read("c", test.date, text))
			if third.DuplicateOf != original || slices.ContainsFunc(third.Thread.Reports, isNew) {
				t.Errorf("its reprint is a copy of %q, with the reports %+v", third.DuplicateOf, third.Thread.Reports)
			}

			restored := open(t, Defaults)
			if err := restored.Restore([]*schemas.Events{first, got}, nil); err != nil {
				t.Fatal(err)
			}
			if again := thread(restored, read("c", test.date, text)); again.DuplicateOf != original {
				t.Errorf("in a restored store, its reprint is a copy of %q, want %s", again.DuplicateOf, original)
			}
		})
	}
}
