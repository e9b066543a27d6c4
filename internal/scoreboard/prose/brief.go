package prose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"ensue/internal/lang/text"
	"ensue/internal/story/export"
	"ensue/schemas"
)

// UsualTop is how many incidents a note tells of, unless the user says otherwise.
const UsualTop = 8

// Brief writes a brief as plain text, with up to so many incidents. Zero is no limit.
func Brief(b *schemas.Brief, top int) string { return writeBrief(new(plainPage), b, top) }

// BriefInMarkdown is like Brief, in Markdown.
func BriefInMarkdown(b *schemas.Brief, top int) string { return writeBrief(new(markdownPage), b, top) }

func writeBrief(p page, b *schemas.Brief, top int) string {
	p.title(strings.TrimSuffix(text.AsSentence(b.About.Name), ".") + ": brief of " + Day(b.AsOf, ""))
	p.paragraph(b.Summary)
	writeIncidents(p, b, top)
	if len(b.Mentions) > 0 {
		p.heading("Also in the news")
	}
	for _, c := range b.Mentions {
		p.item(shortDay(c.Published, b.AsOf), quote(c.Sentence), &c)
	}
	if len(b.Change.Lines) > 0 {
		p.heading("What changed")
	}
	for _, line := range b.Change.Lines {
		p.item("", line, nil)
	}
	if len(b.Announced) > 0 {
		p.heading("What is announced")
	}
	for _, a := range b.Announced {
		when := shortDay(a.Time.To, b.AsOf)
		if a.Time.From != a.Time.To {
			when = "by " + when
		}
		p.item(when, quote(a.Report.Sentence)+" (reported "+Day(a.Report.Published, b.AsOf)+")", &a.Report)
	}
	writeProspects(p, b)
	writeCaveats(p, b.Caveats)
	return p.String()
}

// writeIncidents tells of each document once, by its most important incident, so that one report does not fill the
// note.
func writeIncidents(p page, b *schemas.Brief, top int) {
	if b.Last != nil && len(b.Mentions) == 0 {
		p.heading("The last incident")
		writeIncident(p, b.Last, b.AsOf)
	}
	if len(b.Incidents) > 0 {
		p.heading("What happened")
	}
	told := map[string]bool{}
	shown, left := 0, 0
	for i := range b.Incidents {
		in := &b.Incidents[i]
		c := export.Quoted(in)
		switch {
		case told[c.ID] || told[c.Sentence]:
		case top > 0 && shown == top:
			left++
		default:
			writeIncident(p, in, b.AsOf)
			shown++
		}
		told[c.ID] = true
		told[c.Sentence] = c.Sentence != ""
	}
	if left > 0 {
		p.item("", "Left out: "+Count(left, "lesser report", "lesser reports")+".", nil)
	}
}

func writeIncident(p page, in *schemas.Incident, asOf string) {
	c := export.Quoted(in)
	line := in.Text
	// The text of an incident may put its kind before the sentence, or its toll after it.
	if c.Sentence != "" && strings.Contains(in.Text, c.Sentence) {
		line = c.Sentence
	}
	var details []string
	for _, toll := range []struct {
		count *int
		word  string
	}{{in.Killed, " killed"}, {in.Injured, " injured"}} {
		if toll.count == nil || *toll.count < 1 {
			continue
		}
		// A figure that the sentence has is not given twice.
		if figure := humanize.Comma(int64(*toll.count)); !slices.Contains(strings.Fields(line), figure) {
			details = append(details, figure+toll.word)
		}
	}
	if in.Sources > 1 {
		details = append(details, Count(in.Sources, "report", "reports"))
	}
	line = quote(line)
	if len(details) > 0 {
		line += " (" + strings.Join(details, ", ") + ")"
	}
	p.item(shortDay(c.Published, asOf), line, &c)
}

var standingHeadings = map[string]string{
	schemas.NewlyLikely:  "Newly likely by %s",
	schemas.AlwaysLikely: "Likely as usual by %s",
	schemas.OnlyPossible: "Possible by %s",
}

// writeProspects gives reasons only for what is newly likely, since the rest is no news.
func writeProspects(p page, b *schemas.Brief) {
	for i, f := range b.Forecasts {
		if i == 0 || f.Standing != b.Forecasts[i-1].Standing {
			p.heading(fmt.Sprintf(standingHeadings[f.Standing], Day(f.Until, b.AsOf)))
		}
		line := strings.TrimSuffix(text.AsSentence(f.Text), ".")
		if f.Title != "" {
			line += `, in "` + f.Title + `"`
		}
		line += " (usual: " + Odds(f.BaseRate)
		if f.Standing == schemas.NewlyLikely && f.Before != nil {
			line += "; before " + Day(b.Since, b.AsOf) + ": " + Odds(*f.Before)
		}
		line += ")."
		for _, ground := range f.Because {
			if f.Standing == schemas.NewlyLikely && ground.Change > 0 {
				line += " " + text.AsSentence(ground.Text)
			}
		}
		p.item(Odds(f.Probability), line, nil)
	}
	if len(b.Forecasts) > 0 {
		p.paragraph("The odds are that these sources report a new incident. They are expectations, not reports.")
	}
}
