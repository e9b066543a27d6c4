package text

import (
	"regexp"
	"strings"
)

// The apparatus of a report is its datelines, caption labels and credits, which are no part of the story.
// These patterns are its parts.
const (
	// A name is a few capitalised words, such as a place, an agency or a reporter.
	name     = `\p{Lu}[\pL.'’-]*(?: (?:\p{Lu}[\pL.'’-]*|de|del|la|van|von|bin|al|of|and|&)){0,5}`
	date     = `(?:\p{Lu}\pL+\.? \d{1,2}|\d{1,2} \p{Lu}\pL+\.?)(?:,? \d{4})?`
	dash     = `\s*(?:--|[–—]|\s-\s)\s*`
	capitals = `\p{Lu}[\p{Lu}.'’-]+(?: \p{Lu}[\p{Lu}.'’-]*){0,3}`
	agency   = ` ?\(` + name + `\)`
	job      = `[\pL ]{0,30}(?:writer|reporter|correspondent|editor)s?`
	medium   = `(?:photo(?:graph)?|picture|image|illustration|graphic|video|caption|credit|source)`
	label    = `(?i:(?:file )?` + medium + `s?(?: credits?)?)`
	makers   = name + `(?:(?:(?:,| and| for| in| via| \|) |/)(?:` + date + `|` + name + `|` + job + `))*`
	work     = `(?:additional )?(?:reporting|writing|editing|written|edited|compiled)`
	task     = `(?i:` + work + `|` + label + `) (?:by|courtesy of) `
)

// A place opens a dateline only if it is in capitals, or if a date or an agency follows it.
const (
	// capitalDateline matches "PORT KALDA, Tessaly, March 3 — ".
	capitalDateline = `(?:By ` + name + ` )?` + capitals + `(?:[,/] ?(?:` + name + `|` + date + `)){0,3}` +
		`(?:` + agency + `(?:` + dash + `|: )|` + dash + `)`
	// plainDateline matches "Dunmere, 3 Jan. (CW) -- ".
	plainDateline = name + `(?:, ` + name + `)?(?:, ` + date + `(?:` + agency + `)?|` + agency + `)` + dash
	// agencyDateline matches "(Corin Wire) - ".
	agencyDateline = agency + dash

	dateline = capitalDateline + `|` + plainDateline + `|` + agencyDateline
)

const (
	// byline matches "By Lena Varga".
	byline = `B[Yy]:? ` + makers
	// taskList matches "Reporting by A in B; Editing by C".
	taskList = task + makers + `(?:(?:[;,.]| and) ` + task + makers + `)*[.)\]]*`
)

var (
	// lead matches a dateline, or the label of a caption, at the start of a line.
	lead = regexp.MustCompile(`^(?:` + dateline + `|` + label + `: )`)
	// credit matches a whole byline or list of tasks, which may be in brackets.
	credit = regexp.MustCompile(`^[(\[]?(?:` + byline + `|` + taskList + `)$`)
)

// leadLength returns the length of the dateline or label that starts a line, or zero.
func leadLength(line string) int {
	const longestLead = 120
	line = line[:min(len(line), longestLead)]
	// A lead ends in a dash or a colon. Most lines have neither, and this check is far quicker than the pattern.
	if !strings.ContainsAny(line, "–—:") && !strings.Contains(line, "- ") && !strings.Contains(line, "--") {
		return 0
	}
	n := len(lead.FindString(line))
	// In "NASA — the space agency — said", the sentence goes on.
	if startsLower(line[n:]) {
		return 0
	}
	return n
}

// Credit reports whether a line or a sentence only says who made a report.
func Credit(s string) bool {
	const tooLong = 300
	return len(s) < tooLong && credit.MatchString(s)
}
