package gold

import (
	"encoding/xml"
	"path"
	"slices"
	"strings"

	"ensue/internal/lang/parse"
)

// A Roleset is one sense of a predicate in PropBank.
type Roleset struct {
	ID string `xml:"id,attr"`
	// Aliases are the lemmas that have this sense, such as "take_off".
	Aliases []struct {
		Lemma string `xml:",chardata"`
		// POS is v, n, j or another letter.
		POS string `xml:"pos,attr"`
	} `xml:"aliases>alias"`
	// Links are the matching classes of VerbNet and frames of FrameNet.
	Links []struct {
		Class    string `xml:"class,attr"`
		Resource string `xml:"resource,attr"`
	} `xml:"lexlinks>lexlink"`
	Roles []struct {
		// Number is the 0 of ARG0.
		Number string `xml:"n,attr"`
		// Function is a code such as PAG, which marks an agent.
		Function string `xml:"f,attr"`
		// Links are the role's names in VerbNet and FrameNet.
		Links []string `xml:"rolelinks>rolelink"`
	} `xml:"roles>role"`
	Examples []example `xml:"example"`
}

// Rolesets returns PropBank's lexicon.
func (d *Dir) Rolesets() []Roleset {
	var all []Roleset
	for _, f := range d.files("propbank-frames", "frames/*.xml") {
		var set struct {
			Rolesets []Roleset `xml:"predicate>roleset"`
		}
		d.fail(f.name, xml.Unmarshal([]byte(f.text), &set))
		all = append(all, set.Rolesets...)
	}
	return all
}

// PropBank returns a split of the English Web Treebank with its predicates.
func (d *Dir) PropBank(split string) []parse.Document {
	var docs []parse.Document
	for _, f := range d.files("propbank-ewt", "en_ewt-srl-"+split+".conllup") {
		docs = d.treebank(f, func(s *parse.Sentence, b block) {
			for i := range s.Words {
				s.Words[i].Tags[parse.IsPredicate] = parse.None
			}
			// The rolesets are in the first column past the end of CoNLL-U.
			readPredicates(s, b, conlluColumns)
		})
	}
	for i := range docs {
		docs[i].Layers |= parse.Roles
	}
	return docs
}

// pennEscapes restores the brackets and quotation marks that the Penn Treebank's format escapes.
var pennEscapes = strings.NewReplacer("-LRB-", "(", "-RRB-", ")", "-LSB-", "[", "-RSB-", "]", "``", `"`, "''", `"`)

// MASC returns the PropBank part of MASC, less the documents that FrameNet holds out.
// Only verbs are marked, so nothing is known of whether the other words are predicates.
func (d *Dir) MASC() []parse.Document {
	const wordColumn, rolesetColumn = 3, 7
	held := append(d.files("framenet17-fulltext", "dev/*.xml"), d.files("framenet17-fulltext", "test/*.xml")...)
	var docs []parse.Document
	for _, f := range d.files("propbank-masc", "*.gold_conll") {
		doc := parse.Document{ID: strings.TrimSuffix(path.Base(f.name), ".gold_conll"), Layers: parse.Roles}
		if slices.ContainsFunc(held, func(h file) bool { return strings.Contains(h.name, doc.ID) }) {
			continue
		}
		for b := range d.blocks(f, "\t", rolesetColumn+1) {
			s := parse.NewSentence(b.column(wordColumn))
			for i := range s.Words {
				s.Words[i].Text = pennEscapes.Replace(s.Words[i].Text)
			}
			readPredicates(s, b, rolesetColumn)
			doc.Sentences = append(doc.Sentences, s)
		}
		docs = append(docs, doc)
	}
	return docs
}

// readPredicates reads a column of rolesets. After that column comes a column of arguments for each predicate.
func readPredicates(s *parse.Sentence, b block, rolesetColumn int) {
	for i, roleset := range b.column(rolesetColumn) {
		if roleset == "_" || roleset == "-" {
			continue
		}
		cells := b.column(rolesetColumn + 1 + len(s.Predicates))
		p := parse.Predicate{Word: i, Roleset: roleset, Arguments: readArguments(cells, i)}
		s.Predicates = append(s.Predicates, p)
		s.Words[i].Tags[parse.IsPredicate] = "P"
	}
}

// readArguments reads the spans of one predicate, which "(ARG0*" opens and "*)" closes. The span V is the
// predicate itself. Each other word of that span, such as a particle, becomes an argument with the role C-V.
func readArguments(cells []string, predicate int) (arguments []parse.Argument) {
	var open parse.Argument
	for i, cell := range cells {
		if strings.HasPrefix(cell, "(") {
			open = parse.Argument{Role: strings.Trim(cell, "(*)"), Span: parse.Span{Start: i}}
		}
		closes := strings.HasSuffix(cell, ")")
		switch {
		case open.Role == "V" && i != predicate:
			arguments = append(arguments, parse.Argument{Role: "C-V", Span: parse.Span{Start: i, End: i + 1}})
		case open.Role != "V" && closes:
			open.End = i + 1
			arguments = append(arguments, open)
		}
		if closes {
			open = parse.Argument{}
		}
	}
	return arguments
}
