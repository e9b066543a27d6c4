package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const examples = "../../examples"

type outcome struct {
	status         int
	stdout, stderr string
}

func defaultPipeline() []byte {
	pipeline, err := os.ReadFile("../../pipeline.yaml")
	if err != nil {
		panic(err)
	}
	return pipeline
}

// ensue runs a command on the processor, whose results do not depend on batches.
func ensue(t *testing.T, stdin string, args ...string) outcome {
	args = append([]string{"--device=cpu"}, args...)
	var stdout, stderr bytes.Buffer
	status := Run(t.Context(), Process{
		Args:     args,
		Stdin:    strings.NewReader(stdin),
		Stdout:   &stdout,
		Stderr:   &stderr,
		Pipeline: defaultPipeline(),
	})
	return outcome{status: status, stdout: stdout.String(), stderr: stderr.String()}
}

// objects runs a command with --json, which must succeed.
func objects(t *testing.T, stdin string, args ...string) []map[string]any {
	t.Helper()
	return parse(t, ensue(t, stdin, append(args, "--json")...))
}

// parse returns the JSON object on each line of the output of a command, which must have succeeded.
func parse(t *testing.T, o outcome) (out []map[string]any) {
	t.Helper()
	if o.status != 0 {
		t.Fatalf("%+v", o)
	}
	for line := range strings.Lines(o.stdout) {
		var object map[string]any
		if err := json.Unmarshal([]byte(line), &object); err != nil {
			t.Fatalf("%q: %v", line, err)
		}
		out = append(out, object)
	}
	return out
}

// has checks for fields such as "a.b", which is b in the first item of a.
func has(t *testing.T, object map[string]any, paths string) {
	t.Helper()
	for path := range strings.FieldsSeq(paths) {
		var at any = object
		for key := range strings.SplitSeq(path, ".") {
			if list, ok := at.([]any); ok && len(list) > 0 {
				at = list[0]
			}
			fields, _ := at.(map[string]any)
			at = fields[key]
		}
		if at == nil {
			t.Errorf("%s is missing from %.300v", path, fmt.Sprint(object))
		}
	}
}

// wantText checks that a text has each of some parts.
func wantText(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from %s: %s", part, what, text)
		}
	}
}

// wantFailure checks that a command has failed with some words in its message.
func wantFailure(t *testing.T, what string, o outcome, words string) {
	t.Helper()
	if o.status != 1 || !strings.Contains(o.stderr, words) {
		t.Errorf("%s: got %+v, want the status 1 and %q", what, o, words)
	}
}

func TestJSONFields(t *testing.T) {
	const text = "Ida Roke resigned because her party lost the election. She left Kalda. Voters cheered."
	has(t, objects(t, text, "annotate")[0], `
		id title text published sentences.start sentences.end sentences.tokens.text sentences.tokens.start
		sentences.tokens.end sentences.tokens.lemma sentences.tokens.upos sentences.tokens.head
		sentences.tokens.deprel names.start names.end names.type predicates.start predicates.end predicates.roleset
		predicates.frame predicates.arguments.role predicates.arguments.start predicates.arguments.end
		predicates.arguments.head_start entities.id entities.name entities.type entities.mentions.start
		entities.mentions.end entities.mentions.head_start`)
	has(t, objects(t, text, "events")[0], `
		id events.fes events.lemma events.roleset events.frame events.negated events.modality events.start events.end
		events.subject.text events.subject.name events.object.text events.object.name links.cause links.effect
		links.connective`)
	has(t, objects(t, text, "predict")[0], `
		id model knowledge next.fes next.lemma next.text next.probability next.because missing.after missing.fes
		missing.lemma missing.text missing.probability missing.because`)
	has(t, objects(t, "", "eval", "missing", examples)[0],
		"task model items fresh_recall_at_10 baselines.frequency baselines.counting")
	has(t, objects(t, "", "eval", "perplexity", examples)[0], "task model items perplexity baselines.frequency")
	has(t, objects(t, "", "doctor")[0], "device usable detail")
	has(t, objects(t, "", "models")[0], "model kind licence command data scores.name")
}

func TestRunAndLookAround(t *testing.T) {
	data := "--data=" + t.TempDir()
	first := ensue(t, "", "run", examples, data)
	export := ensue(t, "", "kb", "export", data)
	if first.status != 0 || strings.Count(first.stdout, "  next ") != 3 || export.stdout == "" {
		t.Fatalf("%+v", first)
	}
	if second := ensue(t, "", "run", examples, data); second != first {
		t.Errorf("a second run gave %+v", second)
	}
	if ensue(t, "", "kb", "export", data) != export {
		t.Error("a second run changed the rules")
	}
	stats := objects(t, "", "kb", "stats", data)[0]
	exported := float64(strings.Count(export.stdout, "\n"))
	if stats["documents"] != 3.0 || stats["pairs"] == 0.0 || stats["rules"] != exported {
		t.Errorf("the stats are %v", stats)
	}
	for _, topic := range []string{"documents", "annotations", "events", "pairs", "predictions"} {
		if o := ensue(t, "", "tail", topic, "--from-start", data); strings.Count(o.stdout, "made-up") != 3 {
			t.Errorf("%s has %+v", topic, o)
		}
	}
	for _, lag := range objects(t, "", "lag", data) {
		has(t, lag, "stage topic messages seconds status")
		if lag["status"] != "caught up" {
			t.Errorf("the lag is %v", lag)
		}
	}
	if p := objects(t, "", "run", examples, "--top=2", data); len(p) != 3 || len(p[0]["next"].([]any)) != 2 {
		t.Errorf("a run with other options gave %v", p)
	}
	if p := objects(t, "The dam burst.", "predict", data)[0]; !strings.Contains(p["knowledge"].(string), "+3-") {
		t.Errorf("predict --data used %v", p["knowledge"])
	}
}

func TestABadRecordFailsTheCommandButNotTheRest(t *testing.T) {
	const lines = `{"id": "a", "text": "The dam burst."}
{"id": "b"
{"id": "c", "text": "It rained."}`
	for _, command := range []string{"predict", "run"} {
		o := ensue(t, lines, command, "--json", "--data", t.TempDir())
		if o.status != 1 || strings.Count(o.stdout, "\n") != 2 || !strings.Contains(o.stderr, "stdin:2: ") {
			t.Errorf("%s: %+v", command, o)
		}
	}
}

func TestTextStaysTextInATerminal(t *testing.T) {
	const line = `{"id": "\u001b[2J", "title": "a\nb\u202e\u009b", "text": "\u001b[31mRoke\u0007 resigned."}`
	for _, command := range []string{"predict", "events", "annotate"} {
		o := ensue(t, line, command)
		hasControls := strings.ContainsAny(o.stdout, "\x1b\a\u202e\u009b")
		if o.status != 0 || hasControls || !strings.HasPrefix(o.stdout, "a b") {
			t.Errorf("%s: %q", command, o.stdout)
		}
	}
}

func TestPretokenizedCoNLLU(t *testing.T) {
	o := ensue(t, "The plant has closed .\nU.S. aid-workers came\n", "annotate", "--pretokenized", "--format", "conllu")
	wantText(t, "the CoNLL-U", o.stdout, "4\tclosed\tclose\tVERB\tVBN\t_\t0\troot", "\n2\taid-workers\t")
}

func TestAnotherAnnotatorFeedsThePipeline(t *testing.T) {
	const conll = `#begin document (dam); part 000
dam 0 0 The   DT  * -     -  - - * (ARG1* -
dam 0 1 dam   NN  * -     -  - - * *)     -
dam 0 2 burst VBD * burst 02 - - * (V*)   -
#end document`
	events := fmt.Sprint(objects(t, conll, "events")[0]["events"])
	wantText(t, "the events", events, "roleset:burst.02", "text:The dam type:ARG word:dam")
	data := "--data=" + t.TempDir()
	for revision, file := range []string{conll, strings.Replace(conll, "02", "01", 1)} {
		p := objects(t, file, "run", data)[0]
		if p["id"] != "dam" || p["annotator"] != "imported" || p["revision"] != float64(revision) {
			t.Errorf("the prediction is %v", p)
		}
	}
	direct := ensue(t, "", "events", examples)
	annotations := ensue(t, "", "annotate", "--json", examples).stdout
	fed := ensue(t, annotations, "events")
	if direct != fed {
		t.Errorf("the text gives %+v, and its annotation %+v", direct, fed)
	}
}

func TestTrainFromEventsAndPredict(t *testing.T) {
	dir := t.TempDir()
	base := filepath.Join(dir, "base")
	model := filepath.Join(dir, "model")
	events := ensue(t, "", "events", examples, "--json").stdout
	objects(t, events, "train", "knowledge", "-o", base)
	card := objects(t, events, "train", "knowsemlm", "-o", model, "--knowledge", base,
		"--min-count=1", "--epochs=200", "--width=8", "--state=8", "--dev", examples)[0]
	has(t, card, "scores.value")
	p := objects(t, "The ferry sank.", "predict", "--model", model, "--knowledge", base)[0]
	if p["model"] != card["model"] {
		t.Errorf("trained %v, and predicted with %v", card["model"], p["model"])
	}
}

func TestErrorsNameTheCure(t *testing.T) {
	for args, want := range map[string]string{
		"predict nowhere.txt":                        "no such file",
		"predict --top 0":                            "at least 1",
		"predict --model cli.go":                     "make one with ensue train",
		"predict --data nowhere":                     "there is no data folder",
		"predict --device gpu":                       "choose auto, cpu or cuda",
		"annotate --format xml":                      "choose text, json or conllu",
		"kb forget":                                  "choose from after, export, import, query, sets, stats",
		"kb export --format xml":                     "choose text, json, csv or dot",
		"kb sets x":                                  "choose from bath",
		"predict --rules nowhere":                    "ensue kb sets",
		"kb import --remove x --data " + t.TempDir(): "no rules were imported",
		"lint cli.go":                                "cli.go:",
		"eval annotator nowhere":                     "docs/training.md",
		"train knowsemlm -o nowhere/model":           "a folder that exists",
		"tail news --data " + t.TempDir():            "choose from annotations",
		"run --stage x --data " + t.TempDir():        "choose from abstract",
	} {
		wantFailure(t, args, ensue(t, "", strings.Fields(args)...), want)
	}
}
