package gold

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"ensue/internal/ingest/input"
	"ensue/schemas"
)

// A Threaded is a document with its true story and situation.
type Threaded struct {
	// Document has no text if the file has only labels.
	Document *schemas.Document
	// Story is empty if nobody has said which story the document is in.
	Story string
	// Situation is empty if the file has no situations.
	Situation string
	// Events is for the caller to fill in.
	Events *schemas.Events
}

// A threadLine has either the labels, or the headings of Current Events, outermost first.
type threadLine struct {
	ID                     json.RawMessage
	Title, Text, Published string
	Story                  json.RawMessage `json:"gold_story"`
	Situation              json.RawMessage `json:"gold_situation"`
	Topics                 [][]string      `json:"topics"`
}

// Threads reads a file of JSON Lines in which each document has its true story. If topics is set, it has the first and
// the last topic to keep. A document's topic is the number that the label of its story starts with, or zero.
// Topics are how ECB+ is split, so a document that has a situation is always kept.
func Threads(file string, topics *[2]int) (docs []Threaded, err error) {
	err = input.EachLine(file, func(n int, line string) error {
		if strings.TrimSpace(line) == "" {
			return nil
		}
		var l threadLine
		if err := json.Unmarshal([]byte(line), &l); err != nil || l.Story == nil && l.Topics == nil {
			return fmt.Errorf(`line %d is not a JSON object with "gold_story" or "topics"`, n)
		}
		d := l.threaded(n)
		topic := 0
		_, _ = fmt.Sscanf(d.Story, "%d", &topic)
		isFiltered := topics != nil && l.Situation == nil && l.Topics == nil
		if !isFiltered || topics[0] <= topic && topic <= topics[1] {
			docs = append(docs, d)
		}
		return nil
	})
	return docs, err
}

// threaded returns the document of the nth line.
func (l *threadLine) threaded(n int) Threaded {
	header := schemas.Header{ID: cmp.Or(label(l.ID), strconv.Itoa(n))}
	d := Threaded{
		Document:  &schemas.Document{Header: header, Title: l.Title, Text: l.Text, Published: l.Published},
		Story:     label(l.Story),
		Situation: label(l.Situation),
	}
	for _, pages := range l.Topics {
		if len(pages) > 0 {
			d.Story = pages[0]
			d.Situation = cmp.Or(d.Situation, pages[0])
		}
	}
	return d
}

// label returns a JSON string or number as text, without any space around it. Null is no label.
func label(value json.RawMessage) string {
	var text string
	if json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return strings.TrimSpace(text)
}
