package gold

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"ensue/schemas"
)

// A CausalSentence is a text with the causes that it gives, and those that it denies.
type CausalSentence struct {
	Text           string
	Causes, Denied []CausalPair
}

// A CausalPair has the bytes of a cause and of its effect.
type CausalPair struct{ Cause, Effect schemas.Span }

// CausalSentences reads the grouped CSV of subtask 2 of the Causal News Corpus (Tan et al.),
// or the JSON Lines of the countercausal news set (Hagen et al.).
func CausalSentences(file string) ([]CausalSentence, error) {
	decode := decodeCausalNews
	if strings.HasPrefix(strings.TrimSpace(file), "{") {
		decode = decodeCountercausal
	}
	sentences, err := decode(file)
	if err != nil {
		return nil, fmt.Errorf("%w; give the Causal News Corpus's grouped CSV, or the countercausal JSON Lines", err)
	}
	return sentences, nil
}

var (
	spanTag = regexp.MustCompile(`<(/?)(ARG\d|SIG\d|e\d+)>`)
	// pythonString matches a string in a list that Python printed.
	pythonString = regexp.MustCompile(`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`)
)

// untag returns a text without its tags, and the span that each pair of tags marked.
func untag(tagged string) (string, map[string]schemas.Span) {
	spans := map[string]schemas.Span{}
	dropped := 0
	for _, at := range spanTag.FindAllStringSubmatchIndex(tagged, -1) {
		name := tagged[at[4]:at[5]]
		span := spans[name]
		if closes := at[3] > at[2]; closes {
			span.End = at[0] - dropped
		} else {
			span.Start = at[0] - dropped
		}
		spans[name] = span
		dropped += at[1] - at[0]
	}
	return spanTag.ReplaceAllString(tagged, ""), spans
}

func decodeCausalNews(file string) ([]CausalSentence, error) {
	rows, err := csv.NewReader(strings.NewReader(file)).ReadAll()
	if err != nil {
		return nil, err
	}
	if len(rows) < 2 {
		return nil, errors.New("the file has no sentences")
	}
	textColumn := slices.Index(rows[0], "text")
	pairsColumn := slices.Index(rows[0], "causal_text_w_pairs")
	if textColumn < 0 || pairsColumn < 0 {
		return nil, errors.New("the file lacks the column text or causal_text_w_pairs")
	}
	var sentences []CausalSentence
	for _, row := range rows[1:] {
		s := CausalSentence{Text: row[textColumn]}
		for _, quoted := range pythonString.FindAllString(row[pairsColumn], -1) {
			_, spans := untag(strings.ReplaceAll(quoted[1:len(quoted)-1], `\'`, "'"))
			s.Causes = append(s.Causes, CausalPair{Cause: spans["ARG0"], Effect: spans["ARG1"]})
		}
		sentences = append(sentences, s)
	}
	return sentences, nil
}

func decodeCountercausal(file string) ([]CausalSentence, error) {
	const causes, denies = 1, 2
	var sentences []CausalSentence
	for decoder := json.NewDecoder(strings.NewReader(file)); decoder.More(); {
		var line struct {
			Text      string
			Relations []struct {
				First, Second string
				Relationship  int
			}
		}
		if err := decoder.Decode(&line); err != nil {
			return nil, err
		}
		if line.Relations == nil {
			return nil, fmt.Errorf(`record %d has no "relations"`, len(sentences)+1)
		}
		text, spans := untag(line.Text)
		s := CausalSentence{Text: text}
		for _, r := range line.Relations {
			pair := CausalPair{Cause: spans[r.First], Effect: spans[r.Second]}
			switch r.Relationship {
			case causes:
				s.Causes = append(s.Causes, pair)
			case denies:
				s.Denied = append(s.Denied, pair)
			}
		}
		sentences = append(sentences, s)
	}
	return sentences, nil
}
