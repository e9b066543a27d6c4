package input

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"ensue/schemas"
)

// The columns of CoNLL-2012, from 0. From firstRoleColumn on, there is a column for each predicate
// of the sentence. The last column has the coreference.
const (
	wordColumn      = 3
	lemmaColumn     = 6
	senseColumn     = 7
	nameColumn      = 10
	firstRoleColumn = 11
	leastColumns    = firstRoleColumn + 1
)

// A conllWord is the line of one word. Its span is its place in the text that is made of the words.
type conllWord struct {
	schemas.Span
	line  int
	cells []string
}

// A conllDocument is a document that is being read.
type conllDocument struct {
	schemas.Annotation
	text strings.Builder
	// words has the words so far of the sentence that is open.
	words []conllWord
	// entities has the index in Entities of each id in the last column.
	entities map[string]int
	// begun says that the document has a "#begin document" line.
	begun bool
	// err is the first fault of the document.
	err error
	// line is the line of that fault, or the first line of the document if it has no fault.
	line int
}

func newConllDocument(id string, line int) *conllDocument {
	d := &conllDocument{line: line, entities: map[string]int{}}
	d.ID = id
	return d
}

// beginLine captures the name of a document, and the number of its part without leading zeros.
var beginLine = regexp.MustCompile(`^#begin document \(?(.*?)\)?(?:; *part +0*(\d+))?$`)

// conll reads the documents of a CoNLL-2012 file.
func (s stream) conll() error {
	d := newConllDocument(s.Name, 1)
	for n := 1; ; n++ {
		data, _, err := readLine(s.in)
		atEOF := errors.Is(err, io.EOF)
		if err != nil && !atEOF {
			return restLost(n, err)
		}
		line := strings.TrimSpace(strings.TrimPrefix(string(data), byteOrderMark))
		if strings.Contains(line, "\r") {
			return fmt.Errorf("line %d has a carriage return inside it; end the lines with LF or CRLF", n)
		}
		if line == "" {
			d.endSentence()
		} else if line[0] != '#' && d.err == nil {
			d.addWord(n, strings.Fields(line))
		}
		begin := beginLine.FindStringSubmatch(line)
		endsDocument := begin != nil || strings.HasPrefix(line, "#end document") || atEOF
		if !endsDocument {
			continue
		}

		d.endSentence()
		if !d.isBlank() {
			if err := s.emit(d.record(s.Name)); err != nil {
				return err
			}
		}
		if atEOF {
			return nil
		}
		d = newConllDocument(linePlace(s.Name, n), n)
		if begin != nil {
			d.begin(begin[1], begin[2])
		}
	}
}

// begin names a document after its "#begin document" line. A part after the first has its number in its id.
func (d *conllDocument) begin(name, part string) {
	d.begun = true
	d.ID = cmp.Or(name, d.ID)
	if part != "" && part != "0" {
		d.ID += "#" + part
	}
}

// isBlank reports whether there was nothing but the gap between two documents.
func (d *conllDocument) isBlank() bool { return !d.begun && d.Sentences == nil && d.err == nil }

func (d *conllDocument) record(file string) Record {
	d.Text = d.text.String()
	if d.Text == "" {
		d.fail(d.line, "the document has no words")
	}
	err := d.err
	if err == nil {
		err = d.Document.Validate()
	}
	return Record{Place: linePlace(file, d.line), Annotation: &d.Annotation, Err: err}
}

// fail notes a fault at a line, unless the document has a fault already.
func (d *conllDocument) fail(line int, format string, args ...any) {
	if d.err == nil {
		d.line = line
		d.err = fmt.Errorf(format, args...)
	}
}

// treebankEscapes has the punctuation that the Treebank's spellings stand for.
var treebankEscapes = map[string]string{
	"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}",
	"``": `"`, "''": `"`, "/.": ".", "/?": "?", "/-": "-",
}

func (d *conllDocument) addWord(line int, cells []string) {
	if err := d.checkWord(cells); err != nil {
		d.fail(line, "%w", err)
		return
	}
	if len(d.words) > 0 {
		d.text.WriteByte(' ')
	}
	word := conllWord{line: line, cells: cells}
	word.Start = d.text.Len()
	d.text.WriteString(cmp.Or(treebankEscapes[cells[wordColumn]], cells[wordColumn]))
	word.End = d.text.Len()
	d.words = append(d.words, word)
}

func (d *conllDocument) checkWord(cells []string) error {
	switch {
	case len(cells) < leastColumns:
		return fmt.Errorf("the line has %d columns, and CoNLL-2012 has at least %d", len(cells), leastColumns)
	case len(d.words) > 0 && len(cells) != len(d.words[0].cells):
		return fmt.Errorf("the line has %d columns, and the first of its sentence has %d",
			len(cells), len(d.words[0].cells))
	case cells[wordColumn] == "[WORD]":
		return errors.New("the file is a skeleton, with no words; give the _conll file that is made from it")
	case d.text.Len() > schemas.MaxText:
		return fmt.Errorf("the text has more than %d bytes; split it into several documents", schemas.MaxText)
	}
	return nil
}

// nameTypes has ensue's type for each type of name in CoNLL. Numbers and dates are not names, and have no entry.
var nameTypes = map[string]string{
	"PERSON": "PER", "PER": "PER",
	"GPE": "LOC", "LOC": "LOC", "FAC": "LOC",
	"ORG":  "ORG",
	"NORP": "MISC", "PRODUCT": "MISC", "EVENT": "MISC", "WORK_OF_ART": "MISC",
	"LAW": "MISC", "LANGUAGE": "MISC", "MISC": "MISC",
}

// endSentence adds the open sentence to the annotation, with its names, predicates and mentions.
func (d *conllDocument) endSentence() {
	defer func() { d.words = nil }()
	if len(d.words) == 0 || d.err != nil {
		return
	}
	d.text.WriteByte('\n')
	first, last := d.words[0], d.words[len(d.words)-1]
	sentence := schemas.Sentence{Span: schemas.Span{Start: first.Start, End: last.End}}
	for _, word := range d.words {
		sentence.Tokens = append(sentence.Tokens, schemas.Token{Span: word.Span})
	}
	d.Sentences = append(d.Sentences, sentence)
	d.eachSpan(nameColumn, func(label string, span schemas.Span) {
		if t := nameTypes[label]; t != "" {
			d.Names = append(d.Names, schemas.Name{Span: span, Type: t})
		}
	})
	for column := firstRoleColumn; column < len(first.cells)-1; column++ {
		d.addPredicate(column)
	}
	d.addMentions()
}

// spanCell captures the label that a cell opens, and the bracket with which it closes a span.
var spanCell = regexp.MustCompile(`^(?:\(([^()*]+)|-$)?\*?(\))?$`)

// eachSpan calls f with each span of a column in which "(LABEL*" opens a span and "*)" closes it.
func (d *conllDocument) eachSpan(column int, f func(label string, span schemas.Span)) {
	// The span that is open has this label, and starts at this word.
	var label string
	var start conllWord
	for _, word := range d.words {
		cell := word.cells[column]
		match := spanCell.FindStringSubmatch(cell)
		if match == nil {
			d.fail(word.line, "column %d has %.40q; write (LABEL*, *, *) or (LABEL*)", column+1, cell)
			return
		}
		opened := match[1]
		closes := match[2] != ""
		switch {
		case opened != "" && label != "":
			d.fail(start.line, "the span %.40q in column %d is still open when another starts, on line %d",
				label, column+1, word.line)
		case opened != "":
			label = opened
			start = word
		case closes && label == "":
			d.fail(word.line, "column %d closes a span that is not open", column+1)
		}
		if closes {
			f(label, schemas.Span{Start: start.Start, End: word.End})
			label = ""
		}
	}
	if label != "" {
		d.fail(start.line, "the span %.40q in column %d is not closed in its sentence", label, column+1)
	}
}

// addPredicate reads the predicate and the arguments in one column.
func (d *conllDocument) addPredicate(column int) {
	p := schemas.Predicate{Arguments: []schemas.Argument{}}
	d.eachSpan(column, func(role string, span schemas.Span) {
		if role == "V" {
			d.placePredicate(&p, span)
			return
		}
		p.Arguments = append(p.Arguments, schemas.Argument{Role: role, Mention: schemas.Mention{Span: span}})
	})
	if p.End == 0 {
		d.fail(d.words[0].line, "column %d of this sentence has no (V*) to mark its predicate", column+1)
	}
	d.Predicates = append(d.Predicates, p)
}

// placePredicate gives a predicate its word and its roleset. The span of a verb may take in a particle,
// so the predicate is the first word in it that has a sense, or the first word of all if none has a sense.
func (d *conllDocument) placePredicate(p *schemas.Predicate, verb schemas.Span) {
	for _, word := range d.words {
		if p.Roleset != "" {
			return
		}
		if word.Start < verb.Start || word.End > verb.End {
			continue
		}
		if sense := word.cells[senseColumn]; sense != "-" {
			padding := strings.Repeat("0", max(0, 2-len(sense)))
			p.Roleset = word.cells[lemmaColumn] + "." + padding + sense
			p.Span = word.Span
		} else if p.End == 0 {
			p.Span = word.Span
		}
	}
}

// mentionMark captures an opening bracket, the id of an entity, and a closing bracket.
var mentionMark = regexp.MustCompile(`^(\()?(\d+)(\))?$`)

// parseMentionMark reads "(7", "7)" or "(7)". Anything else neither opens nor closes a mention.
func parseMentionMark(mark string) (entity string, opens, closes bool) {
	match := mentionMark.FindStringSubmatch(mark)
	if match == nil {
		return "", false, false
	}
	return match[2], match[1] != "", match[3] != ""
}

// addMentions reads the last column, in which "(7" opens a mention of entity 7 and "7)" closes it.
func (d *conllDocument) addMentions() {
	type openMention struct {
		entity string
		start  conllWord
	}
	// The mention that was opened last comes first.
	var open []openMention
	for _, word := range d.words {
		cell := word.cells[len(word.cells)-1]
		if cell == "-" || cell == "_" {
			continue
		}
		for mark := range strings.SplitSeq(cell, "|") {
			entity, opens, closes := parseMentionMark(mark)
			if !opens && !closes {
				d.fail(word.line, "the last column has %.40q; write -, (7, 7) or (7), with | between two", cell)
				return
			}
			if opens {
				open = slices.Insert(open, 0, openMention{entity: entity, start: word})
			}
			if !closes {
				continue
			}
			i := slices.IndexFunc(open, func(m openMention) bool { return m.entity == entity })
			if i < 0 {
				d.fail(word.line, "a mention of entity %s is closed, but none is open", entity)
				return
			}
			d.addMention(entity, schemas.Span{Start: open[i].start.Start, End: word.End})
			open = slices.Delete(open, i, i+1)
		}
	}
	if len(open) > 0 {
		d.fail(open[0].start.line, "a mention of entity %s is not closed in its sentence", open[0].entity)
	}
}

func (d *conllDocument) addMention(entity string, span schemas.Span) {
	index, known := d.entities[entity]
	if !known {
		index = len(d.Entities)
		d.entities[entity] = index
		d.Entities = append(d.Entities, schemas.Entity{})
	}
	d.Entities[index].Mentions = append(d.Entities[index].Mentions, schemas.Mention{Span: span})
}
