package gold

import (
	"fmt"
	"os"
	"slices"

	"ensue/internal/lang/parse"
)

// An Opinion is another model's reading of a sentence. Its words have lemmas, and the tags Name and XPOS.
type Opinion struct {
	*parse.Sentence
	// Verb is the word that heads the sentence. Subject is its subject, or -1.
	Verb, Subject int
}

// Opinions returns the sentences in a file from tools/label_news.py.
func (d *Dir) Opinions(name string) []Opinion {
	const wordAt, nameAt, tagAt, lemmaAt, partAt = 0, 1, 2, 3, 4
	content, err := os.ReadFile(name)
	d.fail(name, err)
	var opinions []Opinion
	for b := range d.blocks(file{name: name, text: string(content)}, "\t", partAt+1) {
		parts := b.column(partAt)
		o := Opinion{
			Sentence: parse.NewSentence(b.column(wordAt)),
			Verb:     slices.Index(parts, "verb"),
			Subject:  slices.Index(parts, "subject"),
		}
		if o.Verb < 0 {
			d.fail(name, fmt.Errorf("sentence %d has no main verb; write the file with label_news.py", len(opinions)+1))
			return nil
		}
		for i, row := range b.rows {
			w := &o.Words[i]
			w.Lemma = row[lemmaAt]
			w.Tags[parse.Name] = row[nameAt]
			w.Tags[parse.XPOS] = row[tagAt]
		}
		opinions = append(opinions, o)
	}
	return opinions
}
