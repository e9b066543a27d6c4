package text

import (
	"regexp"
	"strings"
)

const (
	// A name is a few capitalised words, as of a place, an agency or a reporter.
	name = `\p{Lu}[\pL.'’-]*(?: (?:\p{Lu}[\pL.'’-]*|de|del|la|van|von|bin|al|of|and|&)){0,5}`
	date = `(?:\p{Lu}\pL+\.? \d{1,2}|\d{1,2} \p{Lu}\pL+\.?)(?:,? \d{4})?`
	dash = `\s*(?:--|[–—]|\s-\s)\s*`
	// A place in capitals, or one with a date or an agency, is no part of the story.
	capitals = `\p{Lu}[\p{Lu}.'’-]+(?: \p{Lu}[\p{Lu}.'’-]*){0,3}`
	agency   = ` ?\(` + name + `\)`
	job      = `[\pL ]{0,30}(?:writer|reporter|correspondent|editor)s?`
	label    = `(?i:(?:file )?(?:photo(?:graph)?|picture|image|illustration|graphic|video|caption|credit|source)s?(?: credits?)?)`
)

var (
	// lead matches a dateline, or the label of a caption, at the start of a line.
	lead = regexp.MustCompile(`^(?:(?:By ` + name + ` )?` + capitals + `(?:[,/] ?(?:` + name + `|` + date + `)){0,3}(?:` + agency + `(?:` + dash + `|: )|` + dash + `)` +
		`|` + name + `(?:, ` + name + `)?(?:, ` + date + `(?:` + agency + `)?|` + agency + `)` + dash +
		`|` + agency + dash + `|` + label + `: )`)
	credit = regexp.MustCompile(`^[(\[]?(?:B[Yy]:? ` + name + `(?:(?:,| and| for| in| \|) (?:` + date + `|` + name + `|` + job + `))*$` +
		`|(?i:(?:additional )?(?:reporting|writing|editing|written|edited|compiled)|` + label + `) (?:by|courtesy of) \p{Lu})`)
)

// leadLength is the length of the dateline or label that starts a line, or zero.
func leadLength(line string) int {
	// Most lines have neither, and this is far quicker than the pattern.
	if line = line[:min(len(line), 120)]; !strings.ContainsAny(line, "–—:") && !strings.Contains(line, "- ") && !strings.Contains(line, "--") {
		return 0
	}
	return len(lead.FindString(line))
}

// Credit reports whether a line or a sentence only says who made a report.
func Credit(s string) bool { return len(s) < 300 && credit.MatchString(s) }
