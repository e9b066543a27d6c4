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

// mostMarks limits the marks of a paragraph, since goldmark's time grows with the square of their number.
const mostMarks = 2000

var (
	// deepMarkdown matches quotes and lists that nest 100 deep, which are slow in the same way.
	deepMarkdown = regexp.MustCompile(`(?m)^(?:[ \t]*(?:>|[-*+] |\d+[.)] )){100}`)

	// frontMatter captures what is between the fences of YAML or TOML at the start of a file.
	frontMatter = regexp.MustCompile(`(?s)^\s*(?:---|\+\+\+)\s*\n([\w-]+ *[:=].*?)\n(?:---|\+\+\+|\.\.\.)[ \t]*\n`)
	// frontField captures the name and the value of one line of front matter.
	frontField = regexp.MustCompile(`(?m)^([\w-]+) *[:=](.*)`)

	markdownConverter = goldmark.New(
		goldmark.WithExtensions(mdextension.Table, mdextension.Strikethrough, mdextension.Footnote),
		// The HTML is never shown, so any HTML that the author wrote may pass.
		goldmark.WithRendererOptions(html.WithUnsafe()),
	)
)

// markdown reads one document. Its front matter may have the same fields as a document in JSON.
func (s stream) markdown() (*schemas.Document, error) {
	source, err := s.wholeText()
	if err != nil {
		return nil, err
	}
	fields, body := s.cutFrontMatter(source)
	d, err := s.document(s.Name, append(fields, emptyText))
	if err != nil {
		return nil, err
	}
	rendered, err := renderMarkdown(body)
	if err != nil {
		return nil, err
	}
	d.Text, err = fromHTML(rendered)
	if err != nil {
		return nil, err
	}
	if startsWithHeading := strings.HasPrefix(rendered, "<h"); d.Title == "" && startsWithHeading {
		d.Title, _, _ = strings.Cut(d.Text, "\n")
	}
	d.Title = cmp.Or(d.Title, headline(d.Text))
	d.ID = cmp.Or(d.ID, s.Name)
	nameIfPiped(d)
	return d, nil
}

// cutFrontMatter returns the fields of a file's front matter, other than a text, and the rest of the file.
// Only flat fields are wanted, and people write many that a parser of YAML or TOML would refuse.
func (o Options) cutFrontMatter(source string) (fields []field, body string) {
	match := frontMatter.FindStringSubmatch(source)
	if match == nil {
		return nil, source
	}
	fenced, lines := match[0], match[1]
	for _, line := range frontField.FindAllStringSubmatch(lines, -1) {
		name, value := line[1], line[2]
		if m, ok := o.meaningOf(name); ok && m.role != textRole {
			fields = append(fields, field{meaning: m, name: name, value: unquote(strings.TrimSpace(value))})
		}
	}
	return fields, source[len(fenced):]
}

// unquote takes a pair of single or double quotes off a value.
func unquote(value string) string {
	last := len(value) - 1
	if last > 0 && value[0] == value[last] && strings.ContainsAny(value[:1], `"'`) {
		return value[1:last]
	}
	return value
}

// renderMarkdown turns Markdown into HTML, unless that would take too long.
func renderMarkdown(source string) (string, error) {
	for paragraph := range strings.SplitSeq(source, "\n\n") {
		marks := 0
		for _, mark := range []string{"[", "<", "*", "_"} {
			marks += strings.Count(paragraph, mark)
		}
		if marks > mostMarks || deepMarkdown.MatchString(paragraph) {
			return "", fmt.Errorf("a paragraph is past the nesting limit of 100 levels or %d marks; "+
				"read it with --input-format text", mostMarks)
		}
	}
	return recovering(func() (string, error) {
		var rendered bytes.Buffer
		err := markdownConverter.Convert([]byte(source), &rendered)
		return rendered.String(), err
	})
}
