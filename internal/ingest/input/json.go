package input

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"ensue/internal/lang/text"
)

// mostWrappers is how many lists and objects may be around a document.
const mostWrappers = 4

var (
	jsonFeedVersion = regexp.MustCompile(`"version"\s*:\s*"https?:\\?/\\?/jsonfeed\.org`)
	// wrapperNames has the fields in which APIs put a list of documents.
	wrapperNames = text.Set(`articles data docs documents entries items news posts records response results rows
		stories value`)
)

// json reads JSON Lines, arrays, objects over many lines, and JSON Feed.
func (s stream) json() error {
	line, whole := firstLine(s.in)
	head := buffered(s.in)
	switch {
	case startsBinary(line):
		return errBinary
	case jsonFeedVersion.Match(firstBytes(head, 1024)):
		return s.feed()
	case bytes.HasPrefix(line, []byte("[")):
		return s.jsonValues()
	case whole && opensLongObject(line, head):
		return s.jsonValues()
	}
	return s.jsonLines()
}

// opensLongObject reports whether the first line of a stream starts an object that goes on over more lines.
func opensLongObject(line, head []byte) bool {
	if !bytes.HasPrefix(line, []byte("{")) {
		return false
	}
	unfinished := strings.IndexByte("{[,:", line[len(line)-1]) >= 0
	// If a later line starts a record, the first line is only cut short, and must not cost the lines after it.
	return unfinished && !bytes.Contains(head, []byte("\n{\""))
}

// jsonLines reads one value from each line.
func (s stream) jsonLines() error {
	number := 0
	for {
		data, tooLong, err := readLine(s.in)
		atEOF := errors.Is(err, io.EOF)
		if err != nil && !atEOF {
			return restLost(number+1, err)
		}
		if tooLong {
			number++
			record := Record{Place: linePlace(s.Name, number), Err: tooLarge("the line", mostLineBytes)}
			if err := s.emit(record); err != nil {
				return err
			}
		} else {
			// To readLine, a file whose lines end in \r alone is a single line.
			for line := range bytes.SplitSeq(bytes.TrimRight(data, spaces), []byte("\r")) {
				number++
				if err := s.jsonLine(number, line); err != nil {
					return err
				}
			}
		}
		if atEOF {
			return nil
		}
	}
}

func (s stream) jsonLine(number int, line []byte) error {
	// Files that were joined may each have had a byte-order mark.
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte(byteOrderMark)))
	if len(line) == 0 {
		return nil
	}
	return s.jsonValue(linePlace(s.Name, number), line, 0)
}

// jsonValues reads values that follow each other, in arrays or not, and holds only one at a time.
func (s stream) jsonValues() error {
	in := &rationedReader{source: s.in, what: "a JSON value", most: mostLineBytes}
	values := valueDecoder{in: in, decoder: json.NewDecoder(in), listed: startsWith(s.in, "[")}
	for n := 1; ; n++ {
		raw, err := values.next()
		switch {
		case errors.Is(err, io.EOF) && !values.inList:
			return nil
		case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
			return fmt.Errorf("the JSON is cut short in item %d", n)
		case err != nil:
			return fmt.Errorf("item %d and the rest cannot be read: %w", n, explainJSON(err))
		}
		if n == 1 && !values.listed {
			err = s.jsonValue(linePlace(s.Name, 1), raw, 0)
		} else {
			err = s.jsonValue(itemPlace(s.Name, n), raw, 1)
		}
		if err != nil {
			return err
		}
	}
}

// A valueDecoder gives the values of a stream of JSON. If the stream is made of lists, it gives their items.
type valueDecoder struct {
	in      *rationedReader
	decoder *json.Decoder
	// listed says that the stream starts with a list, so that only lists may follow.
	listed bool
	// inList says that a list has been opened and not yet closed.
	inList bool
}

func (v *valueDecoder) next() (json.RawMessage, error) {
	v.in.renew()
	// Step over the brackets that end one list and start the next.
	for v.listed && (!v.inList || !v.decoder.More()) {
		bracket, err := v.decoder.Token()
		if err != nil {
			return nil, err
		}
		if !v.inList && bracket != json.Delim('[') {
			return nil, errors.New("something other than a list follows the list")
		}
		v.inList = !v.inList
		v.in.renew()
	}
	var raw json.RawMessage
	err := v.decoder.Decode(&raw)
	return raw, err
}

// explainJSON rewords a syntax error for the user. It returns any other error as it is.
func explainJSON(err error) error {
	switch {
	case !errors.As(err, new(*json.SyntaxError)):
		return err
	case strings.Contains(err.Error(), "max depth"):
		return errors.New("the JSON is past the nesting limit of 10000 levels")
	}
	return fmt.Errorf("it is not JSON: %w", err)
}

// jsonValue hands on the record in a value. If the value turns out to be a list, a feed, or an object
// around a list, it hands on the records inside. The depth counts the wrappers around the value.
func (s stream) jsonValue(place string, raw []byte, depth int) error {
	mayUnwrap := depth < mostWrappers
	var list []json.RawMessage
	if mayUnwrap && raw[0] == '[' && json.Unmarshal(raw, &list) == nil {
		for i, item := range list {
			if err := s.jsonValue(itemPlace(place, i+1), item, depth+1); err != nil {
				return err
			}
		}
		return nil
	}
	record, o := s.parseRecord(place, raw)
	record.Place = place
	if bytes.Contains(o["version"], []byte("jsonfeed.org")) {
		return s.goOnAfter(s.feedItems(raw))
	}
	if inner := s.wrapped(record, o); mayUnwrap && inner != nil {
		return s.jsonValue(place, inner, depth+1)
	}
	// Servers tell of their errors in JSON too.
	if depth == 0 && s.expectsJSONFeed() {
		return fmt.Errorf("it is neither a JSON Feed nor a list of documents: %.100q", s.secrets.quote(string(raw)))
	}
	if record.Err != nil {
		record.raw = bytes.Clone(raw)
	}
	return s.emit(record)
}

// expectsJSONFeed reports whether a feed is expected, and neither the user nor the name says JSON Lines.
func (s stream) expectsJSONFeed() bool {
	if !s.Feed || s.Format != "" {
		return false
	}
	e := s.extension()
	return e != ".jsonl" && e != ".ndjson"
}

// wrapped returns the field of an object that has the documents, or nil if the object is no wrapper.
// The record is what the object gave when it was read as a document.
func (o Options) wrapped(record Record, fields object) json.RawMessage {
	// A wrapper may have a description of its list, and so pass for a document with a summary.
	onlySummary := record.Document != nil && !o.hasWholeText(fields)
	if !onlySummary && !errors.Is(record.Err, errNoText) {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if !wrapperNames[nameKey(name)] {
			continue
		}
		value := fields[name]
		content := bytes.TrimLeft(value, "["+spaces)
		hasObjects := bytes.HasPrefix(content, []byte("{"))
		if hasObjects && value[0] == '[' {
			return value
		}
		// A single object or an empty list is enough only if the wrapper itself is no sound document.
		if record.Err != nil && (hasObjects || string(content) == "]") {
			return value
		}
	}
	return nil
}
