package input

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"ensue/schemas"
)

// A role is a field of a document.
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
	roles
)

// commonNames has those of each role as key gives them, best first. Names with a slash between are as good as each other.
var commonNames = [roles]string{
	textRole: "text fulltext/articletext/maintext/bodytext/contenttext/storytext/plaintext body/content/article/articlebody/storybody/articlecontent/fullcontent " +
		"bodyhtml/contenthtml/html description summary abstract",
	titleRole: "title headline articletitle webtitle heading subject",
	dateRole: "published publishedat publisheddate datepublished publishdate datepublish publicationdate webpublicationdate pubdate publishedon " +
		"date datetime timestamp createdat created",
	idRole:       "id docid documentid articleid newsid uuid guid uid",
	urlRole:      "url link weburl articleurl permalink uri",
	storyRole:    "story",
	revisionRole: "revision",
	deletedRole:  "deleted",
}

var flags = [roles]string{"--text-field", "--title-field", "--date-field", "--id-field", "--url-field"}

// A meaning is the role that a name has. Rank 0 is the role's own name, or the one that the user gave.
type meaning struct {
	role role
	rank int
}

var meanings = func() map[string]meaning {
	m := map[string]meaning{}
	for r, names := range commonNames {
		for rank, equals := range strings.Fields(names) {
			for name := range strings.SplitSeq(equals, "/") {
				m[name] = meaning{role(r), rank}
			}
		}
	}
	return m
}()

// key is a name without its case, spaces and marks.
func key(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// named has the names that the user gave.
func (o Options) named() [roles]string {
	return [roles]string{o.TextField, o.TitleField, o.DateField, o.IDField, o.URLField}
}

func (o Options) meaning(name string) (meaning, bool) {
	const longestName = 200
	if len(name) > longestName {
		return meaning{}, false
	}
	named, k := o.named(), key(name)
	for r, given := range named {
		if given != "" && key(given) == k {
			return meaning{role(r), 0}, true
		}
	}
	m, ok := meanings[k]
	return m, ok && named[m.role] == ""
}

// A field is a value whose name has a meaning.
type field struct {
	meaning
	name, value string
}

var (
	errNoText = errors.New(`the document has no "text"; name its field with --text-field`)
	// Tools that hold numbers as floats write 17 as 17.0, and spreadsheets round long ones.
	wholeFloat = regexp.MustCompile(`^(-?\d+)\.0$`)
	rounded    = regexp.MustCompile(`^\d[.,]\d+[eE]\+\d+$`)
	// cutNotice ends a text that an API has shortened.
	cutNotice = regexp.MustCompile(` \[\+\d+ chars\]$`)
)

// document takes the best field that is not empty for each role.
func (r *reading) document(place string, fields []field) (*schemas.Document, error) {
	var best, rival [roles]field
	for _, f := range fields {
		switch b := &best[f.role]; {
		case b.name == "" || f.value != "" && (b.value == "" || f.rank < b.rank):
			*b, rival[f.role] = f, field{}
		case f.rank == b.rank && f.value != "" && f.value != b.value:
			rival[f.role] = f
		}
	}
	for i, f := range rival {
		if f.name != "" && key(f.name) != key(best[i].name) {
			return nil, fmt.Errorf("both %q and %q could be meant; choose one with %s", best[i].name, f.name, flags[i])
		} else if f.name != "" {
			return nil, fmt.Errorf("%q is there twice, with different values; rename one", f.name)
		}
	}
	label := func(of role) string { return wholeFloat.ReplaceAllString(best[of].value, "$1") }
	d := &schemas.Document{Title: best[titleRole].value, Text: best[textRole].value, URL: best[urlRole].value, Story: label(storyRole)}
	var badRevision, badDeleted error
	d.ID = label(idRole)
	d.Revision, badRevision = strconv.ParseInt(cmp.Or(label(revisionRole), "0"), 10, 64)
	d.Deleted, badDeleted = strconv.ParseBool(cmp.Or(strings.ToLower(label(deletedRole)), "false"))
	switch {
	case badRevision != nil:
		return nil, fmt.Errorf(`"revision" is %.40q; write a whole number`, best[revisionRole].value)
	case badDeleted != nil:
		return nil, fmt.Errorf(`"deleted" is %.40q; write true or false`, best[deletedRole].value)
	case rounded.MatchString(d.ID):
		return nil, fmt.Errorf("the id %s has been rounded; save that column as text, or name another with --id-field", d.ID)
	case best[textRole].name == "" && !d.Deleted:
		return nil, errNoText
	case best[textRole].rank >= meanings["description"].rank && len(d.Story) > len(d.Text) && strings.Contains(d.Story, " "):
		return nil, fmt.Errorf(`both %q and %q could be the text; choose one with --text-field`, best[textRole].name, best[storyRole].name)
	}
	var err error
	// Offsets count the bytes of a field named "text" as it was given.
	if key(best[textRole].name) != "text" {
		if d.Text, err = unmark(d.Text); err != nil {
			return nil, err
		}
		d.Title, d.Text = oneLine(d.Title), cutNotice.ReplaceAllString(d.Text, "")
	}
	d.Published, err = r.date(place, best[dateRole].value)
	return d, err
}
