package mine

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ensue/schemas"
)

// document returns the events of sentences such as "crash>die", numbered from first.
func document(id string, first int, links ...string) *schemas.Events {
	d := &schemas.Events{Header: schemas.Header{ID: id}}
	for i, link := range links {
		d.Sentences = append(d.Sentences, schemas.Gist{Hash: fmt.Sprintf("%016x", first+i)})
		d.Links = append(d.Links, schemas.Link{Cause: 2 * i, Effect: 2*i + 1, Connective: "because"})
		// The sentences agree on the sentiment and on the object's type, and on nothing else.
		subject := schemas.Slot{Type: "ORG"}
		if (first+i)%2 == 0 {
			subject = schemas.Slot{Type: "ARG", Old: true}
		}
		for lemma := range strings.SplitSeq(link, ">") {
			d.Events = append(d.Events, schemas.Event{
				Lemma:     lemma,
				Predicate: lemma + ".01",
				Sentiment: "NEG",
				Sentence:  i,
				Subject:   subject,
				Object:    schemas.Slot{Type: "PER", Old: i%2 == 0},
			})
		}
	}
	return d
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func pairsOf(t *testing.T, docs ...*schemas.Events) (all []*schemas.Pairs) {
	for _, d := range docs {
		p, err := Pairs(d)
		check(t, err)
		all = append(all, p)
	}
	return all
}

// build returns the knowledge of some documents, as it is after a restart.
func build(t *testing.T, base string, docs ...*schemas.Events) *Knowledge {
	dir := t.TempDir()
	live, err := Load(base)
	check(t, err)
	s, err := Open(dir, live)
	check(t, err)
	for batch := range slices.Chunk(pairsOf(t, docs...), 16) {
		check(t, s.Apply(batch, nil))
	}
	check(t, s.Close())
	k, err := Load(base)
	check(t, err)
	check(t, Read(dir, k))
	if !reflect.DeepEqual(k.Rules(), live.Rules()) || k.Stats() != live.Stats() {
		t.Fatalf("a restart turned %v into %v", glosses(live.Rules()), glosses(k.Rules()))
	}
	return k
}

func glosses(rules []*schemas.Rule) string {
	var out []string
	for _, r := range rules {
		out = append(out, fmt.Sprint(Gloss(r), " ", r.Support))
	}
	return strings.Join(out, ", ")
}

func times(n int, link string) []string { return slices.Repeat([]string{link}, n) }

func TestRules(t *testing.T) {
	for name, c := range map[string]struct {
		links [][]string
		want  string
	}{
		"two sentences are too few":     {[][]string{times(2, "a>b")}, ""},
		"three are enough":              {[][]string{times(3, "a>b"), times(1, "b>a")}, "a ⇒ b 3"},
		"twice the reverse is unclear":  {[][]string{times(6, "a>b"), times(3, "b>a")}, ""},
		"the reverse may win":           {[][]string{times(3, "a>b"), times(7, "b>a")}, "b ⇒ a 7"},
		"empty verbs and loops are out": {[][]string{times(5, "a>say"), times(5, "a>a")}, ""},
		"a weak step derives nothing":   {[][]string{times(9, "a>b"), times(4, "b>c")}, "a ⇒ b 9, b ⇒ c 4"},
		"chains have three steps at most": {
			[][]string{times(8, "a>b"), times(7, "b>c"), times(6, "c>d"), times(5, "d>e")},
			"a ⇒ b 8, a ⇒ b ⇒ c 7, a ⇒ b ⇒ c ⇒ d 6, " +
				"b ⇒ c 7, b ⇒ c ⇒ d 6, b ⇒ c ⇒ d ⇒ e 5, " +
				"c ⇒ d 6, c ⇒ d ⇒ e 5, d ⇒ e 5",
		},
		"a mined rule overrules a chain": {
			[][]string{times(5, "a>b"), times(5, "b>c"), times(3, "c>a")},
			"a ⇒ b 5, b ⇒ c 5, c ⇒ a 3",
		},
	} {
		if got := glosses(build(t, "none", document("d", 0, slices.Concat(c.links...)...)).Rules()); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestWildcards(t *testing.T) {
	k := build(t, "none", document("d", 0, times(10, "kill>arrest")...))
	if got := k.Rules()[0].Cause.String(); got != "*[*]-kill.01-PER[*](NEG)" {
		t.Errorf("the cause is %s", got)
	}
	d := document("other", 100, "kill>flee", "kill>hide")
	d.Events[2].Object.Type = "ORG"
	advice, err := k.Consult(d)
	check(t, err)
	if len(advice.Effects[0]) != 1 || len(advice.Effects[2]) != 0 {
		t.Errorf("got %v; want the rule only where a person is killed", advice.Effects)
	}
}

func TestASentenceCountsOnce(t *testing.T) {
	base := filepath.Join(t.TempDir(), "base")
	corpus := func(yield func(*schemas.Pairs, error) bool) {
		yield(Pairs(document("old", 0, times(2, "a>b")...)))
	}
	file, err := EncodeBase(corpus, "", "", nil)
	check(t, err)
	check(t, os.WriteFile(base, file, 0o600))
	k := build(t, base, document("wire", 1, times(3, "a>b")...), document("copy", 1, times(3, "a>b")...))
	if got := glosses(k.Rules()); got != "a ⇒ b 4" || k.Rules()[0].Added != 2 {
		t.Errorf("got %q, want the four distinct sentences of which the documents add two", got)
	}
}

func TestAdviceLeavesOutTheDocumentItself(t *testing.T) {
	others := document("others", 0, slices.Concat(times(4, "a>b"), times(5, "b>c"), times(3, "x>y"))...)
	own := document("own", 100, "a>b", "y>x", "y>x", "c>q", "c>q", "c>q")
	before, err := build(t, "none", others).Consult(own)
	check(t, err)
	after, err := build(t, "none", others, own).Consult(own)
	check(t, err)
	if !reflect.DeepEqual(before.Effects, after.Effects) || !reflect.DeepEqual(before.Causes, after.Causes) {
		t.Errorf("mining a document changed its advice from %v to %v", before, after)
	}
	const firstX = 3
	if got := glosses(after.Effects[firstX]); got != "x ⇒ y 3" {
		t.Errorf("got %q, want the rule that only the document's own sentences speak against", got)
	}
}

func TestOrderAndRepeatsDoNotMatter(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	// Five events make a ring, in which most links go one step on.
	const ring = 5
	strides := []int{1, 1, 1, 2, 4}
	var history, latest []*schemas.Events
	for id := range 40 {
		for revision := range 1 + r.IntN(3) {
			var links []string
			for range 8 {
				cause := r.IntN(ring)
				effect := (cause + strides[r.IntN(len(strides))]) % ring
				links = append(links, fmt.Sprintf("e%d>e%d", cause, effect))
			}
			d := document(fmt.Sprint(id), r.IntN(200), links...)
			d.Revision = int64(revision)
			d.Deleted = r.IntN(8) == 0
			history = append(history, d, d)
		}
		latest = append(latest, history[len(history)-1])
	}
	want := build(t, "none", latest...)
	if want.Stats().Rules == 0 {
		t.Fatal("the documents make no rules to compare")
	}
	for range 3 {
		r.Shuffle(len(history), func(i, j int) { history[i], history[j] = history[j], history[i] })
		got := build(t, "none", history...)
		if !reflect.DeepEqual(got.Rules(), want.Rules()) || got.Stats() != want.Stats() {
			t.Fatalf("got %v, want %v", glosses(got.Rules()), glosses(want.Rules()))
		}
	}
}

func TestMalformedEventsAreRefused(t *testing.T) {
	d := document("d", 0, "a>b")
	d.Links[0].Effect = 9
	if _, err := Pairs(d); err == nil {
		t.Error("a link to nothing was accepted")
	}
}

func TestAPairAsCommonAsChanceIsNoRule(t *testing.T) {
	var links []string
	for i := range 100 {
		links = slices.Concat(links, times(4, fmt.Sprintf("hub>e%d", i)), times(4, fmt.Sprintf("c%d>sink", i)))
	}
	k := build(t, "none", document("d", 0, slices.Concat(links, times(4, "hub>sink"), times(4, "a>b"))...))
	if got := glosses(k.Rules()); strings.Contains(got, "hub ⇒ sink") || !strings.Contains(got, "a ⇒ b 4") {
		t.Errorf("got %s", got)
	}
	if got := k.Count("hub", "sink"); got != (Tally{Both: 4, Cause: 404, Effect: 404, All: 808}) {
		t.Errorf("the tally is %v", got)
	}
}

func TestARuleKeepsTheSharedEntity(t *testing.T) {
	d := document("d", 0, slices.Concat(times(6, "kill>arrest"), times(6, "arrest>charge"))...)
	const killer, victim = 1, 2
	for i := range d.Events {
		if e := &d.Events[i]; e.Lemma == "kill" {
			e.Subject.Entity, e.Object.Entity = killer, victim
		} else {
			e.Object.Entity = killer
		}
	}
	var got []string
	for _, r := range build(t, "none", d).Rules() {
		got = append(got, Sketch(r))
	}
	want := []string{"arrest X ⇒ charge X", "X kill ⇒ arrest X", "X kill ⇒ arrest ⇒ charge X"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestARareWordBacksOffToItsFrame(t *testing.T) {
	framed := func(d *schemas.Events) *schemas.Events {
		for i := 0; i < len(d.Events); i += 2 {
			d.Events[i].Frame = "Killing"
		}
		return d
	}
	kin := slices.Concat(times(4, "kill>arrest"), times(4, "murder>arrest"), times(4, "slay>arrest"))
	for n, want := range map[int]string{8: "", 12: "Killing ⇒ arrest 12"} {
		k := build(t, "none", framed(document("d", 0, kin[:n]...)))
		advice, err := k.Consult(framed(document("rare", 100, "garrotte>flee")))
		check(t, err)
		if glosses(advice.Effects[0]) != want {
			t.Errorf("with %d sentences got %q, want %q", n, glosses(advice.Effects[0]), want)
		}
	}
}

func TestALooseConnectiveCountsHalf(t *testing.T) {
	for sentences, want := range map[int]string{5: "", 6: "a ⇒ b 6"} {
		d := document("d", 0, times(sentences, "a>b")...)
		for i := range d.Links {
			d.Links[i].Connective = "when"
		}
		if got := glosses(build(t, "none", d).Rules()); got != want {
			t.Errorf("%d sentences gave %q, want %q", sentences, got, want)
		}
	}
}

func TestOfADocumentAndItsDuplicatesOneCounts(t *testing.T) {
	// Each outlet has edited the sentences, so their hashes differ.
	original := document("o", 0, times(4, "crash>die")...)
	b := document("b", 10, times(5, "crash>die")...)
	c := document("c", 20, times(6, "crash>die")...)
	b.DuplicateOf, c.DuplicateOf = "o", "o"
	rewritten := *b
	rewritten.Revision = 1
	rewritten.DuplicateOf = ""
	foreign := document("f", 30)
	foreign.Skipped = "not English"
	retracted := &schemas.Events{Header: schemas.Header{ID: "o", Revision: 1, Deleted: true}}

	type counts struct{ documents, sentences, duplicates, skipped int }
	random := rand.New(rand.NewPCG(1, 2))
	for want, docs := range map[counts][]*schemas.Events{
		{documents: 1, sentences: 4, duplicates: 2, skipped: 1}: {original, b, c, foreign},
		{documents: 1, sentences: 5, duplicates: 1}:             {original, b, c, retracted},
		{documents: 2, sentences: 9, duplicates: 1}:             {original, b, c, &rewritten},
		{documents: 2, sentences: 11}:                           {original, b, c, &rewritten, retracted},
	} {
		for range 4 {
			random.Shuffle(len(docs), func(i, j int) { docs[i], docs[j] = docs[j], docs[i] })
			k := build(t, "none", docs...)
			stats := k.Stats()
			got := counts{
				documents:  stats.Documents,
				sentences:  k.Count("crash", "die").Both,
				duplicates: stats.Duplicates,
				skipped:    stats.Skipped,
			}
			if got != want {
				t.Errorf("got %+v, want %+v", got, want)
			}
		}
	}
}
