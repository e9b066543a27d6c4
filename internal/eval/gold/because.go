package gold

import (
	"strconv"
	"strings"

	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
)

var functionWords = text.Set("as because for from over since so therefore thus to")

// Because returns the BECAUSE corpus, with its causal connectives. It does not
// mark those of time.
func (d *Dir) Because() []parse.Document {
	var docs []parse.Document
	labels := d.files("because-open", "*/*.ann")
	for i, f := range d.files("because-open", "*/*.txt") {
		if i >= len(labels) {
			break
		}
		r := newRaw(f.name, f.text, 0)
		for _, s := range r.Sentences {
			for j := range s.Words {
				s.Words[j].Tags[parse.Connective] = parse.None + "|earlier|later"
			}
		}
		spans, events := readBrat(labels[i].text)
		for _, e := range events {
			for kind, tag := range map[string]string{"Consequence": "", "Motivation": "", "Purpose": "purpose"} {
				at, ok := spans[e[kind]]
				if !ok {
					continue
				}
				if tag == "" {
					tag = "result"
					if cause, effect := spans[e["Cause"]].Start, spans[e["Effect"]].Start; cause > at.Start && (effect < at.Start || effect > cause) {
						tag = "reason"
					}
				}
				s, span := r.find(at.Start, at.End)
				for j := span.Start; j < span.End; j++ {
					// It also marks verbs and nouns, which GUM does not.
					if s.Words[j].Tags[parse.Connective] = tag; !functionWords[strings.ToLower(s.Words[j].Text)] {
						s.Words[j].Tags[parse.Connective] += "|" + parse.None
					}
				}
			}
		}
		docs = append(docs, r.Document)
	}
	return docs
}

// readBrat returns the first part of each span, and the fields of each event.
func readBrat(content string) (spans map[string]parse.Span, events []map[string]string) {
	spans = map[string]parse.Span{}
	for line := range strings.Lines(content) {
		f := strings.Fields(strings.ReplaceAll(line, ";", " "))
		switch {
		case len(f) >= 4 && line[0] == 'T':
			start, _ := strconv.Atoi(f[2])
			end, _ := strconv.Atoi(f[3])
			spans[f[0]] = parse.Span{Start: start, End: end}
		case len(f) >= 2 && line[0] == 'E':
			e := map[string]string{}
			for _, field := range f[1:] {
				role, span, _ := strings.Cut(field, ":")
				e[role] = span
			}
			events = append(events, e)
		}
	}
	return spans, events
}
