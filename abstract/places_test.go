package abstract_test

import (
	"fmt"
	"strings"

	"ensue/schemas"
)

// printPlaces prints "words: place, country" for each name that is on the map.
func printPlaces(d *schemas.Events) string {
	var b strings.Builder
	for _, p := range d.Places {
		for _, s := range d.Sentences {
			if s.Start <= p.Start && p.End <= s.End {
				line := fmt.Sprintf("%s: %s, %s", s.Text[p.Start-s.Start:p.End-s.Start], p.Name, p.Country)
				b.WriteString(strings.TrimSpace(line))
			}
		}
		if p.Demonym {
			b.WriteString(" (demonym)")
		}
		b.WriteString("\n")
	}
	return b.String()
}
