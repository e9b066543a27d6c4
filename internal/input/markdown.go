package input

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	mdextension "github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
	"go.yaml.in/yaml/v4"

	"ensue/schemas"
)

var (
	frontMatter = regexp.MustCompile(`(?s)^\s*---[ \t]*\n(.*?)\n(?:---|\.\.\.)[ \t]*\n`)
	// The parser's time grows with the square of these.
	deepMarkdown = regexp.MustCompile(`(?m)^(?:[ \t]*(?:>|[-*+] |\d+[.)] )){100}`)
	// The HTML is never shown, so what the author wrote in it may pass.
	converter = goldmark.New(goldmark.WithExtensions(mdextension.Table, mdextension.Strikethrough, mdextension.Footnote), goldmark.WithRendererOptions(html.WithUnsafe()))
)

const mostBrackets = 2000

// markdown reads one document. Its front matter may have the fields of a JSON one.
func (s stream) markdown() (*schemas.Document, error) {
	source, err := s.wholeText()
	if err != nil {
		return nil, err
	}
	fields := []field{{meaning{textRole, 0}, "text", ""}}
	if m := frontMatter.FindStringSubmatch(source); m != nil {
		var front map[string]yaml.Node
		// A text may also start with a rule, and have another soon after.
		if yaml.Load([]byte(m[1]), &front) == nil {
			source = source[len(m[0]):]
		}
		for name, n := range front {
			if is, ok := s.meaning(name); ok && is.role != textRole && n.ShortTag() != "!!null" {
				fields = append(fields, field{is, name, n.Value})
			}
		}
	}
	d, err := s.document(s.Name, fields)
	if err != nil {
		return nil, err
	}
	for paragraph := range strings.SplitSeq(source, "\n\n") {
		if strings.Count(paragraph, "[")+strings.Count(paragraph, "<")+strings.Count(paragraph, "*")+strings.Count(paragraph, "_") > mostBrackets || deepMarkdown.MatchString(paragraph) {
			return nil, fmt.Errorf("a paragraph is past the nesting limit of 100 levels or %d marks; read it with --input-format text", mostBrackets)
		}
	}
	var rendered bytes.Buffer
	if _, err := contain(func() (any, error) { return nil, converter.Convert([]byte(source), &rendered) }); err != nil {
		return nil, err
	}
	if d.Text, err = fromHTML(rendered.String()); err != nil {
		return nil, err
	}
	if d.Title == "" && bytes.HasPrefix(rendered.Bytes(), []byte("<h")) {
		d.Title, _, _ = strings.Cut(d.Text, "\n")
	}
	d.ID, d.Title = cmp.Or(d.ID, s.Name), cmp.Or(d.Title, headline(d.Text))
	s.nameIfPiped(d)
	return d, nil
}
