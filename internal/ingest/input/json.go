package input

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"ensue/internal/lang/text"
)

// maxLine has room for the events of the longest document.
const maxLine = 64 << 20

var (
	jsonFeed = regexp.MustCompile(`"version"\s*:\s*"https?:\\?/\\?/jsonfeed\.org`)
	// wrappers are the fields in which APIs put a list of documents.
	wrappers = text.Set("articles data docs documents entries items news posts records response results rows stories value")
)

// json reads JSON Lines, arrays, objects over many lines, and JSON Feed.
func (s stream) json() error {
	line, whole := firstLine(s.in)
	head, _ := s.in.Peek(s.in.Buffered())
	switch {
	case bytes.IndexByte(line[:min(len(line), 4)], 0) >= 0:
		return errBinary
	case jsonFeed.Match(head[:min(len(head), 1024)]):
		return s.feed()
	case len(line) == 0:
		return s.lines()
	// A first line that is only cut short must not cost the lines after it.
	case line[0] == '[' || whole && line[0] == '{' && strings.IndexByte("{[,:", line[len(line)-1]) >= 0 && !bytes.Contains(head, []byte("\n{\"")):
		return s.values()
	}
	return s.lines()
}

func (s stream) lines() error {
	for n := 1; ; n++ {
		line, long, err := readLine(s.in)
		if err != nil && !errors.Is(err, io.EOF) {
			return restLost(n, err)
		}
		var stop error
		if long {
			line, stop = nil, s.emit(Record{Place: fmt.Sprintf("%s:%d", s.Name, n), Err: tooLarge("the line", maxLine)})
		}
		// A file whose lines end in \r alone comes as one.
		for rest := bytes.TrimRight(line, spaces); len(rest) > 0 && stop == nil; n += min(len(rest), 1) {
			line, rest, _ = bytes.Cut(rest, []byte("\r"))
			// Files that were joined may each have had a byte-order mark.
			if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(line) > 0 {
				stop = s.value(fmt.Sprintf("%s:%d", s.Name, n), line, 0)
			}
		}
		if stop != nil || err != nil {
			return stop
		}
	}
}

func restLost(line int, err error) error {
	if err == nil || errors.As(err, new(halt)) {
		return err
	}
	return fmt.Errorf("line %d and the rest cannot be read: %w", line, err)
}

// readLine reads a whole line, but keeps no more than about maxLine of it.
func readLine(in *bufio.Reader) (line []byte, long bool, err error) {
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var part []byte
		if part, err = in.ReadSlice('\n'); len(line) <= maxLine {
			line = append(line, part...)
		}
	}
	return line, len(line) > maxLine, err
}

// values reads objects that follow each other, in arrays or not, one at a time.
func (s stream) values() error {
	in, renew := rationed(s.in, "a JSON value", maxLine)
	d, listed := json.NewDecoder(in), startsWith(s.in, "[")
	for n, inside := 1, false; ; {
		var raw json.RawMessage
		var err error
		if renew(); listed && (!inside || !d.More()) {
			var t json.Token
			if t, err = d.Token(); err == nil && !inside && t != json.Delim('[') {
				err = errors.New("something other than a list follows the list")
			}
			inside = inside != (err == nil)
		} else {
			err = d.Decode(&raw)
		}
		switch {
		case errors.Is(err, io.EOF) && !inside:
			return nil
		case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
			return fmt.Errorf("the JSON is cut short in item %d", n)
		case err != nil:
			return fmt.Errorf("item %d and the rest cannot be read: %w", n, notJSON(err))
		case raw != nil:
			place, depth := fmt.Sprintf("%s, item %d", s.Name, n), 1
			if !listed && n == 1 {
				place, depth = s.Name+":1", 0
			}
			if err := s.value(place, raw, depth); err != nil {
				return err
			}
			n++
		}
	}
}

func notJSON(err error) error {
	switch {
	case !errors.As(err, new(*json.SyntaxError)):
		return err
	case strings.Contains(err.Error(), "max depth"):
		return errors.New("the JSON is past the nesting limit of 10000 levels")
	}
	return fmt.Errorf("it is not JSON: %w", err)
}

type object map[string]json.RawMessage

// value hands on a record, or those of the feed or the list that it turns out to be.
func (s stream) value(place string, raw []byte, depth int) error {
	const mostWrappers = 4
	var list []json.RawMessage
	if raw[0] == '[' && depth < mostWrappers && json.Unmarshal(raw, &list) == nil {
		for i, item := range list {
			if err := s.value(fmt.Sprintf("%s, item %d", place, i+1), item, depth+1); err != nil {
				return err
			}
		}
		return nil
	}
	r, o := s.parse(place, raw)
	if bytes.Contains(o["version"], []byte("jsonfeed.org")) {
		return s.goOnAfter(s.items(raw))
	}
	// A list may have a description, which is no text.
	if errors.Is(r.Err, errNoText) || r.Document != nil && !s.hasBody(o) {
		for _, name := range slices.Sorted(maps.Keys(o)) {
			inner := bytes.TrimLeft(o[name], "["+spaces)
			if wrappers[key(name)] && depth < mostWrappers && (bytes.HasPrefix(inner, []byte("{")) || r.Err != nil && string(inner) == "]") && (r.Err != nil || o[name][0] == '[') {
				return s.value(place, o[name], depth+1)
			}
		}
	}
	// Servers tell of their errors in JSON too.
	if e := s.extension(); s.Feed && depth == 0 && s.Format == "" && e != ".jsonl" && e != ".ndjson" {
		return fmt.Errorf("it is neither a JSON Feed nor a list of documents: %.100q", raw)
	}
	return s.emit(r)
}

func (o Options) hasBody(in object) bool {
	for name := range in {
		if m, ok := o.meaning(name); ok && m.role == textRole && m.rank < meanings["description"].rank {
			return true
		}
	}
	return o.TextField != ""
}

// parse reads one record. It returns the fields of a document too.
func (r *reading) parse(place string, raw []byte) (record Record, o object) {
	defer func() { record.Place = place }()
	if record, ok := ownEvents(raw); ok {
		return record, nil
	}
	var wrong *json.UnmarshalTypeError
	switch err := json.Unmarshal(raw, &o); {
	case errors.As(err, &wrong):
		return Record{Err: fmt.Errorf(`it is a JSON %s; write an object with "id" and "text"`, wrong.Value)}, nil
	case err != nil:
		return Record{Err: notJSON(err)}, nil
	case !utf8.Valid(raw):
		return Record{Err: errNotUTF8}, o
	}
	fields, err := r.fieldsIn(o)
	if err != nil {
		return Record{Err: err}, o
	}
	if o["events"] != nil && !slices.ContainsFunc(fields, func(f field) bool { return f.role == textRole }) {
		if o.hasSentences() {
			return parseEvents(raw), nil
		}
		about, err := r.document(place, append(fields, field{name: "text", meaning: meanings["text"]}))
		if err != nil {
			return Record{Err: err}, nil
		}
		return parseBare(o["events"], about), nil
	}
	d, err := r.document(place, fields)
	if err != nil {
		return Record{Err: err}, o
	}
	if err = check(d); err == nil && hasTokens(o["sentences"]) {
		return parseAnnotation(raw, d), nil
	}
	return Record{Document: d, Err: err}, o
}

func (o Options) fieldsIn(in object) (fields []field, err error) {
	for _, path := range o.named() {
		if !strings.Contains(path, ".") || in[path] != nil {
			continue
		}
		at, value := in, json.RawMessage(nil)
		for step := range strings.SplitSeq(path, ".") {
			value = nil
			for name, v := range at {
				if strings.EqualFold(name, step) {
					value = v
				}
			}
			at = nil
			// What is not an object has no fields, and leaves the value empty.
			_ = json.Unmarshal(value, &at)
		}
		if value != nil {
			in[path] = value
		}
	}
	for _, name := range slices.Sorted(maps.Keys(in)) {
		m, ok := o.meaning(name)
		if !ok || string(in[name]) == "null" {
			continue
		}
		value, kind := scalar(in[name])
		switch fits := kind == "string" || kind == "number" && m.role != textRole || kind == "bool" && m.role == deletedRole || kind == "list" && m.role == textRole; {
		case fits:
			fields = append(fields, field{m, name, value})
		case m.rank == 0:
			err := fmt.Errorf("%q cannot be a JSON %s", name, cmp.Or(kind, "object or mixed list"))
			if flags[m.role] != "" {
				err = fmt.Errorf("%w; name another field with %s, or one inside it as in a.b", err, flags[m.role])
			}
			return nil, err
		}
	}
	return fields, nil
}

// scalar returns a value as text. A list of strings is one of paragraphs.
func scalar(raw json.RawMessage) (value, kind string) {
	var paragraphs []string
	switch c := raw[0]; {
	case c == '"' && json.Unmarshal(raw, &value) == nil:
		return value, "string"
	case c == '[' && json.Unmarshal(raw, &paragraphs) == nil:
		return strings.Join(paragraphs, "\n\n"), "list"
	case c == 't' || c == 'f':
		return string(raw), "bool"
	case c == '-' || '0' <= c && c <= '9':
		return string(raw), "number"
	}
	return "", ""
}
