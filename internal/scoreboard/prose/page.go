package prose

import (
	"net/url"
	"strings"
	"unicode/utf8"

	"ensue/internal/safe"
	"ensue/schemas"
)

// A page lays out a note. Every text that it is given is plain, and may be anybody's.
type page interface {
	title(text string)
	heading(text string)
	paragraph(text string)
	// item is an entry of a list. Its label may be empty, and its source may be nil.
	item(label, text string, source *schemas.Citation)
	String() string
}

// columns is the width of a plain page.
const columns = 100

type plainPage struct {
	strings.Builder
	// widest is the length of the longest label that is to come, if that is known.
	widest int
}

// widen makes room for a label that is to come.
func (p *plainPage) widen(label string) { p.widest = max(p.widest, len(label)) }

// wrap writes a text after a lead, with its later lines set in as far.
func (p *plainPage) wrap(lead, text string) {
	indent := utf8.RuneCountInString(lead)
	p.WriteString(lead)
	used := indent
	for i, word := range strings.Fields(safe.Line(text)) {
		length := utf8.RuneCountInString(word)
		switch {
		case i > 0 && used+1+length > columns:
			p.WriteString("\n" + strings.Repeat(" ", indent))
			used = indent
		case i > 0:
			p.WriteString(" ")
			used++
		}
		p.WriteString(word)
		used += length
	}
	p.WriteString("\n")
}

func (p *plainPage) title(text string) { p.wrap("", text) }

func (p *plainPage) heading(text string) { p.paragraph(strings.ToUpper(text)) }

func (p *plainPage) paragraph(text string) {
	p.WriteString("\n")
	p.wrap("", text)
}

func (p *plainPage) item(label, text string, source *schemas.Citation) {
	const labelColumns = 6
	lead := "  "
	if label != "" {
		lead += strings.Repeat(" ", max(0, max(labelColumns, p.widest)-len(label))) + safe.Line(label) + "  "
	}
	p.wrap(lead, text)
	if source == nil {
		return
	}
	link := source.URL
	if link == "" {
		link = "[" + source.ID + "]"
	}
	p.WriteString(strings.Repeat(" ", len(lead)) + safe.Line(link) + "\n")
}

type markdownPage struct {
	strings.Builder
	inList bool
}

// escape returns a text with a backslash before each mark that could start markup or a bare link within a line.
func escape(text string) string {
	var b strings.Builder
	line := strings.Join(strings.Fields(safe.Line(text)), " ")
	for i, r := range line {
		startsLink := strings.HasPrefix(line[i:], "://") || r == '.' && strings.HasSuffix(line[:i], "www")
		if strings.ContainsRune("\\`*_[]<>#|~&$@{}", r) || startsLink || i == 0 && strings.ContainsRune("-+=", r) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}

// linkTo returns a link to a document. An address that is not of the web is only quoted.
func linkTo(source *schemas.Citation) string {
	address, err := url.Parse(source.URL)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Host == "" {
		return "(" + escape(source.ID) + ")"
	}
	target := strings.NewReplacer("(", "%28", ")", "%29", "<", "%3C", ">", "%3E", " ", "%20", `\`, "%5C", `"`, "%22",
		"`", "%60").Replace(safe.Line(address.String()))
	return "([" + escape(strings.TrimPrefix(address.Hostname(), "www.")) + "](" + target + "))"
}

func (p *markdownPage) block(text string) {
	p.WriteString("\n" + text + "\n")
	p.inList = false
}

func (p *markdownPage) title(text string) { p.WriteString("# " + escape(text) + "\n") }

func (p *markdownPage) heading(text string) { p.block("## " + escape(text)) }

func (p *markdownPage) paragraph(text string) { p.block(escape(text)) }

func (p *markdownPage) item(label, text string, source *schemas.Citation) {
	if !p.inList {
		p.WriteString("\n")
	}
	p.inList = true
	line := escape(text)
	if label != "" {
		line = "**" + escape(label) + "** " + line
	}
	if source != nil {
		line += " " + linkTo(source)
	}
	p.WriteString("- " + line + "\n")
}
