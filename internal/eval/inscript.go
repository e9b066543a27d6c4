package eval

import (
	"archive/tar"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"
)

// A script is a story of InScript, as Modi et al. (2017) released it.
type script struct {
	name, split string
	words       []scriptWord
}

type scriptWord struct {
	// id is like 3-12, for the twelfth word of the third sentence.
	id, text, tag string
	sentence      int
	// relation is the word's relation to its verb.
	relation string
	// referent is empty unless the word heads a mention.
	referent string
	// asked says that the word's referent is to be predicted.
	asked bool
}

const scriptSuffix = ".txt.drs"

// askedSlots has, for each test story, the slots that people were asked about. A slot's key is like 3_12.
type askedSlots map[string]map[string]json.RawMessage

// readScripts returns the stories of the release's archive, sorted by name.
func readScripts(archive string) ([]*script, error) {
	scripts, slots, err := unpackScripts(archive)
	if err != nil {
		return nil, fmt.Errorf("%w; give the tar archive of InScript's referent prediction data", err)
	}
	for _, s := range scripts {
		if s.split != "test" {
			continue
		}
		for i, w := range s.words {
			key := strings.Replace(w.id, "-", "_", 1)
			s.words[i].asked = w.referent != "" && slots[s.name][key] != nil
		}
	}
	slices.SortFunc(scripts, func(a, b *script) int { return strings.Compare(a.name, b.name) })
	return scripts, nil
}

func unpackScripts(archive string) (scripts []*script, slots askedSlots, err error) {
	r := tar.NewReader(strings.NewReader(archive))
	for {
		header, err := r.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, nil, err
		}
		data, err := io.ReadAll(r)
		if err != nil {
			return nil, nil, err
		}
		switch name := path.Base(header.Name); {
		case name == "humanPredictions.json":
			if err := json.Unmarshal(data, &slots); err != nil {
				return nil, nil, err
			}
		case strings.HasSuffix(name, scriptSuffix) && !strings.HasPrefix(name, "."):
			scripts = append(scripts, parseScript(header.Name, string(data)))
		}
	}
	if slots == nil || scripts == nil {
		return nil, nil, errors.New("it lacks humanPredictions.json or the stories")
	}
	return scripts, slots, nil
}

// parseScript reads a file whose path is like trainFiles/cake/cake_1.txt.drs.
func parseScript(file, text string) *script {
	splitFolder := path.Base(path.Dir(path.Dir(file)))
	s := &script{
		name:  strings.TrimSuffix(path.Base(file), scriptSuffix),
		split: strings.TrimSuffix(splitFolder, "Files"),
	}
	for line := range strings.Lines(text) {
		if w, ok := parseScriptWord(line); ok {
			s.words = append(s.words, w)
		}
	}
	return s
}

func parseScriptWord(line string) (w scriptWord, ok bool) {
	const (
		idColumn = iota
		textColumn
		relationColumn
		_ // The verb.
		tagColumn
		referentColumn
		columns
	)
	row := strings.Split(strings.TrimSpace(line), "\t")
	if len(row) != columns || strings.TrimSpace(row[textColumn]) == "" {
		return w, false
	}
	w.id = row[idColumn]
	w.text = strings.Join(strings.Fields(row[textColumn]), "_")
	w.tag = row[tagColumn]
	sentence, _, _ := strings.Cut(w.id, "-")
	w.sentence, _ = strconv.Atoi(sentence)
	_, w.relation, _ = strings.Cut(row[relationColumn], "_")
	if row[referentColumn] != "O" {
		w.referent = row[referentColumn]
	}
	// These are the kinds of slot that the test stories ask about.
	isSlot := w.relation == "nsubj" || strings.HasSuffix(w.relation, "obj") || strings.HasPrefix(w.relation, "prep")
	w.asked = isSlot && w.referent != "" && w.sentence > 1
	return w, true
}

// text returns the story with a sentence a line, and the index of the word that starts at each offset.
func (s *script) text() (text string, wordAt map[int]int) {
	var b strings.Builder
	wordAt = map[int]int{}
	for i, w := range s.words {
		if i > 0 && w.sentence != s.words[i-1].sentence {
			b.WriteByte('\n')
		}
		wordAt[b.Len()] = i
		b.WriteString(w.text + " ")
	}
	return b.String(), wordAt
}
