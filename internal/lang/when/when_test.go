package when_test

import (
	"strings"
	"testing"
	"time"

	"ensue/abstract"
	"ensue/preprocess"
	"ensue/schemas"
)

func read(t *testing.T, a *preprocess.Annotator, published, text string) *schemas.Events {
	t.Helper()
	annotation, err := a.Annotate(&schemas.Document{Header: schemas.Header{ID: "a"}, Text: text, Published: published})
	if err != nil {
		t.Fatal(err)
	}
	events, err := abstract.Events(annotation)
	if err != nil {
		t.Fatal(err)
	}
	return events
}

// spell writes a period as a day, a month or a year if it is one, and otherwise as its two ends.
func spell(p schemas.Period) string {
	to, _ := time.Parse(time.DateOnly, p.To)
	wholeMonths := strings.HasSuffix(p.From, "-01") && to.AddDate(0, 0, 1).Day() == 1
	switch {
	case p.From == p.To:
		return p.From
	case wholeMonths && p.From[:7] == p.To[:7]:
		return p.From[:7]
	case p.From == p.To[:4]+"-01-01" && p.To[4:] == "-12-31":
		return p.From[:4]
	}
	return p.From + "/" + p.To
}

func TestTimesArePutOnTheCalendar(t *testing.T) {
	const wednesday = "2026-03-04"
	a, err := preprocess.Open("")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ published, text, want string }{
		{wednesday, "He left on Wednesday, and will return on Tuesday.", "2026-03-04 2026-03-10"},
		{wednesday, "He left last Wednesday and will return next Wednesday.", "2026-02-25 2026-03-11"},
		{wednesday, "He left on 3 May, and will return on May 3rd.", "2025-05-03 2026-05-03"},
		{wednesday, "He left two days ago, and she left three months ago.", "2026-03-02 2025-12"},
		{wednesday, "He left two weeks ago.", "2026-02-15/2026-02-21"},
		{wednesday, "It shut last week, and will open next month.", "2026-02-23/2026-03-01 2026-04"},
		{wednesday, "It shut in May last year, and will open in two years.", "2025-05 2028"},
		{wednesday, "Drones hit the port overnight.", "2026-03-03/2026-03-04"},
		{wednesday, "They met this weekend.", "2026-02-28/2026-03-01"},
		{wednesday, "They will meet this weekend.", "2026-03-07/2026-03-08"},
		{wednesday, "Nine died in the past 48 hours.", "2026-03-02/2026-03-04"},
		{wednesday, "He left on Christmas Day.", "2025-12-25"},
		{wednesday, "It grew in the 1990s.", "1990-01-01/1999-12-31"},
		{wednesday, "He served in 1939-45.", "1939 1945"},
		{wednesday, "They met on May 3-5, 2020.", "2020-05-03 2020-05-05"},
		{wednesday, "It rained from November to February 2021.", "2020-11 2021-02"},
		{wednesday, "It shut on 2020-05-03, 25/12/2021 and 12/25/2022.", "2020-05-03 2021-12-25 2022-12-25"},
		{wednesday, "He was arrested on Monday. He was freed the next day.", "2026-03-02 2026-03-03"},
		{"2026-03-01T23:00:00Z", "Markets in Tokyo fell on Monday.", "2026-03-02"},

		// These are no dates, or no certain ones.
		{wednesday, "It shut on 03/05/2020, or on 30 February 2020.", ""},
		{wednesday, "Theresa May told the Sunday Times that 2000 troops may march at 1800 GMT.", ""},
		{wednesday, "They meet every Monday, as they did years ago and last summer.", ""},
		{wednesday, "He planned the September 11 attacks.", ""},
		{wednesday, "The city fell in 1200 BC.", ""},

		// A date can be no more exact than what it is reckoned from.
		{"2026-03", "He left yesterday, on Monday or last month.", "2026-02"},
		{"2026", "He left last month or last year.", "2025"},
		{"", "He left yesterday. She left in May, and came in 2020.", "2020"},

		// A dateline has the document's date.
		{wednesday, "KALDA, Feb 27 (Corin Wire) - The mill shut yesterday.", "2026-02-27 2026-02-26"},
		{"", "KALDA, May 3, 2020 (Corin Wire) - The mill shut on Friday.", "2020-05-03 2020-05-01"},

		// A narrative goes on from its last date.
		{wednesday, "On 30 November 1941 the army marched. The next day it halted. In January it fled.",
			"1941-11-30 1941-12-01 1942-01"},
		{wednesday, "In May 1940 the army landed. It left in October. By 9 May it had dug in. It fell in June 1940.",
			"1940-05 1940-10 1940-05-09 1940-06"},
		{wednesday, "On 3 May 1940 the army landed. It marched for the next ten days.",
			"1940-05-03 1940-05-03/1940-05-13"},
		{"", "The war began in 1950. That June the port fell. Two years later it was retaken.", "1950 1950-06 1952"},
		{wednesday, "Ivo Brandt was freed today. He was jailed in 2005. He appealed in January.",
			"2026-03-04 2005 2026-01"},
	} {
		var got []string
		for _, m := range read(t, a, c.published, c.text).Times {
			got = append(got, spell(m.Period))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%q on %q: got %v; want %s", c.text, c.published, got, c.want)
		}
	}
}
