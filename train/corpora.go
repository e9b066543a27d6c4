package train

import (
	"runtime"
	"slices"
	"strings"
	"unicode"

	"ensue/internal/eval/gold"
	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
	"ensue/internal/model/annotator"
	"ensue/internal/nn"
	"ensue/internal/nn/kernel"
)

// A corpus is read share times for each epoch.
type corpus struct {
	credit string
	share  float64
	docs   []parse.Document
}

// readCorpora returns the gold corpora, with the two treebanks first.
func readCorpora(d *gold.Dir, held map[string]bool) []corpus {
	return []corpus{
		{"UD English EWT 2.16 and PropBank (CC BY-SA 4.0)", 1, d.PropBank("train")},
		{"GUM 11.1 and OntoGUM, open genres, by Amir Zeldes and the GUM annotators (CC BY 4.0)", 1, d.GUM("train")},
		{"PropBank on MASC (CC BY-SA 4.0; text CC BY 3.0)", 0.5, d.MASC()},
		{"the examples in PropBank's lexicon (CC BY-SA 4.0)", 0.3, without(d.RolesetExamples(), held)},
		{"FrameNet 1.7, https://framenet.icsi.berkeley.edu (CC BY)", 0.25, d.FrameNet("train")},
		{"FrameNet's exemplar sentences (CC BY)", 0.16, d.Exemplars(4)},
		{"LitBank (CC BY 4.0)", 0.08, d.LitBank()},
		{"GAP (Apache-2.0)", 0.12, d.GAP()},
		{"wikigold (CC BY 4.0)", 0.4, d.Wikigold()},
		{"Broad Twitter Corpus (CC BY 4.0)", 0.05, d.BTC()},
		{"WNUT 2017 (CC BY 4.0)", 0.04, d.WNUT()},
		{"BECAUSE 2.1 (MIT)", 0.4, d.Because()},
	}
}

// letters is the same for one sentence however it is cut into words.
func letters(s *parse.Sentence) string {
	var b strings.Builder
	for _, w := range s.Words {
		for _, r := range w.Text {
			if unicode.IsLetter(r) {
				b.WriteRune(unicode.ToLower(r))
			}
		}
	}
	return b.String()
}

// heldOut returns the letters of the development and test sentences, which can
// recur in text that was gathered from the web or from Wikinews.
func heldOut(d *gold.Dir) map[string]bool {
	held := map[string]bool{}
	for s := range sentences([]corpus{{docs: slices.Concat(d.EWT("dev"), d.EWT("test"), d.GUM("dev"), d.GUM("test"))}}) {
		held[letters(s)] = true
	}
	return held
}

func without(docs []parse.Document, held map[string]bool) []parse.Document {
	for i := range docs {
		docs[i].Sentences = slices.DeleteFunc(docs[i].Sentences, func(s *parse.Sentence) bool {
			return held[letters(s)] || len(s.Words) > text.MaxSentence
		})
	}
	return docs
}

// addNames gives the treebanks the names that a model found in them, where
// their own labels leave room. It returns the model's other sentences.
func addNames(treebanks []corpus, labelled []parse.Document) []*parse.Sentence {
	known := map[string][]*parse.Sentence{}
	for s := range sentences(treebanks) {
		known[letters(s)] = append(known[letters(s)], s)
	}
	var others []*parse.Sentence
	for s := range sentences([]corpus{{docs: labelled}}) {
		same := known[letters(s)]
		if len(same) == 0 {
			others = append(others, s)
		}
		for _, into := range same {
			for i := 0; i < len(s.Words) && len(into.Words) == len(s.Words); i++ {
				tag := &into.Words[i].Tags[parse.Name]
				*tag = settle(*tag, s.Words[i].Tags[parse.Name])
			}
		}
	}
	return others
}

// settle narrows a gold tag by a model's. GUM knows a name's type, and only
// the model knows where it starts.
func settle(known, guessed string) string {
	if known == "" {
		return guessed
	}
	left := slices.DeleteFunc(strings.Split(known, "|"), func(tag string) bool { return !strings.Contains(guessed, tag[:1]+"-") })
	if len(left) == 0 {
		return known
	}
	return strings.Join(left, "|")
}

// taught returns sentences that have only names, with the syntax and roles
// that a teacher reads in them, if there is one.
func taught(teacher *annotator.Model, named []*parse.Sentence) []parse.Document {
	if teacher == nil {
		return []parse.Document{{Sentences: named}}
	}
	read := make([]*parse.Sentence, len(named))
	var graphs nn.Graphs
	kernel.Parallel(runtime.GOMAXPROCS(0), len(named), func(n int) {
		s := named[n].Bare()
		graphs.With(func(g *nn.Graph) { teacher.Annotate(g, []*parse.Sentence{s}) })
		for i := range s.Words {
			tags := &s.Words[i].Tags
			tags[parse.Name], tags[parse.Edit], tags[parse.Connective] = named[n].Words[i].Tags[parse.Name], "", ""
		}
		for _, p := range s.Predicates {
			for i, a := range p.Arguments {
				p.Arguments[i].Span = parse.Span{Start: a.Head, End: a.Head + 1}
			}
		}
		s.Mentions, read[n] = nil, s
	})
	return []parse.Document{{Layers: parse.Syntax | parse.Roles, Sentences: read}}
}

// headlines rewrites the short statements of the treebanks as an editor would:
// with no articles, no "is" before a participle, and no full stop.
func headlines(treebanks []corpus) []parse.Document {
	byLayers := map[bool][]*parse.Sentence{}
	for s, layers := range sentences(treebanks) {
		drop := func(w *parse.Word) bool {
			return w.Deprel == "det" && (w.Lemma == "a" || w.Lemma == "the") || w.Relation() == "aux" && w.Lemma == "be" || w.Text == "."
		}
		root := slices.IndexFunc(s.Words, func(w parse.Word) bool { return w.Head < 0 })
		if subject := s.Child(root, "nsubj"); len(s.Words) <= 16 && subject >= 0 && s.Words[subject].Tags[parse.UPOS] != "PRON" && s.Words[root].Tags[parse.UPOS] == "VERB" {
			byLayers[layers&parse.Roles != 0] = append(byLayers[layers&parse.Roles != 0], s.Without(drop))
		}
	}
	return []parse.Document{
		{Layers: parse.Syntax | parse.Headline, Sentences: byLayers[false]},
		{Layers: parse.Syntax | parse.Headline | parse.Roles, Sentences: byLayers[true]},
	}
}
