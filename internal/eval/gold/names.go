package gold

import (
	"os"
	"slices"
	"strings"

	"ensue/internal/lang/parse"
)

// Wikigold returns Wikipedia articles with their names.
func (d *Dir) Wikigold() []parse.Document {
	return d.names(d.files("wikigold", "wikigold.conll.txt"), " ", 0, parse.None)
}

// BTC returns tweets with their names, which are never MISC.
func (d *Dir) BTC() []parse.Document {
	return d.names(d.files("btc", "*.conll"), "\t", 0, parse.None+"|B-MISC|I-MISC")
}

// WNUT returns the training part of WNUT 2017: tweets with their names.
func (d *Dir) WNUT() []parse.Document {
	return d.names(d.files("wnut17", "train/*.conll"), "\t", 0, parse.None+"|B-MISC|I-MISC")
}

// UNER returns the names of the English Web Treebank's dev or test split.
func (d *Dir) UNER(split string) []parse.Document {
	return d.names(d.files("uner-ewt-dev-test", "en_ewt-ud-"+split+".iob2"), "\t", 1, parse.None)
}

// Labelled returns the sentences in a file from tools/label_names.py.
func (d *Dir) Labelled(name string) []parse.Document {
	content, err := os.ReadFile(name)
	f := file{name, string(content)}
	d.fail(f, err)
	doc := parse.Document{ID: name}
	for b := range d.blocks(f, "\t", 2) {
		s := parse.NewSentence(b.column(0))
		for i, tag := range b.column(1) {
			s.Words[i].Tags[parse.Name] = tag
		}
		doc.Sentences = append(doc.Sentences, s)
	}
	return []parse.Document{doc}
}

var nameTypes = map[string]string{
	"PER": "PER", "LOC": "LOC", "ORG": "ORG", "MISC": "MISC",
	"person": "PER", "location": "LOC", "corporation": "ORG", "group": "ORG", "product": "MISC", "creative-work": "MISC",
}

// names reads a column of words and then one of IOB tags. A capitalised word
// outside any name gets the tag other.
func (d *Dir) names(files []file, separator string, column int, other string) []parse.Document {
	var docs []parse.Document
	for _, f := range files {
		doc := parse.Document{ID: f.name}
		for b := range d.blocks(f, separator, column+2) {
			if len(doc.Sentences) > 0 && slices.ContainsFunc(b.comments, func(c string) bool { return strings.HasPrefix(c, "# newdoc") }) {
				docs, doc = append(docs, doc), parse.Document{ID: f.name}
			}
			s := parse.NewSentence(b.column(column))
			last := ""
			for i, tag := range b.column(column + 1) {
				place, kind, _ := strings.Cut(tag, "-")
				w, t := &s.Words[i], nameTypes[kind]
				switch {
				case t == "" && w.Text == strings.ToLower(w.Text):
					w.Tags[parse.Name] = parse.None
				case t == "":
					w.Tags[parse.Name] = other
				case place == "B" || t != last:
					w.Tags[parse.Name] = "B-" + t
				default:
					w.Tags[parse.Name] = "I-" + t
				}
				last = t
			}
			if s.Words[0].Text != "-DOCSTART-" {
				doc.Sentences = append(doc.Sentences, s)
			}
		}
		docs = append(docs, doc)
	}
	return docs
}

// Polarities returns POS or NEG for the words that VADER or AFINN rates as
// clearly one or the other.
func (d *Dir) Polarities() map[string]string {
	out := map[string]string{}
	for _, f := range append(d.files("vader", "vader_lexicon.txt"), d.files("afinn", "AFINN-en-165.txt")...) {
		for line := range strings.Lines(f.text) {
			word, score, _ := strings.Cut(line, "\t")
			if digits, negative := strings.CutPrefix(score, "-"); digits >= "1" {
				out[word] = map[bool]string{true: "NEG", false: "POS"}[negative]
			}
		}
	}
	return out
}
