package incident

import (
	"fmt"
	"strings"
	"testing"

	"ensue/internal/store"
	"ensue/schemas"
)

// outline puts the claims that may found an incident in a few words each.
func outline(claims Claims) string {
	var lines []string
	for _, c := range claims.List {
		line := c.Facts.Kind
		if c.Facts.Killed != nil {
			line += fmt.Sprint(" ", *c.Facts.Killed)
		}
		if c.Traits.is(isRecalled) {
			line += " recalled"
		}
		if c.Traits.is(isSolid) {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "; ")
}

func TestATextClaimsEachHappeningOnce(t *testing.T) {
	for text, want := range map[string]string{
		"A bomb exploded at a market in Quetta on Wednesday, killing nine people. The blast tore through the stalls. " +
			"No group has claimed the attack.": "bombing 9",
		"A bus crashed near Cusco on Tuesday, killing 12 people. The death toll later rose to 15.": "crash 15",
		"A Russian airstrike on Kharkiv killed five people on Wednesday. Another airstrike killed two people in " +
			"Odesa.": "airstrike 5; airstrike 2",
		"Police arrested Ivo Brandt on Tuesday. They also arrested Ida Roke.":                    "arrest; arrest",
		"A school that was destroyed in the 2020 earthquake in Izmir is still a ruin.":           "earthquake recalled",
		"Ivo Brandt, who was arrested in Oslo last year, has written a book.":                    "arrest recalled",
		"Chile declares a state of emergency.":                                                   "emergency",
		"Prime Minister Ida Roke announces her resignation.":                                     "resignation",
		"Israel and Hamas agree to a ceasefire.":                                                 "ceasefire",
		"Preliminary results of the presidential election show a narrow victory for Ida Roke.":   "election",
		"Police may arrest Ivo Brandt. Ida Roke did not resign.":                                 "",
		"The town is quiet. Its shops are open. Its people are poor. Robberies worry all of us.": "",
	} {
		if got := outline(Read(news(t, "a", wednesday, text))); got != want {
			t.Errorf("%q claims %q, want %q", text, got, want)
		}
	}
}

func TestTheClaimsOfALongTextAreBounded(t *testing.T) {
	d := news(t, "a", wednesday, "Police arrested Ivo Brandt on Tuesday.")
	arrest := d.Events[0]
	d.Events = nil
	for i := range 50000 {
		name := fmt.Sprint("Person", i)
		arrest.Object = schemas.Slot{Name: name, Text: name, Type: "PER", ID: name}
		d.Events = append(d.Events, arrest)
	}
	claims := Read(d)
	sent, err := store.Encode(claims)
	check(t, err)
	if len(claims.List) != mostClaims || len(sent) > 1000*mostClaims {
		t.Errorf("got %d claims in %d bytes, want %d small ones", len(claims.List), len(sent), mostClaims)
	}
}

// Claims come from a topic, to which any program may write.
func FuzzAnyClaimsCanBeFiled(f *testing.F) {
	d := news(f, "a", wednesday, strike)
	seed, err := store.Encode(Read(d))
	check(f, err)
	f.Add(seed)
	f.Fuzz(func(t *testing.T, sent []byte) {
		var claims Claims
		if store.Decode(sent, &claims) != nil {
			return
		}
		k := newDesk(t, DefaultCapacity)
		for _, id := range []string{"a", "b", "a"} {
			document := Document{ID: id, Filed: d.Thread.Time}
			reports := k.Decide(document, claims)
			if len(reports) > len(claims.List) {
				t.Fatalf("%d claims gave %d reports", len(claims.List), len(reports))
			}
			k.write(func(b *store.Batch) { k.File(b, document, claims, reports) })
		}
	})
}
