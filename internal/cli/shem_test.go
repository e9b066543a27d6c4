package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ensue/internal/sys"
)

const robberyExample = examples + "/made-up-robbery.txt"

func TestModelSelectsEitherAlone(t *testing.T) {
	both := objects(t, "", "predict", robberyExample)[0]
	has(t, both, "scenarios.frame scenarios.probability missing.subject_words.word observed.surprise")
	names := strings.Split(both["model"].(string), "+")
	for i, kind := range []string{"knowsemlm", "shem"} {
		got := objects(t, "", "predict", robberyExample, "--model", kind, "--candidates", "The jury convicted them.")[0]
		has(t, got, "next.text missing.text candidates.probability")
		hasScenarios := len(got["scenarios"].([]any)) > 0
		if got["model"] != names[i] || hasScenarios != (kind == "shem") {
			t.Errorf("%s gave %v", kind, got)
		}
	}
	for _, same := range []string{"shem, knowsemlm", both["model"].(string)} {
		if got := objects(t, "", "predict", robberyExample, "--model", same)[0]; fmt.Sprint(got) != fmt.Sprint(both) {
			t.Errorf("%s gave %v", same, got)
		}
	}
}

func TestAllDoesNotChangeACandidate(t *testing.T) {
	for _, model := range []string{"", "shem"} {
		args := []string{"predict", robberyExample, "--model", model, "--candidates", "Police arrested him."}
		some := objects(t, "", args...)[0]["candidates"]
		all := objects(t, "", append(args, "--all")...)[0]["candidates"]
		if fmt.Sprint(some) != fmt.Sprint(all) {
			t.Errorf("a candidate that the text has told gets %v, and with --all %v", some, all)
		}
	}
}

func TestWrongKindsOfModelAreRefused(t *testing.T) {
	for command, want := range map[string]string{
		"predict --model shem,shem": "second of kind",
		"eval mcnc --model shem":    `kind "knowsemlm"`,
	} {
		o := ensue(t, "", append(strings.Fields(command), robberyExample)...)
		if o.status != 1 || !strings.Contains(o.stderr, want) {
			t.Errorf("%s gave %+v", command, o)
		}
	}
}

func TestScoresOfWindows(t *testing.T) {
	const trial = "A man robbed a bank. He fled. Police arrested him. A jury convicted him. The judge sentenced him."
	got := objects(t, "", "eval", "perplexity", examples, "--model", "shem")[0]
	has(t, got, "predictive_perplexity_base reconstruction_perplexity_compression")
	frequency := baselineScore(got, "frequency", "predictive_perplexity")
	if p := got["predictive_perplexity"].(float64); p >= frequency || p <= got["reconstruction_perplexity"].(float64) {
		t.Errorf("got %v", got)
	}
	got = objects(t, trial, "eval", "masked-event")[0]
	if got["items"] != 4.0 || got["sequence_perplexity"] == got["deleted_perplexity"] {
		t.Errorf("got %v", got)
	}
}

func TestInverseCloze(t *testing.T) {
	const item = "arrested police man in <TUP> charged prosecutors suspect with <TUP> convicted jury _NULL_ of " +
		"<DIST> scored striker goal in <TUP> won team match _NULL_\n"
	got := scoreFile(t, "inverse-cloze", "nyt.txt", item+item)
	if got["items"] != 2.0 || got["accuracy"] != 1.0 || baselineScore(got, "overlap", "accuracy") != 0.5 {
		t.Errorf("got %v", got)
	}
	refuses(t, "inverse-cloze", "nyt.txt", item+"won team <DIST> lost team\n", "line 2")

	const story = "The X met. The X voted. The X marched. The X protested. The X won. The X celebrated."
	var lines string
	for _, who := range strings.Fields("farmers miners nurses pilots sailors teachers") {
		lines += fmt.Sprintf("{\"text\": %q}\n", strings.ReplaceAll(story, "X", who))
	}
	if got := scoreFile(t, "inverse-cloze", "news.jsonl", lines); got["items"] != 6.0 || got["accuracy"] != 1.0 {
		t.Errorf("got %v", got)
	}
}

func TestABlendIsWrittenIntoACopy(t *testing.T) {
	path := filepath.Join(t.TempDir(), "blended.model")
	objects(t, "", "train", "blend", "shem", examples, "--out", path)
	first := func(model string) any {
		prediction := objects(t, "A bomb exploded.", "predict", "--model", model)[0]
		return firstListed(prediction, "next")["probability"]
	}
	if first("knowsemlm,"+path) == first("knowsemlm,shem") {
		t.Error("the new weights change nothing")
	}
}

func TestSimilarFindsTheUsersOwnEvents(t *testing.T) {
	const news = `{"id": "town", "text": "It rained. Soldiers captured the town on Monday."}
{"id": "drugs", "text": "Troops seized cocaine."}
{"id": "choir", "text": "The choir sang a hymn."}
{"id": "gone", "text": "Troops seized the city."}
{"id": "gone", "revision": 1, "text": "The report was withdrawn."}
`
	data := filepath.Join(t.TempDir(), "data")
	objects(t, news, "run", "--data", data)
	for _, args := range [][]string{
		{"troops seize city", "--data", data},
		{"troops seize city", "--data", data, "--topic=threads"},
		{"The troops seized a city.", "-"},
		{"troops | seize | city", "-"},
	} {
		got := objects(t, news, append([]string{"similar", "--top=2"}, args...)...)
		if len(got) != 2 || got[0]["id"] != "town" || got[0]["sentence"] != "Soldiers captured the town on Monday." {
			t.Errorf("%q gave %v", args, got)
		}
	}
	// The run has stored an index, and a search that finds it lost neither fails nor stores another.
	index := filepath.Join(data, "similar")
	indexed := ensue(t, "", "similar", "troops seize city", "--data", data)
	if !sys.Exists(index) || os.RemoveAll(index) != nil {
		t.Fatal("the run has left no index")
	}
	if got := ensue(t, "", "similar", "troops seize city", "--data", data); got != indexed || sys.Exists(index) {
		t.Errorf("with no index the search gave %+v, want %+v and no new folder", got, indexed)
	}
	headline := ensue(t, news, "similar", "court jails man for fraud", "-")
	if !strings.Contains(headline.stderr, "court | jail | man") {
		t.Errorf("a headline gave %+v", headline)
	}
	if got := objects(t, news, "similar", "| chant |", "-")[0]; got["id"] != "choir" {
		t.Errorf("got %v", got)
	}
	for want, args := range map[string][]string{
		"quotes":         {"troops", "seize", "city"},
		"--data":         {"x", data},
		"its predicate":  {"troops | |", "-"},
		"no data folder": {"x", "--data", data + "2"},
	} {
		o := ensue(t, "", append([]string{"similar"}, args...)...)
		if o.status != 1 || !strings.Contains(o.stderr, want) {
			t.Errorf("%q gave %+v", args, o)
		}
	}
}

func TestScoresOfSimilarity(t *testing.T) {
	const (
		alike  = "firm | dismiss | worker | company | fire | employee"
		unlike = "firm | dismiss | worker | volcano | spew | ash"
		same   = "firm | dismiss | worker | firm | dismiss | worker"
	)
	hard := alike + " | " + unlike + "\n" + unlike + " | " + alike + "\n" + alike + " | " + unlike
	if got := scoreFile(t, "similarity", "hard.txt", hard); got["accuracy"] != 0.6667 {
		t.Errorf("got %v", got)
	}
	quoted := `"` + strings.ReplaceAll(alike+"|6", "|", `"|"`) + `"`
	got := scoreFile(t, "similarity", "graded.txt", quoted+"\n"+unlike+" | 1\n"+same+" | 7\n")
	has(t, got, "cosine_spearman baselines.untuned.spearman")
	if got["spearman"] != 1.0 {
		t.Errorf("got %v", got)
	}
	refuses(t, "similarity", "graded.txt", alike+" | 6\n"+alike+" | high\n", "line 2")
}
