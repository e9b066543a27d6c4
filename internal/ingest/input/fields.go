package input

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"ensue/schemas"
)

// A role is a field of a document, which a column or a JSON field may fill.
type role int

const (
	textRole role = iota
	titleRole
	dateRole
	idRole
	urlRole
	storyRole
	revisionRole
	deletedRole
	roleCount
)

// commonNames has the names that each role goes by, best first, in the form that nameKey gives.
// Names with a slash between them are as good as each other.
var commonNames = [roleCount]string{
	textRole: `text
		fulltext/articletext/maintext/bodytext/contenttext/storytext/plaintext
		body/content/article/articlebody/storybody/articlecontent/fullcontent
		bodyhtml/contenthtml/html
		description summary abstract`,
	titleRole: "title headline articletitle webtitle heading subject",
	dateRole: `published publishedat publisheddate datepublished publishdate datepublish
		publicationdate webpublicationdate pubdate publishedon
		date datetime timestamp createdat created`,
	idRole:       "id docid documentid articleid newsid uuid guid uid",
	urlRole:      "url link weburl articleurl permalink uri",
	storyRole:    "story",
	revisionRole: "revision",
	deletedRole:  "deleted",
}

// roleFlags has the flag that names the field of each role, if the role has such a flag.
var roleFlags = [roleCount]string{
	textRole:  "--text-field",
	titleRole: "--title-field",
	dateRole:  "--date-field",
	idRole:    "--id-field",
	urlRole:   "--url-field",
}

// givenNames returns the name that the user gave for each role, or "" where the user gave no name.
func (o Options) givenNames() [roleCount]string {
	return [roleCount]string{
		textRole:  o.TextField,
		titleRole: o.TitleField,
		dateRole:  o.DateField,
		idRole:    o.IDField,
		urlRole:   o.URLField,
	}
}

// A meaning is the role that a name stands for.
type meaning struct {
	role role
	// rank is lower for a better name. Rank 0 is the role's first name, or the name that the user gave.
	rank int
}

// meanings has the meaning of each of the commonNames.
var meanings = func() map[string]meaning {
	m := map[string]meaning{}
	for r, names := range commonNames {
		for rank, equals := range strings.Fields(names) {
			for name := range strings.SplitSeq(equals, "/") {
				m[name] = meaning{role: role(r), rank: rank}
			}
		}
	}
	return m
}()

// summaryRank is the rank from which the names of textRole stand for a summary, and not for a whole text.
var summaryRank = meanings["description"].rank

// nameKey returns a name in lower case, without its spaces and marks.
func nameKey(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// meaningOf returns the meaning of a name, if it has any. Once the user has named the field of a role,
// the common names of that role mean nothing.
func (o Options) meaningOf(name string) (meaning, bool) {
	const longestName = 200
	if len(name) > longestName {
		return meaning{}, false
	}
	key := nameKey(name)
	givenNames := o.givenNames()
	for r, given := range givenNames {
		if given != "" && nameKey(given) == key {
			return meaning{role: role(r)}, true
		}
	}
	m, ok := meanings[key]
	return m, ok && givenNames[m.role] == ""
}

// A field is a value whose name has a meaning.
type field struct {
	meaning
	name, value string
}

// emptyText stands in for the text of a record whose content comes from somewhere other than a field.
var emptyText = field{meaning: meaning{role: textRole}, name: "text"}

func hasRole(fields []field, r role) bool {
	return slices.ContainsFunc(fields, func(f field) bool { return f.role == r })
}

// beats reports whether a field should fill its role in place of the best field so far.
func (f field) beats(best field) bool {
	if best.name == "" {
		return true
	}
	return f.value != "" && (best.value == "" || f.rank < best.rank)
}

// rivals reports whether a field is as good as the best field so far, but has a different value.
func (f field) rivals(best field) bool {
	return f.rank == best.rank && f.value != "" && f.value != best.value
}

// A choice has the field that fills each role. Where a record has no field for a role, the name is empty.
type choice [roleCount]field

// choose takes the best field that is not empty for each role. It fails if a role has two equal candidates.
func choose(fields []field) (choice, error) {
	var best, rivals choice
	for _, f := range fields {
		switch {
		case f.beats(best[f.role]):
			best[f.role] = f
			rivals[f.role] = field{}
		case f.rivals(best[f.role]):
			rivals[f.role] = f
		}
	}
	for r, rival := range rivals {
		if rival.name == "" {
			continue
		}
		if nameKey(rival.name) == nameKey(best[r].name) {
			return best, fmt.Errorf("%q is there twice, with different values; rename one", rival.name)
		}
		return best, fmt.Errorf("both %q and %q could be meant; choose one with %s",
			best[r].name, rival.name, roleFlags[r])
	}
	return best, nil
}

var (
	errNoText = errors.New(`the document has no "text"; name its field with --text-field`)
	// wholeFloat matches a whole number from a tool that holds numbers as floats, and so writes 17 as 17.0.
	wholeFloat = regexp.MustCompile(`^(-?\d+)\.0$`)
	// roundedNumber matches a long number that a spreadsheet has rounded, such as 1.23E+17.
	roundedNumber = regexp.MustCompile(`^\d[.,]\d+[eE]\+\d+$`)
	// cutNotice matches the end of a text that an API has shortened.
	cutNotice = regexp.MustCompile(` \[\+\d+ chars\]$`)
)

// label returns the value of a role that may be a number, without the ".0" that some tools add.
func (c *choice) label(r role) string { return wholeFloat.ReplaceAllString(c[r].value, "$1") }

// header reads the fields that say which version of which document a record is.
func (c *choice) header() (schemas.Header, error) {
	h := schemas.Header{ID: c.label(idRole)}
	var err error
	h.Revision, err = strconv.ParseInt(cmp.Or(c.label(revisionRole), "0"), 10, 64)
	if err != nil {
		return h, fmt.Errorf(`"revision" is %.40q; write a whole number`, c[revisionRole].value)
	}
	h.Deleted, err = strconv.ParseBool(cmp.Or(strings.ToLower(c.label(deletedRole)), "false"))
	if err != nil {
		return h, fmt.Errorf(`"deleted" is %.40q; write true or false`, c[deletedRole].value)
	}
	if roundedNumber.MatchString(h.ID) {
		return h, fmt.Errorf("the id %s has been rounded; save that column as text, or name another with --id-field",
			h.ID)
	}
	return h, nil
}

// document makes a document of the fields of a record. The place is for a warning about its date.
func (p *parser) document(place string, fields []field) (*schemas.Document, error) {
	chosen, err := choose(fields)
	if err != nil {
		return nil, err
	}
	header, err := chosen.header()
	if err != nil {
		return nil, err
	}
	text := chosen[textRole]
	if text.name == "" && !header.Deleted {
		return nil, errNoText
	}
	d := &schemas.Document{
		Header: header,
		Title:  chosen[titleRole].value,
		Text:   text.value,
		URL:    chosen[urlRole].value,
		Story:  chosen.label(storyRole),
	}
	// A field named "story" should be a label, but beside a summary it may well be the whole text.
	storyIsProse := len(d.Story) > len(d.Text) && strings.Contains(d.Story, " ")
	if text.rank >= summaryRank && storyIsProse {
		return nil, fmt.Errorf(`both %q and %q could be the text; choose one with --text-field`,
			text.name, chosen[storyRole].name)
	}
	// A field named "text" is left as it was given, since the offsets of an annotation count its bytes.
	if nameKey(text.name) != "text" {
		plain, err := stripMarkup(d.Text)
		if err != nil {
			return nil, err
		}
		d.Text = cutNotice.ReplaceAllString(plain, "")
		d.Title = oneLine(d.Title)
	}
	d.Published, err = p.date(place, chosen[dateRole].value)
	return d, err
}
