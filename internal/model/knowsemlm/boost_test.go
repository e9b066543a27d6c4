package knowsemlm

import (
	"math"
	"testing"

	"ensue/internal/nn"
	"ensue/schemas"
)

func TestARuleIsCreditedWithWhatItsBoostAdds(t *testing.T) {
	meta := Meta{Config: Config{Width: 8, State: 8}, Units: []Unit{{Name: "<unknown>", Count: 9000}, {Name: "<end>"}}}
	for _, lemma := range []string{"crash", "burn", "die"} {
		meta.Units = append(meta.Units, Unit{lemma + ".01", lemma + ".01", lemma, 10})
	}
	m, err := New(meta)
	if err != nil {
		t.Fatal(err)
	}
	m.Init(1, nil)
	for i := byRules; i < amounts; i++ {
		m.heads[aheadHead].boosts.B.Data[i] = 1
	}
	d := &schemas.Events{Sentences: make([]schemas.Gist, 1), Events: []schemas.Event{{Unit: "crash.01"}, {Unit: "burn.01"}}}
	rule := func(cause string, support int) []*schemas.Rule {
		return []*schemas.Rule{{Cause: schemas.Pattern{Predicate: cause}, Effect: schemas.Pattern{Predicate: "die.01"}, Source: schemas.Mined, Support: support}}
	}
	ask := func(effects ...[]*schemas.Rule) (Guess, Outlook) {
		r := &Request{Story: m.Read(d, 0, 1, effects, make([][]*schemas.Rule, 2)), Top: 1, Barred: map[string]bool{"crash": true, "burn": true}}
		r.Outlooks = []Outlook{{Token: r.Story.Len() - 1, Sentence: true}}
		m.Predict(nn.NewGraph(nn.CPU{}), r)
		return r.Next[0], r.Outlooks[0]
	}
	_, without := ask(nil, nil)
	guess, with := ask(rule("crash.01", 50), rule("burn.01", 3))
	odds := func(o Outlook) float64 { return float64(o.Units[m.unitIDs["die.01"]] / o.Units[End]) }
	want := 1 - odds(without)/odds(with)
	if b := guess.Backing; len(b) != 2 || b[0].Event != 0 || want < 0.3 || math.Abs(float64(b[0].Share+b[1].Share)-want) > 1e-4 {
		t.Errorf("the backing is %+v, want shares that sum to %v", b, want)
	}
	if got := float64(with.Lambda / with.Units[m.unitIDs["die.01"]]); math.Abs(got-want) > 1e-4 {
		t.Errorf("λ gives the rules %v, want %v", got, want)
	}
}
