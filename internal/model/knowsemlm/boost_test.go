package knowsemlm

import (
	"math"
	"testing"

	"ensue/internal/nn"
	"ensue/schemas"
)

// boostingModel returns an untrained model of three events, whose ahead head adds about 1 for any rule.
func boostingModel(t *testing.T) *Model {
	t.Helper()
	meta := Meta{
		Config: Config{Width: 8, State: 8},
		Units:  []Unit{Unknown: {Name: "<unknown>", Count: 9000}, End: {Name: "<end>"}},
	}
	for _, lemma := range []string{"crash", "burn", "die"} {
		predicate := lemma + ".01"
		meta.Units = append(meta.Units, Unit{Name: predicate, Predicate: predicate, Lemma: lemma, Count: 10})
	}
	m, err := New(meta)
	if err != nil {
		t.Fatal(err)
	}
	m.Init(1, nil)
	for i := byRules; i < amounts; i++ {
		m.heads[aheadHead].boosts.B.Data[i] = 1
	}
	return m
}

// leadsToDeath returns the rules of an event whose only effect is die.01.
func leadsToDeath(cause string, support int) []*schemas.Rule {
	return []*schemas.Rule{{
		Cause:   schemas.Pattern{Predicate: cause},
		Effect:  schemas.Pattern{Predicate: "die.01"},
		Source:  schemas.Mined,
		Support: support,
	}}
}

// afterCrashAndFire predicts the sentence after a crash and a fire, given the rules to the effects of each.
func afterCrashAndFire(m *Model, crashRules, fireRules []*schemas.Rule) (Guess, Outlook) {
	d := &schemas.Events{
		Sentences: make([]schemas.Gist, 1),
		Events:    []schemas.Event{{Unit: "crash.01"}, {Unit: "burn.01"}},
	}
	effects := [][]*schemas.Rule{crashRules, fireRules}
	causes := make([][]*schemas.Rule, len(d.Events))
	story := m.Read(d, 0, 1, effects, causes)
	r := &Request{
		Story:    story,
		Top:      1,
		Barred:   map[string]bool{"crash": true, "burn": true},
		Outlooks: []Outlook{{Token: story.Len() - 1, Sentence: true}},
	}
	m.Predict(nn.NewGraph(nn.CPU{}), r)
	return r.Next[0], r.Outlooks[0]
}

func TestARuleIsCreditedWithWhatItsBoostAdds(t *testing.T) {
	const tolerance = 1e-4
	m := boostingModel(t)
	die := m.unitIDs["die.01"]
	_, without := afterCrashAndFire(m, nil, nil)
	guess, with := afterCrashAndFire(m, leadsToDeath("crash.01", 50), leadsToDeath("burn.01", 3))

	// No rule boosts End, so the odds against End change by the boost alone.
	odds := func(o Outlook) float64 { return float64(o.Units[die] / o.Units[End]) }
	want := 1 - odds(without)/odds(with)
	if want < 0.3 {
		t.Fatalf("the rules account for %v of the probability, want at least 0.3", want)
	}

	backing := guess.Backing
	if len(backing) != 2 || backing[0].Event != 0 {
		t.Fatalf("the backing is %+v, want the crash's rule and then the fire's", backing)
	}
	if got := float64(backing[0].Share + backing[1].Share); math.Abs(got-want) > tolerance {
		t.Errorf("the shares of the backing sum to %v, want %v", got, want)
	}
	if got := float64(with.Lambda / with.Units[die]); math.Abs(got-want) > tolerance {
		t.Errorf("λ gives the rules %v, want %v", got, want)
	}
}
