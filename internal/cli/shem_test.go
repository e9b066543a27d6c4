package cli

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestModelSelectsEitherAlone(t *testing.T) {
	const story = examples + "/made-up-robbery.txt"
	both := objects(t, "", "predict", story)[0]
	has(t, both, "scenarios.frame scenarios.probability missing.subject_words.word observed.surprise")
	names := strings.Split(both["model"].(string), "+")
	for i, kind := range []string{"knowsemlm", "shem"} {
		got := objects(t, "", "predict", story, "--model", kind, "--candidates", "The jury convicted them.")[0]
		if has(t, got, "next.text missing.text candidates.probability"); got["model"] != names[i] || (len(got["scenarios"].([]any)) > 0) != (kind == "shem") {
			t.Errorf("%s gave %v", kind, got)
		}
	}
	for _, model := range []string{"", "shem"} {
		args := []string{"predict", story, "--model", model, "--candidates", "Police arrested him."}
		if some, all := objects(t, "", args...)[0]["candidates"], objects(t, "", append(args, "--all")...)[0]["candidates"]; fmt.Sprint(some) != fmt.Sprint(all) {
			t.Errorf("a candidate that the text has told gets %v, and with --all %v", some, all)
		}
	}
	for _, same := range []string{"shem, knowsemlm", both["model"].(string)} {
		if got := objects(t, "", "predict", story, "--model", same)[0]; fmt.Sprint(got) != fmt.Sprint(both) {
			t.Errorf("%s gave %v", same, got)
		}
	}
	for command, want := range map[string]string{"predict --model shem,shem": "second of kind", "eval mcnc --model shem": `kind "knowsemlm"`} {
		if o := ensue(t, "", append(strings.Fields(command), story)...); o.status != 1 || !strings.Contains(o.stderr, want) {
			t.Errorf("%s gave %+v", command, o)
		}
	}
}

func TestScoresOfWindows(t *testing.T) {
	const trial = "A man robbed a bank. He fled. Police arrested him. A jury convicted him. The judge sentenced him."
	got := objects(t, "", "eval", "perplexity", examples, "--model", "shem")[0]
	has(t, got, "predictive_perplexity_base reconstruction_perplexity_compression")
	frequency := got["baselines"].(map[string]any)["frequency"].(map[string]any)["predictive_perplexity"].(float64)
	if p := got["predictive_perplexity"].(float64); p >= frequency || p <= got["reconstruction_perplexity"].(float64) {
		t.Errorf("got %v", got)
	}
	if got := objects(t, trial, "eval", "masked-event")[0]; got["items"] != 4.0 || got["sequence_perplexity"] == got["deleted_perplexity"] {
		t.Errorf("got %v", got)
	}
}

func TestInverseCloze(t *testing.T) {
	const item = "arrested police man in <TUP> charged prosecutors suspect with <TUP> convicted jury _NULL_ of <DIST> scored striker goal in <TUP> won team match _NULL_\n"
	got := scoreFile(t, "inverse-cloze", "nyt.txt", item+item)
	if overlap := got["baselines"].(map[string]any)["overlap"].(map[string]any); got["items"] != 2.0 || got["accuracy"] != 1.0 || overlap["accuracy"] != 0.5 {
		t.Errorf("got %v", got)
	}
	refuses(t, "inverse-cloze", "nyt.txt", item+"won team <DIST> lost team\n", "line 2")

	var lines string
	for _, who := range strings.Fields("farmers miners nurses pilots sailors teachers") {
		lines += fmt.Sprintf("{\"text\": %q}\n", strings.ReplaceAll("The X met. The X voted. The X marched. The X protested. The X won. The X celebrated.", "X", who))
	}
	if got := scoreFile(t, "inverse-cloze", "news.jsonl", lines); got["items"] != 6.0 || got["accuracy"] != 1.0 {
		t.Errorf("got %v", got)
	}
}

func TestABlendIsWrittenIntoACopy(t *testing.T) {
	path := filepath.Join(t.TempDir(), "blended.model")
	objects(t, "", "train", "blend", "shem", examples, "--out", path)
	first := func(model string) any {
		return objects(t, "A bomb exploded.", "predict", "--model", model)[0]["next"].([]any)[0].(map[string]any)["probability"]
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
	for _, args := range [][]string{{"troops seize city", "--data", data}, {"The troops seized a city.", "-"}, {"troops | seize | city", "-"}} {
		got := objects(t, news, append([]string{"similar", "--top=2"}, args...)...)
		if len(got) != 2 || got[0]["id"] != "town" || got[0]["sentence"] != "Soldiers captured the town on Monday." {
			t.Errorf("%q gave %v", args, got)
		}
	}
	if o := ensue(t, news, "similar", "court jails man for fraud", "-"); !strings.Contains(o.stderr, "court | jail | man") {
		t.Errorf("a headline gave %+v", o)
	}
	if got := objects(t, news, "similar", "| chant |", "-")[0]; got["id"] != "choir" {
		t.Errorf("got %v", got)
	}
	for want, args := range map[string][]string{"quotes": {"troops", "seize", "city"}, "--data": {"x", data}, "its predicate": {"troops | |", "-"}, "no data folder": {"x", "--data", data + "2"}} {
		if o := ensue(t, "", append([]string{"similar"}, args...)...); o.status != 1 || !strings.Contains(o.stderr, want) {
			t.Errorf("%q gave %+v", args, o)
		}
	}
}

func TestScoresOfSimilarity(t *testing.T) {
	const alike, unlike = "firm | dismiss | worker | company | fire | employee", "firm | dismiss | worker | volcano | spew | ash"
	if got := scoreFile(t, "similarity", "hard.txt", alike+" | "+unlike+"\n"+unlike+" | "+alike+"\n"+alike+" | "+unlike); got["accuracy"] != 0.6667 {
		t.Errorf("got %v", got)
	}
	got := scoreFile(t, "similarity", "graded.txt", `"`+strings.ReplaceAll(alike, "|", `"|"`)+"\"|\"6\"\n"+unlike+" | 1\nfirm | dismiss | worker | firm | dismiss | worker | 7\n")
	if has(t, got, "cosine_spearman baselines.untuned.spearman"); got["spearman"] != 1.0 {
		t.Errorf("got %v", got)
	}
	refuses(t, "similarity", "graded.txt", alike+" | 6\n"+alike+" | high\n", "line 2")
}
