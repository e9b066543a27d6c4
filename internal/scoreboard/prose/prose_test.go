package prose

import (
	"bytes"
	"html"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"ensue/schemas"
)

const markup = "# <b>A</b> *b* _c_ `d` [e](http://x.example) ![f](g) ~~h~~ &amp; www.y.example i@z.example | \\"

func briefWith(text, link string) *schemas.Brief {
	report := schemas.Citation{ID: "a", Published: "2026-03-04T00:00:00Z", Sentence: text, URL: link}
	return &schemas.Brief{
		About: schemas.Topic{Name: text},
		AsOf:  "2026-03-05",
		Incidents: []schemas.Incident{
			{Text: text, Facts: schemas.Facts{Killed: new(12)}, Reports: []schemas.Citation{report}},
		},
	}
}

func TestTextStaysTextInMarkdown(t *testing.T) {
	for link, links := range map[string]int{"https://news.example/a_(b) <c>": 1, "javascript:alert(1)": 0, "": 0} {
		var page bytes.Buffer
		source := BriefInMarkdown(briefWith(markup+"\n\n# more", link), UsualTop)
		if err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(source), &page); err != nil {
			t.Fatal(err)
		}
		shown := html.UnescapeString(page.String())
		whole := strings.Count(shown, markup) == 2 && strings.Contains(shown, "12 killed")
		if !whole || strings.Count(page.String(), "<a ") != links || strings.Count(page.String(), "<h1>") != 1 {
			t.Errorf("with the link %q the page is %s", link, &page)
		}
	}
}

func TestTextStaysTextInATerminal(t *testing.T) {
	const steering = "a\x1b[2Jb\u009bc\rd"
	brief := briefWith(steering, steering)
	answer := &schemas.Answer{
		Text: steering, Probability: new(0.5), BaseRate: new(0.2), Caveats: []string{steering},
		Evidence: []schemas.Exhibit{{Citation: brief.Incidents[0].Reports[0]}},
	}
	for _, out := range []string{Brief(brief, 0), BriefInMarkdown(brief, 0), Answer(answer)} {
		if strings.ContainsAny(out, "\x1b\u009b\r") || !strings.Contains(out, "2Jb") {
			t.Errorf("the output is %q", out)
		}
	}
}
