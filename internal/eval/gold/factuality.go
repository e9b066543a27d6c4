package gold

import (
	"encoding/json"
	"fmt"
	"strings"

	"ensue/internal/ingest/input"
	"ensue/internal/lang/text"
)

// A Judged is a sentence of UDS-IH2, in which people judged whether each predicate happened.
type Judged struct {
	Tokens     []string `json:"tokens"`
	Predicates []struct {
		// Token counts from 1.
		Token int `json:"token"`
		// Score runs from -3, if the predicate surely did not happen, to 3.
		Score float64 `json:"score"`
	} `json:"predicates"`
}

// Factuality returns the sentences of a file of UDS-IH2, but for those that are too long to read whole.
func Factuality(path string) ([]Judged, error) {
	var sentences []Judged
	err := eachObject(path, func(s Judged) error {
		if len(s.Tokens) == 0 {
			return fmt.Errorf(`it has no "tokens"; name a file of UDS-IH2`)
		}
		for _, p := range s.Predicates {
			if p.Token < 1 || p.Token > len(s.Tokens) {
				return fmt.Errorf("its sentence has no token %d", p.Token)
			}
		}
		if len(s.Tokens) <= text.MaxSentence {
			sentences = append(sentences, s)
		}
		return nil
	})
	return sentences, err
}

// eachObject decodes each line of a file of JSON Lines, and passes it to use.
func eachObject[T any](path string, use func(T) error) error {
	return input.EachLine(path, func(number int, line string) error {
		if strings.TrimSpace(line) == "" {
			return nil
		}
		var object T
		err := json.Unmarshal([]byte(line), &object)
		if err == nil {
			err = use(object)
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
		return nil
	})
}
