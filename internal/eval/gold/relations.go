package gold

import (
	"encoding/xml"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"ensue/internal/ingest/input"
)

// A Relation of FrameNet makes one frame the parent of another.
type Relation struct{ Kind, Child, Parent string }

// FrameRelations reads FrameNet's frRelation.xml, given that file, its folder, or a folder of gold corpora.
func FrameRelations(path string) ([]Relation, error) {
	relations, err := readRelations(path)
	if err != nil {
		return nil, fmt.Errorf("read FrameNet's relations from %q: %w; "+
			"name its frRelation.xml, or a folder with that or with framenet17-lexicon.tar.gz", path, err)
	}
	return relations, nil
}

func readRelations(path string) ([]Relation, error) {
	content, err := relationsFile(path)
	if err != nil {
		return nil, err
	}
	var index struct {
		Kinds []struct {
			Name      string `xml:"name,attr"`
			Relations []struct {
				Child  string `xml:"subFrameName,attr"`
				Parent string `xml:"superFrameName,attr"`
			} `xml:"frameRelation"`
		} `xml:"frameRelationType"`
	}
	if err := xml.Unmarshal([]byte(content), &index); err != nil {
		return nil, err
	}
	var relations []Relation
	for _, kind := range index.Kinds {
		for _, r := range kind.Relations {
			relations = append(relations, Relation{Kind: kind.Name, Child: r.Child, Parent: r.Parent})
		}
	}
	if len(relations) == 0 {
		return nil, errors.New("it lists none")
	}
	return relations, nil
}

// relationsFile returns the text of frRelation.xml. It looks first in FrameNet's archive.
func relationsFile(path string) (string, error) {
	const name, archive = "frRelation.xml", "framenet17-lexicon"
	files, err := readArchive(filepath.Join(path, archive+".tar.gz"), archive+"/"+name)
	if err == nil && len(files) == 1 {
		return files[0].text, nil
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, name)
	}
	return input.ReadText(path)
}
