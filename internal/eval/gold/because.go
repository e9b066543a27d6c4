package gold

import (
	"strconv"
	"strings"

	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
)

// functionWords has the connectives that both BECAUSE and GUM mark.
var functionWords = text.Set("as because for from over since so therefore thus to")

// Because returns the BECAUSE corpus, with its causal connectives. The corpus does not
// mark connectives of time, so any other word may be such a connective.
func (d *Dir) Because() []parse.Document {
	labels := d.files("because-open", "*/*.ann")
	texts := d.files("because-open", "*/*.txt")
	var docs []parse.Document
	for i := range min(len(texts), len(labels)) {
		r := newRaw(texts[i].name, texts[i].text, 0)
		for _, s := range r.Sentences {
			for j := range s.Words {
				s.Words[j].Tags[parse.Connective] = parse.None + "|earlier|later"
			}
		}
		for _, e := range readBrat(labels[i].text) {
			tagCausalEvent(r, e)
		}
		docs = append(docs, r.Document)
	}
	return docs
}

// tagCausalEvent tags the connective of an event, which is the span whose role is the kind of the event.
func tagCausalEvent(r raw, e bratEvent) {
	for _, kind := range []string{"Consequence", "Motivation", "Purpose"} {
		connective, ok := e[kind]
		if !ok {
			continue
		}
		cause, effect := e["Cause"].Start, e["Effect"].Start
		opensCause := cause > connective.Start && (effect < connective.Start || effect > cause)
		switch {
		case kind == "Purpose":
			tagConnective(r, connective, "purpose")
		case opensCause:
			tagConnective(r, connective, "reason")
		default:
			tagConnective(r, connective, "result")
		}
	}
}

func tagConnective(r raw, characters parse.Span, tag string) {
	s, span := r.find(characters.Start, characters.End)
	for i := span.Start; i < span.End; i++ {
		w := &s.Words[i]
		w.Tags[parse.Connective] = tag
		// BECAUSE also marks verbs and nouns, which GUM does not, so either answer is right for those.
		if !functionWords[strings.ToLower(w.Text)] {
			w.Tags[parse.Connective] += "|" + parse.None
		}
	}
}

// A bratEvent has the characters that fill each role of an event.
type bratEvent map[string]parse.Span

// readBrat returns the events in a file of brat's standoff format. Of a span in several parts it keeps the first.
//
// A span is a line like "T1 Motivation 10 17 because", and an event is a line like "E1 Motivation:T1 Cause:T2".
func readBrat(content string) (events []bratEvent) {
	spans := map[string]parse.Span{}
	var eventFields [][]string
	for line := range strings.Lines(content) {
		fields := strings.Fields(strings.ReplaceAll(line, ";", " "))
		switch {
		case len(fields) >= 4 && line[0] == 'T':
			id := fields[0]
			start, _ := strconv.Atoi(fields[2])
			end, _ := strconv.Atoi(fields[3])
			spans[id] = parse.Span{Start: start, End: end}
		case len(fields) >= 2 && line[0] == 'E':
			eventFields = append(eventFields, fields[1:])
		}
	}
	// An event may come before the spans that it names.
	for _, fields := range eventFields {
		e := bratEvent{}
		for _, field := range fields {
			role, id, _ := strings.Cut(field, ":")
			if span, ok := spans[id]; ok {
				e[role] = span
			}
		}
		events = append(events, e)
	}
	return events
}
