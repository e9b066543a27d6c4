package forecast

import (
	"fmt"
	"slices"
	"testing"

	"ensue/mine/timed"
)

// deed returns a document in which one body does something to another, in a story and a country of their own.
func deed(day Day, subject, kind, object string) *Observation {
	m := Mention{Kind: kind, Subject: Actor{ID: subject, Type: "ORG"}, Object: Actor{ID: object, Type: "ORG"}}
	m.Country = min(subject, object)
	id := fmt.Sprint(day, subject, kind, object)
	return &Observation{ID: id, Day: day, Story: m.Country, Mentions: []Mention{m}}
}

// quarrels returns 150 days of news. Each day a new body threatens another, which three days later answers with
// sanctions, and two more bodies hold talks that lead to nothing.
func quarrels() (news []*Observation) {
	for day := monday; day < monday+150; day++ {
		news = append(news,
			deed(day, fmt.Sprint("a", day), "threat", fmt.Sprint("b", day)),
			deed(day, fmt.Sprint("b", day-3), "sanction", fmt.Sprint("a", day-3)),
			deed(day, fmt.Sprint("c", day), "talks", fmt.Sprint("d", day)))
	}
	return news
}

var quarrelKinds = []string{"sanction", "threat", "talks"}

func minedWorld(news []*Observation) *World {
	w := NewWorld(quarrelKinds)
	Replay(w, news, w.endDay)
	return w
}

func tellingAfter(w *World, link timed.Link, kind string) []timed.Rule {
	return timed.MostTelling(timed.After(link, kind, &w.Rules))
}

func TestTheStreamIsMinedForEachLink(t *testing.T) {
	w := minedWorld(quarrels())
	for _, link := range []timed.Link{timed.SameCountry, timed.SameStory, timed.SwappedActors} {
		rules := tellingAfter(w, link, "threat")
		// The threats of 118 days have had their month when the world is last mined.
		if len(rules) != 1 || rules[0].Effect != "sanction" || rules[0].Cases != 118 || rules[0].Share() != 1 {
			t.Errorf("%s: got %+v, want sanctions after each of 118 threats", link, rules)
		}
	}
	if rules := tellingAfter(w, timed.SameActors, "threat"); len(rules) > 0 {
		t.Errorf("the same actors: got %+v, want nothing", rules)
	}
}

func TestARetellingFollowsNothing(t *testing.T) {
	news := quarrels()
	for _, o := range news {
		if o.Mentions[0].Kind == "sanction" {
			o.Mentions[0].Stance = Retold
		}
	}
	if rules := tellingAfter(minedWorld(news), timed.SameStory, "threat"); len(rules) > 0 {
		t.Errorf("got %+v, want nothing", rules)
	}
}

func TestNoPersonIsAnExample(t *testing.T) {
	news := quarrels()
	for _, o := range news {
		o.Mentions[0].Subject.Type = "PER"
	}
	w := minedWorld(news)
	rules := tellingAfter(w, timed.SwappedActors, "threat")
	if _, examples := w.Rules.Evidence(&rules[0]); len(examples) > 0 {
		t.Errorf("got the examples %+v", examples)
	}
}

// answerTo returns the rules' evidence on whether a body will answer the threat that it had on a day.
func answerTo(m *Meta, w *World, day Day) (features []float32, reason string) {
	e := readRules(newReading(m, w, day).view(PairOf(fmt.Sprint("b", day), fmt.Sprint("a", day))))
	return e.features(nil, 0), e.reason(0, daysPerWeek).Text
}

func TestRulesReachTheModelButNotFromLaterDays(t *testing.T) {
	m := NewMeta(quarrelKinds, Text{})
	w := minedWorld(quarrels())
	features, reason := answerTo(m, w, w.Closed)
	want := "it followed within 30 days in 118 of 118 cases like the threat reported in reverse on 29 July, " +
		"against 39 at its usual rate"
	if slices.Max(features) < 1 || reason != want {
		t.Errorf("got %v and %q, want %q", features, reason, want)
	}

	stored, err := w.MarshalBinary()
	restored := new(World)
	if err != nil || restored.UnmarshalBinary(stored) != nil {
		t.Fatal("the world was not stored and read back", err)
	}
	if again, _ := answerTo(m, restored, w.Closed); !slices.Equal(again, features) {
		t.Errorf("after storing: got %v, want %v", again, features)
	}
	if early, _ := answerTo(m, w, monday+10); slices.Max(early) > 0 {
		t.Errorf("as of a day before the evidence: got %v", early)
	}

	m.Priors = m.PriorsOf(w, w.Closed)
	for day, known := range map[Day]bool{w.Closed - 1: false, w.Closed + 1: true} {
		young := NewWorld(quarrelKinds)
		young.Observe(deed(day, fmt.Sprint("a", day), "threat", fmt.Sprint("b", day)))
		if got, _ := answerTo(m, young, day); slices.Max(got) > 0 != known {
			t.Errorf("with the bundled rules of %s, as of %s: got %v", w.Closed, day, got)
		}
	}
}

func TestASharedPartnerTiesTwoStrangers(t *testing.T) {
	w := minedWorld([]*Observation{
		deed(monday, "ally", "talks", "leader"),
		deed(monday, "leader", "sanction", "rogue"),
		deed(monday, "loner", "talks", "hermit"),
	})
	r := newReading(NewMeta(quarrelKinds, Text{}), w, monday)
	ally := readPartners(r.view(PairOf("ally", "rogue"))).(*partnerEvidence)
	loner := readPartners(r.view(PairOf("loner", "rogue"))).(*partnerEvidence)
	if len(ally.shared) != 1 || ally.through[0][0] == 0 || len(loner.shared) != 0 {
		t.Errorf("got %+v for the ally, and %+v for the loner", ally, loner)
	}
	w.prune(monday + keptDays)
	w.Observe(deed(monday+keptDays, "leader", "talks", "heir"))
	if got := w.find(Scope{subjectLevel, "leader"}).Partners; !slices.Equal(got, []string{"heir"}) {
		t.Errorf("years later the partners are %q", got)
	}
}
