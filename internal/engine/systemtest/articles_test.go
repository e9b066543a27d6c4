//go:build linux

package systemtest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ensue/internal/ingest"
	"ensue/schemas"
)

// articles returns the first n articles of the corpus in ENSUE_TEST_ARTICLES, or n made-up articles if that is unset.
func articles(t testing.TB, n int) []*schemas.Document {
	t.Helper()
	corpus := os.Getenv("ENSUE_TEST_ARTICLES")
	if corpus == "" {
		return madeUpArticles(n)
	}
	in, err := ingest.Open([]string{corpus}, ingest.Options{})
	check(t, err)
	var docs []*schemas.Document
	for record := range in.Records(t.Context()) {
		check(t, record.Err)
		if len(docs) == n {
			break
		}
		docs = append(docs, record.Document)
	}
	return docs
}

// madeUpArticles returns the same articles every time. Each sentence states a cause, so that there are rules to mine.
func madeUpArticles(n int) []*schemas.Document {
	const sentences = 3
	things := strings.Fields("ferry bridge plant market airport bank mine school")
	verbs := strings.Fields("closed collapsed flooded burned failed exploded reopened")
	towns := strings.Fields("Kalda Tessaly Brask Corin Orsk Varnell Dunmere Norland")
	sequels := []string{
		"The blast killed two people.", "The fire injured a guard.", "Police evacuated the town.",
		"The fire destroyed a house.", "The storm damaged a road.", "Crews rescued a driver.",
		"Police arrested a man.", "Officials found the cause.", "A worker died.",
	}
	random := rand.New(rand.NewPCG(1, 1))
	clause := func(town string) string {
		thing := things[random.IntN(len(things))]
		verb := verbs[random.IntN(len(verbs))]
		return town + " " + thing + " " + verb
	}
	docs := make([]*schemas.Document, n)
	for i := range docs {
		docs[i] = &schemas.Document{Header: schemas.Header{ID: fmt.Sprint("made-up-", i)}}
		town := towns[random.IntN(len(towns))]
		docs[i].Text = fmt.Sprintf("Mayor Ida %[1]son spoke at %[1]sby Hall in %[1]sshire. ", town)
		for range sentences {
			effect := clause(town)
			cause := clause(town)
			year := 1900 + random.IntN(99)
			docs[i].Text += fmt.Sprintf("The %s because the %s in %d. ", effect, cause, year)
		}
		// A sequel that earlier articles lack lets some forecasts come true.
		docs[i].Text += sequels[random.IntN(len(sequels))]
		docs[i].Published = time.Date(2019, time.March, 1+i/4, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
	}
	return docs
}

// fourHundredWordArticles returns n articles that are cut to 400 words.
func fourHundredWordArticles(t testing.TB, n int) []*schemas.Document {
	t.Helper()
	const length = 400
	var docs []*schemas.Document
	for _, d := range articles(t, 10*n) {
		words := strings.SplitAfter(d.Text, " ")
		if len(words) < length {
			continue
		}
		d.Text = strings.Join(words[:length], "")
		docs = append(docs, d)
		if len(docs) == n {
			return docs
		}
	}
	t.Skipf("this test needs ENSUE_TEST_ARTICLES to name a corpus with %d articles of at least %d words", n, length)
	return nil
}

// newsFile writes documents to a new file of JSON lines, and returns its path.
func newsFile(t testing.TB, docs []*schemas.Document) string {
	t.Helper()
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	for _, d := range docs {
		fields := map[string]string{"id": d.ID, "title": d.Title, "text": d.Text, "published": d.Published}
		check(t, encoder.Encode(fields))
	}
	path := filepath.Join(t.TempDir(), "news.jsonl")
	check(t, os.WriteFile(path, lines.Bytes(), 0o600))
	return path
}
