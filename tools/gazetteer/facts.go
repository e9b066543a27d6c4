package main

import (
	_ "embed"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"ensue/internal/entity/gazetteer"
)

var (
	//go:embed names.txt
	namesFile string
	//go:embed areas.txt
	areasFile string
)

// eachFact calls f with the fields of each line of a table of facts. Fields that a line leaves off are empty.
func eachFact(file string, width int, f func(fields []string) error) error {
	var all error
	for line := range strings.Lines(file) {
		if strings.HasPrefix(line, "#") || strings.TrimSpace(line) == "" {
			continue
		}
		fields := make([]string, width)
		for i, field := range strings.SplitN(line, "|", width) {
			fields[i] = strings.TrimSpace(field)
		}
		if err := f(fields); err != nil {
			all = errors.Join(all, fmt.Errorf("the facts of %s: %w", fields[0], err))
		}
	}
	return all
}

func (w *world) readNames() error {
	return eachFact(namesFile, 5, func(fields []string) error {
		p, err := w.find(fields[0])
		if err != nil {
			return err
		}
		// A town is listed because news names it, and means it rather than its namesakes.
		const listedMentions = 60
		if p.Level == gazetteer.Town {
			p.mentions += listedMentions
		}
		if name := fields[1]; name != "" {
			// A town that gains "City" leaves its short name to its region, as Gaza City does.
			if gazetteer.Key(name) == gazetteer.Key(p.Name+" City") {
				p.names[0].Form = gazetteer.Bare
			}
			p.Name = name
			p.renamed = true
			p.call(gazetteer.Own, name)
		}
		return p.describe(fields[2], fields[3], fields[4])
	})
}

var levels = map[string]gazetteer.Level{
	"town": gazetteer.Town, "district": gazetteer.District, "feature": gazetteer.Feature,
}

func (w *world) readAreas() error {
	return eachFact(areasFile, 8, func(fields []string) (err error) {
		name := fields[0]
		p := w.feature(name)
		if p == nil {
			p = w.add("feature:"+gazetteer.Slug(name), name, levels[fields[1]], nil)
		}
		p.Name = name
		if fields[2] != "" {
			p.parent, err = w.find(fields[2])
			if err != nil {
				return err
			}
		}
		var weight float64
		if _, err := fmt.Sscan(fields[4], &weight); err != nil {
			return fmt.Errorf("read the weight: %w", err)
		}
		p.standing = math.Pow(10, weight)
		p.members = w.continents[name]
		for code := range strings.FieldsSeq(fields[7]) {
			member, err := w.find(code)
			if err != nil {
				return err
			}
			if member.Level == gazetteer.Country || len(member.towns) > 0 {
				p.members = append(p.members, member)
			}
		}
		return p.describe(fields[5], fields[6], fields[3])
	})
}

// find returns the place that a table of facts refers to.
func (w *world) find(reference string) (*place, error) {
	name, code, isTown := strings.Cut(reference, "@")
	if p := w.byCode[reference]; p != nil {
		return p, nil
	}
	if country := w.byCode[code]; isTown && country != nil {
		key := gazetteer.Key(name)
		for _, town := range country.towns {
			if slices.ContainsFunc(town.names, func(n gazetteer.Name) bool { return gazetteer.Key(n.Text) == key }) {
				return town, nil
			}
		}
	}
	return nil, fmt.Errorf("the sources have no place %s; give its code or its name as GeoNames has it", reference)
}

// describe gives a place the names, the demonyms and the point of a line of facts.
func (p *place) describe(names, demonyms, point string) error {
	for _, name := range split(names, ";") {
		switch {
		case name[0] == ',':
			p.call(gazetteer.Postal, name[1:])
		case name == strings.ToUpper(name):
			p.call(gazetteer.Acronym, name)
		default:
			p.call(gazetteer.Own, name)
		}
	}
	p.callPeople(split(demonyms, ";")...)
	if point == "" {
		return nil
	}
	p.pinned = true
	if _, err := fmt.Sscan(point, &p.Lat, &p.Lon); err != nil {
		return fmt.Errorf("read the latitude and the longitude: %w", err)
	}
	return nil
}
