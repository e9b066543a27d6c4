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

// MostFeed is the size limit of a feed.
const MostFeed = 32 << 20

var (
	declaration = regexp.MustCompile(`^\s*<\?xml\s[^>]*>`)
	// XML forbids these even when they are escaped.
	forbidden = regexp.MustCompile(`&#(?:0*(?:[0-8]|1[124-9]|2\d|3[01]|6553[45])|[xX]0*(?i:[0-8bcef]|1[\da-f]|fff[ef]));`)
)

// feed reads RSS, Atom or JSON Feed.
func (s stream) feed() error {
	data, err := s.all("the feed", MostFeed)
	if err != nil {
		return err
	}
	return s.items(data)
}

func (s stream) items(data []byte) error {
	// The parser would decode the bytes again if it saw the declaration, and one bad character would fail every item.
	source := strings.Map(func(r rune) rune {
		if r < ' ' && !strings.ContainsRune(spaces, r) || r == 0xfffe || r == 0xffff {
			return -1
		}
		return r
	}, forbidden.ReplaceAllString(string(data[len(declaration.Find(data)):]), ""))
	if err := checkDepth(source); err != nil {
		return err
	}
	feed, err := contain(func() (*gofeed.Feed, error) { return gofeed.NewParser().ParseString(source) })
	if err != nil {
		return fmt.Errorf("the feed cannot be read: %w", err)
	}
	docs, errs := make([]*schemas.Document, len(feed.Items)), make([]error, len(feed.Items))
	for i, item := range feed.Items {
		docs[i], errs[i] = s.item(feed, item)
	}
	s.identify(feed, docs)
	for i, d := range docs {
		if err := s.emit(Record{Place: fmt.Sprintf("%s, item %d", s.Name, i+1), Document: d, Item: true, Err: cmp.Or(errs[i], check(d))}); err != nil {
			return err
		}
	}
	return nil
}

func (s stream) item(feed *gofeed.Feed, item *gofeed.Item) (*schemas.Document, error) {
	d := &schemas.Document{Title: oneLine(item.Title), URL: s.link(feed, item)}
	// No one can settle the dates of another's feed, so one that is in doubt is left out.
	d.Published, _ = parseDate(cmp.Or(item.Published, item.Updated), s.DateOrder)
	bodies := []string{item.Content, item.Description}
	for _, group := range item.Extensions["media"]["group"] {
		for _, description := range group.Children["description"] {
			bodies = append(bodies, description.Value)
		}
	}
	if item.ITunesExt != nil {
		bodies = append(bodies, item.ITunesExt.Summary)
	}
	for _, body := range bodies {
		var err error
		if d.Text, err = unmark(body); err != nil || d.Text != "" {
			return d, err
		}
	}
	d.Text = d.Title
	return d, nil
}

// link returns the address of an item, whole and without what only tracks the reader.
func (s stream) link(feed *gofeed.Feed, item *gofeed.Item) string {
	link := strings.TrimSpace(item.Link)
	if link == "" && strings.HasPrefix(item.GUID, "http") {
		link = item.GUID
	}
	u, err := url.Parse(link)
	if link == "" || err != nil {
		return link
	}
	for _, base := range []string{feed.Link, s.Name} {
		if b, err := url.Parse(base); err == nil && !u.IsAbs() && b.Host != "" {
			u = b.ResolveReference(u)
		}
	}
	u.RawQuery = strings.Join(slices.DeleteFunc(strings.Split(u.RawQuery, "&"), func(p string) bool { return strings.HasPrefix(p, "utm_") }), "&")
	return u.String()
}

// identify gives each item an id that a correction keeps, and that no other story has.
// Publishers get each candidate wrong, so it takes the first that is not shared within the feed.
func (s stream) identify(feed *gofeed.Feed, docs []*schemas.Document) {
	short := func(parts ...string) string { return fmt.Sprintf("%.6x", sha256.Sum256(fmt.Appendf(nil, "%q", parts))) }
	scope := cmp.Or(feed.Title+feed.Link, s.Name)
	candidates, holders := make([][4]string, len(docs)), map[string]map[string]bool{}
	for i, d := range docs {
		guid, c := strings.TrimSpace(feed.Items[i].GUID), &candidates[i]
		// A GUID with no digit, such as "news", may be that of the next story too.
		numbered := strings.ContainsAny(guid, "0123456789")
		// One that is no URI is unique only in its feed.
		if u, err := url.Parse(guid); guid != "" && (err != nil || !u.IsAbs()) {
			guid += "@" + short(scope)
		}
		if c[2] = guid; numbered {
			c[0] = guid
		}
		if strings.TrimSuffix(d.URL, "/") != strings.TrimSuffix(feed.Link, "/") {
			c[1] = d.URL
		}
		if d.Title != "" && d.Published != "" {
			c[3] = short(scope, d.Title, d.Published)
		}
		for _, id := range c {
			if holders[id] == nil {
				holders[id] = map[string]bool{}
			}
			holders[id][d.Sum()] = true
		}
	}
	for i, d := range docs {
		if at := slices.IndexFunc(candidates[i][:], func(id string) bool { return id != "" && len(holders[id]) == 1 && len(id) <= schemas.MaxField }); at >= 0 {
			d.ID = candidates[i][at]
		}
	}
}
