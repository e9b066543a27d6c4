package text

import (
	"regexp"
	"strings"
	"unicode"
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
	makers   = name + `(?:(?:(?:,| and| for| in| via| \|) |/)(?:` + date + `|` + name + `|` + job + `))*`
	task     = `(?i:(?:additional )?(?:reporting|writing|editing|written|edited|compiled)|` + label + `) (?:by|courtesy of) `
)

var (
	// lead matches a dateline, or the label of a caption, at the start of a line.
	lead = regexp.MustCompile(`^(?:(?:By ` + name + ` )?` + capitals + `(?:[,/] ?(?:` + name + `|` + date + `)){0,3}(?:` + agency + `(?:` + dash + `|: )|` + dash + `)` +
		`|` + name + `(?:, ` + name + `)?(?:, ` + date + `(?:` + agency + `)?|` + agency + `)` + dash +
		`|` + agency + dash + `|` + label + `: )`)
	// credit matches a whole byline, or a list such as "(Reporting by A in B; Editing by C)".
	credit = regexp.MustCompile(`^[(\[]?(?:B[Yy]:? ` + makers + `|` + task + makers + `(?:(?:[;,.]| and) ` + task + makers + `)*[.)\]]*)$`)
)

// leadLength is the length of the dateline or label that starts a line, or zero.
func leadLength(line string) int {
	// Most lines have neither, and this is far quicker than the pattern.
	if line = line[:min(len(line), 120)]; !strings.ContainsAny(line, "–—:") && !strings.Contains(line, "- ") && !strings.Contains(line, "--") {
		return 0
	}
	// In "NASA — the space agency — said", the sentence goes on.
	if n := len(lead.FindString(line)); !unicode.IsLower(first(line[n:])) {
		return n
	}
	return 0
}

// Credit reports whether a line or a sentence only says who made a report.
func Credit(s string) bool { return len(s) < 300 && credit.MatchString(s) }
