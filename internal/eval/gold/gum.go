package gold

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"ensue/internal/lang/parse"
)

// GUM returns a split of GUM, with the coreference of OntoGUM.
func (d *Dir) GUM(split string) []parse.Document {
	var docs []parse.Document
	onto := d.files("gum-open", "ontogum/"+split+"/*.conllu")
	for i, f := range d.files("gum-open", "dep/"+split+"/*.conllu") {
		var words []*parse.Word
		var relations []string
		read := d.treebank(f, func(s *parse.Sentence, b block) {
			for j, value := range misc(b, "PDTB") {
				s.Words[j].Tags[parse.Connective], s.Words[j].Tags[parse.Kind] = parse.None, parse.None
				words, relations = append(words, &s.Words[j]), append(relations, strings.Split(value, ";")...)
			}
			tagKinds(s, brackets(misc(b, "Entity")))
		})
		tagConnectives(words, relations)
		var mentions [][]parse.Mention
		if i < len(onto) {
			d.treebank(onto[i], func(_ *parse.Sentence, b block) { mentions = append(mentions, corefer(misc(b, "Entity"))) })
		}
		if len(read) != 1 || len(mentions) != len(read[0].Sentences) {
			d.fail(f, errors.New("it does not match its OntoGUM file"))
			return nil
		}
		for j, s := range read[0].Sentences {
			s.Mentions = mentions[j]
			for _, m := range s.Mentions {
				if tag := &s.Words[s.AnchorOf(m.Span)].Tags[parse.Kind]; *tag == parse.None {
					*tag = "abstract|object|organization|person|place|time|event"
				}
			}
		}
		read[0].Layers |= parse.Coreference | parse.MentionSpans
		docs = append(docs, read[0])
	}
	return docs
}

// misc returns each word's value for a key of the MISC column.
func misc(b block, key string) []string {
	values := make([]string, len(b.rows))
	for i, cell := range b.column(9) {
		for field := range strings.SplitSeq(cell, "|") {
			if v, ok := strings.CutPrefix(field, key+"="); ok {
				values[i] = v
			}
		}
	}
	return values
}

type bracketed struct {
	parse.Span
	id   int
	kind string
}

var bracket = regexp.MustCompile(`\((\d+)(?:-([a-z]+))?[^()|]*(\))?|(\d+)\)`)

// brackets reads mentions that "(7" or "(7-kind-more" opens and "7)" closes.
// Longer ones come first.
func brackets(cells []string) []bracketed {
	var open, closed []bracketed
	for i, cell := range cells {
		for _, m := range bracket.FindAllStringSubmatch(cell, -1) {
			id, _ := strconv.Atoi(m[1] + m[4])
			if m[1] != "" {
				open = slices.Insert(open, 0, bracketed{parse.Span{Start: i}, id, m[2]})
			}
			if at := slices.IndexFunc(open, func(b bracketed) bool { return b.id == id }); at >= 0 && m[3]+m[4] != "" {
				open[at].End = i + 1
				closed, open = append(closed, open[at]), slices.Delete(open, at, at+1)
			}
		}
	}
	slices.SortStableFunc(closed, func(a, b bracketed) int { return (b.End - b.Start) - (a.End - a.Start) })
	return closed
}

func corefer(cells []string) []parse.Mention {
	var mentions []parse.Mention
	for _, b := range brackets(cells) {
		mentions = append(mentions, parse.Mention{Span: b.Span, Entity: b.id + 1})
	}
	return mentions
}

// tagKinds tags the anchors of mentions, and what they show of names. GUM
// marks whole noun phrases, so where a name starts is left open.
func tagKinds(s *parse.Sentence, mentions []bracketed) {
	types := map[string]string{"person": "PER", "place": "LOC", "organization": "ORG", "event": "MISC", "object": "MISC"}
	for _, m := range mentions {
		head := s.AnchorOf(m.Span)
		s.Words[head].Tags[parse.Kind] = m.kind
		if m.kind == "time" && s.Words[head].Tags[parse.Name] == "" {
			s.Words[head].Tags[parse.Name] = parse.None
		}
		t := types[m.kind]
		if t == "" || s.Words[head].Tags[parse.UPOS] != "PROPN" || t == "PER" && s.Words[head].Tags[parse.XPOS] != "NNP" {
			continue
		}
		for i := m.Start; i < m.End; i++ {
			w := &s.Words[i]
			switch {
			case w.Tags[parse.Name] != "" || i != head && w.Head != head:
			case w.Deprel == "flat" && i != head:
				w.Tags[parse.Name] = "I-" + t
			case w.Deprel == "nmod:desc" && i < head:
				w.Tags[parse.Name] = parse.None
			case i == head, t != "PER" && (w.Deprel == "compound" || w.Deprel == "amod") && unicode.IsUpper([]rune(w.Text)[0]):
				w.Tags[parse.Name] = "B-" + t + "|I-" + t
			}
		}
	}
}

var senses = map[string]string{
	"Contingency.Cause.Reason":         "reason",
	"Contingency.Cause.Result":         "result",
	"Contingency.Purpose.Arg2-as-goal": "purpose",
	"Temporal.Asynchronous.Succession": "earlier",
	"Temporal.Asynchronous.Precedence": "later",
}

// A hedge marks the cause of a belief or of an utterance.
var hedges = regexp.MustCompile(`\+\w+`)

// tagConnectives reads relations of the form type:sense:words:numbers.
func tagConnectives(words []*parse.Word, relations []string) {
	for _, r := range relations {
		f := strings.Split(r, ":")
		if len(f) < 4 || f[0] != "Explicit" {
			continue
		}
		sense := senses[hedges.ReplaceAllString(f[1], "")]
		for part := range strings.SplitSeq(f[3], ",") {
			from, to, _ := strings.Cut(part, "-")
			lo, _ := strconv.Atoi(from)
			hi, _ := strconv.Atoi(to)
			for i := max(lo, 1); i <= min(max(lo, hi), len(words)); i++ {
				// A cause implies an order in time, so it wins where a word has both.
				if tag := &words[i-1].Tags[parse.Connective]; sense != "" && *tag != "reason" && *tag != "result" {
					*tag = sense
				}
			}
		}
	}
}
