package main

import (
	"regexp"
	"strings"

	"golang.org/x/text/language"

	"ensue/internal/entity/actors"
	"ensue/internal/ingest/input"
)

// office matches a role in a government with its dates, such as [FRAGOV 950517-070516]. Only people have dates.
var office = regexp.MustCompile(`\[([A-Z]{3})GOV[A-Z]* +[<>0-9]`)

// addOfficeHolders adds the people of the CAMEO dictionary whom the news names beside their country.
func (m *miner) addOfficeHolders(path string) error {
	// name is that of the entry being read, until its first office is found.
	name := ""
	added := map[string]bool{}
	err := input.EachLine(path, func(_ int, line string) error {
		line, _, _ = strings.Cut(line, "#")
		if line != "" && startsWithCapital(line) {
			name, _, _ = strings.Cut(line, "[")
		}
		found := office.FindStringSubmatch(line)
		if found == nil {
			return nil
		}
		key := actors.Key(name)
		name = ""
		written := m.spellings[key]
		// CAMEO has codes of its own too, such as IGO, which are no country's.
		region, unknown := language.ParseRegion(found[1])
		known := unknown == nil && m.places.Place(region.String()) != nil
		if known && !added[key] && m.documents[key] > 1 && m.isPersonOf(written, region.String()) {
			added[key] = true
			m.add(written, region.String(), actors.Person)
		}
		return nil
	})
	m.known = actors.New(m.entries, m.places)
	return err
}

func (m *miner) isPersonOf(name, country string) bool {
	return strings.Contains(name, " ") && !isBody(name) && m.isNew(name) && m.mostlyBeside(name, country)
}
