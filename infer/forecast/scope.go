package forecast

import (
	"cmp"
	"strings"
)

// A Level is a family of scopes.
type Level string

// These are the levels at which forecasts are made.
const (
	Story   Level = "story"
	Country Level = "country"
	Pair    Level = "pair"
)

// These levels have histories that inform the forecasts, and no forecasts of their own.
const (
	situationLevel Level = "situation"
	subjectLevel   Level = "subject"
	objectLevel    Level = "object"
)

// Levels lists the levels at which forecasts are made.
var Levels = [...]Level{Story, Country, Pair}

// A Scope is what a forecast is about.
type Scope struct {
	Level Level `json:"scope"`
	// About is a story's id, a country's code, or the ids of two actors with ">" between them.
	About string `json:"about"`
}

const pairSeparator = ">"

// PairOf returns the scope in which one actor does something to another.
func PairOf(subject, object string) Scope { return Scope{Pair, subject + pairSeparator + object} }

// Actors returns the ids of a pair's actors.
func (s Scope) Actors() (subject, object string) {
	subject, object, _ = strings.Cut(s.About, pairSeparator)
	return subject, object
}

// Compare orders scopes by level, and then by what they are about.
func (s Scope) Compare(other Scope) int {
	return cmp.Or(cmp.Compare(s.Level, other.Level), cmp.Compare(s.About, other.About))
}
