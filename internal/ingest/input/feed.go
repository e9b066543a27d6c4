package input

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/mmcdole/gofeed"

	"ensue/schemas"
)

// MostFeed is the size limit of a feed, in bytes.
const MostFeed = 32 << 20

var (
	xmlDeclaration = regexp.MustCompile(`^\s*<\?xml\s[^>]*>`)
	// forbiddenReference matches a reference, in decimal or hexadecimal, to a character that XML forbids
	// even when it is escaped.
	forbiddenReference = regexp.MustCompile(`&#(?:` +
		`0*(?:[0-8]|1[124-9]|2\d|3[01]|6553[45])|` +
		`[xX]0*(?i:[0-8bcef]|1[\da-f]|fff[ef])` +
		`);`)
)

// feed reads RSS, Atom or JSON Feed.
func (s stream) feed() error {
	data, err := s.readAll("the feed", MostFeed)
	if err != nil {
		return err
	}
	return s.feedItems(data)
}

// feedItems hands on the items of a feed that is in memory.
func (s stream) feedItems(data []byte) error {
	source := cleanFeed(data)
	if err := checkDepth(source); err != nil {
		return err
	}
	feed, err := recovering(func() (*gofeed.Feed, error) { return gofeed.NewParser().ParseString(source) })
	if err != nil {
		return fmt.Errorf("the feed cannot be read: %w", err)
	}
	documents := make([]*schemas.Document, len(feed.Items))
	faults := make([]error, len(feed.Items))
	for i, item := range feed.Items {
		documents[i], faults[i] = s.itemDocument(feed, item)
	}
	s.identify(feed, documents)
	for i, d := range documents {
		// A faulty item is finished too, since the memory of its feed knows it by its id.
		invalid := finish(d)
		record := Record{Place: itemPlace(s.Name, i+1), Document: d, Item: true, Err: cmp.Or(faults[i], invalid)}
		if err := s.emit(record); err != nil {
			return err
		}
	}
	return nil
}

// cleanFeed removes the XML declaration, which would make the parser decode the bytes a second time,
// and the characters that XML forbids, any one of which would fail every item.
func cleanFeed(data []byte) string {
	declaration := xmlDeclaration.Find(data)
	source := forbiddenReference.ReplaceAllString(string(data[len(declaration):]), "")
	return strings.Map(func(r rune) rune {
		isControl := r < ' ' && !strings.ContainsRune(spaces, r)
		if isControl || r == 0xfffe || r == 0xffff {
			return -1
		}
		return r
	}, source)
}

// itemDocument makes a document with no id of an item. It returns the document even with an error.
func (s stream) itemDocument(feed *gofeed.Feed, item *gofeed.Item) (*schemas.Document, error) {
	d := &schemas.Document{Title: oneLine(item.Title), URL: s.itemLink(feed, item)}
	// The user cannot mend the dates in another's feed, so a date that is in doubt is only left out.
	d.Published, _ = parseDate(cmp.Or(item.Published, item.Updated), s.DateOrder)
	for _, body := range itemBodies(item) {
		text, err := stripMarkup(body)
		if err != nil {
			return d, err
		}
		if text != "" {
			d.Text = text
			return d, nil
		}
	}
	d.Text = d.Title
	return d, nil
}

// itemBodies returns the fields that may have the text of an item, best first.
func itemBodies(item *gofeed.Item) []string {
	bodies := []string{item.Content, item.Description}
	for _, group := range item.Extensions["media"]["group"] {
		for _, description := range group.Children["description"] {
			bodies = append(bodies, description.Value)
		}
	}
	if item.ITunesExt != nil {
		bodies = append(bodies, item.ITunesExt.Summary)
	}
	return bodies
}

// itemLink returns the absolute address of an item, without the parameters that only track the reader.
func (s stream) itemLink(feed *gofeed.Feed, item *gofeed.Item) string {
	link := strings.TrimSpace(item.Link)
	if link == "" && strings.HasPrefix(item.GUID, "http") {
		link = item.GUID
	}
	u, err := url.Parse(link)
	if link == "" || err != nil {
		return link
	}
	for _, address := range []string{feed.Link, s.Name} {
		if base, err := url.Parse(address); err == nil && !u.IsAbs() && base.Host != "" {
			u = base.ResolveReference(u)
		}
	}
	tracks := func(parameter string) bool { return strings.HasPrefix(parameter, "utm_") }
	parameters := slices.DeleteFunc(strings.Split(u.RawQuery, "&"), tracks)
	u.RawQuery = strings.Join(parameters, "&")
	return u.String()
}

// identify gives each item an id that a correction keeps, and that no other story has. Publishers get
// every candidate wrong, so each item takes its first candidate that no different item of the feed shares.
// An item that has no such candidate is left without an id.
func (s stream) identify(feed *gofeed.Feed, documents []*schemas.Document) {
	scope := cmp.Or(feed.Title+feed.Link, s.Name)
	candidates := make([][]string, len(documents))
	// holders has the hashes of the different contents that lay claim to each candidate.
	holders := map[string]map[string]bool{}
	for i, d := range documents {
		candidates[i] = candidateIDs(d, feed.Items[i].GUID, feed.Link, scope)
		sum := d.Sum()
		for _, id := range candidates[i] {
			if holders[id] == nil {
				holders[id] = map[string]bool{}
			}
			holders[id][sum] = true
		}
	}
	for i, d := range documents {
		for _, id := range candidates[i] {
			if len(holders[id]) == 1 && len(id) <= schemas.MaxField {
				d.ID = id
				break
			}
		}
	}
}

// candidateIDs returns the ids that an item could have, best first. The home is the address of the
// feed's site, and the scope tells the feed from other feeds.
func candidateIDs(d *schemas.Document, guid, home, scope string) []string {
	guid = strings.TrimSpace(guid)
	// A GUID with no digit, such as "news", may be given to the next story too, so the link goes before it.
	numbered := strings.ContainsAny(guid, "0123456789")
	// A GUID that is not a URI is unique only in its own feed.
	if guid != "" && !isURI(guid) {
		guid += "@" + hashParts(scope)
	}
	var ids []string
	if numbered {
		ids = append(ids, guid)
	}
	linksHome := strings.TrimSuffix(d.URL, "/") == strings.TrimSuffix(home, "/")
	if d.URL != "" && !linksHome {
		ids = append(ids, d.URL)
	}
	if guid != "" && !numbered {
		ids = append(ids, guid)
	}
	if d.Title != "" && d.Published != "" {
		ids = append(ids, hashParts(scope, d.Title, d.Published))
	}
	return ids
}

func isURI(s string) bool {
	u, err := url.Parse(s)
	return err == nil && u.IsAbs()
}

// hashParts returns a short hash for use in ids. Ids are stored, so the hash must not change.
func hashParts(parts ...string) string {
	return fmt.Sprintf("%.6x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}
