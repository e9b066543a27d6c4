package annotator

import (
	"strings"

	"ensue/internal/entity"
	"ensue/internal/lang/parse"
)

// matchNames joins the entities that go by one name, however far apart. A
// surname stands for the latest person who has it.
func matchNames(sentences []*parse.Sentence) {
	entities := newEntityMerger(sentences)
	// bearers has the latest mention to go by each name and each surname.
	bearers := map[string]*parse.Mention{}
	// genders keeps Mr. Dace apart from Mrs. Dace.
	genders := map[*parse.Mention]gender{}
	for _, s := range sentences {
		names := s.Names()
		for i := range s.Mentions {
			mention := &s.Mentions[i]
			tagged, ok := parse.NameAt(names, mention.Anchor)
			if !ok || !headsProperName(s, mention.Anchor, tagged) {
				continue
			}
			name := entityName(s, tagged)
			key := name.Key()
			genders[mention] = statedGender(s, mention.Anchor)
			if earlier := bearers[key]; earlier != nil && !genders[mention].differs(genders[earlier]) {
				entities.link(mention, earlier, name)
			}
			bearers[key] = mention
			if surname, ok := name.Surname(); ok {
				bearers[surname] = mention
			}
		}
	}
	for _, s := range sentences {
		for i := range s.Mentions {
			s.Mentions[i].Entity = entities.find(s.Mentions[i].Entity)
		}
	}
}

func headsProperName(s *parse.Sentence, word int, name parse.ProperName) bool {
	return s.Words[word].Tags[parse.UPOS] == "PROPN" && s.HeadOf(name.Span) == word
}

func entityName(s *parse.Sentence, name parse.ProperName) entity.Name {
	tokens := make([]string, 0, name.End-name.Start)
	for _, w := range s.Words[name.Start:name.End] {
		tokens = append(tokens, w.Text)
	}
	return entity.NewName(name.Type, tokens)
}

// An entityMerger merges the entities of one document. A mention whose entity is zero is in no entity.
type entityMerger struct {
	lastID     int
	mergedInto map[int]int
}

func newEntityMerger(sentences []*parse.Sentence) *entityMerger {
	m := &entityMerger{mergedInto: map[int]int{}}
	for _, s := range sentences {
		for _, mention := range s.Mentions {
			m.lastID = max(m.lastID, mention.Entity)
		}
	}
	return m
}

// find returns the id that an entity has after the merges so far.
func (m *entityMerger) find(id int) int {
	for m.mergedInto[id] != 0 {
		id = m.mergedInto[id]
	}
	return id
}

// link puts a mention in the entity of an earlier mention that goes by its name. An ambiguous
// name does not overrule coreference, if that has already put the mention in another entity.
func (m *entityMerger) link(mention, earlier *parse.Mention, name entity.Name) {
	if earlier.Entity == 0 {
		m.lastID++
		earlier.Entity = m.lastID
	}
	if mention.Entity == 0 {
		mention.Entity = earlier.Entity
		return
	}
	from := m.find(mention.Entity)
	into := m.find(earlier.Entity)
	if from != into && !name.Ambiguous() {
		m.mergedInto[from] = into
	}
}

// agreeOnTypes gives a name the type that it most often has in a document. In a tie it keeps its own type.
func agreeOnTypes(sentences []*parse.Sentence) {
	type typedName struct{ key, kind string }
	counts := map[typedName]int{}
	for _, s := range sentences {
		for _, name := range s.Names() {
			counts[typedName{entityName(s, name).Key(), name.Type}]++
		}
	}
	for _, s := range sentences {
		for _, name := range s.Names() {
			key := entityName(s, name).Key()
			most := counts[typedName{key, name.Type}]
			for _, tags := range nameTags {
				begin, inside := tags[0], tags[1]
				count := counts[typedName{key, strings.TrimPrefix(begin, "B-")}]
				if count > most {
					most = count
					retagName(s.Words[name.Start:name.End], begin, inside)
				}
			}
		}
	}
}

func retagName(words []parse.Word, begin, inside string) {
	for i := range words {
		words[i].Tags[parse.Name] = inside
	}
	words[0].Tags[parse.Name] = begin
}
