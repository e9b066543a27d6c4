package title

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"

	"ensue/internal/lang/kinds"
)

// A topic is what a label says has happened. The file topics.yaml describes its fields.
type topic struct {
	One, Many          string
	Says               float64
	Kinds, Words, With []string
	Often, Forms       []string
	Scene              bool

	// docs has the documents of a sample that are on the topic.
	docs set
	// phrase says that the topic is in the documents' own words.
	phrase bool
}

//go:embed topics.yaml
var topicsFile []byte

// A vocabulary is the content of topics.yaml.
type vocabulary struct {
	Topics   []topic
	Diseases []struct {
		Name  string
		Words []string
	}
}

var listed = sync.OnceValue(func() (file vocabulary) {
	if err := yaml.Unmarshal(topicsFile, &file); err != nil {
		panic(err)
	}
	for i := range file.Topics {
		if file.Topics[i].Says == 0 {
			file.Topics[i].Says = 1
		}
	}
	return file
})

// topics returns the topics that the documents that have been read may share.
func (s *sample) topics() []topic {
	return slices.Concat(s.listed, s.twoTopics(), s.ownKinds(), s.phraseTopics())
}

// ownKinds returns a topic for each common kind that the user has declared.
func (s *sample) ownKinds() (topics []topic) {
	for _, kind := range s.commonest(s.kinds, 3, storyTaste.worthless) {
		if slices.ContainsFunc(kinds.Bundled(), func(k kinds.Kind) bool { return k.Name == kind }) {
			continue
		}
		topics = append(topics, topic{
			Many:  strings.ReplaceAll(kind, "_", " "),
			Says:  1,
			Kinds: []string{kind},
			Forms: []string{"{party} *", "* in {place}", "*"},
			docs:  s.kinds[kind],
		})
	}
	return topics
}

// phraseTopics returns a topic for each phrase that several documents use. It has the documents with all its words.
func (s *sample) phraseTopics() (topics []topic) {
	const mostPhrases = 12
	forms := []string{"{owner} *", "{pair} *", "* in {region}", "*"}
	for _, phrase := range s.commonest(s.phrases, mostPhrases, max(0.2, 2/float64(s.size))) {
		t := topic{Many: phrase, Says: 0.45, Forms: forms, docs: everything, phrase: true}
		for word := range strings.FieldsSeq(phrase) {
			t.docs = t.docs.and(s.withWord(word))
		}
		if strings.Contains(phrase, " ") {
			t.Says = 1.15
		}
		if !s.isBrief() {
			t.Many = s.plural(phrase)
		}
		topics = append(topics, t)
	}
	return topics
}

// plural returns a phrase in the plural, if a document or a listed topic shows that it has one.
func (s *sample) plural(phrase string) string {
	noun := phrase[strings.LastIndexByte(phrase, ' ')+1:]
	counted := func(t topic) bool { return t.One == noun && t.Many == noun+"s" }
	if s.count(s.phrases[phrase+"s"]) > 0 || slices.ContainsFunc(s.listed, counted) {
		return phrase + "s"
	}
	return phrase
}

// twoTopics returns a topic such as "protests and arrests", of the listed topic that has most documents and the
// one that adds most to those. It returns none if the second adds little.
func (s *sample) twoTopics() []topic {
	var two [2]topic
	var covered set
	for i := range two {
		var added set
		for _, t := range s.listed {
			local := slices.Contains(t.Forms, "* in {place}") || slices.Contains(t.Forms, "{foes} *")
			narrow := t.Says >= 0.9 && local && t.Often == nil && !strings.Contains(t.Many, " and ")
			docs := t.docs.without(covered)
			if narrow && s.count(docs) > s.count(added) {
				two[i] = t
				added = docs
			}
		}
		if s.share(added) < 0.2 || s.count(added) < 2 {
			return nil
		}
		covered = covered.or(added)
	}
	forms := []string{"* in {place}"}
	if slices.Contains(two[0].Forms, "{foes} *") && slices.Contains(two[1].Forms, "{foes} *") {
		forms = append(forms, "{foes} *")
	}
	return []topic{{
		Many:  two[0].Many + " and " + two[1].Many,
		Says:  0.55,
		Kinds: slices.Concat(two[0].Kinds, two[1].Kinds),
		Forms: forms,
		docs:  covered,
	}}
}

// about returns the documents that are on a listed topic.
func (s *sample) about(t topic) set {
	docs := s.kinds.any(t.Kinds).or(s.words.any(t.Words))
	if len(t.With) > 0 {
		return docs.and(s.words.any(t.With))
	}
	return docs
}
