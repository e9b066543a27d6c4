package annotator

import (
	"slices"
	"strings"

	"ensue/internal/lang/parse"
)

// A profile is what the words of a mention say about it. The encoder reads one
// sentence at a time and cannot compare strings, so these help coreference.
type profile struct {
	sentence, anchor int
	phrase           parse.Span
	form             int
	lemma            string
	// core holds the head and the other words of its name, and modifiers the
	// words that narrow it down.
	core, modifiers []string
	initials        string
	quoted, subject bool
	// person is true of the name of one.
	person bool
}

// The forms of a mention.
const (
	formI = iota
	formWe
	formYou
	formHe
	formShe
	formIt
	formThey
	formPronoun
	formName
	formDefinite
	formIndefinite = formDefinite + 2 // each of these three has a plural after it
	formBare       = formIndefinite + 2
	formGroup      = formBare + 2
	formOther      = formGroup + 1
	forms          = formOther + 1
)

var pronouns = func() map[string]int {
	m := map[string]int{}
	for form, words := range []string{
		"i me my mine myself", "we us our ours ourselves", "you your yours yourself", "he him his himself",
		"she her hers herself", "it its itself", "they them their theirs themselves",
	} {
		for w := range strings.FieldsSeq(words) {
			m[w] = form
		}
	}
	return m
}()

func profileOf(s *parse.Sentence, sentence, anchor int) profile {
	head := s.HeadOfAnchor(anchor)
	w := &s.Words[head]
	p := profile{sentence: sentence, anchor: anchor, phrase: s.NounPhrase(anchor), form: formBare, lemma: strings.ToLower(w.Lemma), subject: w.Relation() == "nsubj"}
	for i := range s.Words {
		o := &s.Words[i]
		if i < anchor && (o.Text == `"` || o.Text == "“" || o.Text == "”") {
			p.quoted = !p.quoted
		}
		if i != head && o.Head != head {
			continue
		}
		switch lower := strings.ToLower(o.Text); {
		case i == head || o.Deprel == "flat" || head != anchor && o.Deprel == "conj":
			p.core = append(p.core, lower)
		case o.Deprel == "nmod:poss", o.Deprel == "det" && strings.HasPrefix(lower, "th"):
			p.form = formDefinite
			continue
		case o.Deprel == "det":
			p.form = formIndefinite
			continue
		case o.Deprel == "compound" || o.Deprel == "amod" || o.Deprel == "nummod" || o.Deprel == "nmod":
			p.modifiers = append(p.modifiers, lower)
		default:
			continue
		}
		p.initials += strings.ToLower(o.Text[:1])
	}
	switch form, personal := pronouns[strings.ToLower(w.Text)]; {
	case head != anchor:
		p.form = formGroup
	case w.Tags[parse.UPOS] == "PROPN":
		p.form, p.person = formName, strings.HasSuffix(w.Tags[parse.Name], "-PER") || w.Tags[parse.Kind] == "person" && w.Tags[parse.XPOS] == "NNP"
	case personal:
		p.form = form
	case w.Tags[parse.UPOS] == "PRON":
		p.form = formPronoun
	case w.Tags[parse.UPOS] == "NOUN":
		p.form += bit(w.Tags[parse.XPOS] == "NNS")
	default:
		p.form = formOther
	}
	return p
}

// Where each group of features starts.
const (
	atForms       = 0
	atAlone       = atForms + forms*forms
	atMentions    = atAlone + forms
	atSentences   = atMentions + 2*buckets
	atMatch       = atSentences + 2*buckets
	atPlace       = atMatch + 3*5*4
	atRivals      = atPlace + 3*4*4
	corefFeatures = atRivals + (formPronoun+2)*3*3*2
)

// rivals counts the subjects between a mention and a candidate.
// A new person in the subject takes over a pronoun, however much was said of the last one.
type rivals struct{ subjects, namedSubjects int }

// features compares a mention with one that lies some mentions back. The nearer ones have been passed.
func (p *profile) features(o *profile, back int, passed *rivals) [6]int {
	between := (min(p.form, formPronoun+1)*3+min(passed.subjects, 2))*3 + min(passed.namedSubjects, 2)
	if o.subject {
		passed.subjects++
		passed.namedSubjects += bit(o.form == formName || o.form == formGroup)
	}
	class := bit(p.form > formPronoun) + bit(p.form > formName)
	head := 0
	switch shared := overlap(p.core, o.core); {
	case shared == len(p.core) && shared == len(o.core):
		head = 1
	case shared == min(len(p.core), len(o.core)), p.core[0] == o.initials && len(o.initials) > 1:
		head = 2
	case shared > 0 || p.lemma == o.lemma:
		head = 3
	case overlap(p.core, o.modifiers)+overlap(p.modifiers, o.core) > 0:
		head = 4
	}
	shared := overlap(p.modifiers, o.modifiers)
	modifiers := bit(shared == len(p.modifiers))*2 + bit(shared == len(p.modifiers) && shared == len(o.modifiers) || shared > 0 && shared < len(p.modifiers))
	nested := p.sentence == o.sentence && (p.anchor < o.phrase.End || o.anchor >= p.phrase.Start)
	// Distance matters far more to a pronoun than to a name or a noun.
	far := buckets * bit(class > 0)
	return [6]int{
		atForms + p.form*forms + o.form,
		atMentions + far + bucket(min(back, 40)),
		atSentences + far + bucket(min(p.sentence-o.sentence, 12)),
		atMatch + (class*5+head)*4 + modifiers,
		atPlace + (class*4+2*bit(p.quoted)+bit(o.quoted))*4 + 2*bit(nested) + bit(o.subject),
		atRivals + 2*between + bit(o.subject),
	}
}

func overlap(a, b []string) int {
	n := 0
	for _, w := range a {
		n += bit(slices.Contains(b, w))
	}
	return n
}
