package eval

import (
	"context"
	"regexp"
	"slices"

	"golang.org/x/sync/errgroup"

	"ensue/abstract"
	"ensue/internal/eval/gold"
	"ensue/internal/nn/device"
	"ensue/preprocess"
	"ensue/schemas"
)

// Connectives is the baseline of causal links: a list of connectives, which joins the events on each side.
const Connectives = "connectives"

var (
	opensCause = regexp.MustCompile(`(?i)\b(because|due to|owing to|as a result of|in the wake of|after|following|` +
		`in protest|in response to|caused by|triggered by|sparked by|over|demanding|to demand|to protest)\b`)
	opensEffect = regexp.MustCompile(`(?i)\b(caus(e|es|ed|ing)|(led|leads?|leading) to|result(s|ed|ing)? in|` +
		`(trigger|spark|prompt)(s|ed|ing)?|forc(es|ed|ing)|therefore|thus|killing|injuring|leaving)\b`)
)

// Causes scores causal links on sentences whose causes are marked, or marked as denied. It returns the figures
// of the model and of the baseline.
func Causes(
	ctx context.Context, a *preprocess.Annotator, where string, sentences []gold.CausalSentence,
) ([]Figure, error) {
	read := make([]*schemas.Events, len(sentences))
	var group errgroup.Group
	group.SetLimit(device.Callers(where))
	for i, s := range sentences {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			annotation, err := a.Annotate(&schemas.Document{Header: schemas.Header{ID: "sentence"}, Text: s.Text})
			if err != nil {
				return err
			}
			read[i], err = abstract.Events(annotation)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	var model, baseline causeCounts
	for i, s := range sentences {
		model.add(s, read[i].Events, read[i].Links)
		baseline.add(s, read[i].Events, linkByList(s.Text, read[i].Events))
	}
	return append(model.figures(Model), baseline.figures(Connectives)...), nil
}

// linkByList links the nearest events on each side of each listed connective. A side with no event has the index -1.
func linkByList(text string, events []schemas.Event) []schemas.Link {
	var links []schemas.Link
	for _, list := range []*regexp.Regexp{opensCause, opensEffect} {
		for _, at := range list.FindAllStringIndex(text, -1) {
			before := -1
			for before+1 < len(events) && events[before+1].End <= at[0] {
				before++
			}
			after := slices.IndexFunc(events, func(e schemas.Event) bool { return e.Start >= at[1] })
			if list == opensCause {
				links = append(links, schemas.Link{Cause: after, Effect: before})
			} else {
				links = append(links, schemas.Link{Cause: before, Effect: after})
			}
		}
	}
	return links
}

// causeCounts sums what one system did with some sentences.
type causeCounts struct {
	// causal counts the sentences that give a cause, linked those that got a link, and both those that did both.
	causal, linked, both float64
	// links counts the links, and right those that lie in a marked pair.
	links, right float64
	// pairs counts the marked pairs, and found those in which a link lies.
	pairs, found float64
	// denied counts the denied pairs, and believed those in which a link lies.
	denied, believed float64
}

func (c *causeCounts) add(s gold.CausalSentence, events []schemas.Event, links []schemas.Link) {
	c.causal += oneIf(len(s.Causes) > 0)
	c.linked += oneIf(len(links) > 0)
	c.both += oneIf(len(s.Causes) > 0 && len(links) > 0)
	links = slices.DeleteFunc(slices.Clone(links), func(l schemas.Link) bool { return l.Cause < 0 || l.Effect < 0 })
	liesIn := func(l schemas.Link, p gold.CausalPair) bool {
		return overlaps(events[l.Cause].Span, p.Cause) && overlaps(events[l.Effect].Span, p.Effect)
	}
	hasLink := func(p gold.CausalPair) bool {
		return slices.ContainsFunc(links, func(l schemas.Link) bool { return liesIn(l, p) })
	}
	for _, l := range links {
		c.links++
		c.right += oneIf(slices.ContainsFunc(s.Causes, func(p gold.CausalPair) bool { return liesIn(l, p) }))
	}
	for _, p := range s.Causes {
		c.pairs++
		c.found += oneIf(hasLink(p))
	}
	for _, p := range s.Denied {
		c.denied++
		c.believed += oneIf(hasLink(p))
	}
}

func overlaps(a, b schemas.Span) bool { return a.Start < b.End && b.Start < a.End }

func (c *causeCounts) figures(system string) []Figure {
	precision := c.right / max(c.links, 1)
	recall := c.found / max(c.pairs, 1)
	figures := []Figure{
		{System: system, Measure: "sentence_f1", Value: 2 * c.both / max(c.causal+c.linked, 1)},
		{System: system, Measure: "link_f1", Value: 2 * precision * recall / max(precision+recall, 1e-9)},
		{System: system, Measure: "link_precision", Value: precision},
		{System: system, Measure: "link_recall", Value: recall},
	}
	if c.denied > 0 {
		figures = append(figures, Figure{System: system, Measure: "denied_but_linked", Value: c.believed / c.denied})
	}
	return figures
}
