package train

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ensue/abstract"
	"ensue/preprocess"
	"ensue/schemas"
)

// The labels give a kind that ensue lacks, and take the object of its verb for the actor.
func TestACoderLearnsWhatItsLabelsSay(t *testing.T) {
	var labels strings.Builder
	for _, who := range strings.Fields("Farmers Workers Students Monks Sailors Children") {
		for _, what := range strings.Fields("apples olives grapes beans") {
			picked := fmt.Sprintf("%s picked %s.", who, what)
			const label = `{"text":%q,"events":[{"word":%d,"kind":"harvest","modality":"possible","actor":%d}]}`
			fmt.Fprintf(&labels, label+"\n", picked, len(who)+1, len(picked)-2)
			fmt.Fprintf(&labels, `{"text":"%s ate %s.","events":[]}`+"\n", who, what)
		}
	}
	dir := t.TempDir()
	write := func(name string, content []byte) string {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	o := CoderOptions{Labels: []string{write("labels.jsonl", []byte(labels.String()))}, Epochs: 40}
	file, err := Coder(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	reader, err := abstract.Open(abstract.Options{Coder: write("coder.model", file)})
	if err != nil {
		t.Fatal(err)
	}
	annotator, err := preprocess.Open("")
	if err != nil {
		t.Fatal(err)
	}
	doc := &schemas.Document{Header: schemas.Header{ID: "new"}, Text: "Nuns picked plums. Nuns ate plums."}
	annotation, err := annotator.Annotate(doc)
	if err != nil {
		t.Fatal(err)
	}
	d, err := reader.Events(annotation)
	if err != nil {
		t.Fatal(err)
	}
	picked, ate := d.Events[0], d.Events[1]
	learnt := picked.Kind == "harvest" && picked.Modality == schemas.Possible && picked.Subject.Text == "plums"
	if !learnt || ate.Kind != "" {
		t.Errorf("the events are %+v", d.Events)
	}
}
