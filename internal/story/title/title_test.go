package title_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"ensue/abstract"
	"ensue/internal/story/title"
	"ensue/preprocess"
	"ensue/schemas"
)

func TestPickIsBoundedAndChangesOnlyWhenDue(t *testing.T) {
	changes := 0
	for n := 1; n <= 5000; n++ {
		picked := title.Pick(n)
		if len(picked) == 0 || len(picked) > 96 || picked[len(picked)-1] >= n {
			t.Fatalf("Pick(%d) = %v", n, picked)
		}
		changed := !slices.Equal(picked, title.Pick(n-1))
		if changed != title.Due(n) {
			t.Fatalf("Due(%d) = %t, but the sample has changed: %t", n, title.Due(n), changed)
		}
		if changed {
			changes++
		}
	}
	if changes > 50 {
		t.Errorf("the sample changes %d times in 5,000 documents, want at most 50", changes)
	}
}

// read returns the summary of each text. A text may start with a headline and "|". The texts are a week apart.
func read(t testing.TB, texts ...string) (docs []title.Summary) {
	t.Helper()
	m, err := openModels()
	if err != nil {
		t.Fatal(err)
	}
	for i, text := range texts {
		d := &schemas.Document{Header: schemas.Header{ID: fmt.Sprint(i)}, Text: text}
		d.Published = time.Date(2026, 3, 2+7*i, 0, 0, 0, 0, time.UTC).Format(time.RFC3339)
		if headline, rest, ok := strings.Cut(text, "|"); ok {
			d.Title, d.Text = headline, rest
		}
		annotation, err := m.annotator.Annotate(d)
		if err != nil {
			t.Fatal(err)
		}
		events, err := m.reader.Events(annotation)
		if err != nil {
			t.Fatal(err)
		}
		docs = append(docs, title.Sum(events))
	}
	return docs
}

type models struct {
	annotator *preprocess.Annotator
	reader    *abstract.Reader
}

var openModels = sync.OnceValues(func() (m models, err error) {
	m.annotator, err = preprocess.Open("")
	if err != nil {
		return m, err
	}
	m.reader, err = abstract.Open(abstract.Options{})
	return m, err
})

// sameDay dates some documents alike.
func sameDay(docs []title.Summary) []title.Summary {
	for i := range docs {
		docs[i].Day = docs[0].Day
	}
	return docs
}

var strikes = []string{
	"Four people are killed in a Chilean missile strike on Lima, Peru.",
	"A Chilean drone strike on Cusco, Peru, kills two people.",
	"Chilean airstrikes on Arequipa, Peru, injure nine people.",
	"A Chilean missile strike on Trujillo, Peru, kills a woman.",
	"Six people are injured in a Chilean airstrike on Iquitos, Peru.",
}

func TestAStoryOfManyIncidentsGetsALabel(t *testing.T) {
	for want, texts := range map[string][]string{
		"Chilean strikes on Peru": strikes,
		"Protests in the Netherlands": {
			"Thousands of farmers protest in Utrecht, Netherlands.",
			"Students march in Groningen, Netherlands, to protest against rents.",
			"Protests spread to Rotterdam, Netherlands.",
		},
		"Hurricane Quilla": {
			"Tropical Storm Quilla forms east of Barbados.",
			"Hurricane Quilla makes landfall in Cuba, killing three people.",
			"The death toll from Hurricane Quilla rises to 40 in Florida.",
		},
		"Brask–Tarnco lawsuit": {
			"Brask Inc sued Tarnco Inc for fraud.",
			"Tarnco Inc asked a judge to dismiss the lawsuit of Brask Inc.",
			"Brask Inc widened its lawsuit against Tarnco Inc.",
		},
		"Cholera outbreak in Ghana": {
			"Ghana declares an outbreak of cholera in Accra.",
			"Ghana reports 200 new cases in Kumasi.",
			"The cholera outbreak in Ghana spreads to Tamale.",
		},
	} {
		if got := title.Story(read(t, texts...)); got != want {
			t.Errorf("the title is %q, want %q", got, want)
		}
	}
}

func TestAStoryOfOneReportHasItsOwnWords(t *testing.T) {
	const conditional = "The dockers of Kalda will strike on Monday, leaving the port idle, unless the talks succeed"
	for _, c := range []struct{ text, want string }{
		{"Dockers walk out|The dockers of Kalda walked out on Monday.", "Dockers walk out"},
		{"BRASK TO SELL U.S. UNIT TO KDU|Brask Inc will sell a unit to the KDU.", "Brask to sell U.S. unit to KDU"},
		{"A ferry capsizes off the coast of Norway, killing twelve.", "A ferry capsizes off the coast of Norway"},
		{conditional + ".", conditional},
	} {
		if got := title.Story(read(t, c.text)); got != c.want {
			t.Errorf("the title is %q, want %q", got, c.want)
		}
	}
}

func TestATollIsNoTitleOnceOthersHaveToldOfIt(t *testing.T) {
	docs := sameDay(read(t,
		"Earthquake in Chile kills 12|An earthquake in Chile killed 12 people.",
		"Earthquake in Chile kills 30|An earthquake in Chile killed 30 people.",
	))
	if got := title.Story(docs); got != "Earthquake in Chile" {
		t.Errorf("the title is %q", got)
	}
}

func TestANameDoesNotStandAboveTheDeedsOfOthers(t *testing.T) {
	docs := sameDay(read(t,
		"Ivo Brandt arrested for fraud|Police in Norway arrested Ivo Brandt for fraud.",
		"Ivo Brandt held for fraud|Ivo Brandt was arrested for fraud by police in Norway.",
		"Ivo Brandt in custody|Police in Norway have arrested Ivo Brandt for fraud.",
		"Banker held|Norway's police arrested the banker Ivo Brandt for fraud.",
		"Police hold Brandt|Ivo Brandt has been arrested in Norway for fraud.",
		"Ida Roke arrested for fraud|Police in Norway arrested Ida Roke for fraud.",
		"Aide held|Police in Norway arrested Ida Roke for fraud. She once worked for Ivo Brandt.",
	))
	if got := title.Story(docs[:5]); !strings.Contains(got, "Brandt") {
		t.Errorf("the title of one man's story is %q", got)
	}
	for _, other := range docs[5:] {
		got := title.Story(append(docs[:5:5], other))
		if strings.Contains(got, "Brandt") || strings.Contains(got, "Roke") {
			t.Errorf("with %q the title is %q", other.Headline, got)
		}
	}
}

func TestAStrayDocumentDoesNotDecideTheTitle(t *testing.T) {
	docs := read(t, append(slices.Clone(strikes), "House fire|A house burns down in Oslo, Norway.")...)
	stray := docs[len(strikes)]
	long := slices.Repeat(docs[:len(strikes)], 60)
	want := title.Story(long[:len(strikes)])
	for _, n := range []int{10, 11, 50, 300} {
		for _, at := range []int{0, n} {
			if got := title.Story(slices.Insert(slices.Clone(long[:n]), at, stray)); got != want {
				t.Errorf("with the stray at %d of %d the title is %q, want %q", at, n, got, want)
			}
		}
	}
}

func TestASituationIsNamedForBothItsSides(t *testing.T) {
	docs := read(t, append(slices.Clone(strikes[:3]),
		"Peruvian forces capture the town of Arica, Chile.",
		"Peruvian and Chilean troops clash near Tacna, Peru.",
		"Chile and Peru agree to a ceasefire.",
	)...)
	if got := title.Situation(docs); got != "Chile–Peru conflict" {
		t.Errorf("the title is %q", got)
	}
}

func TestOddRecordsGetShortTitles(t *testing.T) {
	bare := &schemas.Events{
		Events:    []schemas.Event{{Lemma: "recall", Text: "recall", Kind: "product_recall"}},
		Sentences: []schemas.Gist{{Text: "recall", Words: []string{"recall"}}},
	}
	bare.Events[0].Place = &schemas.Place{ID: "user:tarn-mill", Name: "Tarn Mill"}
	first := title.Sum(bare)
	bare.Sentences[0] = schemas.Gist{Text: "withdraw", Words: []string{"withdraw"}}
	if got := title.Story([]title.Summary{first, title.Sum(bare)}); got != "Product recall in Tarn Mill" {
		t.Errorf("the title of bare events is %q", got)
	}
	for _, text := range []string{"", "é", strings.Repeat("é", 1<<19), strings.Repeat("A, after ", 1<<17)} {
		d := &schemas.Events{Sentences: []schemas.Gist{{Text: text}}}
		d.Sentences[0].Names = []schemas.ProperName{{Name: schemas.Name{Type: "ORG"}}, {Text: "absent"}}
		for _, d.Title = range []string{"", text} {
			got := title.Story([]title.Summary{title.Sum(d)})
			if len(got) > 140 || !utf8.ValidString(got) || got == "" {
				t.Errorf("the title of %.20q is %q", text, got)
			}
		}
	}
}

func BenchmarkStory(b *testing.B) {
	docs := slices.Repeat(read(b, strikes...), 19)
	for b.Loop() {
		title.Story(docs)
	}
}
