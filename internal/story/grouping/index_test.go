package grouping

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"ensue/internal/model/likeness"
	"ensue/internal/store"
	"ensue/schemas"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// profileOf returns the profile of one sentence of lemmas.
func profileOf(words string) *Profile {
	d := &schemas.Events{Sentences: []schemas.Gist{{Words: strings.Fields(words)}}}
	return must(BundledDescriber()).Describe(d)
}

// byWording is a judge that goes by the cosine of the wording, and is quicker to group than to join.
func byWording(q Question) (chances []float32) {
	for i := range q.Candidates {
		chance := q.Rows[i*Measures] / 2
		if q.Level == likeness.Situation || !q.WithDocument {
			chance *= 2
		}
		chances = append(chances, chance)
	}
	return chances
}

// A notebook is a journal that keeps what it is told in its stored form.
type notebook struct{ stories, situations map[string][]byte }

func (n notebook) SaveStory(s *Story)                  { n.stories[s.ID] = must(store.Encode(s)) }
func (n notebook) DropStory(id string)                 { delete(n.stories, id) }
func (n notebook) SaveSituation(id string, p *Profile) { n.situations[id] = must(store.Encode(p)) }
func (n notebook) DropSituation(id string)             { delete(n.situations, id) }

func (n notebook) load(o Options) *Index {
	var stories []*Story
	for _, value := range n.stories {
		s := new(Story)
		must(0, store.Decode(value, s))
		stories = append(stories, s)
	}
	situations := map[string]*Profile{}
	for id, value := range n.situations {
		situations[id] = new(Profile)
		must(0, store.Decode(value, situations[id]))
	}
	x := must(NewIndex(o, byWording))
	x.Load(stories, situations, n)
	return x
}

func TestALoadedIndexGoesOnAsTheFirstWould(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	o := Options{Stories: 40, Threshold: 0.45}
	kept := notebook{stories: map[string][]byte{}, situations: map[string][]byte{}}
	steady := must(NewIndex(o, byWording))
	loaded := kept.load(o)
	merges := 0
	for n := range 2 * recentChanges {
		var words []string
		theme := random.IntN(150)
		for range 5 {
			words = append(words, fmt.Sprint("word", theme+random.IntN(9)))
		}
		document := profileOf(strings.Join(words, " "))
		date := time.Date(2020, 1, 1+n/10, 0, 0, 0, 0, time.UTC)
		want := steady.InStream(document, date)
		got := loaded.InStream(document, date)
		at := steady.Choose(fmt.Sprint(n), want, "")
		other := loaded.Choose(fmt.Sprint(n), got, "")
		if !reflect.DeepEqual(other, at) || !reflect.DeepEqual(got, want) {
			t.Fatalf("the loaded index puts document %d at %+v, want %+v", n, other, at)
		}
		steady.Add(at, want, NoJournal)
		loaded.Add(at, got, kept)
		merges += len(at.Merged)
		if n%97 == 0 {
			loaded = kept.load(o)
		}
	}
	if merges == 0 || len(kept.situations) == 0 {
		t.Errorf("there are %d merges and %d situations to test with", merges, len(kept.situations))
	}
	if len(kept.stories) > o.Stories || len(steady.situations) > o.Stories {
		t.Errorf("there are %d stories and %d situations", len(kept.stories), len(steady.situations))
	}
	for id := range maps.Keys(kept.situations) {
		if steady.situations[id] == nil {
			t.Errorf("the situation %s is stored, and has no story", id)
		}
	}
	if terms := len(steady.postings.lists); terms > o.Stories*mostKeys[wording] {
		t.Errorf("stories are listed under %d terms", terms)
	}
}

func TestStoriesOfOneMatterShareASituation(t *testing.T) {
	x := must(NewIndex(Defaults, byWording))
	var placed []Placement
	for n, words := range []string{
		"norland tessaly besiege kalda",
		"norland tessaly envoy truce mediator brandt roke varga quill",
		"vineyard frost harvest",
		"besiege kalda norland garrison",
	} {
		p := x.InStream(profileOf(words), time.Time{})
		at := x.Choose(fmt.Sprint(n), p, "")
		x.Add(at, p, NoJournal)
		placed = append(placed, at)
	}
	siege, talks, frost, more := placed[0], placed[1], placed[2], placed[3]
	if more.Story != siege.Story || talks.Story == siege.Story {
		t.Errorf("the stories are %+v", placed)
	}
	if talks.Situation != siege.Situation || frost.Situation == siege.Situation {
		t.Errorf("the situations are %+v", placed)
	}
}

func TestWordsThatAreCommonInTheStreamCountForLess(t *testing.T) {
	x := must(NewIndex(Defaults, byWording))
	for n := range 200 {
		p := x.InStream(profileOf(fmt.Sprintf("mln firm%d good%[1]d thing%[1]d", n)), time.Time{})
		x.Add(x.Choose(fmt.Sprint(n), p, ""), p, NoJournal)
	}
	p := x.InStream(profileOf("mln kalda"), time.Time{})
	common := weightOf(p.Terms, keyOf(wording, "mln"))
	rare := weightOf(p.Terms, keyOf(wording, "kalda"))
	if x.Len() != 200 || common > rare/5 {
		t.Errorf("with %d stories, the common word weighs %.2f and the rare word %.2f", x.Len(), common, rare)
	}
}

func TestTheHeaviestTermsAreKeptInOrder(t *testing.T) {
	run := terms{{1, 2}, {2, 1}, {3, 5}, {4, 2}, {5, 2}}
	want := terms{{1, 2}, {3, 5}, {4, 2}}
	if got := appendHeaviest(nil, run, 3); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestDamagedTermsAreRefused(t *testing.T) {
	for _, damaged := range []terms{{{2, 1}, {1, 1}}, {{1, 0}}, {{1, -1}}} {
		if err := store.Decode(must(store.Encode(damaged)), new(terms)); err == nil {
			t.Errorf("%v was read", damaged)
		}
	}
}
