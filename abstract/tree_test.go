package abstract_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"ensue/abstract"
	"ensue/schemas"
)

// Another parser may give any label to any word, and a sentence may have several roots.
func TestAnyValidTreeIsRead(t *testing.T) {
	const text = "Police denied that the storm caused the crash or did not stop it, killing four. " +
		"The delay was not due to fog, so he failed to leave because he was jailed for fraud."
	relations := strings.Fields(`root ccomp acl csubj conj advcl xcomp obj obl nmod nsubj nsubj:pass mark cc cop aux
		case advmod amod det parataxis`)
	annotation := annotate(t, openAnnotator(t), text)
	var parsed []schemas.Tokens
	for _, s := range annotation.Sentences {
		parsed = append(parsed, append(schemas.Tokens{}, s.Tokens...))
	}
	r := rand.New(rand.NewPCG(1, 2))
	read := 0
	for range 5000 {
		for n, s := range annotation.Sentences {
			copy(s.Tokens, parsed[n])
			for range 1 + r.IntN(6) {
				token := &s.Tokens[r.IntN(len(s.Tokens))]
				token.Deprel = relations[r.IntN(len(relations))]
				token.Head = []int{token.Head, 0, 0, r.IntN(len(s.Tokens))}[r.IntN(4)]
			}
		}
		if annotation.Validate() != nil {
			continue
		}
		d, err := abstract.Events(annotation)
		if err == nil {
			err = d.Validate()
		}
		if err != nil {
			t.Fatalf("%v: %+v", err, annotation.Sentences)
		}
		read++
	}
	if read < 1000 {
		t.Errorf("only %d trees were valid", read)
	}
}
