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
	// relation is the one to its verb, and referent is empty unless it heads a mention.
	relation, referent string
	// asked says that its referent is to be predicted.
	asked bool
}

// readScripts returns the stories of the release's archive, sorted by name.
func readScripts(archive string) (scripts []*script, err error) {
	var slots map[string]map[string]json.RawMessage
	for r := tar.NewReader(strings.NewReader(archive)); err == nil; {
		var h *tar.Header
		var data []byte
		if h, err = r.Next(); err == nil {
			data, err = io.ReadAll(r)
		}
		switch {
		case err != nil:
		case path.Base(h.Name) == "humanPredictions.json":
			err = json.Unmarshal(data, &slots)
		case strings.HasSuffix(h.Name, ".txt.drs") && !strings.HasPrefix(path.Base(h.Name), "."):
			scripts = append(scripts, readScript(h.Name, string(data)))
		}
	}
	if errors.Is(err, io.EOF) && (slots == nil || scripts == nil) {
		err = errors.New("it lacks humanPredictions.json or the stories")
	}
	if !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%w; give the tar archive of InScript's referent prediction data", err)
	}
	for _, s := range scripts {
		for i, w := range s.words {
			if s.split == "test" {
				s.words[i].asked = w.referent != "" && slots[s.name][strings.Replace(w.id, "-", "_", 1)] != nil
			}
		}
	}
	slices.SortFunc(scripts, func(a, b *script) int { return strings.Compare(a.name, b.name) })
	return scripts, nil
}

func readScript(name, text string) *script {
	s := &script{name: strings.TrimSuffix(path.Base(name), ".txt.drs"), split: strings.TrimSuffix(path.Base(path.Dir(path.Dir(name))), "Files")}
	for line := range strings.Lines(text) {
		row := strings.Split(strings.TrimSpace(line), "\t")
		if len(row) != 6 || strings.TrimSpace(row[1]) == "" {
			continue
		}
		w := scriptWord{id: row[0], text: strings.Join(strings.Fields(row[1]), "_"), tag: row[4]}
		sentence, _, _ := strings.Cut(w.id, "-")
		w.sentence, _ = strconv.Atoi(sentence)
		if _, w.relation, _ = strings.Cut(row[2], "_"); row[5] != "O" {
			w.referent = row[5]
		}
		// These are the kinds of slot that the test stories ask about.
		w.asked = w.referent != "" && w.sentence > 1 && (w.relation == "nsubj" || strings.HasSuffix(w.relation, "obj") || strings.HasPrefix(w.relation, "prep"))
		s.words = append(s.words, w)
	}
	return s
}

// text returns a story with a sentence a line, and the word that starts at each offset.
func (s *script) text() (string, map[int]int) {
	var b strings.Builder
	at := map[int]int{}
	for i, w := range s.words {
		if i > 0 && w.sentence != s.words[i-1].sentence {
			b.WriteByte('\n')
		}
		at[b.Len()] = i
		b.WriteString(w.text + " ")
	}
	return b.String(), at
}
