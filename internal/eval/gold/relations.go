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
func FrameRelations(path string) (relations []Relation, err error) {
	content, err := relationsFile(path)
	var index struct {
		Kinds []struct {
			Name      string `xml:"name,attr"`
			Relations []struct {
				Child  string `xml:"subFrameName,attr"`
				Parent string `xml:"superFrameName,attr"`
			} `xml:"frameRelation"`
		} `xml:"frameRelationType"`
	}
	if err == nil {
		err = xml.Unmarshal([]byte(content), &index)
	}
	for _, kind := range index.Kinds {
		for _, r := range kind.Relations {
			relations = append(relations, Relation{kind.Name, r.Child, r.Parent})
		}
	}
	if err == nil && len(relations) == 0 {
		err = errors.New("it lists none")
	}
	if err != nil {
		return nil, fmt.Errorf("read FrameNet's relations from %q: %w; name its frRelation.xml, or a folder with that or with framenet17-lexicon.tar.gz", path, err)
	}
	return relations, nil
}

func relationsFile(path string) (string, error) {
	const name, archive = "frRelation.xml", "framenet17-lexicon"
	if files, err := readArchive(filepath.Join(path, archive+".tar.gz"), archive+"/"+name); err == nil && len(files) == 1 {
		return files[0].text, nil
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, name)
	}
	return input.ReadText(path)
}
