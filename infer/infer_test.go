package infer_test

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"ensue/abstract"
	"ensue/infer"
	"ensue/internal/lang/lexicon"
	"ensue/mine"
	"ensue/preprocess"
	"ensue/schemas"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var (
	annotator = sync.OnceValue(func() *preprocess.Annotator { return must(preprocess.Open("")) })
	predictor = sync.OnceValue(func() *infer.Predictor { return must(infer.Open("")) })
	base      = sync.OnceValue(func() *mine.Knowledge { return must(mine.Load("")) })
)

func events(id, text string) *schemas.Events {
	return must(abstract.Events(must(annotator().Annotate(&schemas.Document{Header: schemas.Header{ID: id}, Text: text}))))
}

func predict(text string, o infer.Options) *schemas.Prediction {
	return must(predictor().Predict(events("test", text), base(), o))
}

func lemmas(list []schemas.Expectation) (out []string) {
	for _, e := range list {
		out = append(out, e.Lemma)
	}
	return out
}

func TestPredictionsFitTheStory(t *testing.T) {
	for name, want := range map[string][]string{
		"ferry": {"rescue", "evacuate", "sink"}, "robbery": {"investigate", "accuse", "steal", "plead"}, "election": {"win", "result", "protest"},
	} {
		d := events(name, string(must(os.ReadFile("../examples/made-up-"+name+".txt"))))
		p := must(predictor().Predict(d, base(), infer.Options{}))
		if !slices.ContainsFunc(lemmas(p.Next), func(l string) bool { return slices.Contains(want, l) }) {
			t.Errorf("%s: next is %v, want one of %v", name, lemmas(p.Next), want)
		}
		var missing []schemas.Expectation
		for _, m := range p.Missing {
			if missing = append(missing, m.Expectation); m.After >= 0 && d.Events[m.After].End > m.Offset || m.Before != "" && d.Events[m.After+1].Start < m.Offset {
				t.Errorf("%s: %+v is not between its events", name, m)
			}
		}
		for _, list := range [][]schemas.Expectation{p.Next, missing} {
			if distinct := slices.Compact(slices.Sorted(slices.Values(lemmas(list)))); len(distinct) != 10 {
				t.Errorf("%s: got %v, want ten lemmas", name, lemmas(list))
			}
			for i, e := range list {
				if !lexicon.Fresh(d)(e.Lemma) || e.Probability <= 0 || e.Probability > list[max(i-1, 0)].Probability || e.Text == "" {
					t.Errorf("%s: %+v is stale, empty or out of order", name, e)
				}
			}
		}
		if again := must(predictor().Predict(d, base(), infer.Options{})); !reflect.DeepEqual(again, p) {
			t.Errorf("%s: a second call gave another prediction", name)
		}
	}
}

func TestAllLiftsTheFilter(t *testing.T) {
	if got := lemmas(predict("Police arrested a man on Monday.", infer.Options{All: true, Top: 5}).Next); len(got) != 5 || !slices.Contains(got, "say") {
		t.Errorf("got %v, want five with \"say\"", got)
	}
}

func TestTooLittleTextGetsNoGuess(t *testing.T) {
	for _, text := range []string{"", "Photo: Lena Varga, Corin Wire."} {
		if p := predict(text, infer.Options{}); len(p.Next)+len(p.Missing) > 0 || p.Note == "" {
			t.Errorf("%q gave %+v", text, p)
		}
	}
}

func TestNobodyIsNamedInAGraveEvent(t *testing.T) {
	const text = "Tom Adair attacked a guard on Monday. Police questioned Adair and searched his house. Adair denied the attack."
	named := func(o infer.Options) (grave []string) {
		o.Top = 300
		for _, e := range predict(text, o).Next {
			if strings.Contains(e.Text, "Adair") && slices.Contains(strings.Fields("arrest charge kill die convict sentence murder jail plead stab"), e.Lemma) {
				grave = append(grave, e.Text)
			}
		}
		return grave
	}
	if got := named(infer.Options{}); len(got) > 0 {
		t.Errorf("got %q", got)
	}
	if len(named(infer.Options{NamePeople: true})) == 0 {
		t.Error("NamePeople names nobody")
	}
}

func TestANewRuleChangesPredictionsWithNoRetraining(t *testing.T) {
	// The second effect is a word that the model has never seen.
	for effect, verb := range map[string]string{"sing": "sang", "yodel": "yodeled"} {
		k, d := must(mine.Load("")), events("test", "The mayor spoke on Monday. The old volcano erupted.")
		find := func() (schemas.Expectation, bool) {
			next := must(predictor().Predict(d, k, infer.Options{})).Next
			i := slices.Index(lemmas(next), effect)
			return next[max(i, 0)], i >= 0
		}
		if _, found := find(); found {
			t.Fatalf("%s is predicted before any rule has it", effect)
		}
		var pairs []*schemas.Pairs
		for i := range 12 {
			pairs = append(pairs, must(mine.Pairs(events(fmt.Sprint(i), fmt.Sprintf("The %d villagers %s because the volcano erupted.", i+2, verb)))))
		}
		store := must(mine.Open(t.TempDir(), k))
		if err := store.Apply(pairs, nil); err != nil || store.Close() != nil {
			t.Fatal(err)
		}
		if e, found := find(); !found || len(e.Because) == 0 || e.Because[0].Text != "erupt ⇒ "+effect || d.Events[e.Because[0].Event].Lemma != "erupt" {
			t.Errorf("%s is not predicted from its new rule: %+v", effect, e)
		}
	}
}
