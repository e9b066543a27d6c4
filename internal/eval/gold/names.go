package gold

import (
	"os"
	"strings"

	"ensue/internal/lang/parse"
)

// A nameFormat says how a corpus lays out its words and their IOB tags.
type nameFormat struct {
	separator string
	// wordColumn is the column of words. The tags are in the next column.
	wordColumn int
	// capitalTag is the tag for a word that has a capital letter and is in no name.
	capitalTag string
}

// tweets is the format of the corpora of tweets. They mark few or none of the MISC names,
// so an unmarked word with a capital may be in such a name.
var tweets = nameFormat{separator: "\t", capitalTag: parse.None + "|B-MISC|I-MISC"}

// Wikigold returns Wikipedia articles with their names.
func (d *Dir) Wikigold() []parse.Document {
	return d.names(d.files("wikigold", "wikigold.conll.txt"), nameFormat{separator: " ", capitalTag: parse.None})
}

// BTC returns tweets with their names, which are never MISC.
func (d *Dir) BTC() []parse.Document { return d.names(d.files("btc", "*.conll"), tweets) }

// WNUT returns the training part of WNUT 2017: tweets with their names.
func (d *Dir) WNUT() []parse.Document { return d.names(d.files("wnut17", "train/*.conll"), tweets) }

// UNER returns the names of the English Web Treebank's dev or test split.
func (d *Dir) UNER(split string) []parse.Document {
	files := d.files("uner-ewt-dev-test", "en_ewt-ud-"+split+".iob2")
	return d.names(files, nameFormat{separator: "\t", wordColumn: 1, capitalTag: parse.None})
}

// Labelled returns the sentences in a file from tools/label_names.py, with their model-labelled names.
func (d *Dir) Labelled(name string) []parse.Document {
	const wordColumn, tagColumn = 0, 1
	content, err := os.ReadFile(name)
	d.fail(name, err)
	doc := parse.Document{ID: name}
	for b := range d.blocks(file{name: name, text: string(content)}, "\t", tagColumn+1) {
		s := parse.NewSentence(b.column(wordColumn))
		for i, tag := range b.column(tagColumn) {
			s.Words[i].Tags[parse.Name] = tag
		}
		doc.Sentences = append(doc.Sentences, s)
	}
	return []parse.Document{doc}
}

// names reads files of words with IOB tags.
func (d *Dir) names(files []file, format nameFormat) []parse.Document {
	var docs []parse.Document
	for _, f := range files {
		doc := parse.Document{ID: f.name}
		for b := range d.blocks(f, format.separator, format.wordColumn+2) {
			if len(doc.Sentences) > 0 && b.hasComment("# newdoc") {
				docs = append(docs, doc)
				doc = parse.Document{ID: f.name}
			}
			if s := format.sentence(b); s.Words[0].Text != "-DOCSTART-" {
				doc.Sentences = append(doc.Sentences, s)
			}
		}
		docs = append(docs, doc)
	}
	return docs
}

// nameTypes gives ensue's type of name for each type that the corpora use.
var nameTypes = map[string]string{
	"PER":           "PER",
	"LOC":           "LOC",
	"ORG":           "ORG",
	"MISC":          "MISC",
	"person":        "PER",
	"location":      "LOC",
	"corporation":   "ORG",
	"group":         "ORG",
	"product":       "MISC",
	"creative-work": "MISC",
}

// sentence returns the words of a block with their tags, in which every name starts with B.
func (f nameFormat) sentence(b block) *parse.Sentence {
	s := parse.NewSentence(b.column(f.wordColumn))
	previousType := ""
	for i, tag := range b.column(f.wordColumn + 1) {
		w := &s.Words[i]
		place, corpusType, _ := strings.Cut(tag, "-")
		nameType := nameTypes[corpusType]
		switch {
		case nameType == "" && w.Text == strings.ToLower(w.Text):
			w.Tags[parse.Name] = parse.None
		case nameType == "":
			w.Tags[parse.Name] = f.capitalTag
		case place == "B" || nameType != previousType:
			w.Tags[parse.Name] = "B-" + nameType
		default:
			w.Tags[parse.Name] = "I-" + nameType
		}
		previousType = nameType
	}
	return s
}
