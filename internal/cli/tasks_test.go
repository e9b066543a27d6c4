package cli

import (
	"archive/tar"
	"bytes"
	"fmt"
	"strings"
	"testing"
)

func scoreFile(t *testing.T, task, name, content string, flags ...string) map[string]any {
	t.Helper()
	return objects(t, "", append([]string{"eval", task, writeFile(t, name, content)}, flags...)...)[0]
}

func refuses(t *testing.T, task, name, content, want string) {
	t.Helper()
	o := ensue(t, "", "eval", task, writeFile(t, name, content))
	if o.status != 1 || !strings.Contains(o.stderr, name) || !strings.Contains(o.stderr, want) {
		t.Errorf("%s gave %+v, want %q", name, o, want)
	}
}

// baselineScore returns one measure of a baseline in the JSON of a task.
func baselineScore(scores map[string]any, baseline, measure string) float64 {
	baselines := scores["baselines"].(map[string]any)
	return baselines[baseline].(map[string]any)[measure].(float64)
}

// firstListed returns the first object in a list of a prediction's JSON.
func firstListed(prediction map[string]any, list string) map[string]any {
	return prediction[list].([]any)[0].(map[string]any)
}

func TestCOPA(t *testing.T) {
	const file = `<copa-corpus>
<item asks-for="effect" most-plausible-alternative="2"><p>The bus crashed.</p><a1>The driver graduated.</a1><a2>The driver died.</a2></item>
<item asks-for="cause" most-plausible-alternative="1"><p>The man was arrested.</p><a1>He murdered a guard.</a1><a2>He sang.</a2></item>
</copa-corpus>`
	if got := scoreFile(t, "copa", "copa.xml", file); got["items"] != 2.0 || got["accuracy"] != 1.0 {
		t.Errorf("got %v", got)
	}
	if got := scoreFile(t, "copa", "copa.xml", file, "--knowledge=none"); got["accuracy"] != 0.5 {
		t.Errorf("with no knowledge, got %v", got)
	}
	const line = `{"premise": "The bus crashed.", "ask-for": "effect", ` +
		`"hypothesis1": "The driver died.", "hypothesis2": "The driver graduated.", "label": 0}`
	if got := scoreFile(t, "copa", "e-care.jsonl", line); got["accuracy"] != 1.0 {
		t.Errorf("got %v", got)
	}
	refuses(t, "copa", "copa.xml", strings.Replace(file, ` most-plausible-alternative="1"`, "", 1), "item 2")
}

func TestStoryCloze(t *testing.T) {
	const story = "id,A bus crashed on Monday.,It caught fire.,Ten people were injured.,Firefighters rescued them.,"
	const right, wrong = "They were hospitalized.", "They won the election."
	file := "id,1,2,3,4,first,second,answer\n" +
		story + right + "," + wrong + ",1\n" +
		story + wrong + "," + right + ",1\n"
	for half, want := range []float64{0.5, 1, 0} {
		if got := scoreFile(t, "story-cloze", "cloze.csv", file, fmt.Sprint("--half=", half)); got["accuracy"] != want {
			t.Errorf("half %d gave %v, want %v", half, got, want)
		}
	}
	padded := strings.ReplaceAll(file, "\n", ",\n  \n")
	if got := scoreFile(t, "story-cloze", "cloze.csv", padded); got["items"] != 2.0 {
		t.Errorf("with an empty column and blank rows, got %v", got)
	}
	refuses(t, "story-cloze", "cloze.csv", file+story+"a,b,3\n", "row 4")
}

func TestWeberCloze(t *testing.T) {
	const item = "police|arrested|man\nprosecutors|charged|man\njury|convicted|man\n" +
		"HOLDOUT_SEP\njudge|sentenced|man\n" +
		"NEG_SEP\nband|played|song\nrain|fell\nDOC_SEP\n"
	if got := scoreFile(t, "mcnc", "weber.txt", item+item); got["items"] != 2.0 || got["accuracy"] != 1.0 {
		t.Errorf("got %v", got)
	}
	refuses(t, "mcnc", "weber.txt", item+"NEG_SEP\n", "line 10")
}

func TestFiveWayCloze(t *testing.T) {
	var lines string
	for _, verbs := range []string{
		"fled, surrendered, confessed, testified, lied, apologized, pleaded, appealed and escaped",
		"trained, travelled, competed, played, scored, advanced, won, celebrated and retired",
	} {
		text := "Ida Roke " + strings.NewReplacer(", ", ". Roke ", " and ", ". Roke ").Replace(verbs) + "."
		lines += fmt.Sprintf("{\"text\": %q}\n", text)
	}
	got := scoreFile(t, "mcnc", "news.jsonl", lines)
	has(t, got, "accuracy_interval chain_accuracy baselines.frequency baselines.counting")
	if got["items"] != 2.0 {
		t.Errorf("got %v", got)
	}
}

func TestReferents(t *testing.T) {
	var file bytes.Buffer
	w := tar.NewWriter(&file)
	add := func(name, text string) {
		if err := w.WriteHeader(&tar.Header{Name: name, Size: int64(len(text))}); err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(w, text)
	}
	story := strings.ReplaceAll(`1-1 I 1-2_nsubj bought PRP P1_cook
1-2 bought O O VBD O
1-3 cake 1-2_dobj bought NN P1_cake
2-1 I 2-2_nsubj ate PRP P1_cook
2-2 ate O O VBD O
2-3 it 2-2_dobj ate PRP P1_cake
2-4 with O O O O
2-5 cream 2-2_prep_with ate NN P1_cream`, " ", "\t")
	for i := range 5 {
		add(fmt.Sprintf("data/trainFiles/cake/cake_%d.txt.drs", i), story)
	}
	add("data/testFiles/cake/cake_9.txt.drs", story)
	add("humanPredictions.json", `{"cake_9": {"2_3": {}, "2_5": {}}}`)
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	got := scoreFile(t, "referent", "inscript.tar", file.String())
	has(t, got, "baselines.base baselines.fes_rnnlm baselines.always_new")
	if got["items"] != 2.0 || got["accuracy"] != 1.0 {
		t.Errorf("got %v", got)
	}
	refuses(t, "referent", "inscript.txt", story, "tar archive")
}

func TestScoresOfTokens(t *testing.T) {
	got := objects(t, "", "eval", "narrative-cloze", examples)[0]
	if got["recall_at_30"].(float64) < 10*baselineScore(got, "chance", "recall_at_30") {
		t.Errorf("got %v", got)
	}
	if got := objects(t, "", "eval", "activation", examples)[0]; got["match"] == 0.0 || got["lambda"] == 0.0 {
		t.Errorf("got %v", got)
	}
	got = objects(t, "", "eval", "activation", examples, "--knowledge=none")[0]
	if got["match"] != 0.0 || got["activation"] != 0.0 {
		t.Errorf("with no knowledge, got %v", got)
	}
}

func TestRolloutAndCandidates(t *testing.T) {
	const text = "A bomb exploded at a market."
	got := objects(t, text, "predict", "--rollout=3", "--candidates", "the choir sang; people were killed")[0]
	has(t, got, "rollout.text candidates.probability observed.surprise")
	if len(got["rollout"].([]any)) != 3 || firstListed(got, "candidates")["text"] != "people were killed" {
		t.Errorf("got %v", got)
	}
	file := writeFile(t, "candidates.txt", "\ufeffthe choir sang\r\n\r\npeople were killed\r\n")
	again := objects(t, text, "predict", "--rollout=3", "--candidates", file)[0]
	if fmt.Sprint(again) != fmt.Sprint(got) {
		t.Errorf("a file gave %v", again)
	}
}
