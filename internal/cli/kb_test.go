package cli

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// writeFile writes a file in a new folder, and returns its path.
func writeFile(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestDeclaredRulesComeAndGo(t *testing.T) {
	data := "--data=" + t.TempDir()
	story := writeFile(t, "story.txt", "The mayor spoke on Monday. Lena Varga resigned.")
	says := func(args ...string) string { return ensue(t, "", append(args, data)...).stdout }
	const want = "Lena Varga sings"
	rules := writeFile(t, "my.rules", "X resign => X sing\n")
	config := writeFile(t, "pipeline.yaml", "rules: "+rules)
	if strings.Contains(says("run", story), want) {
		t.Error("the rule is in force before it is declared")
	}
	wantText(t, "a prediction with the pipeline file's rules", says("predict", story, "--config", config), want)

	says("kb", "import", rules)
	wantText(t, "a run after the import", says("run", story), want, "resign ⇒ sing (declared)")

	mistaken := writeFile(t, "my.rules", "resign => dance\nresign => danse")
	wantFailure(t, "a mistake", ensue(t, "", "kb", "import", data, mistaken), "my.rules:2")
	wantText(t, "a query after a failed import", says("kb", "query", "sing"), "declared at my.rules:1")

	says("kb", "import", writeFile(t, "my.rules", "resign => dance, whistle"))
	if stats := objects(t, "", "kb", "stats", data)[0]; stats["declared"] != 2.0 || stats["documents"] != 1.0 {
		t.Errorf("a second version left %v", stats)
	}
	says("kb", "import", "--remove", "my.rules")
	if stats := objects(t, "", "kb", "stats", data)[0]; stats["declared"] != 0.0 {
		t.Errorf("removal left %v", stats)
	}

	badConfig := writeFile(t, "pipeline.yaml", "rules: "+writeFile(t, "bad.rules", "resign"))
	wantText(t, "the errors of lint", ensue(t, "", "lint", badConfig).stderr, "bad.rules:1")
}

func TestQueryAndExport(t *testing.T) {
	var lines string
	for i := range 4 {
		lines += fmt.Sprintf(`{"id": "n%d", "text": "The %d villagers danced because they won."}`+"\n", i, i+2)
	}
	flags := []string{"--data", t.TempDir(), "--knowledge=none"}
	kb := func(stdin string, args ...string) string {
		return ensue(t, stdin, slices.Concat([]string{"kb"}, args, flags)...).stdout
	}
	objects(t, lines, append([]string{"run"}, flags...)...)
	wantText(t, "the query", kb("", "query", "danced"),
		"Causes", "X win ⇒ X dance", "4 sentences, mined: because", "The 2 villagers danced because they won.  [n0]")
	has(t, objects(t, "", append([]string{"kb", "query", "win"}, flags...)...)[0],
		"cause effect support connectives source shared.cause sentences.text sentences.id")
	if got := kb(kb("", "export"), "import", "-"); got != "-: 1 rules in force\n" {
		t.Errorf("importing the export gave %q", got)
	}
	kb("", "import", writeFile(t, `=cmd.rules`, `=a"b.00 => dance`))
	rows, err := csv.NewReader(strings.NewReader(kb("", "export", "--format=csv"))).ReadAll()
	const causeColumn, originColumn = 0, 11
	if err != nil || len(rows) != 4 || rows[1][causeColumn] != `'=a"b` || rows[1][originColumn] != "'=cmd.rules:1" {
		t.Errorf("the CSV is %q, %v", rows, err)
	}
	graph := kb("", "export", "--format=dot")
	wantText(t, "the graph", graph, `"=a\"b.00" -> "dance.01"`, `"win.01" -> "dance.01" [label="4"`)
}
