package story

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"ensue/internal/ingest/input"
	"ensue/internal/store"
	"ensue/schemas"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// document has an event for each "subject|lemma|object". A name may start with its type, as in PER:Ivo Brandt.
func document(id, published string, events ...string) *schemas.Events {
	var list []map[string]any
	for _, e := range events {
		subject, rest, _ := strings.Cut(e, "|")
		lemma, object, _ := strings.Cut(rest, "|")
		list = append(list, map[string]any{"subject": slot(subject), "lemma": lemma, "object": slot(object)})
	}
	message := must(json.Marshal(map[string]any{"events": list, "published": published}))
	return must(input.EventsMessage([]byte(id), message, 0))
}

func slot(phrase string) any {
	if kind, name, typed := strings.Cut(phrase, ":"); typed {
		return map[string]string{"type": kind, "name": name}
	}
	return phrase
}

func ferry(id string, more ...string) *schemas.Events {
	events := append(more, "MISC:Marlin Star|strand|LOC:Tessaly Bay", "PER:Ivo Brandt|steer|the ferry")
	return document(id, "", events...)
}

func fire(id string) *schemas.Events {
	return document(id, "", "a wildfire|scorch|LOC:Orrin Valley", "PER:Lena Varga|warn|the villagers")
}

func open(t *testing.T, o Options) *Store {
	s := must(Open(t.TempDir(), o, time.Now))
	t.Cleanup(func() { s.Close() })
	return s
}

// members returns the ids on the roll of a story.
func (s *Store) members(story string) (ids []string) {
	s.read(func(c *change) { ids = c.roll(story).Members })
	return ids
}

// thread gives a store a batch of one document.
func thread(s *Store, d *schemas.Events) *schemas.Events {
	return must(s.Thread([]*schemas.Events{d}))[0]
}

func TestAssign(t *testing.T) {
	x := must(NewAssigner(Defaults, nil))
	first := x.Assign(ferry("a")).Story
	other := x.Assign(fire("b")).Story
	again := x.Assign(ferry("c", "police|arrest|PER:Brandt")).Story
	if first == other || first != again {
		t.Errorf("the ferry is in %s and %s, and the fire in %s", first, again, other)
	}
	named := ferry("d")
	named.Story = "mine"
	if x.Assign(named).Story != "mine" {
		t.Error("a document's own story is not kept")
	}
	if x.Assign(fire("a")).Story != first {
		t.Error("a correction moved")
	}
}

func TestTimePartsLookAlikes(t *testing.T) {
	const quake = "a quake|shake|LOC:Dunmere"
	for date, want := range map[string]bool{"2020-03-02": true, "2024-03-02": false} {
		x := must(NewAssigner(Defaults, nil))
		first := x.Assign(document("a", "2020-03-01", quake, "a tower|topple|", "rescuers|dig|rubble")).Story
		second := x.Assign(document("b", date, quake, "a dam|crack|", "engineers|drain|a reservoir")).Story
		if together := first == second; together != want {
			t.Errorf("on %s, together is %v", date, together)
		}
	}
}

func TestTheWallClockStandsInForAnArrival(t *testing.T) {
	now := time.Date(2020, 3, 1, 9, 0, 0, 0, time.UTC)
	s := must(Open(t.TempDir(), Defaults, func() time.Time { return now }))
	defer s.Close()
	first := thread(s, fire("a")).Thread
	want := &schemas.Thread{
		Joined:   now.UnixMicro(),
		Time:     "2020-03-01T09:00:00Z",
		Sequence: 1,
		Batch:    1,
	}
	if !reflect.DeepEqual(first, want) {
		t.Errorf("got %+v, want %+v", first, want)
	}
	if second := thread(s, fire("b")).Thread; second.Joined <= first.Joined {
		t.Error("with a clock that stands still, two documents have one place")
	}
}

func TestEntitiesAreLinked(t *testing.T) {
	tests := []struct {
		earlier, later string
		want           bool
	}{
		{"PER:Ivo Brandt", "PER:Mr. Brandt", true},
		{"PER:Ivo Brandt", "PER:Nessa Brandt", false},
		{"PER:Ivo Brandt", "PER:Ivo", false},
		{"ORG:Brask Air", "ORG:Brask", true},
		{"ORG:Kalda Dockers Union", "ORG:KDU", true},
		{"LOC:South Kalda", "LOC:Kalda", false},
		{"LOC:Kalda", "ORG:Kalda", true},
		{"the ferry", "a passenger ferry", true},
		{"five people", "12 people", false},
		{"Kaldan troops", "Tessalian troops", false},
		{"the ferry", "the boat", false},
	}
	for _, test := range tests {
		w := NewWeave([]*schemas.Events{
			document("a", "", "|see|x", test.earlier+"|go|"),
			document("b", "", test.later+"|come|"),
		})
		earlier := w.Events[0][1].Subject
		later := w.Events[1][0].Subject
		if linked := earlier.Entity == later.Entity; linked != test.want || later.Old != test.want {
			t.Errorf("%s and %s: linked is %v, and old is %v", test.earlier, test.later, linked, later.Old)
		}
	}
}

// twoReports returns two documents, of which the second has one new event and repeats two.
func twoReports() []*schemas.Events {
	return []*schemas.Events{
		document("a", "", "police|arrest|PER:Ivo Brandt", "the ferry|sink|"),
		document("b", "", "|arrest|PER:Brandt", "police|arrest|PER:Nessa Quill", "the ferry|sink|"),
	}
}

func TestLayOut(t *testing.T) {
	gaps := []schemas.Omission{
		{Expectation: schemas.Expectation{Lemma: "sink"}},
		{Expectation: schemas.Expectation{Lemma: "flee"}, Offset: 1},
	}
	actors, articles := LayOut(twoReports(), [][]schemas.Omission{gaps, nil})
	if steps := articles[0].Timeline; len(steps) != 3 || steps[0].Reports != 2 || steps[1].Missing.Lemma != "flee" {
		t.Errorf("the first timeline is %+v", steps)
	}
	if steps := articles[1].Timeline; len(steps) != 1 {
		t.Errorf("the second timeline is %+v", steps)
	}
	if actors[0].Name != "Ivo Brandt" || actors[0].Documents != 2 {
		t.Errorf("the actors are %v", actors)
	}
	want := []schemas.Piece{
		{Text: "arrest", Event: "arrest"},
		{Text: " "},
		{Text: "Brandt", Type: "PER", Actor: actors[0].ID},
	}
	if got := articles[1].Sentences[0]; !reflect.DeepEqual(got, want) {
		t.Errorf("the pieces are %v", got)
	}
}

func TestADocumentKeepsItsPlace(t *testing.T) {
	s := open(t, Defaults)
	thread(s, ferry("a", "water|flood|the deck"))
	second := thread(s, ferry("b", "boats|rescue|passengers"))
	thread(s, ferry("c", "police|arrest|PER:Brandt"))

	again := thread(s, ferry("b", "boats|rescue|passengers"))
	again.Thread.Batch = second.Thread.Batch
	if !reflect.DeepEqual(again, second) {
		t.Errorf("delivered again it has %+v, and at first %+v", again.Thread, second.Thread)
	}

	correction := ferry("b", "boats|tow|the ferry")
	correction.Revision++
	corrected := thread(s, correction)
	if corrected.Story != second.Story || corrected.Thread.Joined != second.Thread.Joined {
		t.Error("a correction moved")
	}

	late := thread(s, ferry("b", "boats|rescue|passengers"))
	if late.Thread != nil || late.Story != second.Story {
		t.Error("an old version was threaded")
	}

	thread(s, &schemas.Events{Header: schemas.Header{ID: "a", Revision: 1, Deleted: true}})
	if got := s.members(second.Story); !slices.Equal(got, []string{"c", "b"}) {
		t.Errorf("after a correction and a retraction the story has %v", got)
	}
}

func TestAnotherStoreGoesOnFromTheOutputs(t *testing.T) {
	rescue := ferry("b", "boats|rescue|passengers")
	first := open(t, Defaults)
	threadedFire := thread(first, fire("x"))
	threadedFerry := thread(first, ferry("a"))
	threadedRescue := thread(first, rescue)
	outputs := []*schemas.Events{threadedFire, threadedFerry, threadedRescue}

	dir := t.TempDir()
	second := must(Open(dir, Defaults, time.Now))
	// The second store threads the rescue in its own way, but its output never reaches the topic.
	thread(second, rescue)
	if err := second.Restore(slices.Repeat(outputs, 2), []byte("here")); err != nil {
		t.Fatal(err)
	}
	if err := second.Close(); err != nil {
		t.Fatal(err)
	}

	second = must(Open(dir, Defaults, time.Now))
	defer second.Close()
	if mark := must(second.Mark()); string(mark) != "here" {
		t.Errorf("the mark is %q", mark)
	}
	got := thread(second, rescue)
	got.Thread.Batch = threadedRescue.Thread.Batch
	if !reflect.DeepEqual(got, threadedRescue) {
		t.Errorf("it gives %s %+v, want %s %+v", got.Story, got.Thread, threadedRescue.Story, threadedRescue.Thread)
	}
	if got := thread(second, fire("y")); got.Story != threadedFire.Story {
		t.Errorf("more of the fire is in %s, want %s", got.Story, threadedFire.Story)
	}
}

func TestStateIsBounded(t *testing.T) {
	o := Defaults
	o.Stories = 5
	s := open(t, o)
	for i := range 3 * mostMembers {
		d := document(fmt.Sprint(i), "", fmt.Sprintf("thing%d|verb%d|", i, i))
		if i%2 == 0 {
			d.Story = "long"
		}
		thread(s, d)
	}
	// The long story is full, and each other story has one document.
	wantKeys := map[string]int{
		profilePrefix: mostMembers + o.Stories - 1, rollPrefix: o.Stories, storyPrefix: o.Stories,
	}
	for prefix, want := range wantKeys {
		keys := 0
		r := store.NewReader(s.db)
		r.Each(store.Within(prefix), func(_, _ []byte) bool {
			keys++
			return true
		})
		if keys != want || r.Err() != nil {
			t.Errorf("it has %d keys under %s, want %d; the error is %v", keys, prefix, want, r.Err())
		}
	}
}
