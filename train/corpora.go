package train

import (
	"fmt"
	"iter"
	"maps"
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

// A corpus is some annotated documents that the annotator learns from.
type corpus struct {
	// credit goes on the model's card.
	credit string
	// share is how many times the corpus is read in each epoch.
	share float64
	docs  []parse.Document
}

// treebankCount is how many of the corpora from readCorpora are treebanks. The treebanks come first.
const treebankCount = 2

// readCorpora returns the gold corpora. Held has the sentences that must not be learnt from.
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

// repeat multiplies the share of each corpus whose credit starts with a key of times.
func repeat(corpora []corpus, times map[string]int) error {
	for _, name := range slices.Sorted(maps.Keys(times)) {
		found := false
		for i := range corpora {
			if strings.HasPrefix(corpora[i].credit, name) {
				corpora[i].share *= float64(times[name])
				found = true
			}
		}
		if !found {
			return fmt.Errorf("no corpus is called %q; give the start of a credit on an annotator's card", name)
		}
	}
	return nil
}

// creditsOf returns the credits for the lexicons of sentiment, and for some corpora.
func creditsOf(corpora []corpus) []string {
	credits := []string{"VADER (MIT) and AFINN (Apache-2.0)"}
	for _, c := range corpora {
		credits = append(credits, c.credit)
	}
	return credits
}

// sentences visits every sentence of some corpora, with the layers of the sentence's document.
func sentences(corpora ...corpus) iter.Seq2[*parse.Sentence, parse.Layer] {
	return func(yield func(*parse.Sentence, parse.Layer) bool) {
		for _, c := range corpora {
			for _, doc := range c.docs {
				for _, s := range doc.Sentences {
					if !yield(s, doc.Layers) {
						return
					}
				}
			}
		}
	}
}

// letters returns the letters of a sentence in lower case, which are the same however the sentence is cut into words.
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
	docs := slices.Concat(d.EWT("dev"), d.EWT("test"), d.GUM("dev"), d.GUM("test"))
	held := map[string]bool{}
	for s := range sentences(corpus{docs: docs}) {
		held[letters(s)] = true
	}
	return held
}

// without deletes from some documents the sentences that are held out or too long, and returns the documents.
func without(docs []parse.Document, held map[string]bool) []parse.Document {
	for i := range docs {
		docs[i].Sentences = slices.DeleteFunc(docs[i].Sentences, func(s *parse.Sentence) bool {
			return held[letters(s)] || len(s.Words) > text.MaxSentence
		})
	}
	return docs
}

// addNames copies model-labelled names into the same sentences of the treebanks, where the treebanks'
// own labels leave room. It returns the labelled sentences that are in no treebank.
func addNames(treebanks []corpus, labelled []parse.Document) (others []*parse.Sentence) {
	known := map[string][]*parse.Sentence{}
	for s := range sentences(treebanks...) {
		key := letters(s)
		known[key] = append(known[key], s)
	}
	for s := range sentences(corpus{docs: labelled}) {
		twins := known[letters(s)]
		if len(twins) == 0 {
			others = append(others, s)
		}
		for _, twin := range twins {
			if len(twin.Words) != len(s.Words) {
				continue
			}
			for i := range s.Words {
				tag := &twin.Words[i].Tags[parse.Name]
				*tag = settle(*tag, s.Words[i].Tags[parse.Name])
			}
		}
	}
	return others
}

// settle narrows a gold tag such as "B-ORG|I-ORG" to the choices whose B or I agrees with a model's tag.
// GUM knows a name's type, and only the model knows where the name starts.
func settle(known, guessed string) string {
	if known == "" {
		return guessed
	}
	choices := slices.DeleteFunc(strings.Split(known, "|"), func(tag string) bool {
		place := tag[:1] + "-"
		return !strings.Contains(guessed, place)
	})
	if len(choices) == 0 {
		return known
	}
	return strings.Join(choices, "|")
}

// taught makes a document of sentences that are labelled only with names. If there is a
// teacher, the sentences also get the syntax and the roles that the teacher reads in them.
func taught(teacher *annotator.Model, named []*parse.Sentence) []parse.Document {
	if teacher == nil {
		return []parse.Document{{Sentences: named}}
	}
	read := make([]*parse.Sentence, len(named))
	var graphs nn.Graphs
	kernel.Parallel(runtime.GOMAXPROCS(0), len(named), func(n int) {
		s := named[n].Bare()
		graphs.With(func(g *nn.Graph) { teach(teacher, g, s) })
		for i := range s.Words {
			s.Words[i].Tags[parse.Name] = named[n].Words[i].Tags[parse.Name]
		}
		read[n] = s
	})
	return []parse.Document{{Layers: parse.Syntax | parse.Roles, Sentences: read}}
}

// teach gives a bare sentence the syntax and the roles that a teacher reads in it, in the form of gold data.
// The teacher's lemmas, connectives and mentions are not learnt from.
func teach(teacher *annotator.Model, g *nn.Graph, s *parse.Sentence) {
	teacher.Annotate(g, []*parse.Sentence{s})
	for i := range s.Words {
		tags := &s.Words[i].Tags
		tags[parse.Edit] = ""
		tags[parse.Connective] = ""
	}
	s.Mentions = nil
	// The teacher gives an argument's head, and training expects a span.
	for _, p := range s.Predicates {
		for i, a := range p.Arguments {
			p.Arguments[i].Span = parse.Span{Start: a.Head, End: a.Head + 1}
		}
	}
}

// headlines rewrites the short statements of the treebanks as an editor would. It returns
// one document for the sentences that have only syntax, and one for the sentences that have roles too.
func headlines(treebanks []corpus) []parse.Document {
	syntaxOnly := parse.Document{Layers: parse.Syntax | parse.Headline}
	withRoles := parse.Document{Layers: parse.Syntax | parse.Headline | parse.Roles}
	for s, layers := range sentences(treebanks...) {
		if !isShortStatement(s) {
			continue
		}
		headline := s.Without(editorDrops)
		if layers&parse.Roles != 0 {
			withRoles.Sentences = append(withRoles.Sentences, headline)
		} else {
			syntaxOnly.Sentences = append(syntaxOnly.Sentences, headline)
		}
	}
	return []parse.Document{syntaxOnly, withRoles}
}

// isShortStatement reports whether a sentence is short, and has a main verb with a subject that is not a pronoun.
func isShortStatement(s *parse.Sentence) bool {
	const longest = 16
	root := slices.IndexFunc(s.Words, func(w parse.Word) bool { return w.Head < 0 })
	subject := s.Child(root, "nsubj")
	if len(s.Words) > longest || subject < 0 {
		return false
	}
	return s.Words[subject].Tags[parse.UPOS] != "PRON" && s.Words[root].Tags[parse.UPOS] == "VERB"
}

// editorDrops reports whether a headline leaves a word out: an article, an "is" before a participle, or a full stop.
func editorDrops(w *parse.Word) bool {
	article := w.Deprel == "det" && (w.Lemma == "a" || w.Lemma == "the")
	auxiliary := w.Relation() == "aux" && w.Lemma == "be"
	return article || auxiliary || w.Text == "."
}
