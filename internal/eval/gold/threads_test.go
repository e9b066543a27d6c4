package gold

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestThreadsReadsLabelsAndHeadings(t *testing.T) {
	file := filepath.Join(t.TempDir(), "threads.jsonl")
	content := `{"id":"a","text":"x","gold_story":" 3ecb "}
{"id":"b","text":"x","gold_story":"30ecb"}

{"id":7,"gold_story":40,"gold_situation":2}
{"text":"x","topics":[["A war"],["A siege","A list"]]}
{"id":"e","text":"x","topics":[]}
`
	if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	docs, err := Threads(file, &[2]int{1, 20})
	var got []string
	for _, d := range docs {
		got = append(got, fmt.Sprintf("%s|%s|%s", d.Document.ID, d.Story, d.Situation))
	}
	if want := []string{"a|3ecb|", "7|40|2", "5|A siege|A war", "e||"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
}
