package gold

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
)

// treebank reads CoNLL-U, and passes each sentence and its rows to more.
func (d *Dir) treebank(f file, more func(*parse.Sentence, block)) []parse.Document {
	var docs []parse.Document
	for b := range d.blocks(f, "\t", 10) {
		for _, c := range b.comments {
			if id, ok := strings.CutPrefix(c, "# newdoc id = "); ok {
				docs = append(docs, parse.Document{ID: id, Layers: parse.Syntax})
			}
		}
		if len(docs) == 0 {
			docs = append(docs, parse.Document{ID: f.name, Layers: parse.Syntax})
		}
		// Multiword tokens and empty nodes are not words.
		b.rows = slices.DeleteFunc(b.rows, func(row []string) bool { return strings.ContainsAny(row[0], "-.") })
		s := parse.NewSentence(b.column(1))
		for i, row := range b.rows {
			head, err := strconv.Atoi(row[6])
			if err != nil || head < 0 || head > len(b.rows) {
				d.fail(f, fmt.Errorf("word %q has head %q", row[1], row[6]))
				return nil
			}
			w := &s.Words[i]
			w.Lemma, w.Tags[parse.UPOS], w.Tags[parse.XPOS], w.Head, w.Deprel = row[2], row[3], row[4], head-1, row[7]
			if surelyNoName(w, i) {
				w.Tags[parse.Name] = parse.None
			}
		}
		more(s, b)
		doc := &docs[len(docs)-1]
		doc.Sentences = append(doc.Sentences, s)
		for _, c := range b.comments {
			if raw, ok := strings.CutPrefix(c, "# text = "); ok {
				doc.Text += raw + " "
			} else if strings.HasPrefix(c, "# newpar") {
				doc.Text += "\n\n"
			}
		}
	}
	return docs
}

var insideNames = text.Set("of the and for on de - & 's ’s .")

func surelyNoName(w *parse.Word, i int) bool {
	switch w.Tags[parse.UPOS] {
	case "PROPN", "X", "NUM":
		return false
	case "ADJ":
		return w.Lemma == strings.ToLower(w.Lemma)
	}
	return i == 0 || !insideNames[w.Text] && w.Text == strings.ToLower(w.Text)
}

// EWT returns a split of the English Web Treebank: train, dev or test.
func (d *Dir) EWT(split string) []parse.Document {
	return d.treebank(d.gunzip("en_ewt-ud-"+split+".conllu.gz"), func(*parse.Sentence, block) {})
}

// PropBank returns a split of the English Web Treebank with its predicates.
func (d *Dir) PropBank(split string) []parse.Document {
	var docs []parse.Document
	for _, f := range d.files("propbank-ewt", "en_ewt-srl-"+split+".conllup") {
		docs = d.treebank(f, func(s *parse.Sentence, b block) {
			for i := range s.Words {
				s.Words[i].Tags[parse.IsPredicate] = parse.None
			}
			readPredicates(s, b, 10)
		})
	}
	for i := range docs {
		docs[i].Layers |= parse.Roles
	}
	return docs
}

// MASC returns the PropBank part of MASC, less the documents that FrameNet
// holds out. Only verbs are marked, so nothing is known of the other words.
func (d *Dir) MASC() []parse.Document {
	held := append(d.files("framenet17-fulltext", "dev/*.xml"), d.files("framenet17-fulltext", "test/*.xml")...)
	brackets := strings.NewReplacer("-LRB-", "(", "-RRB-", ")", "-LSB-", "[", "-RSB-", "]", "``", `"`, "''", `"`)
	var docs []parse.Document
	for _, f := range d.files("propbank-masc", "*.gold_conll") {
		doc := parse.Document{ID: strings.TrimSuffix(path.Base(f.name), ".gold_conll"), Layers: parse.Roles}
		if slices.ContainsFunc(held, func(h file) bool { return strings.Contains(h.name, doc.ID) }) {
			continue
		}
		for b := range d.blocks(f, "\t", 8) {
			s := parse.NewSentence(b.column(3))
			for i := range s.Words {
				s.Words[i].Text = brackets.Replace(s.Words[i].Text)
			}
			readPredicates(s, b, 7)
			doc.Sentences = append(doc.Sentences, s)
		}
		docs = append(docs, doc)
	}
	return docs
}

// readPredicates reads a column of rolesets and the columns of spans after it.
func readPredicates(s *parse.Sentence, b block, column int) {
	for i, roleset := range b.column(column) {
		if roleset == "_" || roleset == "-" {
			continue
		}
		p := parse.Predicate{Word: i, Roleset: roleset}
		var open parse.Argument
		for j, cell := range b.column(column + 1 + len(s.Predicates)) {
			if strings.HasPrefix(cell, "(") {
				open = parse.Argument{Role: strings.Trim(cell, "(*)"), Span: parse.Span{Start: j}}
			}
			switch {
			case open.Role == "V" && j != i:
				p.Arguments = append(p.Arguments, parse.Argument{Role: "C-V", Span: parse.Span{Start: j, End: j + 1}})
			case open.Role != "V" && strings.HasSuffix(cell, ")"):
				open.End = j + 1
				p.Arguments = append(p.Arguments, open)
			}
			if strings.HasSuffix(cell, ")") {
				open = parse.Argument{}
			}
		}
		s.Words[i].Tags[parse.IsPredicate] = "P"
		s.Predicates = append(s.Predicates, p)
	}
}
