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
		parts := strings.Split(e, "|")
		slot := func(s string) any {
			if kind, name, typed := strings.Cut(s, ":"); typed {
				return map[string]string{"type": kind, "name": name}
			}
			return s
		}
		list = append(list, map[string]any{"subject": slot(parts[0]), "lemma": parts[1], "object": slot(parts[2])})
	}
	return must(input.EventsMessage([]byte(id), must(json.Marshal(map[string]any{"events": list, "published": published})), 0))
}

func ferry(id string, more ...string) *schemas.Events {
	return document(id, "", append(more, "MISC:Marlin Star|strand|LOC:Tessaly Bay", "PER:Ivo Brandt|steer|the ferry")...)
}

func fire(id string) *schemas.Events {
	return document(id, "", "a wildfire|scorch|LOC:Orrin Valley", "PER:Lena Varga|warn|the villagers")
}

func open(t *testing.T, o Options) *Store {
	s := must(Open(t.TempDir(), o, time.Now))
	t.Cleanup(func() { s.Close() })
	return s
}

func TestAssign(t *testing.T) {
	x := must(NewIndex(Defaults))
	first, other, again := x.Assign(ferry("a")), x.Assign(fire("b")), x.Assign(ferry("c", "police|arrest|PER:Brandt"))
	if first == other || first != again {
		t.Errorf("the ferry is in %s and %s, and the fire in %s", first, again, other)
	}
	named := ferry("d")
	if named.Story = "mine"; x.Assign(named) != "mine" || x.Assign(fire("a")) != first {
		t.Error("a document's own story is not kept, or a correction moved")
	}
}

func TestTimePartsLookAlikes(t *testing.T) {
	for date, together := range map[string]bool{"2020-03-02": true, "2024-03-02": false} {
		x := must(NewIndex(Defaults))
		first := x.Assign(document("a", "2020-03-01", "a quake|shake|LOC:Dunmere", "a tower|topple|", "rescuers|dig|rubble"))
		if second := x.Assign(document("b", date, "a quake|shake|LOC:Dunmere", "a dam|crack|", "engineers|drain|a reservoir")); (first == second) != together {
			t.Errorf("on %s, together is %v", date, !together)
		}
	}
}

func TestEntitiesAreLinked(t *testing.T) {
	for pair, want := range map[string]bool{
		"PER:Ivo Brandt=PER:Mr. Brandt": true, "PER:Ivo Brandt=PER:Nessa Brandt": false, "PER:Ivo Brandt=PER:Ivo": false,
		"ORG:Brask Air=ORG:Brask": true, "ORG:Kalda Dockers Union=ORG:KDU": true, "LOC:South Kalda=LOC:Kalda": false, "LOC:Kalda=ORG:Kalda": true,
		"the ferry=a passenger ferry": true, "five people=12 people": false, "Kaldan troops=Tessalian troops": false, "the ferry=the boat": false,
	} {
		a, b, _ := strings.Cut(pair, "=")
		w := NewWeave([]*schemas.Events{document("a", "", "|see|x", a+"|go|"), document("b", "", b+"|come|")})
		if got := w.Events[0][1].Subject.Entity == w.Events[1][0].Subject.Entity; got != want || w.Events[1][0].Subject.Old != want {
			t.Errorf("%s: linked is %v", pair, got)
		}
	}
}

func TestRepeatsAreMerged(t *testing.T) {
	docs := []*schemas.Events{
		document("a", "", "police|arrest|PER:Ivo Brandt", "the ferry|sink|"),
		document("b", "", "|arrest|PER:Brandt", "police|arrest|PER:Nessa Quill", "the ferry|sink|"),
	}
	events, sentences := NewWeave(docs).Stream(2)
	if len(events) != 2 || len(sentences) != 2 || events[0].Lemma != "sink" || events[1].Object.Name != "Nessa Quill" || events[1].Sentence != 1 {
		t.Errorf("the stream ends with %+v", events)
	}
	actors, articles := LayOut(docs, [][]schemas.Omission{{{Expectation: schemas.Expectation{Lemma: "sink"}}, {Offset: 1, Expectation: schemas.Expectation{Lemma: "flee"}}}, nil})
	if steps := articles[0].Timeline; len(steps) != 3 || steps[0].Reports != 2 || steps[1].Missing.Lemma != "flee" || len(articles[1].Timeline) != 1 {
		t.Errorf("the timelines are %+v and %+v", steps, articles[1].Timeline)
	}
	want := []schemas.Piece{{Text: "arrest", Event: "arrest"}, {Text: " "}, {Text: "Brandt", Type: "PER", Actor: actors[0].ID}}
	if actors[0].Name != "Ivo Brandt" || actors[0].Documents != 2 || !reflect.DeepEqual(articles[1].Sentences[0], want) {
		t.Errorf("the actors are %v, and the pieces %v", actors, articles[1].Sentences[0])
	}
}

func TestADocumentKeepsItsPlace(t *testing.T) {
	s := open(t, Defaults)
	must(s.Thread(ferry("a", "water|flood|the deck")))
	second := must(s.Thread(ferry("b", "boats|rescue|passengers")))
	must(s.Thread(ferry("c", "police|arrest|PER:Brandt")))
	if told := second.Thread.Told; !slices.Contains(told, "flood") || slices.Contains(told, "rescue") || len(second.Thread.Events) != 4 {
		t.Errorf("the second was told %v, and its stream has %d events", told, len(second.Thread.Events))
	}
	if again := must(s.Thread(ferry("b", "boats|rescue|passengers"))); !reflect.DeepEqual(again, second) {
		t.Errorf("delivered again it has %+v, and at first %+v", again.Thread, second.Thread)
	}
	corrected := ferry("b", "boats|tow|the ferry")
	corrected.Revision++
	if got := must(s.Thread(corrected)); got.Story != second.Story || got.Thread.Joined != second.Thread.Joined {
		t.Error("a correction moved")
	}
	if late := must(s.Thread(ferry("b", "boats|rescue|passengers"))); late.Thread != nil || late.Story != second.Story {
		t.Error("an old version was threaded")
	}
	must(s.Thread(&schemas.Events{Header: schemas.Header{ID: "a", Revision: 1, Deleted: true}}))
	if told := must(s.Thread(ferry("d"))).Thread.Told; slices.Contains(told, "flood") || slices.Contains(told, "rescue") || !slices.Contains(told, "tow") {
		t.Errorf("after a correction and a retraction the story has told %v", told)
	}
}

func TestAnotherStoreGoesOnFromTheOutputs(t *testing.T) {
	first, dir := open(t, Defaults), t.TempDir()
	outputs := []*schemas.Events{must(first.Thread(fire("x"))), must(first.Thread(ferry("a"))), must(first.Thread(ferry("b", "boats|rescue|passengers")))}
	second := must(Open(dir, Defaults, time.Now))
	// It had its own idea of b, which never reached the topic.
	must(second.Thread(ferry("b", "boats|rescue|passengers")))
	if err := second.Restore(append(outputs, outputs...), []byte("here")); err != nil || second.Close() != nil {
		t.Fatal(err)
	}
	second = must(Open(dir, Defaults, time.Now))
	defer second.Close()
	got, want := must(second.Thread(ferry("b", "boats|rescue|passengers"))), outputs[2]
	if string(must(second.Mark())) != "here" || !reflect.DeepEqual(got, want) || must(second.Thread(fire("y"))).Story != outputs[0].Story {
		t.Errorf("it gives %s %+v, want %s %+v", got.Story, got.Thread, want.Story, want.Thread)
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
		must(s.Thread(d))
	}
	keys := map[byte]int{}
	for _, prefix := range []string{"d/", "r/", "s/"} {
		must(0, store.Each(s.db, store.Within(prefix), func(key, _ []byte) (bool, error) { keys[key[0]]++; return true, nil }))
	}
	if keys['d'] != mostMembers+4 || keys['r'] != 5 || keys['s'] != 5 || len(s.index.byTerm) > 5*keyTerms {
		t.Errorf("it holds %v, and %d terms", keys, len(s.index.byTerm))
	}
}
