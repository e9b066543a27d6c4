package cli

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func writeFile(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestDeclaredRulesComeAndGo(t *testing.T) {
	data, story := "--data="+t.TempDir(), writeFile(t, "story.txt", "The mayor spoke on Monday. Lena Varga resigned.")
	says := func(args ...string) string { return ensue(t, "", append(args, data)...).stdout }
	const want = "Lena Varga sings"
	rules := writeFile(t, "my.rules", "X resign => X sing\n")
	config := writeFile(t, "pipeline.yaml", "rules: "+rules)
	if strings.Contains(says("run", story), want) || !strings.Contains(says("predict", story, "--config", config), want) {
		t.Error("the pipeline file's rules are not in force, or always are")
	}
	says("kb", "import", rules)
	if got := says("run", story); !strings.Contains(got, want) || !strings.Contains(got, "resign ⇒ sing (declared)") {
		t.Errorf("after the import a run gave %s", got)
	}
	if o := ensue(t, "", "kb", "import", data, writeFile(t, "my.rules", "resign => dance\nresign => danse")); o.status != 1 || !strings.Contains(o.stderr, "my.rules:2") {
		t.Errorf("a mistake gave %+v", o)
	}
	if got := says("kb", "query", "sing"); !strings.Contains(got, "declared at my.rules:1") {
		t.Errorf("a failed import left %s", got)
	}
	says("kb", "import", writeFile(t, "my.rules", "resign => dance, whistle"))
	if stats := objects(t, "", "kb", "stats", data)[0]; stats["declared"] != 2.0 || stats["documents"] != 1.0 {
		t.Errorf("a second version left %v", stats)
	}
	says("kb", "import", "--remove", "my.rules")
	if stats := objects(t, "", "kb", "stats", data)[0]; stats["declared"] != 0.0 {
		t.Errorf("removal left %v", stats)
	}
	if o := ensue(t, "", "lint", writeFile(t, "pipeline.yaml", "rules: "+writeFile(t, "bad.rules", "resign"))); !strings.Contains(o.stderr, "bad.rules:1") {
		t.Errorf("lint gave %+v", o)
	}
}

func TestQueryAndExport(t *testing.T) {
	var lines string
	for i := range 4 {
		lines += fmt.Sprintf(`{"id": "n%d", "text": "The %d villagers danced because they won."}`+"\n", i, i+2)
	}
	flags := []string{"--data", t.TempDir(), "--knowledge=none"}
	kb := func(stdin string, args ...string) string {
		return ensue(t, stdin, append(append([]string{"kb"}, args...), flags...)...).stdout
	}
	objects(t, lines, append([]string{"run"}, flags...)...)
	got := kb("", "query", "danced")
	for _, want := range []string{"Causes", "X win ⇒ X dance", "4 sentences, mined: because", "The 2 villagers danced because they won.  [n0]"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is missing from %s", want, got)
		}
	}
	has(t, objects(t, "", append([]string{"kb", "query", "win"}, flags...)...)[0], "cause effect support connectives source shared.cause sentences.text sentences.id")
	if got := kb(kb("", "export"), "import", "-"); got != "-: 1 rules in force\n" {
		t.Errorf("importing the export gave %q", got)
	}
	kb("", "import", writeFile(t, `=cmd.rules`, `=a"b.00 => dance`))
	rows, err := csv.NewReader(strings.NewReader(kb("", "export", "--format=csv"))).ReadAll()
	if err != nil || len(rows) != 4 || rows[1][0] != `'=a"b` || rows[1][11] != "'=cmd.rules:1" {
		t.Errorf("the CSV is %q, %v", rows, err)
	}
	if got := kb("", "export", "--format=dot"); !strings.Contains(got, `"=a\"b.00" -> "dance.01"`) || !strings.Contains(got, `"win.01" -> "dance.01" [label="4"`) {
		t.Errorf("the graph is %s", got)
	}
}
