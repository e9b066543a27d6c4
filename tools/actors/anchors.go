package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ensue/internal/entity/actors"
	"ensue/internal/ingest/input"
	"ensue/internal/lang/text"
)

// addAnchors gives the known actors the other names under which Wikipedia's editors link to them.
func (m *miner) addAnchors(path string) error {
	pages := tallies{}
	err := input.EachLine(path, func(n int, line string) error {
		var item struct {
			Text  string
			Links []struct {
				Start, End int
				Page       string
			}
		}
		if err := json.Unmarshal([]byte(line), &item); err != nil {
			return fmt.Errorf(`line %d is not a JSON object with "text" and "links"`, n)
		}
		for _, link := range item.Links {
			pages.vote(item.Text[link.Start:link.End], link.Page)
		}
		return nil
	})
	for _, anchor := range slices.Sorted(maps.Keys(pages)) {
		page := pages[anchor].winner(1)
		words := strings.Fields(page)
		match := m.known.Longest(words)
		a := match.Actor
		known := a.ID != "" && a.ID != a.Country && match.Words == len(words)
		if !known || !m.isNew(anchor) || !respells(anchor, page, a.Sort == actors.Person) {
			continue
		}
		i := slices.IndexFunc(m.entries, func(e actors.Entry) bool { return e.ID == a.ID })
		m.entries[i].Aliases = append(m.entries[i].Aliases, anchor)
	}
	return err
}

// respells reports whether an anchor is another form of a page's name. Editors also link from titles, from common
// nouns and from parts of names, and those are not the actor's alone.
func respells(anchor, page string, person bool) bool {
	words := strings.Fields(anchor)
	if len(words) < 2 || len(nameFrom(words)) < len(words) {
		return false
	}
	own := text.Terms(text.Fold(anchor))
	theirs := text.Terms(text.Fold(page))
	shared := slices.DeleteFunc(slices.Clone(own), func(word string) bool { return !slices.Contains(theirs, word) })
	oneWordDiffers := len(own) == len(theirs) && len(shared) == len(own)-1 && own[0][0] == theirs[0][0]
	return oneWordDiffers || person && len(shared) > 1 && len(shared) == min(len(own), len(theirs))
}
