package main

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"ensue/internal/entity/gazetteer"
)

// spelt counts one way in which news writes the name of a place.
func (p *place) spelt(m gazetteer.Mention) {
	if p.spellings == nil {
		p.spellings = map[string]int{}
	}
	p.spellings[strings.TrimSpace(m.Text+" "+m.Designator)]++
}

var (
	provinceOf = regexp.MustCompile(`^Provinc(?:e of|ia de|ia di) (.*)`)
	unaccented = transform.Chain(norm.NFD, runes.Remove(runes.In(unicode.Mn)), norm.NFC)
	strayMarks = strings.NewReplacer("‘", "", "’", "", "ʼ", "", "ʻ", "")
)

// usualName returns the name that a record shows. GeoNames has scholars' spellings, such as "Khān Yūnis", and gives
// many a region the bare name of its town. News has "Khan Yunis" and "Kursk Oblast".
func (p *place) usualName() string {
	country := p.country()
	if p.renamed || country == nil || country == p || p.Level == gazetteer.Feature {
		return p.Name
	}
	name := provinceOf.ReplaceAllString(p.Name, "$1 Province")
	// Towns of the Sahel and the Maghreb are spelt as in French, accents and all.
	if otherScripts[country.ID] && !strings.ContainsAny(name, "éèï") {
		name, _, _ = transform.String(unaccented, strayMarks.Replace(name))
	}
	scholarly := name != p.Name
	bare := p.Level != gazetteer.Town && p.names[0].Form == gazetteer.Bare && !englishPress[country.ID]
	most := 1
	for _, spelling := range slices.Sorted(maps.Keys(p.spellings)) {
		fits := scholarly
		if p.Level != gazetteer.Town {
			fits = (scholarly || bare) && designator.MatchString(spelling)
		}
		if fits && p.spellings[spelling] > most {
			name = spelling
			most = p.spellings[spelling]
		}
	}
	return name
}
