package train

import (
	"runtime"
	"slices"
	"strings"

	"ensue/internal/eval/gold"
	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
	"ensue/internal/model/annotator"
	"ensue/internal/nn"
	"ensue/internal/nn/kernel"
)

// The treebanks have little news, and none in the present tense of a digest. So a parent annotator teaches the
// syntax and roles of news, and a second opinion from another model decides which of its readings to trust.
//
// The sentences that the parent misreads are the ones worth learning. Most have a verb that it takes for a noun,
// as in "A bomb wounds nine". It reads those again as "A bomb will wound nine", which has only one reading, and
// the labels are carried back to the words as they were written.

const newsCredit = "Wikinews (CC BY 2.5) and Wikipedia's Current Events (CC BY-SA), with towns from GeoNames " +
	"(CC BY 4.0), model-labelled with the help of spaCy's en_core_web_trf (MIT)"

// A lesson is how much of a sentence of news could be labelled.
type lesson int

const (
	// namesOnly is a sentence that the parent never read as the second opinion does.
	namesOnly lesson = iota
	// confirmed is a sentence that the parent read rightly as it was written.
	confirmed
	// corrected is a sentence that the parent read rightly only in the future tense.
	corrected
	lessons
)

// newsShares has how many times the sentences of each lesson are read in an epoch.
var newsShares = [lessons]float64{namesOnly: 1, confirmed: 0.7, corrected: 3.5}

// newsCorpora labels the sentences that are not held out, and returns a corpus for each lesson.
func newsCorpora(parent *annotator.Model, opinions []gold.Opinion, held map[string]bool) []corpus {
	opinions = slices.DeleteFunc(opinions, func(o gold.Opinion) bool {
		return held[letters(o.Sentence)] || 2*len(o.Words) > text.MaxSentence
	})
	read := make([]*parse.Sentence, len(opinions))
	learnt := make([]lesson, len(opinions))
	var graphs nn.Graphs
	kernel.Parallel(runtime.GOMAXPROCS(0), len(opinions), func(n int) {
		graphs.With(func(g *nn.Graph) {
			read[n], learnt[n] = labelNews(opinions[n], func(s *parse.Sentence) { teach(parent, g, s) })
		})
	})

	var corpora []corpus
	for l, share := range newsShares {
		var layers parse.Layer
		if lesson(l) != namesOnly {
			layers = parse.Syntax | parse.Roles
		}
		prose := parse.Document{Layers: layers}
		titles := parse.Document{Layers: layers | parse.Headline}
		for n, s := range read {
			switch {
			case learnt[n] != lesson(l):
			case isHeadline(s):
				titles.Sentences = append(titles.Sentences, s)
			default:
				prose.Sentences = append(prose.Sentences, s)
			}
		}
		corpora = append(corpora, corpus{share: share, docs: []parse.Document{prose, titles}})
	}
	return corpora
}

func isHeadline(s *parse.Sentence) bool {
	const longest = 16
	return len(s.Words) <= longest && s.Words[len(s.Words)-1].Text != "."
}

// labelNews returns a sentence with the names of the second opinion, and with a reading that agrees with it.
func labelNews(o gold.Opinion, read func(*parse.Sentence)) (*parse.Sentence, lesson) {
	reread := readAsFuture
	if verb := announcedVerb(o); verb >= 0 {
		// The second opinion often hangs such a headline on its subject.
		if o.Verb != verb {
			o.Subject = o.Verb
			o.Verb = verb
		}
		reread = readAnnouncement
	}
	s := o.Bare()
	read(s)
	learnt := confirmed
	if !agrees(s, o) {
		s = reread(o, read)
		learnt = corrected
	}
	if s == nil || !agrees(s, o) {
		s = o.Bare()
		learnt = namesOnly
	}
	for i := range s.Words {
		rename(&s.Words[i], o.Words[i].Tags[parse.Name])
	}
	return s, learnt
}

// kindsOfName has the kind of mention that each type of name is.
var kindsOfName = map[string]string{"PER": "person", "LOC": "place", "ORG": "organization"}

// rename gives a word a name tag. If that changes the type of a name, the kind of its mention follows.
// Any other kind is left unknown, since the parent's own guesses would pull its mentions away from the gold ones.
func rename(w *parse.Word, tag string) {
	_, oldType, _ := strings.Cut(w.Tags[parse.Name], "-")
	_, newType, _ := strings.Cut(tag, "-")
	anchor := w.Tags[parse.Kind] != parse.None && w.Tags[parse.Kind] != ""
	w.Tags[parse.Name] = tag
	w.Tags[parse.Kind] = ""
	if anchor && newType != oldType {
		w.Tags[parse.Kind] = kindsOfName[newType]
	}
}

var (
	finiteTags  = text.Set("VBZ VBP VBD")
	nounTags    = text.Set("NN NNS NNP NNPS")
	auxiliaries = text.Set("be have do")
)

// agrees reports whether a reading has the main verb and the subject of the second opinion,
// and whether it takes no verb for a noun and no noun for a verb.
func agrees(s *parse.Sentence, o gold.Opinion) bool {
	for i := range s.Words {
		own := s.Words[i].Tags[parse.XPOS]
		other := o.Words[i].Tags[parse.XPOS]
		missedVerb := finiteTags[other] && !strings.HasPrefix(own, "VB")
		falseVerb := finiteTags[own] && nounTags[other]
		if missedVerb || falseVerb {
			return false
		}
	}
	// Universal Dependencies hang "is" on its complement, and the second opinion does not.
	root := o.Verb
	if verb := &s.Words[root]; verb.Deprel == "cop" || verb.Relation() == "aux" {
		root = verb.Head
	}
	if s.Words[root].Head >= 0 {
		return false
	}
	subject := s.Child(root, "nsubj")
	if subject < 0 || o.Subject < 0 {
		return subject == o.Subject
	}
	// Universal Dependencies hang a name on its first word, and the second opinion on its last.
	name, named := parse.NameAt(o.Names(), o.Subject)
	return subject == o.Subject || named && name.Contains(subject)
}

// readAsFuture reads a sentence with "will" before each finite verb, and returns the reading in the sentence's
// own words. It returns nil if there is no such verb, or if the reading takes "will" for more than an auxiliary.
func readAsFuture(o gold.Opinion, read func(*parse.Sentence)) *parse.Sentence {
	var words []string
	var added, verbs []int
	for i, w := range o.Words {
		if !finiteTags[w.Tags[parse.XPOS]] || auxiliaries[w.Lemma] {
			words = append(words, w.Text)
			continue
		}
		added = append(added, len(words))
		verbs = append(verbs, i)
		words = append(words, "will", w.Lemma)
	}
	if len(verbs) == 0 {
		return nil
	}
	future := parse.NewSentence(words)
	read(future)
	for _, i := range added {
		if future.Words[i].Head != i+1 || future.Words[i+1].Tags[parse.UPOS] != "VERB" {
			return nil
		}
		future.Words[i].Text = ""
	}
	s := future.Without(func(w *parse.Word) bool { return w.Text == "" })
	if len(s.Words) != len(o.Words) {
		return nil
	}
	for _, i := range verbs {
		w := &s.Words[i]
		w.Text = o.Words[i].Text
		w.Tags[parse.XPOS] = o.Words[i].Tags[parse.XPOS]
		w.Tags[parse.Edit] = annotator.EditOf(w.Text, w.Lemma)
	}
	return s
}

// announcedVerb returns the verb of a headline such as "Senate to vote on bill", or -1.
func announcedVerb(o gold.Opinion) int {
	isVerb := func(w parse.Word) bool { return strings.HasPrefix(w.Tags[parse.XPOS], "VB") }
	isFinite := func(w parse.Word) bool { return finiteTags[w.Tags[parse.XPOS]] || w.Tags[parse.XPOS] == "MD" }
	verb := slices.IndexFunc(o.Words, isVerb)
	if !isHeadline(o.Sentence) || verb < 2 || o.Verb > verb || slices.ContainsFunc(o.Words, isFinite) {
		return -1
	}
	if o.Words[verb-1].Text != "to" || o.Words[verb].Tags[parse.XPOS] != "VB" {
		return -1
	}
	// "Senate to be dissolved" hangs on the participle.
	if o.Words[verb].Lemma == "be" && verb+1 < len(o.Words) && isVerb(o.Words[verb+1]) {
		return verb + 1
	}
	return verb
}

// readAnnouncement reads a headline with "will" for the "to" before its verb, and returns the reading with "to".
func readAnnouncement(o gold.Opinion, read func(*parse.Sentence)) *parse.Sentence {
	to := o.Verb - 1
	for o.Words[to].Text != "to" {
		to--
	}
	s := o.Bare()
	s.Words[to].Text = "will"
	read(s)
	s.Words[to] = parse.Word{Text: "to", Lemma: "to", Head: s.Words[to].Head, Deprel: "mark"}
	s.Words[to].Tags[parse.UPOS] = "PART"
	s.Words[to].Tags[parse.XPOS] = "TO"
	s.Words[to].Tags[parse.IsPredicate] = parse.None
	isTo := func(a parse.Argument) bool { return a.Start == to }
	for i := range s.Predicates {
		p := &s.Predicates[i]
		p.Arguments = slices.DeleteFunc(p.Arguments, isTo)
	}
	return s
}

// phrases returns a subject, a verb and an object from each clause that has a subject, in lower case.
// The similarity of events reads such phrases, so an annotator that keeps its parent's vectors must keep theirs.
func phrases(corpora []corpus) []parse.Document {
	doc := parse.Document{Layers: parse.Phrase}
	for s, layers := range sentences(corpora...) {
		for verb := range s.Words {
			if layers&parse.Syntax == 0 || s.Words[verb].Tags[parse.UPOS] != "VERB" {
				continue
			}
			var words []string
			for _, i := range []int{s.Child(verb, "nsubj"), verb, s.Child(verb, "obj")} {
				if i >= 0 {
					words = append(words, strings.ToLower(s.Words[i].Lemma))
				}
			}
			if len(words) > 1 && !slices.Contains(words, "") {
				doc.Sentences = append(doc.Sentences, parse.NewSentence(words))
			}
		}
	}
	return []parse.Document{doc}
}

// namedByParent returns the sentences of the treebanks that have a proper noun, with the names that a parent finds.
// The treebanks say only which words are in no name, and with no other labels a model would forget the names.
func namedByParent(parent *annotator.Model, treebanks []corpus) []parse.Document {
	isProper := func(w parse.Word) bool { return w.Tags[parse.UPOS] == "PROPN" }
	var named []*parse.Sentence
	for s := range sentences(treebanks...) {
		if len(s.Words) <= text.MaxSentence && slices.ContainsFunc(s.Words, isProper) {
			named = append(named, s.Bare())
		}
	}
	var graphs nn.Graphs
	kernel.Parallel(runtime.GOMAXPROCS(0), len(named), func(n int) {
		graphs.With(func(g *nn.Graph) { parent.Annotate(g, named[n:n+1]) })
	})
	return []parse.Document{{Sentences: named}}
}
