//nolint:misspell // The questions have the slips that users make.
package question

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"ensue/internal/entity/actors"
	"ensue/internal/lang/kinds"
	"ensue/internal/model/atlas"
	"ensue/internal/model/whoswho"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var (
	places = must(atlas.Bundled())
	recall = kinds.Kind{Name: "product_recall", Words: []string{"recall"}}
	reader = must(NewReader(append(slices.Clone(kinds.Bundled()), recall), places, must(whoswho.Bundled(places))))
	// thursday is a context whose news has one actor of its own.
	thursday = Context{
		Today: time.Date(2025, time.March, 6, 0, 0, 0, 0, time.UTC),
		InNews: func(name string) actors.Actor {
			return map[string]actors.Actor{"kaldacorp": {ID: "kaldacorp", Sort: actors.Group}}[strings.ToLower(name)]
		},
	}
)

// outline writes a question as its kinds, then "subject>object", and then "@place".
func outline(q Question) string {
	name := func(n *Name) string {
		switch {
		case n == nil:
			return ""
		case n.Actor.ID != "" && n.Actor.Sort != actors.Seat:
			return n.Actor.ID
		}
		return n.Place.Name + "/" + n.Place.Country
	}
	line := fmt.Sprintf("%s %s>%s @%s", strings.Join(q.Kinds, "|"), name(q.Subject), name(q.Object), name(q.Place))
	if q.Negated {
		return "not " + line
	}
	return line
}

func TestWhoDoesWhatAndWhere(t *testing.T) {
	for text, want := range map[string]string{
		"Will Israel strike Lebanon this week?":          "airstrike IL>LB @",
		"earthquake in Japan within a month":             "earthquake > @JP",
		"will a typhoon hit the philippines":             "storm > @PH",
		"Will there be protests in Tehran by 15 March?":  "protest > @Tehran/IR",
		"Are Russia and Ukraine going to hold talks?":    "talks RU>UA @",
		"ceasefire talks between israel and hamas":       "talks IL>hamas @",
		"will india and pakistan agree to a ceasefire":   "ceasefire IN>PK @",
		"Will Ukraine be attacked by Russia?":            "attack RU>UA @",
		"will the us impose sanctions on iran":           "sanction US>IR @",
		"will china launch an offensive against taiwan":  "offensive CN>TW @",
		"will iran threaten to attack israel":            "threat IR>IL @",
		"will rail workers strike in france":             "strike > @FR",
		"a strike in france":                             "strike|airstrike > @FR",
		"pakistan bombing this week":                     "bombing > @PK",
		"WILL RUSSIA BOMB UKRAINE":                       "airstrike RU>UA @",
		"flood in paris, texas":                          "flood > @Paris/US",
		"wil ther be an earthqake in turky":              "earthquake > @TR",
		"lanslide in columbia":                           "landslide > @CO",
		"will israel hit hezbollah":                      "attack IL>hezbollah @",
		"isreali airstrikes on syria":                    "airstrike IL>SY @",
		"won't russia strike ukraine":                    "not airstrike RU>UA @",
		"will there be a coup in mali or not":            "coup > @ML",
		"will kaldacorp recall its kettles":              "product_recall kaldacorp> @",
		"if the talks fail, will russia shell ukraine":   "shelling RU>UA @",
		"will aftershocks come after the quake in chile": "earthquake > @CL",
	} {
		q := reader.Read(text, thursday)
		if got := outline(q); got != want || q.Refusal != "" || len(q.Unknown) > 0 {
			t.Errorf("%q is read as %q, not %q: %+v", text, got, want, q)
		}
	}
}

func TestHowSoon(t *testing.T) {
	for phrase, days := range map[string]int{
		"": 0, "tomorrow": 1, "this week": 7, "within a month": 30, "in the next 3 days": 3, "within 48 hours": 2,
		"over the next two weeks": 14, "in a fortnight": 14, "within 10d": 10, "by 15 March": 9, "by march 15th": 9,
		"before 15 March": 8, "by 2025-04-01": 26, "by friday": 1, "this weekend": 3, "by the end of the month": 25,
		"in april": 55, "this year": 300, "by 1 January": 301, "in the next six months": 180, "nxt wek": 7,
	} {
		q := reader.Read("a flood in Peru "+phrase, thursday)
		if q.Days != days || outline(q) != "flood > @PE" || len(q.Ignored)+len(q.Unknown) > 0 {
			t.Errorf("%q is not %d days: %+v", phrase, days, q)
		}
	}
}

func TestNoWordIsDroppedInSilence(t *testing.T) {
	for text, word := range map[string]string{
		"a magnitude 7 earthquake in Chile":          "magnitude 7",
		"floods in India or Nepal":                   "Nepal",
		"a tsunami in Japan":                         "tsunami",
		"riots in Kenya if prices rise":              "if prices rise",
		"a flood in Peru on 20 March":                "on 20 March",
		"a flood in Qwertyland":                      "Qwertyland",
		"a flood in Peru by 1 March":                 "by 1 March",
		"a flood in Peru by 31 April":                "no calendar",
		"a flood in Peru in 2030":                    "starts later",
		"did Israel strike Syria":                    "the past",
		"will the EU lift its sanctions on Syria":    "lift",
		"will the ceasefire in Gaza hold":            "hold",
		"how many will die in earthquakes in Turkey": "how much",
	} {
		q := reader.Read(text, thursday)
		if told := fmt.Sprint(q.Ignored, q.Unknown, q.Caveats, q.Refusal); !strings.Contains(told, word) {
			t.Errorf("for %q the user is told %s", text, told)
		}
	}
}

func TestAPersonIsNoticed(t *testing.T) {
	for text, personal := range map[string]bool{
		"will putin die":                            true,
		"will the president of Peru be arrested":    true,
		"an arrest in the Netanyahu story":          true,
		"will there be arrests in Peru":             false,
		"riots in Brazil after Bolsonaro's arrest?": false,
	} {
		if q := reader.Read(text, thursday); q.Personal != personal {
			t.Errorf("%q gives %+v", text, q)
		}
	}
}

func TestAnActorIsNotTakenForATownsOldName(t *testing.T) {
	if name, _ := reader.Name("hamas", thursday); name == nil || name.Actor.ID != "hamas" || name.Place != nil {
		t.Errorf("the name is %+v", name)
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"", ",", "story", "if", "will 's be in the , by 99 may", "in 1e9 days", "é ́ İ by"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if q := reader.Read(text, thursday); q.Days < 0 && q.Refusal == "" {
			t.Errorf("%q looks back with no refusal", text)
		}
		reader.Name(text, thursday)
	})
}
