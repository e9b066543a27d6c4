package incident

import (
	"fmt"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ensue/internal/store"
	"ensue/schemas"
)

// A stream is a case of testdata/streams.txt.
type stream struct {
	name      string
	letters   []string
	documents []*schemas.Events
}

func readStreams(t testing.TB) (streams []stream) {
	file, err := os.ReadFile("testdata/streams.txt")
	check(t, err)
	for i, block := range strings.Split(string(file), "\n## ")[1:] {
		lines := strings.Split(strings.TrimSpace(block), "\n")
		s := stream{name: lines[0]}
		for j, line := range lines[1:] {
			fields := strings.SplitN(line, " ", 3)
			s.letters = append(s.letters, fields[0])
			s.documents = append(s.documents, news(t, fmt.Sprint(i, "-", j), fields[1], fields[2]))
		}
		streams = append(streams, s)
	}
	return streams
}

// Stories are imperfect, so each stream must come out right both in one story and with a story for each document.
func TestStreamsFallIntoTheirIncidents(t *testing.T) {
	for _, s := range readStreams(t) {
		for _, oneStory := range []bool{true, false} {
			k := newDesk(t, DefaultCapacity)
			letters := map[string]string{}
			for i, d := range s.documents {
				if !oneStory {
					d.Story = d.ID
				}
				reports := k.take(d)
				got := "none"
				if len(reports) > 0 {
					if reports[0].New {
						letters[reports[0].Incident] = string(rune('A' + len(letters)))
					}
					got = letters[reports[0].Incident]
				}
				if got != s.letters[i] {
					t.Errorf("%s (one story: %t): line %d is %q, want %q", s.name, oneStory, i, got, s.letters[i])
				}
			}
		}
	}
}

func TestALoadedRegisterDecidesAlike(t *testing.T) {
	const capacity = 9
	live := newDesk(t, capacity)
	loaded := newDesk(t, capacity)
	for _, s := range readStreams(t) {
		for _, d := range s.documents {
			loaded.write(loaded.Load)
			want := live.take(d)
			if got := loaded.take(d); !reflect.DeepEqual(got, want) {
				t.Fatalf("%s: a loaded register gave %+v, want %+v", s.name, got, want)
			}
			if live.size > capacity || loaded.size != live.size {
				t.Fatalf("they hold %d and %d reports, want one number up to %d", live.size, loaded.size, capacity)
			}
		}
	}
}

const (
	strike    = "A Russian drone strike on Kharkiv killed 12 people on Wednesday."
	retelling = "At least 12 people died on Wednesday when Russian drones struck Kharkiv."
	wednesday = "2026-03-04"
)

func TestACorrectionKeepsTheIncidentsThatItStillTellsOf(t *testing.T) {
	k := newDesk(t, DefaultCapacity)
	original := k.first(news(t, "a", wednesday, strike))
	if !regexp.MustCompile(`^i-[0-9a-f]{12}$`).MatchString(original.Incident) || !original.New || original.Recalled {
		t.Fatalf("the first report is %+v", original)
	}
	k.take(news(t, "b", wednesday, retelling))
	for _, text := range []string{
		strings.Replace(strike, "12", "9", 1),
		strings.Replace(strike, "Wednesday", "Monday", 1),
		strings.Replace(strike, "Kharkiv", "Sumy", 1),
	} {
		if got := k.first(news(t, "a", wednesday, text)); got.Incident != original.Incident || !got.New {
			t.Errorf("%q gave %+v, want %s as new", text, got, original.Incident)
		}
	}
	other := k.first(news(t, "a", wednesday, "Israeli jets bombed a depot near Homs on Monday."))
	if other.Incident == original.Incident || !other.New {
		t.Errorf("news of another strike gave %+v", other)
	}
}

func TestAWithdrawnDocumentLeavesNoTrace(t *testing.T) {
	k := newDesk(t, DefaultCapacity)
	k.take(news(t, "a", wednesday, strike))
	k.write(func(b *store.Batch) { k.Withdraw(b, "a") })
	if left := k.size + len(k.index) + len(k.incidents) + len(k.papers); left > 0 {
		t.Errorf("%d things are left in memory", left)
	}
	k.write(k.Load)
	if got := k.first(news(t, "b", wednesday, retelling)); !got.New {
		t.Errorf("a report joined the incident of a withdrawn document: %+v", got)
	}
}

func TestAVagueMentionJoinsOnlyInItsOwnStory(t *testing.T) {
	for _, texts := range [][2]string{
		{
			"A gunman attacked a market in Oslo on Wednesday.",
			"Shops are shut. Flags fly low. The mayor spoke of the attack.",
		},
		{
			"Norway and Sweden held talks in Oslo on Wednesday.",
			"Shares rose. Brokers cheered. Little is known of the talks.",
		},
	} {
		for story, want := range map[string]bool{"s": true, "other": false} {
			k := newDesk(t, DefaultCapacity)
			k.take(news(t, "a", wednesday, texts[0]))
			d := news(t, "b", wednesday, texts[1])
			d.Story = story
			joined := slices.ContainsFunc(k.take(d), func(r schemas.Report) bool { return !r.New })
			if joined != want {
				t.Errorf("%q in the story %s has %+v", texts[1], story, d.Thread.Reports)
			}
		}
	}
}

func TestTwoReportsThatAgreeOnTheDayOutweighTheFounder(t *testing.T) {
	entryOf := func(text string) *entry {
		d := news(t, "a", wednesday, text)
		return paperOf(DocumentOf(d), Read(d)).Entries[0]
	}
	founder := entryOf(strike)
	monday := entryOf(strings.Replace(strike, "Wednesday", "Monday", 1))
	if c := compare(monday, monday, []*entry{founder, monday}); c[sameDays] != 1 || c[otherDays] != 0 {
		t.Errorf("sameDays is %v and otherDays %v, want 1 and 0", c[sameDays], c[otherDays])
	}
}

func TestACopyHasItsOriginalsIncidents(t *testing.T) {
	k := newDesk(t, DefaultCapacity)
	original := k.first(news(t, "a", wednesday, article))
	wire := news(t, "b", "2026-03-13", article+" Police arrested Ivo Brandt in Oslo on Friday.")
	wire.DuplicateOf = "a"
	got := k.take(wire)
	if len(got) != 1 || got[0].Incident != original.Incident || got[0].New {
		t.Errorf("the copy has %+v, want only %s, and not as new", got, original.Incident)
	}
}

// bare returns a record of events that came with no text. Each is given as a kind, a lemma and an object's name.
func bare(id, date string, events ...[3]string) *schemas.Events {
	d := &schemas.Events{Published: date, Story: "s", Thread: &schemas.Thread{Time: date + "T00:00:00Z"}}
	d.ID = id
	for i, e := range events {
		kind, lemma, name := e[0], e[1], e[2]
		d.Events = append(d.Events, schemas.Event{
			Kind: kind, Lemma: lemma, Text: lemma, Modality: schemas.Asserted, Sentence: i,
			Object: schemas.Slot{Text: name, Name: name, Type: "MISC"},
		})
		d.Sentences = append(d.Sentences, schemas.Gist{
			Text:  strings.TrimSpace(lemma + " " + name),
			Words: strings.Fields(strings.ToLower(lemma + " " + name)),
			Names: []schemas.ProperName{{Text: name}},
		})
	}
	return d
}

func TestEventsWithNoTextMakeIncidents(t *testing.T) {
	k := newDesk(t, DefaultCapacity)
	kalda := [3]string{"airstrike", "strike", "Kalda"}
	tarn := [3]string{"airstrike", "strike", "Tarn"}
	first := k.take(bare("a", wednesday, kalda, tarn, [3]string{"recall", "pull", ""}))
	if len(first) != 3 || first[2].Recalled || !first[2].New {
		t.Fatalf("three events gave %+v", first)
	}
	if again := k.first(bare("b", wednesday, kalda)); again.Incident != first[0].Incident {
		t.Errorf("the same event on the same day gave %+v", again)
	}
	if later := k.first(bare("c", "2026-03-05", kalda)); !later.New {
		t.Errorf("the same event on the next day gave %+v", later)
	}
}

// BenchmarkAFullRegister times the serial work for one document. All the documents are about a few matters,
// so every list of the index is as long as is ever read.
func BenchmarkAFullRegister(b *testing.B) {
	var claims []Claims
	var documents []Document
	for _, s := range readStreams(b) {
		for _, d := range s.documents {
			claims = append(claims, Read(d))
			documents = append(documents, DocumentOf(d))
		}
	}
	k := newDesk(b, DefaultCapacity)
	n := 0
	k.write(func(batch *store.Batch) {
		next := func() {
			d, c := documents[n%len(claims)], claims[n%len(claims)]
			d.ID = fmt.Sprint(n)
			k.File(batch, d, c, k.Decide(d, c))
			n++
		}
		for range DefaultCapacity {
			next()
		}
		for b.Loop() {
			next()
		}
	})
}
