package main

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"ensue/internal/entity/actors"
	"ensue/internal/entity/gazetteer"
)

//go:embed facts.txt
var facts string

var sorts = []actors.Sort{actors.Seat, actors.Organ, actors.Body, actors.Group, actors.Firm, actors.Person}

// readFacts returns the actors of facts.txt, whose first lines give its format.
func readFacts(places *gazetteer.Gazetteer) ([]actors.Entry, error) {
	var entries []actors.Entry
	var sort actors.Sort
	// owners has the id of the actor that each name is sure to mean.
	owners := map[string]string{}
	for n, line := range strings.Split(facts, "\n") {
		if line == "" || line[0] == '#' {
			continue
		}
		if line[0] == '[' {
			sort = actors.Sort(strings.Trim(line, "[]"))
			continue
		}
		e := parseFact(line, sort)
		if !slices.Contains(sorts, sort) || e.Country != "" && places.Level(e.Country) != gazetteer.Country {
			return nil, fmt.Errorf("facts.txt:%d: give the actor a known sort, and a country's code or --", n+1)
		}
		for _, name := range append([]string{e.Name}, e.Aliases...) {
			key := actors.Key(name)
			if other := owners[key]; other != "" && other != e.ID {
				return nil, fmt.Errorf("facts.txt:%d: %s is a name of %s too; put ? before both", n+1, name, other)
			}
			if !slices.Contains(e.Shared, name) {
				owners[key] = e.ID
			}
		}
		entries = append(entries, e)
	}
	return entries, nil
}

func parseFact(line string, sort actors.Sort) actors.Entry {
	country, names, _ := strings.Cut(line, " ")
	e := actors.Entry{Actor: actors.Actor{Country: strings.Trim(country, "-"), Sort: sort}}
	for i, marked := range strings.Split(names, " | ") {
		name, shared := strings.CutPrefix(marked, "?")
		if i == 0 {
			e.Name = name
		}
		if shared {
			e.Shared = append(e.Shared, name)
		} else if i > 0 {
			e.Aliases = append(e.Aliases, name)
		}
	}
	switch {
	case sort == actors.Seat || sort == actors.Organ:
		e.ID = e.Country
	case sort == actors.Group && actors.Common(e.Name) && slices.Contains(e.Shared, e.Name):
		e.ID = actors.Slug(e.Name + " " + e.Country)
	default:
		e.ID = actors.Slug(e.Name)
	}
	return e
}
