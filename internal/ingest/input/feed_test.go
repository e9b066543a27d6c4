package input

import (
	"strings"
	"testing"
)

// rss makes a feed from the content of each of its items.
func rss(items ...string) string {
	return `<?xml version="1.0" encoding="UTF-8"?><rss version="2.0"><channel><title>Post</title>` +
		"<item>" + strings.Join(items, "</item><item>") + "</item>" +
		"</channel></rss>"
}

func jsonFeed(item string) string {
	return `{"version": "https://jsonfeed.org/version/1", "items": [` + item + "]}"
}

func TestOneBadByteSinksNoFeed(t *testing.T) {
	feed := rss(
		"<guid>u:1</guid><title>Dam\x08 leaks</title>",
		"<guid>u:2</guid><title>Caf\xe9 shuts</title>",
		"<guid>u:3</guid><title>A&#8;&#x1B; & B&nbsp;C</title>")
	for _, file := range []string{byteOrderMark + feed, feed} {
		expect(t, Options{}.lines("f", file), "u:1|Dam leaks|", "u:2|Caf\ufffd shuts|", "u:3|A & B C|")
	}
	expect(t, Options{}.lines("f", jsonFeed("{\"id\": \"u:1\", \"title\": \"A\x08\xe9\"}")), "u:1|A\ufffd|")
	expect(t, Options{}.lines("f", jsonFeed("null")), "f: the feed cannot be read")

	latin := strings.Replace(rss("<guid>u:1</guid><title>Caf\xe9</title>"), "UTF-8", "ISO-8859-1", 1)
	expect(t, Options{}.lines("f", latin), "u:1|Café|")
}

func TestTheDatesOfAFeed(t *testing.T) {
	item := func(date string) string { return "<guid>u:1</guid><title>T</title><pubDate>" + date + "</pubDate>" }
	feed := rss(item("Tue, 03 Mar 2026 09:00:00 EST"), item("Tue, Mar 3 2026 09:15:00 PM"), item("01/02/2026"))
	expect(t, Options{}.lines("f", feed), "u:1|T|T|2026-03-03T14:00:00Z|", "u:1|T|T|2026-03-03T21:15:00Z|", "u:1|T|T||")
}

func TestACorrectionKeepsItsIDAndAnotherStoryHasItsOwn(t *testing.T) {
	const (
		leaks  = "<description>It leaks.</description>"
		bursts = "<description>It bursts.</description>"
		linkA  = "<link>http://p.example/a</link>"
		linkB  = "<link>http://p.example/b</link>"
		dated  = "<title>Dam</title><pubDate>3 Mar 2026</pubDate>"
		number = "<guid>1</guid>"
		word   = "<guid>news</guid>"
	)
	for name, c := range map[string]struct {
		first, second string
		// ids is how many different ids the two feeds should have between them.
		ids int
	}{
		"one GUID, and a new link": {rss(number + linkA + leaks), rss(number + linkB + bursts), 1},
		"no GUID":                  {rss(linkA + leaks), rss(linkA + bursts), 1},
		"only a title and a date":  {rss(dated + leaks), rss(dated + bursts), 1},
		"nothing, and unchanged":   {rss(leaks), rss(leaks), 1},
		"a shared GUID in turn":    {rss(word + linkA + leaks), rss(word + linkB + bursts), 2},
		"a shared link":            {rss(linkA+leaks, linkA+bursts), rss(linkA+bursts, linkA+leaks), 2},
		"a shared GUID together": {
			first:  rss(number+linkA+leaks, number+linkB+bursts),
			second: rss(number+linkB+bursts, number+linkA+leaks),
			ids:    2,
		},
		"one number in another feed": {
			first:  rss(number + linkA + leaks),
			second: strings.Replace(rss(number+linkB+bursts), "Post", "Herald", 1),
			ids:    2,
		},
	} {
		found := map[string]bool{}
		for _, line := range append(Options{}.lines("f", c.first), Options{}.lines("g", c.second)...) {
			id, _, _ := strings.Cut(line, "|")
			found[id] = true
		}
		if len(found) != c.ids {
			t.Errorf("%s: the ids are %v, want %d", name, found, c.ids)
		}
	}
}
