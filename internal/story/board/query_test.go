package board

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ensue/schemas"
)

var (
	ukraine = &schemas.Place{ID: "UA", Name: "Ukraine", Country: "UA"}
	kharkiv = &schemas.Place{ID: "geonames:706483", Name: "Kharkiv", Country: "UA", Lat: 50, Lon: 36}
	paris   = &schemas.Place{ID: "geonames:2988507", Name: "Paris", Country: "FR", Lat: 49, Lon: 2}
)

const kharkivOblast = "geonames:706482"

func storyIDs(b *Board, q Query) (ids string) {
	for _, s := range must(b.Stories(q)).Items {
		ids += s.ID
	}
	return ids
}

func incidentIDs(b *Board, q Query) (ids string) {
	for _, in := range must(b.Incidents(q)).Items {
		ids += in.ID
	}
	return ids
}

// news returns a board with the stories a, b and c, and the incidents 1 to 4.
func news(t *testing.T) *Board {
	a := report("a", 1, 0, "sink")
	b := report("b", 2, 1, "sink")
	c := report("c", 5, 8)
	telling(a, "1", "U.S. jets killed 40 in a strike on Kharkiv.", schemas.Facts{
		Kind: "airstrike", Subject: &schemas.Party{Name: "U.S. jets", ID: "US"}, Place: kharkiv, Killed: new(40),
	})
	telling(b, "2", "Dockers used a union's hall as they fought police over Ukraine.", schemas.Facts{
		Kind: "clash", Subject: &schemas.Party{Name: "Kalda Dockers Union", ID: "kalda-dockers-union"}, Place: paris,
	})
	telling(b, "3", "They told us of the quake in Ukraine.", schemas.Facts{
		Kind: "earthquake", Place: ukraine, Time: &schemas.Period{From: "1927-06-26", To: "1927-06-26"},
	})
	b.Thread.Reports[1].Recalled = true
	telling(c, "4", "The United States held José Núñez.", schemas.Facts{
		Kind: "arrest", Subject: &schemas.Party{Name: "United States", ID: "US"}, Object: &schemas.Party{Name: "Núñez"},
	})
	return filled(t,
		a, expect(a), report("a", 3, 2, "arrest:Ivo Brandt", "rescue:Nessa Quill"),
		expect(b), b, report("b", 4, 4, "kill", "rescue", "arrest?"), c,
	)
}

func TestQueries(t *testing.T) {
	b := news(t)
	list := strings.Fields
	for _, test := range []struct {
		query              Query
		stories, incidents string
	}{
		{Query{}, "cba", "4213"},
		{Query{Order: ByImportance, Top: 1}, "a", "1"},
		{Query{Offset: 1, Top: 2}, "ba", "21"},
		{Query{Offset: 9}, "", ""},
		{Query{Least: 2}, "ba", ""},
		{Query{Kinds: list("clash arrest")}, "cb", "42"},
		{Query{Kinds: list("earthquake")}, "", "3"},
		{Query{Countries: list("UA")}, "a", "13"},
		{Query{Places: list(kharkivOblast)}, "a", "1"},
		{Query{Places: list("feature:europe")}, "ba", "213"},
		{Query{Places: list(kharkivOblast), Countries: list("FR")}, "", ""},
		{Query{Actors: []Actor{{IDs: list("US")}}}, "ca", "41"},
		{Query{Actors: []Actor{{Name: "dockers union"}}}, "b", "2"},
		{Query{Actors: []Actor{{IDs: list("US")}, {IDs: list("Núñez")}}}, "c", "4"},
		{Query{Since: "2020-03-02", Until: "2020-03-03"}, "ba", "2"},
		{Query{Until: "2020-03-01"}, "a", "13"},
		{Query{Since: "2020-03-02", Kinds: list("airstrike")}, "", ""},
		{Query{Story: "b"}, "b", "23"},
		{Query{Story: "none"}, "", ""},
		{Query{Words: "earthquakes"}, "b", "3"},
		{Query{Words: "killing"}, "ba", "1"},
		{Query{Words: "fights"}, "b", "2"},
		{Query{Words: "the Khark"}, "a", "1"},
		{Query{Words: "jose NUNEZ"}, "c", "4"},
		{Query{Words: "U.S."}, "a", "1"},
		{Query{Words: "us", LongForms: map[string]string{"us": "United States"}}, "ca", "41"},
		{Query{Words: "Bran ferry"}, "a", ""},
		{Query{Words: "crime"}, "ba", ""},
	} {
		if got := storyIDs(b, test.query); got != test.stories {
			t.Errorf("%+v finds the stories %q, want %q", test.query, got, test.stories)
		}
		if got := incidentIDs(b, test.query); got != test.incidents {
			t.Errorf("%+v finds the incidents %q, want %q", test.query, got, test.incidents)
		}
	}
}

func TestQueriesForStoriesAlone(t *testing.T) {
	b := news(t)
	for _, test := range []struct {
		query Query
		want  string
	}{
		{Query{Before: 4}, "a"},
		{Query{Entity: "ivo brandt"}, "a"},
		{Query{Entity: "Brandt"}, "a"},
		{Query{Entity: "Ivo Quill"}, ""},
		{Query{Entity: "bran"}, ""},
		{Query{Entity: "..."}, ""},
		{Query{Predicate: "kill"}, "b"},
		{Query{Predicate: "sank"}, "ba"},
		{Query{Predicate: "arrest"}, "a"},
		{Query{Predicate: "ferry"}, ""},
		{Query{Scenario: "Crime_scenario"}, "ba"},
	} {
		if got := storyIDs(b, test.query); got != test.want {
			t.Errorf("%+v finds %q, want %q", test.query, got, test.want)
		}
	}
}

func TestPagesCoverTheMatchesOnce(t *testing.T) {
	b := filled(t)
	for n := 1; n <= 45; n++ {
		facts := schemas.Facts{Kind: "crash", Killed: new(n % 4)}
		apply(t, b, telling(report("s", n, n%5), fmt.Sprint(n, " "), "A bus crashed.", facts))
	}
	for _, order := range []Order{ByDate, ByImportance} {
		paged := ""
		for offset := 0; offset < 45; offset += 7 {
			q := Query{Order: order, Offset: offset, Top: 7}
			paged += incidentIDs(b, q)
			if page := must(b.Incidents(q)); page.Matches != 45 || page.More != (offset < 42) {
				t.Errorf("at %d there are %d matches, and more is %v", offset, page.Matches, page.More)
			}
		}
		if whole := incidentIDs(b, Query{Order: order}); paged != whole {
			t.Errorf("the pages give %s, want %s", paged, whole)
		}
	}
}

func TestWords(t *testing.T) {
	for passage, want := range map[string]string{
		"The U.S.-led raid":            "the US led raid",
		"the U.S.'s and UN’s envoys":   "the US and UN envoys",
		"O'Brien's café, in São Tomé.": "o brien cafe in sao tome",
		"3.5 ended.Then NATO":          "3 5 ended then nato",
	} {
		var got []string
		for _, w := range words(passage) {
			if w.abbreviated {
				w.text = strings.ToUpper(w.text)
			}
			got = append(got, w.text)
		}
		if !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%q has the words %q, want %q", passage, got, want)
		}
	}
}
