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
	d := &schemas.Document{Header: schemas.Header{ID: id}, Text: text}
	annotation := must(annotator().Annotate(d))
	return must(abstract.Events(annotation))
}

func example(name string) string {
	return string(must(os.ReadFile("../examples/made-up-" + name + ".txt")))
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

func countDistinct(list []schemas.Expectation) int {
	return len(slices.Compact(slices.Sorted(slices.Values(lemmas(list)))))
}

func TestPredictionsFitTheStory(t *testing.T) {
	for name, want := range map[string][]string{
		"ferry":    {"rescue", "evacuate", "sink"},
		"robbery":  {"investigate", "accuse", "steal", "plead"},
		"election": {"win", "result", "protest"},
	} {
		t.Run(name, func(t *testing.T) {
			d := events(name, example(name))
			p := must(predictor().Predict(d, base(), infer.Options{}))
			if !slices.ContainsFunc(lemmas(p.Next), func(l string) bool { return slices.Contains(want, l) }) {
				t.Errorf("next is %v, want one of %v", lemmas(p.Next), want)
			}
			var missing []schemas.Expectation
			for _, m := range p.Missing {
				missing = append(missing, m.Expectation)
				checkPlace(t, d, m)
			}
			checkList(t, d, p.Next)
			checkList(t, d, missing)
			if again := must(predictor().Predict(d, base(), infer.Options{})); !reflect.DeepEqual(again, p) {
				t.Error("a second call gave another prediction")
			}
		})
	}
}

func checkPlace(t *testing.T, d *schemas.Events, m schemas.Omission) {
	t.Helper()
	tooEarly := m.After >= 0 && m.Offset < d.Events[m.After].End
	tooLate := m.Before != "" && m.Offset > d.Events[m.After+1].Start
	if tooEarly || tooLate {
		t.Errorf("%+v is not between its events", m)
	}
}

func checkList(t *testing.T, d *schemas.Events, list []schemas.Expectation) {
	t.Helper()
	if countDistinct(list) != infer.DefaultTop {
		t.Errorf("got %v, want ten lemmas", lemmas(list))
	}
	fresh := lexicon.Fresh(d)
	for i, e := range list {
		if !fresh(e.Lemma) || e.Probability <= 0 || e.Text == "" {
			t.Errorf("%+v is stale or empty", e)
		}
		if i > 0 && e.Probability > list[i-1].Probability {
			t.Errorf("%+v is out of order", e)
		}
	}
}

func TestAllLiftsTheFilter(t *testing.T) {
	got := lemmas(predict("Police arrested a man on Monday.", infer.Options{All: true, Top: 5}).Next)
	if len(got) != 5 || !slices.Contains(got, "say") {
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
	const text = "Tom Adair attacked a guard on Monday. " +
		"Police questioned Adair and searched his house. Adair denied the attack."
	graveLemmas := strings.Fields("arrest charge kill die convict sentence murder jail plead stab")
	named := func(o infer.Options) (grave []string) {
		o.Top = 300
		for _, e := range predict(text, o).Next {
			if strings.Contains(e.Text, "Adair") && slices.Contains(graveLemmas, e.Lemma) {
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
		k := must(mine.Load(""))
		d := events("test", "The mayor spoke on Monday. The old volcano erupted.")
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
			text := fmt.Sprintf("The %d villagers %s because the volcano erupted.", i+2, verb)
			pairs = append(pairs, must(mine.Pairs(events(fmt.Sprint(i), text))))
		}
		store := must(mine.Open(t.TempDir(), k))
		if err := store.Apply(pairs, nil); err != nil {
			t.Fatal(err)
		}
		if err := store.Close(); err != nil {
			t.Fatal(err)
		}
		e, found := find()
		if !found || len(e.Because) == 0 {
			t.Fatalf("%s is not predicted, or has no reason: %+v", effect, e)
		}
		if reason := e.Because[0]; reason.Text != "erupt ⇒ "+effect || d.Events[reason.Event].Lemma != "erupt" {
			t.Errorf("%s is not predicted from its new rule: %+v", effect, e)
		}
	}
}
