package web

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"
)

func TestTheRulesOfRobots(t *testing.T) {
	const all = "User-agent: *\n"
	// The padding ends five bytes before the size limit.
	padding := all + "#" + strings.Repeat("x", mostRobotsBytes-len(all)-len("#\nDisallow: /a\n")-5) + "\n"
	for _, c := range []struct{ name, file, allowed, refused string }{
		{"only the home page", all + "Disallow: /\nAllow: /$", "/ /robots.txt", "/a /?a"},
		{"a bare wildcard", all + "Disallow: *", "/robots.txt", "/ /a"},
		{"an empty rule", all + "Disallow:", "/ /a", ""},
		{"no rules", "<html>Not found</html>", "/a", ""},
		{"a rule in no group", "Disallow: /a\n" + all + "Disallow: /b", "/a", "/b"},
		{"a stray delay", "Crawl-delay: 5\n" + all + "Crawl-delay: soon\nDisallow: /b", "/a", "/b"},
		{"a tie", all + "Disallow: /a\nAllow: /a\nAllow: /b\nDisallow: /b", "/a /b", ""},
		{"the longest", all + "Allow: /a/\nDisallow: /a/b\nDisallow: /a\nAllow: /*/b/c", "/a/c /a/b/c", "/a /a/b"},
		{"the case of a path", all + "Disallow: /A", "/a", "/A"},
		{"an end", all + "Disallow: /*.pdf$\nDisallow: /a$b", "/a.pdf?x /a.pdfs /a", "/a.pdf /a.pdf.pdf /a$b"},
		{"wildcards", all + "Disallow: /a*b**c\nDisallow: /xy*y$", "/acb /xy", "/abc /a/b/c/d /xyy"},
		{"a query", all + "Disallow: /*?print=", "/a /a%3Fprint=1", "/a?print=1"},
		{"other letters", all + "Disallow: /política/", "/politica/", "/política/a /pol%C3%ADtica/ /pol%c3%adtica/"},
		{"encoded letters", all + "Disallow: /%e3%83%84\nDisallow: /%62az\nDisallow: /~a", "/", "/ツ /baz /%7Ea"},
		{"encoded marks", all + "Disallow: /a%2A\nDisallow: /b%24\nDisallow: /c%2fd", "/ab /b /c/d", "/a* /b$ /c%2Fd"},
		{"an address in a query", all + "Disallow: /a?u=http://b", "/a", "/a?u=http%3A%2F%2Fb"},
		{"a bare percent sign", all + "Disallow: /5%", "/5", "/5%25"},
		{"dot segments", all + "Disallow: /a", "/a/../b", "/b/../a"},
		{"our own group", all + "Disallow: /\nUser-agent: ENSUE/1.0\nDisallow: /b", "/a", "/b"},
		{"our own empty group", all + "Disallow: /\nUser-agent: ensue", "/a", ""},
		{"like names", "User-agent: ens\nUser-agent: ensue-bot\nUser-agent: *x\nDisallow: /", "/a", ""},
		{"merged groups", "User-agent: ensue\nDisallow: /a\n" + all + "Disallow: /b\nUser-agent: ensue\nDisallow: /c",
			"/b", "/a /c"},
		{"unknown lines", all + "Sitemap: x\n\nnonsense\nUser-agent: b\nHost: x\nDisallow: /b", "/a", "/b"},
		{"an empty rule ends the agents", all + "Allow:\nUser-agent: b\nDisallow: /", "/a", ""},
		{"untidy lines", "\ufeff user-AGENT\t: * # all\rDISALLOW :/b# no\r\nDisallow: /c", "/a", "/b /c"},
		{"the size limit", padding + "Disallow: /a\nDisallow: /b", "/b", "/a"},
		{"a line that the limit cuts", padding + "Disallow: /bcdefghijk", "/bcdefg", ""},
	} {
		p := parseRobots(c.file)
		for want, paths := range map[bool]string{true: c.allowed, false: c.refused} {
			for path := range strings.FieldsSeq(paths) {
				page, err := Parse("http://a.example" + path)
				if err != nil {
					t.Fatal(err)
				}
				if p.allows(page) != want {
					t.Errorf("%s: allows(%s) is %t", c.name, path, !want)
				}
			}
		}
	}
}

func TestTheAnswerForRobotsDecides(t *testing.T) {
	const refuseAll = "User-agent: *\nDisallow: /\n"
	// The first label of a host says how it answers.
	w := world{handler: func(w http.ResponseWriter, r *http.Request) {
		label, _, _ := strings.Cut(r.Host, ".")
		status, _ := strconv.Atoi(label)
		hops, isChain := strings.CutPrefix(label, "hops")
		switch {
		case r.URL.Path != robotsPath:
		case label == "huge":
			fmt.Fprint(w, refuseAll, strings.Repeat("\n", mostBytes))
		case isChain && hops != "":
			http.Redirect(w, r, "http://hops"+hops[1:]+".example"+robotsPath, http.StatusMovedPermanently)
		case isChain:
			fmt.Fprint(w, refuseAll)
		default:
			w.WriteHeader(status)
			fmt.Fprint(w, refuseAll)
		}
	}}
	c := w.client(t, Options{})
	for want, labels := range map[string]string{
		"forbids":        "200 203 huge hops12345",
		"<nil>":          "204 300 401 403 404 410 hops123456789012",
		"cannot be read": "206 429 500 503",
	} {
		for label := range strings.FieldsSeq(labels) {
			_, err := c.Crawl(t.Context(), "http://"+label+".example/a")
			if !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("%s gave %v, want %s", label, err, want)
			}
		}
	}
}

func TestASuccessIsAny2xxWithAWholeBody(t *testing.T) {
	w := world{handler: func(w http.ResponseWriter, r *http.Request) {
		status, _ := strconv.Atoi(r.URL.RawQuery)
		w.WriteHeader(status)
		fmt.Fprint(w, "body")
	}}
	c := w.client(t, Options{})
	for status, want := range map[string]bool{"200": true, "203": true, "226": true, "204": false, "206": false} {
		var body []byte
		response, err := c.Get(t.Context(), &url.URL{Scheme: "http", Host: "a.example", RawQuery: status}, "", nil)
		if err == nil {
			body, _ = io.ReadAll(response)
		}
		if (string(body) == "body") != want {
			t.Errorf("%s gave %q and %v", status, body, err)
		}
	}
}
