package annotator

import (
	"strings"

	"ensue/internal/parse"
)

// matchNames joins the entities that go by one name, however far apart. A
// surname stands for the latest person who has it.
func matchNames(sentences []*parse.Sentence, entities int) {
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
			var words []string
			for _, w := range s.Words[name.Start:name.End] {
				words = append(words, strings.ToLower(w.Text))
			}
			key := strings.Join(words, " ")
			if earlier := bearers[key]; earlier != nil {
				if earlier.Entity == 0 {
					entities++
					earlier.Entity = entities
				}
				if m.Entity == 0 {
					m.Entity = earlier.Entity
				} else if a, b := find(m.Entity), find(earlier.Entity); a != b && (len(words) > 1 || name.Type != "PER") {
					joined[a] = b
				}
			}
			bearers[key] = m
			if name.Type == "PER" {
				bearers[words[len(words)-1]] = m
			}
		}
	}
	for _, s := range sentences {
		for i := range s.Mentions {
			s.Mentions[i].Entity = find(s.Mentions[i].Entity)
		}
	}
}
