package gold

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"ensue/internal/lang/parse"
)

// GUM returns a split of GUM, with the coreference of OntoGUM.
func (d *Dir) GUM(split string) []parse.Document {
	ontoFiles := d.files("gum-open", "ontogum/"+split+"/*.conllu")
	var docs []parse.Document
	for i, f := range d.files("gum-open", "dep/"+split+"/*.conllu") {
		read := d.gumFile(f)
		var mentions [][]parse.Mention
		if i < len(ontoFiles) {
			mentions = d.ontoMentions(ontoFiles[i])
		}
		if len(read) != 1 || len(mentions) != len(read[0].Sentences) {
			d.fail(f.name, errors.New("it does not match its OntoGUM file"))
			return nil
		}
		doc := read[0]
		doc.Layers |= parse.Coreference | parse.MentionSpans
		for j, s := range doc.Sentences {
			setMentions(s, mentions[j])
		}
		docs = append(docs, doc)
	}
	return docs
}

// gumFile reads the trees of a file, with their kinds of mention and their connectives.
func (d *Dir) gumFile(f file) []parse.Document {
	// A relation numbers the words of the whole document, so the relations wait until all the words are read.
	var words []*parse.Word
	var relations []string
	docs := d.treebank(f, func(s *parse.Sentence, b block) {
		for i, value := range misc(b, "PDTB") {
			w := &s.Words[i]
			w.Tags[parse.Connective] = parse.None
			w.Tags[parse.Kind] = parse.None
			words = append(words, w)
			relations = append(relations, strings.Split(value, ";")...)
		}
		for _, m := range brackets(misc(b, "Entity")) {
			tagMention(s, m)
		}
	})
	for _, r := range relations {
		tagRelation(words, r)
	}
	return docs
}

// ontoMentions returns the mentions of each sentence in a file of OntoGUM.
func (d *Dir) ontoMentions(f file) (mentions [][]parse.Mention) {
	d.treebank(f, func(_ *parse.Sentence, b block) {
		mentions = append(mentions, corefer(misc(b, "Entity")))
	})
	return mentions
}

// setMentions gives a sentence OntoGUM's mentions. A mention that GUM itself lacks may be of any kind.
func setMentions(s *parse.Sentence, mentions []parse.Mention) {
	s.Mentions = mentions
	for _, m := range mentions {
		if tag := &s.Words[s.AnchorOf(m.Span)].Tags[parse.Kind]; *tag == parse.None {
			*tag = "abstract|object|organization|person|place|time|event"
		}
	}
}

// misc returns each word's value for a key of the MISC column.
func misc(b block, key string) []string {
	values := make([]string, len(b.rows))
	for i, cell := range b.column(miscColumn) {
		for field := range strings.SplitSeq(cell, "|") {
			if v, ok := strings.CutPrefix(field, key+"="); ok {
				values[i] = v
			}
		}
	}
	return values
}

// kindTypes gives the type that a proper name has, by the kind of its mention.
var kindTypes = map[string]string{
	"person":       "PER",
	"place":        "LOC",
	"organization": "ORG",
	"event":        "MISC",
	"object":       "MISC",
}

// tagMention tags the anchor of a mention with the mention's kind, and tags any name that the anchor heads.
func tagMention(s *parse.Sentence, m bracketed) {
	head := s.AnchorOf(m.Span)
	tags := &s.Words[head].Tags
	tags[parse.Kind] = m.kind
	if m.kind == "time" && tags[parse.Name] == "" {
		tags[parse.Name] = parse.None
	}
	nameType := kindTypes[m.kind]
	// A plural such as "Americans" is not a person's name.
	peoples := nameType == "PER" && tags[parse.XPOS] != "NNP"
	if nameType != "" && tags[parse.UPOS] == "PROPN" && !peoples {
		tagName(s, m.Span, head, nameType)
	}
}

// tagName tags the head of a name and the head's dependents, unless they have a tag already.
// GUM marks whole noun phrases, so where the name starts is left open.
func tagName(s *parse.Sentence, phrase parse.Span, head int, nameType string) {
	for i := phrase.Start; i < phrase.End; i++ {
		w := &s.Words[i]
		if w.Tags[parse.Name] != "" || i != head && w.Head != head {
			continue
		}
		switch {
		case w.Deprel == "flat" && i != head:
			w.Tags[parse.Name] = "I-" + nameType
		case w.Deprel == "nmod:desc" && i < head:
			// This is a title, as in "President Brandt".
			w.Tags[parse.Name] = parse.None
		case i == head, nameType != "PER" && isCapitalModifier(w):
			w.Tags[parse.Name] = "B-" + nameType + "|I-" + nameType
		}
	}
}

func isCapitalModifier(w *parse.Word) bool {
	first, _ := utf8.DecodeRuneInString(w.Text)
	return (w.Deprel == "compound" || w.Deprel == "amod") && unicode.IsUpper(first)
}

// senses gives the tag of a connective, by the sense of its relation in the Penn Discourse Treebank's scheme.
var senses = map[string]string{
	"Contingency.Cause.Reason":         "reason",
	"Contingency.Cause.Result":         "result",
	"Contingency.Purpose.Arg2-as-goal": "purpose",
	"Temporal.Asynchronous.Succession": "earlier",
	"Temporal.Asynchronous.Precedence": "later",
}

// hedges matches the parts of a sense, such as "+Belief", that mark the cause of a belief or of an utterance.
var hedges = regexp.MustCompile(`\+\w+`)

// tagRelation tags the connective of a relation, which has the form type:sense:words:numbers.
// The numbers count the words from 1, and are a list of ranges such as "4-5,9".
func tagRelation(words []*parse.Word, relation string) {
	fields := strings.Split(relation, ":")
	if len(fields) < 4 {
		return
	}
	relationType, sense, numbers := fields[0], fields[1], fields[3]
	tag := senses[hedges.ReplaceAllString(sense, "")]
	if relationType != "Explicit" || tag == "" {
		return
	}
	for part := range strings.SplitSeq(numbers, ",") {
		first, last := parseRange(part)
		for n := max(first, 1); n <= min(last, len(words)); n++ {
			// A cause implies an order in time, so the cause wins where a word has both senses.
			if old := &words[n-1].Tags[parse.Connective]; *old != "reason" && *old != "result" {
				*old = tag
			}
		}
	}
}

// parseRange reads "4-5" or "9".
func parseRange(text string) (first, last int) {
	from, to, _ := strings.Cut(text, "-")
	first, _ = strconv.Atoi(from)
	last, _ = strconv.Atoi(to)
	return first, max(first, last)
}
