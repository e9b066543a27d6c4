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

// The columns of CoNLL-2012. After the names there is one for each predicate, and then coreference.
const (
	wordColumn  = 3
	lemmaColumn = 6
	senseColumn = 7
	nameColumn  = 10
	roleColumn  = 11
)

// A row is the cells of one word.
type row struct {
	line  int
	cells []string
	schemas.Span
}

// A conll is a document being read. It keeps its first fault, and the line of that.
type conll struct {
	schemas.Annotation
	text     strings.Builder
	rows     []row
	entities map[string]int
	begun    bool
	line     int
	err      error
}

var beginning = regexp.MustCompile(`^#begin document \(?(.*?)\)?(?:; *part +0*(\d+))?$`)

// conll reads the documents of a CoNLL-2012 file. A part after the first has its number in its id.
func (s stream) conll() error {
	name := s.Name
	d := &conll{line: 1}
	d.ID = name
	for n := 1; ; n++ {
		data, _, err := readLine(s.in)
		if err != nil && !errors.Is(err, io.EOF) {
			return restLost(n, err)
		}
		line := strings.TrimSpace(strings.TrimPrefix(string(data), "\ufeff"))
		if strings.Contains(line, "\r") {
			return fmt.Errorf("line %d has a carriage return inside it; end the lines with LF or CRLF", n)
		}
		if line != "" && line[0] != '#' && d.err == nil {
			d.add(n, strings.Fields(line))
		}
		begins := beginning.FindStringSubmatch(line)
		ends := begins != nil || strings.HasPrefix(line, "#end document") || err != nil
		if line == "" || ends {
			d.endSentence()
		}
		if ends {
			if d.begun || d.Sentences != nil || d.err != nil {
				if err := s.emit(d.record(name)); err != nil {
					return err
				}
			}
			d = &conll{line: n, begun: begins != nil}
			d.ID = fmt.Sprintf("%s:%d", name, n)
		}
		if begins != nil {
			if d.ID = cmp.Or(begins[1], d.ID); begins[2] != "" && begins[2] != "0" {
				d.ID += "#" + begins[2]
			}
		}
		if err != nil {
			return nil
		}
	}
}

func (d *conll) record(name string) Record {
	if d.Text = d.text.String(); d.Text == "" {
		d.fail(row{line: d.line}, "the document has no words")
	}
	return Record{Place: fmt.Sprintf("%s:%d", name, d.line), Annotation: &d.Annotation, Err: cmp.Or(d.err, d.Document.Validate())}
}

func (d *conll) fail(r row, format string, args ...any) {
	if d.err == nil {
		d.line, d.err = r.line, fmt.Errorf(format, args...)
	}
}

var escapes = map[string]string{
	"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}", "``": `"`, "''": `"`, "/.": ".", "/?": "?", "/-": "-",
}

func (d *conll) add(line int, cells []string) {
	r := row{line: line, cells: cells}
	switch {
	case len(cells) <= roleColumn:
		d.fail(r, "the line has %d columns, and CoNLL-2012 has at least %d", len(cells), roleColumn+1)
	case len(d.rows) > 0 && len(cells) != len(d.rows[0].cells):
		d.fail(r, "the line has %d columns, and the first of its sentence has %d", len(cells), len(d.rows[0].cells))
	case cells[wordColumn] == "[WORD]":
		d.fail(r, "the file is a skeleton, with no words; give the _conll file that is made from it")
	case d.text.Len() > schemas.MaxText:
		d.fail(r, "the text has more than %d bytes; split it into several documents", schemas.MaxText)
	default:
		if len(d.rows) > 0 {
			d.text.WriteByte(' ')
		}
		r.Start = d.text.Len()
		d.text.WriteString(cmp.Or(escapes[cells[wordColumn]], cells[wordColumn]))
		r.End = d.text.Len()
		d.rows = append(d.rows, r)
	}
}

// Numbers and dates are not names, and have no entry.
var nameTypes = map[string]string{
	"PERSON": "PER", "PER": "PER", "GPE": "LOC", "LOC": "LOC", "FAC": "LOC", "ORG": "ORG",
	"NORP": "MISC", "PRODUCT": "MISC", "EVENT": "MISC", "WORK_OF_ART": "MISC", "LAW": "MISC", "LANGUAGE": "MISC", "MISC": "MISC",
}

func (d *conll) endSentence() {
	defer func() { d.rows = nil }()
	if len(d.rows) == 0 || d.err != nil {
		return
	}
	d.text.WriteByte('\n')
	s := schemas.Sentence{Span: schemas.Span{Start: d.rows[0].Start, End: d.rows[len(d.rows)-1].End}}
	for _, r := range d.rows {
		s.Tokens = append(s.Tokens, schemas.Token{Span: r.Span})
	}
	d.Sentences = append(d.Sentences, s)
	d.spans(nameColumn, func(label string, span schemas.Span) {
		if t := nameTypes[label]; t != "" {
			d.Names = append(d.Names, schemas.Name{Span: span, Type: t})
		}
	})
	for column := roleColumn; column < len(d.rows[0].cells)-1; column++ {
		d.predicate(column)
	}
	d.mentions()
}

var cell = regexp.MustCompile(`^(?:\(([^()*]+)|-$)?\*?(\))?$`)

// spans calls f with each span of a column that has "(LABEL*", "*" and "*)".
func (d *conll) spans(column int, f func(label string, span schemas.Span)) {
	var open row
	label := ""
	for _, r := range d.rows {
		m := cell.FindStringSubmatch(r.cells[column])
		switch {
		case m == nil:
			d.fail(r, "column %d has %.40q; write (LABEL*, *, *) or (LABEL*)", column+1, r.cells[column])
			return
		case m[1] != "" && label != "":
			d.fail(open, "the span %.40q in column %d is still open when another starts, on line %d", label, column+1, r.line)
		case m[1] != "":
			open, label = r, m[1]
		case m[2] != "" && label == "":
			d.fail(r, "column %d closes a span that is not open", column+1)
		}
		if m[2] != "" {
			f(label, schemas.Span{Start: open.Start, End: r.End})
			label = ""
		}
	}
	if label != "" {
		d.fail(open, "the span %.40q in column %d is not closed in its sentence", label, column+1)
	}
}

func (d *conll) predicate(column int) {
	p := schemas.Predicate{Arguments: []schemas.Argument{}}
	d.spans(column, func(role string, span schemas.Span) {
		if role != "V" {
			p.Arguments = append(p.Arguments, schemas.Argument{Role: role, Mention: schemas.Mention{Span: span}})
			return
		}
		// The span may take in a particle, so the predicate is its word with a sense.
		for _, r := range d.rows {
			if sense := r.cells[senseColumn]; span.Start <= r.Start && r.End <= span.End && p.Roleset == "" {
				if sense != "-" {
					p.Span, p.Roleset = r.Span, r.cells[lemmaColumn]+"."+strings.Repeat("0", max(0, 2-len(sense)))+sense
				} else if p.End == 0 {
					p.Span = r.Span
				}
			}
		}
	})
	if p.End == 0 {
		d.fail(d.rows[0], "column %d of this sentence has no (V*) to mark its predicate", column+1)
	}
	d.Predicates = append(d.Predicates, p)
}

var mention = regexp.MustCompile(`^(\()?(\d+)(\))?$`)

// mentions reads the last column, in which "(7" opens a mention and "7)" closes it.
func (d *conll) mentions() {
	type opened struct {
		row
		id string
	}
	var open []opened
	for _, r := range d.rows {
		last := r.cells[len(r.cells)-1]
		if last == "-" || last == "_" {
			continue
		}
		for part := range strings.SplitSeq(last, "|") {
			m := mention.FindStringSubmatch(part)
			if m == nil || m[1]+m[3] == "" {
				d.fail(r, "the last column has %.40q; write -, (7, 7) or (7), with | between two", last)
				return
			}
			if m[1] != "" {
				open = slices.Insert(open, 0, opened{r, m[2]})
			}
			if m[3] == "" {
				continue
			}
			i := slices.IndexFunc(open, func(o opened) bool { return o.id == m[2] })
			if i < 0 {
				d.fail(r, "a mention of entity %s is closed, but none is open", m[2])
				return
			}
			e := d.entity(m[2])
			e.Mentions = append(e.Mentions, schemas.Mention{Span: schemas.Span{Start: open[i].Start, End: r.End}})
			open = slices.Delete(open, i, i+1)
		}
	}
	if len(open) > 0 {
		d.fail(open[0].row, "a mention of entity %s is not closed in its sentence", open[0].id)
	}
}

func (d *conll) entity(id string) *schemas.Entity {
	if _, ok := d.entities[id]; !ok {
		if d.entities == nil {
			d.entities = map[string]int{}
		}
		d.entities[id], d.Entities = len(d.Entities), append(d.Entities, schemas.Entity{})
	}
	return &d.Entities[d.entities[id]]
}
