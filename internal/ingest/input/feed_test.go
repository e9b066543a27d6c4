package input

import (
	"strings"
	"testing"
)

func rss(items ...string) string {
	return `<?xml version="1.0" encoding="UTF-8"?><rss version="2.0"><channel><title>Post</title><item>` + strings.Join(items, "</item><item>") + "</item></channel></rss>"
}

func TestOneBadByteSinksNoFeed(t *testing.T) {
	feed := "\ufeff" + rss("<guid>u:1</guid><title>Dam\x08 leaks</title>", "<guid>u:2</guid><title>Caf\xe9 shuts</title>", "<guid>u:3</guid><title>A&#8;&#x1B; & B&nbsp;C</title>")
	for _, file := range []string{feed, strings.TrimPrefix(feed, "\ufeff")} {
		expect(t, Options{}.lines("f", file), "u:1|Dam leaks|", "u:2|Caf\ufffd shuts|", "u:3|A & B C|")
	}
	expect(t, Options{}.lines("f", "{\"version\": \"https://jsonfeed.org/version/1\", \"items\": [{\"id\": \"u:1\", \"title\": \"A\x08\xe9\"}]}"), "u:1|A\ufffd|")
	expect(t, Options{}.lines("f", `{"version": "https://jsonfeed.org/version/1", "items": [null]}`), "f: the feed cannot be read")
	expect(t, Options{}.lines("f", strings.Replace(rss("<guid>u:1</guid><title>Caf\xe9</title>"), "UTF-8", "ISO-8859-1", 1)), "u:1|Café|")
}

func TestTheDatesOfAFeed(t *testing.T) {
	item := func(date string) string { return "<guid>u:1</guid><title>T</title><pubDate>" + date + "</pubDate>" }
	expect(t, Options{}.lines("f", rss(item("Tue, 03 Mar 2026 09:00:00 EST"), item("Tue, Mar 3 2026 09:15:00 PM"), item("01/02/2026"))),
		"u:1|T|T|2026-03-03T14:00:00Z|", "u:1|T|T|2026-03-03T21:15:00Z|", "u:1|T|T||")
}

func TestACorrectionKeepsItsIDAndAnotherStoryHasItsOwn(t *testing.T) {
	const leaks, bursts = "<description>It leaks.</description>", "<description>It bursts.</description>"
	const a, b, dated = "<link>http://p.example/a</link>", "<link>http://p.example/b</link>", "<title>Dam</title><pubDate>3 Mar 2026</pubDate>"
	ids := func(feeds ...string) map[string]bool {
		found := map[string]bool{}
		for _, line := range append(Options{}.lines("f", feeds[0]), Options{}.lines("g", feeds[1])...) {
			id, _, _ := strings.Cut(line, "|")
			found[id] = true
		}
		return found
	}
	for name, c := range map[string]struct {
		first, second string
		want          int
	}{
		"one GUID, and a new link":   {rss("<guid>88</guid>" + a + leaks), rss("<guid>88</guid>" + b + bursts), 1},
		"no GUID":                    {rss(a + leaks), rss(a + bursts), 1},
		"only a title and a date":    {rss(dated + leaks), rss(dated + bursts), 1},
		"nothing, and unchanged":     {rss(leaks), rss(leaks), 1},
		"a shared GUID in turn":      {rss("<guid>news</guid>" + a + leaks), rss("<guid>news</guid>" + b + bursts), 2},
		"a shared GUID together":     {rss("<guid>1</guid>"+a+leaks, "<guid>1</guid>"+b+bursts), rss("<guid>1</guid>"+b+bursts, "<guid>1</guid>"+a+leaks), 2},
		"a shared link":              {rss(a+leaks, a+bursts), rss(a+bursts, a+leaks), 2},
		"one number in another feed": {rss("<guid>1</guid>" + a + leaks), strings.Replace(rss("<guid>1</guid>"+b+bursts), "Post", "Herald", 1), 2},
	} {
		if got := ids(c.first, c.second); len(got) != c.want {
			t.Errorf("%s: the ids are %v, want %d", name, got, c.want)
		}
	}
}
