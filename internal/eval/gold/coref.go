package gold

import (
	"regexp"
	"slices"
	"strconv"
	"unicode/utf8"

	"ensue/internal/lang/parse"
)

// LitBank returns the openings of 100 novels, with their coreference.
func (d *Dir) LitBank() []parse.Document {
	const wordColumn, entityColumn = 3, 12
	var docs []parse.Document
	for _, f := range d.files("litbank", "coref/conll/*.conll") {
		doc := parse.Document{ID: f.name, Layers: parse.Coreference}
		for b := range d.blocks(f, "\t", wordColumn+1) {
			s := parse.NewSentence(b.column(wordColumn))
			s.Mentions = corefer(b.column(entityColumn))
			doc.Sentences = append(doc.Sentences, s)
		}
		docs = append(docs, doc)
	}
	return docs
}

// The columns of GAP. A row has a pronoun and two names, A and B, and says whether the pronoun refers to each.
const (
	gapID = iota
	gapText
	gapPronoun
	gapPronounOffset
	gapA
	gapAOffset
	gapACorefers
	gapB
	gapBOffset
	gapBCorefers
	gapColumns
)

// gapEntities gives a mention's entity, by whether the mention corefers with the pronoun.
var gapEntities = map[string]int{"TRUE": 1, "FALSE": 2}

// GAP returns the development part of GAP, which is the part to train on.
// Entity 1 is the pronoun and its name, and entity 2 is a wrong name.
func (d *Dir) GAP() []parse.Document {
	var docs []parse.Document
	for _, f := range d.files("gap", "gap-development.tsv") {
		for b := range d.blocks(f, "\t", gapColumns) {
			// The first row names the columns.
			for _, row := range b.rows[1:] {
				docs = append(docs, gapDocument(row))
			}
		}
	}
	return docs
}

func gapDocument(row []string) parse.Document {
	r := newRaw(row[gapID], row[gapText], parse.Pronoun)
	mention := func(words, offset, corefers string) {
		start, _ := strconv.Atoi(offset)
		if s, span := r.find(start, start+utf8.RuneCountInString(words)); s != nil {
			s.Mentions = append(s.Mentions, parse.Mention{Span: span, Entity: gapEntities[corefers]})
		}
	}
	mention(row[gapPronoun], row[gapPronounOffset], "TRUE")
	mention(row[gapA], row[gapAOffset], row[gapACorefers])
	mention(row[gapB], row[gapBOffset], row[gapBCorefers])
	return r.Document
}

// corefer returns the mentions in a column of brackets. Entities are renumbered to count from 1.
func corefer(cells []string) []parse.Mention {
	var mentions []parse.Mention
	for _, b := range brackets(cells) {
		mentions = append(mentions, parse.Mention{Span: b.Span, Entity: b.entity + 1})
	}
	return mentions
}

// A bracketed is a mention in a column of brackets.
type bracketed struct {
	parse.Span
	entity int
	// kind is a kind of entity such as person, if the corpus gives one.
	kind string
}

// bracket matches "(7" or "(7-kind-more", either of which may be closed at once by ")", or else "7)".
var bracket = regexp.MustCompile(`\((\d+)(?:-([a-z]+))?[^()|]*(\))?|(\d+)\)`)

// brackets returns the mentions in a column that has a cell for each word, longest first.
func brackets(cells []string) []bracketed {
	// The innermost open mention is first.
	var open, closed []bracketed
	for i, cell := range cells {
		for _, m := range bracket.FindAllStringSubmatch(cell, -1) {
			openedID, kind, closedAtOnce, closedID := m[1], m[2], m[3], m[4]
			entity, _ := strconv.Atoi(openedID + closedID)
			if openedID != "" {
				open = slices.Insert(open, 0, bracketed{Span: parse.Span{Start: i}, entity: entity, kind: kind})
			}
			if closedAtOnce == "" && closedID == "" {
				continue
			}
			if at := slices.IndexFunc(open, func(b bracketed) bool { return b.entity == entity }); at >= 0 {
				open[at].End = i + 1
				closed = append(closed, open[at])
				open = slices.Delete(open, at, at+1)
			}
		}
	}
	slices.SortStableFunc(closed, func(a, b bracketed) int { return (b.End - b.Start) - (a.End - a.Start) })
	return closed
}
