package title

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"
)

// A topic is what a label says has happened. The file topics.yaml describes its fields.
type topic struct {
	One, Many          string
	Says               float64
	Kinds, Words, With []string
	Forms              []string
	// phrase says that the topic is a phrase of the documents, so a document must have all its words.
	phrase bool
}

//go:embed topics.yaml
var topicsFile []byte

var listedTopics = sync.OnceValue(func() []topic {
	var file struct{ Topics []topic }
	if err := yaml.Unmarshal(topicsFile, &file); err != nil {
		panic(err)
	}
	for i := range file.Topics {
		if file.Topics[i].Says == 0 {
			file.Topics[i].Says = 1
		}
	}
	return file.Topics
})

var phraseForms = []string{"{owner} *", "{pair} *", "*"}

// topics returns the listed topics, one for a common kind that the user has declared, and the common phrases.
func (s *sample) topics() []topic {
	topics := slices.Clip(listedTopics())
	for _, kind := range s.commonest(s.kinds, 3, storyTaste.worthless) {
		if !slices.ContainsFunc(topics, func(t topic) bool { return slices.Contains(t.Kinds, kind) }) {
			noun := strings.ReplaceAll(kind, "_", " ")
			forms := []string{"{party} *", "* in {place}", "*"}
			topics = append(topics, topic{Many: noun, Says: 1, Kinds: []string{kind}, Forms: forms})
		}
	}
	const mostPhrases = 12
	for _, phrase := range s.commonest(s.phrases, mostPhrases, 0.2) {
		t := topic{Many: phrase, Says: 0.6, Words: strings.Fields(phrase), Forms: phraseForms, phrase: true}
		if len(t.Words) > 1 {
			t.Says = 1.1
		}
		if s.size == 1 || s.count(s.phrases[phrase]) > 1 {
			topics = append(topics, t)
		}
	}
	return topics
}

// about returns the documents that are on a topic.
func (s *sample) about(t topic) set {
	if t.phrase {
		docs := everything
		for _, word := range t.Words {
			docs = docs.and(s.withWord(word))
		}
		return docs
	}
	docs := s.kinds.any(t.Kinds).or(s.words.any(t.Words))
	if len(t.With) > 0 {
		return docs.and(s.words.any(t.With))
	}
	return docs
}
