package infer_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"ensue/infer"
	"ensue/mine"
)

const blast = "A bomb exploded at a market on Monday. Police closed the streets around it."

func TestARolloutStartsWithTheLikeliestAndNeverRepeats(t *testing.T) {
	d := events("test", blast)
	p := must(predictor().Predict(d, base(), infer.Options{Rollout: 8}))
	if got := lemmas(p.Rollout); got[0] != p.Next[0].Lemma || countDistinct(p.Rollout) != 8 {
		t.Errorf("the rollout is %v, and next is %v", got, lemmas(p.Next))
	}
	if !reflect.DeepEqual(d, events("test", blast)) {
		t.Error("the rollout changed its document")
	}
	if _, err := predictor().Predict(d, base(), infer.Options{Rollout: infer.MostRollout + 1}); err == nil {
		t.Error("a rollout past the limit ran")
	}
}

func TestARolloutFollowsItsOwnSteps(t *testing.T) {
	k := must(mine.Load("none"))
	k.Declare(must(k.ParseRules("my.rules", strings.NewReader("resign => yodel => whistle"))))
	p := must(predictor().Predict(events("test", "The mayor resigned."), k, infer.Options{Rollout: 8}))
	got := lemmas(p.Rollout)
	if !slices.Contains(got, "yodel") || slices.Index(got, "whistle") < slices.Index(got, "yodel") {
		t.Errorf("got %v, want yodel and then whistle", got)
	}
}

func TestCandidatesAreRanked(t *testing.T) {
	var o infer.Options
	texts := []string{"The choir sang a hymn.", "Ten people were injured.", "Ten people were injured and sang."}
	for _, text := range texts {
		o.Candidates = append(o.Candidates, infer.Candidate{Text: text, Events: events("candidate", text).Events})
	}
	o.Top = 50
	p := predict(blast, o)
	got := p.Candidates
	if len(got) != 3 || got[0].Text != "Ten people were injured." || got[0].Probability < 10*got[1].Probability {
		t.Fatalf("got %+v", got)
	}
	// The list counts "not injured" too.
	listed := p.Next[slices.Index(lemmas(p.Next), "injure")].Probability
	if got := p.Candidates[0].Probability; got > listed*1.001 || got < 0.8*listed {
		t.Errorf("the candidate has %v, and the list gives its lemma %v", got, listed)
	}
	eventless := infer.Options{Candidates: []infer.Candidate{{Text: "Blue."}}}
	if _, err := predictor().Predict(events("test", blast), base(), eventless); err == nil {
		t.Error("a candidate with no event was ranked")
	}
}

func TestAnOddEventSurprises(t *testing.T) {
	last := func(sentence string) float64 {
		observed := predict(blast+" "+sentence, infer.Options{}).Observed
		return observed[len(observed)-1].Surprise
	}
	usual := last("Ten people were killed.")
	odd := last("Ten people danced.")
	if usual <= 0 || odd < usual+3 {
		t.Errorf("the surprises are %v and %v bits", usual, odd)
	}
}

func TestEveryEventOfALongTextIsObserved(t *testing.T) {
	d := events("test", strings.Repeat(blast+" ", 70))
	observed := must(predictor().Predict(d, base(), infer.Options{})).Observed
	if len(observed) != len(d.Events) {
		t.Fatalf("%d of %d events are observed", len(observed), len(d.Events))
	}
	for i, o := range observed {
		if o.Span != d.Events[i].Span || o.Surprise <= 0 {
			t.Fatalf("event %d is observed as %+v", i, o)
		}
	}
}

func TestARuleCarriesItsEntity(t *testing.T) {
	d := events("test", "Ida Roke defeated Lena Varga on Monday.")
	for rule, want := range map[string]string{
		"X defeat * => X yodel": "Ida Roke",
		"* defeat X => X yodel": "Lena Varga",
		"defeat => yodel":       "",
	} {
		k := must(mine.Load("none"))
		k.Declare(must(k.ParseRules("my.rules", strings.NewReader(rule))))
		next := must(predictor().Predict(d, k, infer.Options{Top: 50})).Next
		e := next[slices.Index(lemmas(next), "yodel")]
		got := ""
		if e.Subject != nil {
			got = e.Subject.Name
		}
		if got != want || want == "" && !strings.HasPrefix(e.Text, "someone") {
			t.Errorf("%s gave %+v, want %q", rule, e, want)
		}
	}
}
