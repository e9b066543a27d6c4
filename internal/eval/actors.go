package eval

import (
	"cmp"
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
//
// An organ of a state has a page of its own, and by design has its state's id. So the last measure leaves out the
// names that were taken for organs, from the baseline too.
func Actors(texts []LinkedText, found [][]actors.Actor) (figures []Figure, names int) {
	var all, noOrgans grouping
	identified := 0.0
	for n, t := range texts {
		for i, name := range t.Names {
			a := found[n][i]
			written := t.Text[name.Start:name.End]
			all.add(a.ID, written, t.Pages[i])
			if a.Sort != actors.Organ {
				noOrgans.add(a.ID, written, t.Pages[i])
			}
			identified += oneIf(a.ID != "")
		}
	}
	figures = all.figures()
	figures = append(figures, Figure{Measure: "with_an_id", Value: identified / float64(len(all.pages))})
	for _, f := range noOrgans.figures() {
		if f.Measure == "f1" && len(noOrgans.pages) > 0 {
			f.Measure = "f1_without_organs"
			figures = append(figures, f)
		}
	}
	return figures, len(all.pages)
}

// A grouping has the label that ensue, the baseline and the editors give each of some names.
type grouping struct{ ids, texts, pages []string }

func (g *grouping) add(id, written, page string) {
	lower := "text " + strings.ToLower(written)
	g.ids = append(g.ids, cmp.Or(id, lower))
	g.texts = append(g.texts, lower)
	g.pages = append(g.pages, page)
}

func (g *grouping) figures() []Figure {
	return slices.Concat(bCubed(Model, g.ids, g.pages), bCubed("same_text", g.texts, g.pages))
}
