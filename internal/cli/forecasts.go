package cli

import (
	"fmt"

	"ensue/schemas"
)

// writeStoryForecasts writes what is expected next in a story, and what came true. Each list has at most so many rows.
func writeStoryForecasts(out *paragraph, s *schemas.Story, rows int) {
	for i, f := range atMost(s.Next, rows) {
		writeExpectation(out, "next", i, schemas.Expectation{Text: f.Text, Probability: f.Probability}, "")
	}
	for i, hit := range atMost(s.CameTrue, rows) {
		note := fmt.Sprintf(`after %d days: "%s"`, hit.LeadSeconds/(24*60*60), shorten(hit.Quote, 100))
		writeExpectation(out, "true", i, schemas.Expectation{Text: hit.Text, Probability: hit.Probability}, note)
	}
}
