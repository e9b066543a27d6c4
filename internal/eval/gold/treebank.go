package gold

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
)

// The columns of CoNLL-U.
const (
	idColumn = iota
	formColumn
	lemmaColumn
	uposColumn
	xposColumn
	_ // The features are not read.
	headColumn
	deprelColumn
	_ // The enhanced dependencies are not read.
	miscColumn
	conlluColumns
)

// EWT returns a split of the English Web Treebank: train, dev or test.
func (d *Dir) EWT(split string) []parse.Document {
	return d.treebank(d.gunzip("en_ewt-ud-"+split+".conllu.gz"), func(*parse.Sentence, block) {})
}

// treebank reads CoNLL-U. It passes each sentence, with the rows of its words, to readMore,
// which may add the layers that only some treebanks have.
func (d *Dir) treebank(f file, readMore func(*parse.Sentence, block)) []parse.Document {
	var docs []parse.Document
	for b := range d.blocks(f, "\t", conlluColumns) {
		for _, c := range b.comments {
			if id, ok := strings.CutPrefix(c, "# newdoc id = "); ok {
				docs = append(docs, parse.Document{ID: id, Layers: parse.Syntax})
			}
		}
		if len(docs) == 0 {
			docs = append(docs, parse.Document{ID: f.name, Layers: parse.Syntax})
		}
		// Multiword tokens and empty nodes are not words.
		b.rows = slices.DeleteFunc(b.rows, func(row []string) bool { return strings.ContainsAny(row[idColumn], "-.") })
		s, err := readTree(b)
		if err != nil {
			d.fail(f.name, err)
			return nil
		}
		readMore(s, b)
		doc := &docs[len(docs)-1]
		doc.Sentences = append(doc.Sentences, s)
		doc.Text += writtenText(b)
	}
	return docs
}

func readTree(b block) (*parse.Sentence, error) {
	s := parse.NewSentence(b.column(formColumn))
	for i, row := range b.rows {
		head, err := strconv.Atoi(row[headColumn])
		if err != nil || head < 0 || head > len(b.rows) {
			return nil, fmt.Errorf("word %q has head %q", row[formColumn], row[headColumn])
		}
		w := &s.Words[i]
		w.Lemma = row[lemmaColumn]
		w.Tags[parse.UPOS] = row[uposColumn]
		w.Tags[parse.XPOS] = row[xposColumn]
		w.Head = head - 1
		w.Deprel = row[deprelColumn]
		if surelyNoName(w, i) {
			w.Tags[parse.Name] = parse.None
		}
	}
	return s, nil
}

// writtenText returns a sentence as its comments give it, with a blank line where they start a paragraph.
func writtenText(b block) (written string) {
	for _, c := range b.comments {
		if sentence, ok := strings.CutPrefix(c, "# text = "); ok {
			written += sentence + " "
		} else if strings.HasPrefix(c, "# newpar") {
			written += "\n\n"
		}
	}
	return written
}

// insideNames has the words with no capital that may yet be part of a name.
var insideNames = text.Set("of the and for on de - & 's ’s .")

// surelyNoName reports whether the word at index i of its sentence cannot be part of a name.
func surelyNoName(w *parse.Word, i int) bool {
	switch w.Tags[parse.UPOS] {
	case "PROPN", "X", "NUM":
		return false
	case "ADJ":
		return w.Lemma == strings.ToLower(w.Lemma)
	}
	return i == 0 || !insideNames[w.Text] && w.Text == strings.ToLower(w.Text)
}
