package abstract_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"ensue/abstract"
)

// Another annotator may give any tree, so the rules for times, tolls and sources must bear one that makes no sense.
func TestAnyTreeGivesOrderlyTimesAndTolls(t *testing.T) {
	words := strings.Fields(`3 12 two a the of and , - " . to May March 2020 Monday last next ago days year old since
		until killed dead toll deaths injured no nobody people man said according accuses who when in by set for
		overnight weekend end between starting lives casualties`)
	tags := strings.Fields("VBD VBZ VBN VBG VB NN NNS NNP CD IN DT JJ MD WP")
	classes := strings.Fields("VERB NOUN PROPN AUX ADJ ADV DET PART")
	relations := strings.Fields(`nsubj nsubj:pass obj obl nmod conj advcl acl xcomp ccomp parataxis case mark aux cop
		compound nummod amod det cc appos advmod`)
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(list []string) string { return list[random.IntN(len(list))] }
	a := openAnnotator(t)
	for range 150 {
		var text strings.Builder
		for range 1 + random.IntN(14) {
			text.WriteString(pick(words) + " ")
		}
		annotation := annotate(t, a, text.String())
		for range 10 {
			d, err := abstract.Events(annotation)
			if err != nil {
				t.Fatal(err)
			}
			for _, e := range d.Events {
				if e.Time != nil && e.Time.To < e.Time.From || e.Killed != nil && *e.Killed < 0 {
					t.Errorf("%q gives %+v", annotation.Text, e)
				}
			}
			for _, s := range annotation.Sentences {
				order := random.Perm(len(s.Tokens))
				s.Tokens[order[0]].Head = 0
				for n, i := range order[1:] {
					token := &s.Tokens[i]
					token.Head = order[random.IntN(n+1)] + 1
					token.Deprel = pick(relations)
					token.XPOS = pick(tags)
					token.UPOS = pick(classes)
				}
			}
		}
	}
}
