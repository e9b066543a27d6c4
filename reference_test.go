package ensue

import (
	"flag"
	"os"
	"strings"
	"testing"

	"ensue/internal/config"
)

var update = flag.Bool("update", false, "rewrite the reference in docs/pipeline.md")

func TestThePipelinePageEndsWithTheReference(t *testing.T) {
	const path, heading = "docs/pipeline.md", "## Fields\n"
	reference, err := config.Reference(defaultPipeline)
	if err != nil {
		t.Fatal(err)
	}
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	prose, _, _ := strings.Cut(string(page), heading)
	if *update {
		if err := os.WriteFile(path, []byte(prose+reference), 0o666); err != nil {
			t.Fatal(err)
		}
		return
	}
	if string(page) != prose+reference {
		t.Errorf(`%s is out of date; run "go test . -update"`, path)
	}
}
