package prose

import (
	"fmt"
	"strings"

	"ensue/schemas"
)

// Answer writes an answer as plain text.
func Answer(a *schemas.Answer) string {
	p := new(plainPage)
	if understood := understanding(a); understood != "" {
		p.wrap("Read as: ", understood)
		p.WriteString("\n")
	}
	if a.Probability == nil {
		p.wrap("", a.Note)
		return p.String()
	}
	claim := "%s, reported by %s"
	if a.Question.Negated {
		claim = "no report of %s by %s"
	}
	claim = fmt.Sprintf(claim, a.Text, Day(a.Until, a.AsOf))
	p.item(Odds(*a.Probability), claim+" (usual: "+Odds(*a.BaseRate)+")", nil)
	for _, ground := range a.Because {
		p.item(" ", ground.Text, nil)
	}
	if !a.Unread {
		p.item(" ", record(a), nil)
	}
	if len(a.Related) > 0 {
		p.heading("Related")
	}
	for _, f := range a.Related {
		p.item(Odds(f.Probability), f.Text+" (usual: "+Odds(f.BaseRate)+")", nil)
	}
	writeEvidence(p, a)
	writeCaveats(p, a.Caveats)
	return p.String()
}

// understanding says how a question was understood, or returns "" if nothing of it was.
func understanding(a *schemas.Answer) string {
	var parts []string
	q := a.Question
	if q.Kind != "" {
		parts = append(parts, "kind "+strings.Join(append([]string{q.Kind}, q.Covers...), " or "))
	}
	if q.Subject != nil {
		parts = append(parts, "subject "+q.Subject.Name)
	}
	if q.Object != nil {
		parts = append(parts, "object "+q.Object.Name)
	}
	if q.Place != nil && q.Place.Country != "" && q.Place.Country != q.Place.ID {
		parts = append(parts, "in "+q.Place.Name+" ("+q.Place.Country+")")
	} else if q.Place != nil {
		parts = append(parts, "in "+q.Place.Name)
	}
	if q.Story != nil {
		parts = append(parts, `in the story "`+q.Story.Name+`" [`+q.Story.ID+"]")
	}
	if a.Probability != nil {
		parts = append(parts, "within "+Count(a.Days, "day", "days")+" of "+Day(a.AsOf, ""))
	}
	return strings.Join(parts, "; ")
}

func record(a *schemas.Answer) string {
	r := a.Record
	if r == nil {
		return "no forecast with such odds has been settled yet"
	}
	scopes := map[string]string{"story": "stories", "country": "countries", "pair": "pairs"}[r.Scope]
	band := "from " + Odds(r.From) + " to " + Odds(r.To)
	switch {
	case r.From == 0:
		band = "under " + Odds(r.To)
	case r.To == 1:
		band = "over " + Odds(r.From)
	}
	observed := Odds(r.Observed)
	if r.Observed == 0 || r.Observed == 1 {
		observed = map[float64]string{0: "none", 1: "all"}[r.Observed]
	}
	return fmt.Sprintf("of %s %s, for %s and %s, %s came true",
		Count(r.Forecasts, "past forecast", "past forecasts"), band, scopes, Count(r.Days, "day", "days"), observed)
}

func writeEvidence(p *plainPage, a *schemas.Answer) {
	for _, e := range a.Evidence {
		p.widen(shortDay(e.Published, a.AsOf))
	}
	for i, e := range a.Evidence {
		if i == 0 && e.Role == "background" {
			p.heading("Background")
		} else if i == 0 {
			p.heading("Evidence")
		}
		line := quote(e.Sentence)
		if e.Sources > 1 {
			line += " (" + Count(e.Sources, "report", "reports") + ")"
		}
		p.item(shortDay(e.Published, a.AsOf), line, &e.Citation)
	}
}

func writeCaveats(p page, caveats []string) {
	if len(caveats) > 0 {
		p.heading("Bear in mind")
	}
	for _, caveat := range caveats {
		p.item("", caveat, nil)
	}
}

// shortDay is like Day, with three letters of the month.
func shortDay(date, now string) string {
	parts := strings.Fields(Day(date, now))
	if len(parts) > 1 {
		parts[1] = parts[1][:min(len(parts[1]), len("Jan"))]
	}
	return strings.Join(parts, " ")
}

// quote cuts a sentence that is too long for a note, and marks the cut.
func quote(sentence string) string {
	const mostRunes = 700
	if runes := []rune(sentence); len(runes) > mostRunes {
		return string(runes[:mostRunes]) + "…"
	}
	return sentence
}
