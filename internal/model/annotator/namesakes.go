package annotator

import (
	"strings"

	"ensue/internal/lang/parse"
)

// matchNames joins the entities that go by one name, however far apart. A
// surname stands for the latest person who has it.
func matchNames(sentences []*parse.Sentence) {
	entities := 0
	for _, s := range sentences {
		for _, m := range s.Mentions {
			entities = max(entities, m.Entity)
		}
	}
	joined := map[int]int{}
	find := func(e int) int {
		for joined[e] != 0 {
			e = joined[e]
		}
		return e
	}
	bearers := map[string]*parse.Mention{}
	for _, s := range sentences {
		names := s.Names()
		for i := range s.Mentions {
			m := &s.Mentions[i]
			name, ok := parse.NameAt(names, m.Anchor)
			if !ok || s.Words[m.Anchor].Tags[parse.UPOS] != "PROPN" || s.HeadOf(name.Span) != m.Anchor {
				continue
			}
			key := keyOf(s, name.Span)
			if earlier := bearers[key]; earlier != nil {
				if earlier.Entity == 0 {
					entities++
					earlier.Entity = entities
				}
				if m.Entity == 0 {
					m.Entity = earlier.Entity
				} else if a, b := find(m.Entity), find(earlier.Entity); a != b && (name.End-name.Start > 1 || name.Type != "PER") {
					joined[a] = b
				}
			}
			bearers[key] = m
			if name.Type == "PER" {
				bearers[strings.ToLower(s.Words[name.End-1].Text)] = m
			}
		}
	}
	for _, s := range sentences {
		for i := range s.Mentions {
			s.Mentions[i].Entity = find(s.Mentions[i].Entity)
		}
	}
}

// agreeOnTypes gives a name the type that it most often has in a document.
func agreeOnTypes(sentences []*parse.Sentence) {
	counts := map[[2]string]int{}
	each := func(f func(words []parse.Word, key, kind string)) {
		for _, s := range sentences {
			for _, name := range s.Names() {
				f(s.Words[name.Start:name.End], keyOf(s, name.Span), name.Type)
			}
		}
	}
	each(func(_ []parse.Word, key, kind string) { counts[[2]string{key, kind}]++ })
	each(func(words []parse.Word, key, kind string) {
		for _, tags := range nameTags {
			if other := tags[0][2:]; counts[[2]string{key, other}] > counts[[2]string{key, kind}] {
				kind = other
				for i := range words {
					words[i].Tags[parse.Name] = tags[bit(i > 0)]
				}
			}
		}
	})
}

func keyOf(s *parse.Sentence, span parse.Span) string {
	key := s.Words[span.Start].Text
	for _, w := range s.Words[span.Start+1 : span.End] {
		key += " " + w.Text
	}
	return strings.ToLower(key)
}
