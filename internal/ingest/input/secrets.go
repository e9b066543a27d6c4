package input

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// NameOf returns the name by which an address is shown: its host and a hash. Any other part of an address
// may be a secret. The hash leaves out a password, so that it cannot serve to test guesses at one.
// Names are used in ids, so they must not change.
func NameOf(address *url.URL) string { return address.Host + "~" + hashParts(address.Redacted()) }

// hidden stands in for a part of an address that a server has repeated.
const hidden = "…"

var (
	letters = regexp.MustCompile(`[\pL\pN]+`)
	// plainWord matches what is too short or too regular to be a key: a word, words in camel case, or a number.
	plainWord = regexp.MustCompile(`^(?:.{1,5}|\d{1,9}|\p{Lu}?[\p{Ll}\p{Lo}]{2,16}(?:\p{Lu}\p{Ll}{2,16})*)$`)
)

// secrets has the parts of the address that an input came from, so that they can be found where the server
// repeats them. The zero value, for an input that is not from the web, hides nothing.
type secrets struct {
	// hasUser says that the address has a user's name or a password before its host.
	hasUser bool
	// parts has the user information, the segments of the path and the values of the query, longest first.
	parts []string
	// keys has the parts that are not made of plain words. The links of a site share words such as "news"
	// with the address of its feed, so only a key makes a link private.
	keys []string
}

func secretsOf(address *url.URL) secrets {
	if address == nil {
		return secrets{}
	}
	s := secrets{hasUser: address.User != nil}
	password, _ := address.User.Password()
	parts := append(strings.Split(address.EscapedPath(), "/"), address.User.Username(), password)
	for parameter := range strings.SplitSeq(address.RawQuery, "&") {
		name, value, _ := strings.Cut(parameter, "=")
		parts = append(parts, cmp.Or(value, name))
	}
	const shortestPart = 4
	for _, part := range parts {
		plain, err := url.PathUnescape(part)
		if err != nil {
			plain = part
		}
		if len(plain) < shortestPart {
			continue
		}
		spellings := []string{part, plain, url.QueryEscape(plain)}
		s.parts = append(s.parts, spellings...)
		if isKey(plain) {
			s.keys = append(s.keys, spellings...)
		}
	}
	longestFirst := func(a, b string) int { return cmp.Compare(len(b), len(a)) }
	slices.SortFunc(s.parts, longestFirst)
	slices.SortFunc(s.keys, longestFirst)
	return s
}

func isKey(part string) bool {
	words := letters.FindAllString(part, -1)
	return slices.ContainsFunc(words, func(w string) bool { return !plainWord.MatchString(w) })
}

func (s secrets) hasKey(text string) bool {
	return slices.ContainsFunc(s.keys, func(key string) bool { return strings.Contains(text, key) })
}

// hide replaces some parts of an address wherever a text has them.
func hide(text string, parts []string) string {
	for _, part := range parts {
		text = strings.ReplaceAll(text, part, hidden)
	}
	return text
}

// quote makes a server's words fit to be shown in a message.
func (s secrets) quote(text string) string { return hide(text, s.parts) }

// publicLink returns a link without the user and the keys of the input's address.
// It returns "" if a key is where it cannot be left out.
func (s secrets) publicLink(link string) string {
	u, err := url.Parse(link)
	if err == nil && s.isPrivate(u) {
		u.User = nil
		u.RawQuery = strings.Join(slices.DeleteFunc(strings.Split(u.RawQuery, "&"), s.hasKey), "&")
		link = u.String()
	}
	if s.hasKey(link) {
		return ""
	}
	return link
}

func (s secrets) isPrivate(link *url.URL) bool {
	return s.hasUser && link.User != nil || s.hasKey(link.String())
}

// conceal takes out of a record what it repeats of the input's address, other than in a title or a text.
func (s secrets) conceal(r *Record) {
	if !s.hasUser && len(s.parts) == 0 {
		return
	}
	r.FeedTitle = s.quote(r.FeedTitle)
	if r.raw != nil {
		r.raw = []byte(hide(string(r.raw), s.keys))
	}
	d := r.Document
	if r.Annotation != nil {
		d = &r.Annotation.Document
	}
	if d == nil {
		return
	}
	d.URL = s.publicLink(d.URL)
	// An id that is no address may be what the input's address asks for, as in /articles/A1B2C3.
	id, err := url.Parse(d.ID)
	switch {
	case err == nil && id.Host != "" && s.isPrivate(id):
		d.ID = NameOf(id)
	case r.Item && s.hasKey(d.ID):
		d.ID = hashParts(d.ID)
	}
}
