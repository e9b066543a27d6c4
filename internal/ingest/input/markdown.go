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

	"ensue/schemas"
)

var (
	frontMatter = regexp.MustCompile(`(?s)^\s*(?:---|\+\+\+)\s*\n([\w-]+ *[:=].*?)\n(?:---|\+\+\+|\.\.\.)[ \t]*\n`)
	frontField  = regexp.MustCompile(`(?m)^([\w-]+) *[:=](.*)`)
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
		// Only flat fields are wanted, and people write many that a parser of YAML or TOML would refuse.
		for _, line := range frontField.FindAllStringSubmatch(m[1], -1) {
			value := strings.TrimSpace(line[2])
			if n := len(value); n > 1 && value[0] == value[n-1] && strings.ContainsAny(value[:1], `"'`) {
				value = value[1 : n-1]
			}
			if is, ok := s.meaning(line[1]); ok && is.role != textRole {
				fields = append(fields, field{is, line[1], value})
			}
		}
		source = source[len(m[0]):]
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
