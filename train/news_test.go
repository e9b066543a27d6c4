package train

import (
	"strings"
	"sync"
	"testing"

	"ensue/internal/eval/gold"
	"ensue/internal/lang/parse"
	"ensue/internal/model/annotator"
	"ensue/internal/model/bundled"
	"ensue/internal/nn"
)

var bundledTeacher = sync.OnceValues(func() (*annotator.Model, error) {
	return bundled.Open(annotator.Kind, "", annotator.Open)
})

// teacherReads returns a reader that teaches as the bundled annotator does, but finds no verb in a sentence
// that lacks "will".
func teacherReads(t *testing.T) func(*parse.Sentence) {
	teacher, err := bundledTeacher()
	if err != nil {
		t.Fatal(err)
	}
	return func(s *parse.Sentence) {
		teach(teacher, nn.NewGraph(nn.CPU{}), s)
		if strings.Contains(letters(s), "will") {
			return
		}
		for i := range s.Words {
			s.Words[i].Tags[parse.XPOS] = "NN"
			s.Words[i].Deprel = "compound"
		}
	}
}

// opinion makes a second opinion from words such as "wounds/VBZ/wound". The lemma may be left out.
func opinion(words string, verb, subject int) gold.Opinion {
	o := gold.Opinion{Sentence: parse.NewSentence(strings.Fields(words)), Verb: verb, Subject: subject}
	for i := range o.Words {
		w := &o.Words[i]
		parts := strings.Split(w.Text+"/", "/")
		w.Text = parts[0]
		w.Lemma = parts[2]
		w.Tags[parse.XPOS] = parts[1]
		w.Tags[parse.Name] = parse.None
	}
	return o
}

func TestAMisreadVerbIsLearntFromTheFutureTense(t *testing.T) {
	s, learnt := labelNews(opinion("A/DT bomb/NN wounds/VBZ/wound nine/CD people/NNS ./.", 2, 1), teacherReads(t))
	if learnt != corrected || len(s.Words) != 6 {
		t.Fatalf("the lesson is %d, with the words %+v", learnt, s.Words)
	}
	verb := s.Words[2]
	if verb.Text != "wounds" || verb.Head != -1 || verb.Tags[parse.XPOS] != "VBZ" || s.Child(2, "obj") != 4 {
		t.Errorf(`the words are %+v, want "wounds" at the root with "people" as its object`, s.Words)
	}
}

func TestAHeadlineOfAPlanHangsOnItsVerb(t *testing.T) {
	s, learnt := labelNews(opinion("Senate/NNP to/TO vote/VB on/IN bill/NN", 0, -1), teacherReads(t))
	if learnt != corrected || s.Words[2].Head != -1 || s.Child(2, "nsubj") != 0 || s.Child(2, "mark") != 1 {
		t.Errorf(`the lesson is %d and the words are %+v, want "vote" at the root`, learnt, s.Words)
	}
}

func TestAReadingThatNeverAgreesTeachesOnlyNames(t *testing.T) {
	const wrongSubject = 4
	o := opinion("A/DT bomb/NN wounds/VBZ/wound nine/CD people/NNS ./.", 2, wrongSubject)
	s, learnt := labelNews(o, teacherReads(t))
	if verb := s.Words[2]; learnt != namesOnly || verb.Tags[parse.XPOS] != "" || verb.Tags[parse.Name] != parse.None {
		t.Errorf("the lesson is %d, with the words %+v", learnt, s.Words)
	}
}
