package gold

import "strings"

// Polarities returns POS or NEG for the words that VADER or AFINN rates as clearly positive or negative.
// Where both do, AFINN wins.
func (d *Dir) Polarities() map[string]string {
	polarities := map[string]string{}
	for _, f := range append(d.files("vader", "vader_lexicon.txt"), d.files("afinn", "AFINN-en-165.txt")...) {
		for line := range strings.Lines(f.text) {
			word, score, _ := strings.Cut(line, "\t")
			size, negative := strings.CutPrefix(score, "-")
			// A score has one digit before any point, so it compares with "1" as text just as it would as a number.
			switch {
			case size < "1":
			case negative:
				polarities[word] = "NEG"
			default:
				polarities[word] = "POS"
			}
		}
	}
	return polarities
}
