package gold

import (
	"strconv"

	"ensue/internal/lang/parse"
)

// LitBank returns the openings of 100 novels, with their coreference.
func (d *Dir) LitBank() []parse.Document {
	var docs []parse.Document
	for _, f := range d.files("litbank", "coref/conll/*.conll") {
		doc := parse.Document{ID: f.name, Layers: parse.Coreference}
		for b := range d.blocks(f, "\t", 4) {
			s := parse.NewSentence(b.column(3))
			s.Mentions = corefer(b.column(12))
			doc.Sentences = append(doc.Sentences, s)
		}
		docs = append(docs, doc)
	}
	return docs
}

// GAP returns the development part of GAP, which is the part to train on.
// Entity 1 is the pronoun and its name, and entity 2 is a wrong name.
func (d *Dir) GAP() []parse.Document {
	var docs []parse.Document
	for _, f := range d.files("gap", "gap-development.tsv") {
		for b := range d.blocks(f, "\t", 10) {
			for _, row := range b.rows[1:] {
				raw := newRaw(row[0], row[1], parse.Pronoun)
				mention := func(words, offset, corefers string) {
					start, _ := strconv.Atoi(offset)
					if s, span := raw.find(start, start+len([]rune(words))); s != nil {
						s.Mentions = append(s.Mentions, parse.Mention{Span: span, Entity: map[string]int{"TRUE": 1, "FALSE": 2}[corefers]})
					}
				}
				mention(row[2], row[3], "TRUE")
				mention(row[4], row[5], row[6])
				mention(row[7], row[8], row[9])
				docs = append(docs, raw.Document)
			}
		}
	}
	return docs
}
