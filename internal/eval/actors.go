package eval

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ensue/internal/entity/actors"
	"ensue/internal/ingest/input"
	"ensue/schemas"
)

// A LinkedText is a document whose names are linked to the pages of an encyclopedia.
type LinkedText struct {
	schemas.Document
	// Names has the links that start with a capital, and Pages has the page of each.
	Names []schemas.Span
	Pages []string
}

// ReadLinkedTexts reads a file of JSON Lines in which each document has links. It leaves out the links from words in
// small letters, such as "vaccine", and the documents that have no other.
func ReadLinkedTexts(name string) (texts []LinkedText, err error) {
	err = input.EachLine(name, func(n int, line string) error {
		if strings.TrimSpace(line) == "" {
			return nil
		}
		var r struct {
			Text  string
			Links []struct {
				schemas.Span
				Page string
			}
		}
		if err := json.Unmarshal([]byte(line), &r); err != nil || r.Text == "" {
			return fmt.Errorf(`line %d is not a JSON object with "text" and "links"`, n)
		}
		t := LinkedText{Document: schemas.Document{Header: schemas.Header{ID: strconv.Itoa(n)}, Text: r.Text}}
		for _, link := range r.Links {
			if link.Start < 0 || link.End <= link.Start || link.End > len(r.Text) {
				return fmt.Errorf("line %d has a link outside its text; give start and end in bytes", n)
			}
			first, _, _ := strings.Cut(r.Text[link.Start:link.End], " ")
			if actors.Capitalised(first) {
				t.Names = append(t.Names, link.Span)
				t.Pages = append(t.Pages, link.Page)
			}
		}
		if len(t.Names) > 0 {
			texts = append(texts, t)
		}
		return nil
	})
	return texts, err
}

// Actors scores the ids of the linked names of some texts, by how well they group the names that link to one page.
// The baseline groups the names that are equal in small letters. It also stands in for each id that is missing, as
// those of diseases and events are. Actors returns the number of names too.
func Actors(texts []LinkedText, ids [][]string) (figures []Figure, names int) {
	var found, written, gold []string
	identified := 0.0
	for n, t := range texts {
		for i, name := range t.Names {
			lower := "text " + strings.ToLower(t.Text[name.Start:name.End])
			written = append(written, lower)
			gold = append(gold, t.Pages[i])
			if id := ids[n][i]; id != "" {
				found = append(found, id)
				identified++
			} else {
				found = append(found, lower)
			}
		}
	}
	share := []Figure{{Measure: "with_an_id", Value: identified / float64(len(gold))}}
	return slices.Concat(bCubed(Model, found, gold), share, bCubed("same_text", written, gold)), len(gold)
}
