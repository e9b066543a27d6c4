package gold

import (
	"errors"
	"fmt"
)

// A Coded is a passage in which every event of some kind has a label. A passage of a corpus is given by its place,
// so that a file of labels holds none of the corpus's text.
type Coded struct {
	// ID names the document, and is empty for a passage that comes with its Text.
	ID string `json:"id"`
	// InTitle says that the passage is in the document's title.
	InTitle bool `json:"in_title"`
	// Start and End give the passage's bytes in the document.
	Start int `json:"start"`
	End   int `json:"end"`

	Text   string       `json:"text"`
	Events []CodedEvent `json:"events"`

	// Whole is the text that the passage is a part of. CodedNews sets it.
	Whole string `json:"-"`
}

// A CodedEvent is the label of one event. A word is given by the offset of its last byte in the passage.
type CodedEvent struct {
	Word int `json:"word"`
	// Kind is empty if only the modality was labelled.
	Kind     string `json:"kind"`
	Modality string `json:"modality"`
	// These are nil if no word plays the part.
	Actor  *int `json:"actor"`
	Target *int `json:"target"`
	Place  *int `json:"place"`

	// Accepted is set only in labels that are for scoring.
	Accepted *Accepted `json:"accepted"`
}

// Accepted lists the answers that an editor would accept for an event. An empty string stands for no answer.
type Accepted struct {
	Kinds []string `json:"kinds"`
	// Actors has the first byte of each word that may head the actor and the byte past its last, or two zeros.
	Actors         [][2]int `json:"actors"`
	ActorCountries []string `json:"actor_countries"`
	Countries      []string `json:"countries"`
	// Optional says that the event may be left out, and Main that it is what its document is about.
	Optional bool `json:"optional"`
	Main     bool `json:"main"`
}

// CodedNews returns the passages of some files of labels, with their text from some files of documents.
func CodedNews(labelFiles, corpusFiles []string) ([]Coded, error) {
	var passages []Coded
	for _, path := range labelFiles {
		err := eachObject(path, func(c Coded) error {
			if c.ID == "" && c.Text == "" {
				return errors.New(`it has neither a "text" nor the "id" of a document; name a file of labels`)
			}
			passages = append(passages, c)
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	docs, err := documentsByID(corpusFiles)
	if err != nil {
		return nil, err
	}
	for i := range passages {
		if err := passages[i].quote(docs); err != nil {
			return nil, err
		}
	}
	return passages, nil
}

// A corpusDocument is a document just as its file has it, which is what the offsets of a label count in.
type corpusDocument struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Text  string `json:"text"`
}

func documentsByID(files []string) (map[string]corpusDocument, error) {
	docs := map[string]corpusDocument{}
	for _, path := range files {
		err := eachObject(path, func(d corpusDocument) error {
			docs[d.ID] = d
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return docs, nil
}

// quote fills in the text of a passage of a document.
func (c *Coded) quote(docs map[string]corpusDocument) error {
	if c.Text != "" {
		c.Whole, c.Start, c.End = c.Text, 0, len(c.Text)
		return nil
	}
	d, ok := docs[c.ID]
	if !ok {
		return fmt.Errorf("the labels are of a document %q, which no input has; name its corpus too", c.ID)
	}
	whole := d.Text
	if c.InTitle {
		whole = d.Title
	}
	if c.Start < 0 || c.Start >= c.End || c.End > len(whole) {
		return fmt.Errorf("the document %q has no bytes %d to %d; name the corpus that was labelled",
			c.ID, c.Start, c.End)
	}
	c.Whole = whole
	c.Text = whole[c.Start:c.End]
	return nil
}

// ByDocument groups the passages that follow one another in one text.
func ByDocument(passages []Coded) [][]Coded {
	var groups [][]Coded
	for i, p := range passages {
		if i == 0 || p.Whole != passages[i-1].Whole {
			groups = append(groups, nil)
		}
		last := len(groups) - 1
		groups[last] = append(groups[last], p)
	}
	return groups
}
