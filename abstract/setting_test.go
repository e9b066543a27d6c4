package abstract_test

import (
	"fmt"
	"strings"

	"ensue/schemas"
)

// printTimes prints "word from to" for each event that has a time, and one day only once.
func printTimes(d *schemas.Events) string {
	var b strings.Builder
	for _, e := range d.Events {
		switch {
		case e.Time == nil:
		case e.Time.From == e.Time.To:
			fmt.Fprintln(&b, e.Word, e.Time.From)
		default:
			fmt.Fprintln(&b, e.Word, e.Time.From, e.Time.To)
		}
	}
	return b.String()
}

// printTolls prints "word: 2 killed 5 injured" for each event that has a toll.
func printTolls(d *schemas.Events) string {
	var b strings.Builder
	for _, e := range d.Events {
		toll := ""
		if e.Killed != nil {
			toll += fmt.Sprintf(" %d killed", *e.Killed)
		}
		if e.Injured != nil {
			toll += fmt.Sprintf(" %d injured", *e.Injured)
		}
		if toll != "" {
			fmt.Fprintf(&b, "%s:%s\n", e.Word, toll)
		}
	}
	return b.String()
}

// printSources prints "word: source" for each event that has a source.
func printSources(d *schemas.Events) string {
	var b strings.Builder
	for _, e := range d.Events {
		if e.Source != "" {
			fmt.Fprintf(&b, "%s: %s\n", e.Word, e.Source)
		}
	}
	return b.String()
}
