package eval

import (
	"slices"
	"strings"

	"ensue/abstract"
	"ensue/internal/eval/gold"
	"ensue/internal/lang/text"
	"ensue/preprocess"
	"ensue/schemas"
)

// Keywords is the baseline that goes by lists of words.
const Keywords = "keywords"

// doubtWords are the words that the baseline takes to mean that a predicate soon after them did not happen.
var doubtWords = text.Set("not n't never no if to will 'll would 'd could should may might can must")

// Factuality scores the modality of the events of one sentence of UDS-IH2, on the predicates of which its judges
// were sure. A predicate that ensue does not take for an event, such as "is happy", counts only in "events".
// Both verbs of "wants to buy" are scored by their one event, which is possible, though the wanting did happen.
func Factuality(annotator *preprocess.Annotator, reader *abstract.Reader, s gold.Judged) (Sheet, error) {
	const sure, reach = 2, 3
	doc := &schemas.Document{Header: schemas.Header{ID: "sentence"}, Text: strings.Join(s.Tokens, " ")}
	annotation, err := annotator.AnnotateTokens(doc)
	if err != nil {
		return Sheet{}, err
	}
	d, err := reader.Events(annotation)
	if err != nil {
		return Sheet{}, err
	}
	var sheet Sheet
	// The first measure of a sheet is its headline.
	sheet.put(Model, accuracy, 0, 0)
	for _, p := range s.Predicates {
		if p.Score > -sure && p.Score < sure {
			continue
		}
		lastByte := len(strings.Join(s.Tokens[:p.Token], " ")) - 1
		i := slices.IndexFunc(d.Events, func(e schemas.Event) bool { return e.Start <= lastByte && lastByte < e.End })
		sheet.put(Model, "events", oneIf(i >= 0), 1)
		if i < 0 {
			continue
		}
		measure := "happened_asserted"
		if p.Score < 0 {
			measure = "not_happened_asserted"
		}
		before := s.Tokens[max(0, p.Token-1-reach) : p.Token-1]
		doubted := slices.ContainsFunc(before, func(word string) bool { return doubtWords[strings.ToLower(word)] })
		put := func(system string, asserted bool) {
			sheet.put(system, accuracy, oneIf(asserted == (p.Score > 0)), 1)
			sheet.put(system, measure, oneIf(asserted), 1)
		}
		put(Model, d.Events[i].Modality == schemas.Asserted)
		put(Keywords, !doubted)
	}
	return sheet, nil
}
