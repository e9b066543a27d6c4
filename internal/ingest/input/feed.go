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
	records := make([]Record, len(feed.Items))
	for i, item := range feed.Items {
		r := Record{Place: itemPlace(s.Name, i+1), Item: true, FeedTitle: feedTitle(feed.Title)}
		r.Document, r.Err = s.itemDocument(item)
		r.Link, r.Document.URL = s.itemLink(feed, item)
		records[i] = r
	}
	s.identify(feed, records)
	for i, r := range records {
		// A faulty item is finished too, since the memory of its feed knows it by its id.
		invalid := finish(r.Document)
		if r.Err != nil {
			s.secrets.conceal(&r)
			r.raw = documentJSON(r.Document, "html", cmp.Or(itemBodies(feed.Items[i])...))
		}
		r.Err = cmp.Or(r.Err, invalid)
		if err := s.emit(r); err != nil {
			return err
		}
	}
	return nil
}

// feedTitle makes a title fit for a list of feeds. Lists often give the address for a title, and that is left out.
func feedTitle(title string) string {
	if strings.Contains(title, "://") {
		return ""
	}
	return fmt.Sprintf("%.200s", oneLine(title))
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

// itemDocument makes a document of an item, with no id and no URL. It returns the document even with an error.
func (s stream) itemDocument(item *gofeed.Item) (*schemas.Document, error) {
	d := &schemas.Document{Title: oneLine(item.Title)}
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
// Shown is the same, unless the link takes a path or a query from the feed's own address. Then it is empty.
func (s stream) itemLink(feed *gofeed.Feed, item *gofeed.Item) (link, shown string) {
	link = strings.TrimSpace(item.Link)
	if link == "" && strings.HasPrefix(item.GUID, "http") {
		link = item.GUID
	}
	u, err := url.Parse(link)
	if link == "" || err != nil {
		return link, link
	}
	if u.IsAbs() {
		return untracked(u), untracked(u)
	}
	base, private := s.baseOf(feed)
	if base == nil {
		return untracked(u), untracked(u)
	}
	link = untracked(base.ResolveReference(u))
	if !private {
		return link, link
	}
	site := url.URL{Scheme: base.Scheme, User: base.User, Host: base.Host, Path: "/"}
	if untracked(site.ResolveReference(u)) != link {
		return link, ""
	}
	return link, link
}

// baseOf returns the address against which the links of a feed are resolved, or nil if there is none.
// The base is private if it is the address from which the feed was fetched.
func (s stream) baseOf(feed *gofeed.Feed) (base *url.URL, private bool) {
	home, err := url.Parse(feed.Link)
	if err != nil || home.Host == "" {
		return s.Address, true
	}
	return home, s.Address != nil && home.RequestURI() == s.Address.RequestURI()
}

func untracked(link *url.URL) string {
	tracks := func(parameter string) bool { return strings.HasPrefix(parameter, "utm_") }
	u := *link
	u.RawQuery = strings.Join(slices.DeleteFunc(strings.Split(u.RawQuery, "&"), tracks), "&")
	return u.String()
}

// identify gives each item an id that a correction keeps, and that no other story has. Publishers get
// every candidate wrong, so each item takes its first candidate that no different item of the feed shares.
// An item that has no such candidate is left without an id.
func (s stream) identify(feed *gofeed.Feed, items []Record) {
	source := s.Name
	if s.Address != nil {
		// The scope is only ever hashed.
		source = s.Address.Redacted()
	}
	scope := cmp.Or(feed.Title+feed.Link, source)
	candidates := make([][]string, len(items))
	// holders has the hashes of the different contents that lay claim to each candidate.
	holders := map[string]map[string]bool{}
	for i, item := range items {
		candidates[i] = candidateIDs(item, feed.Items[i].GUID, feed.Link, scope)
		sum := item.Document.Sum()
		for _, id := range candidates[i] {
			if holders[id] == nil {
				holders[id] = map[string]bool{}
			}
			holders[id][sum] = true
		}
	}
	for i, item := range items {
		for _, id := range candidates[i] {
			if len(holders[id]) == 1 && len(id) <= schemas.MaxField {
				item.Document.ID = id
				break
			}
		}
	}
}

// candidateIDs returns the ids that an item could have, best first. The home is the address of the
// feed's site, and the scope tells the feed from other feeds.
func candidateIDs(item Record, guid, home, scope string) []string {
	d := item.Document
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
	linksHome := strings.TrimSuffix(item.Link, "/") == strings.TrimSuffix(home, "/")
	if item.Link != "" && !linksHome {
		ids = append(ids, linkID(item))
	}
	if guid != "" && !numbered {
		ids = append(ids, guid)
	}
	if d.Title != "" && d.Published != "" {
		ids = append(ids, hashParts(scope, d.Title, d.Published))
	}
	return ids
}

// linkID returns the id that an item's link gives it: the link itself, or its name if the link may not be shown.
func linkID(item Record) string {
	if u, err := url.Parse(item.Link); err == nil && item.Document.URL == "" {
		return NameOf(u)
	}
	return item.Link
}

func isURI(s string) bool {
	u, err := url.Parse(s)
	return err == nil && u.IsAbs()
}

// hashParts returns a short hash for use in ids. Ids are stored, so the hash must not change.
func hashParts(parts ...string) string {
	return fmt.Sprintf("%.6x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}
