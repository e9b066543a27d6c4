//go:build linux && amd64 && !nocuda

package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ensue/internal/sys"
	"ensue/schemas"
)

// A process loads a driver once and for all, so these tests run ensue as a child.
func TestMain(m *testing.M) {
	if os.Getenv("ENSUE_TEST_CHILD") != "" {
		p := Process{
			Args:     os.Args[1:],
			Stdin:    os.Stdin,
			Stdout:   os.Stdout,
			Stderr:   os.Stderr,
			Pipeline: defaultPipeline(),
		}
		os.Exit(Run(context.Background(), p))
	}
	m.Run()
}

// A double is a folder with the test double of the driver and cuBLAS.
type double string

// ensue runs a command. Its words that start with DOUBLE_ set the environment.
func (d double) ensue(t *testing.T, stdin, command string, args ...string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	child := exec.CommandContext(t.Context(), os.Args[0])
	child.Stdin = strings.NewReader(stdin)
	child.Stdout = &stdout
	child.Stderr = &stderr
	child.Env = append(os.Environ(),
		"ENSUE_TEST_CHILD=1", "ENSUE_DEVICE=auto", "GOMAXPROCS=2", "LD_LIBRARY_PATH="+string(d))
	for _, word := range append(strings.Fields(command), args...) {
		if strings.HasPrefix(word, "DOUBLE_") {
			child.Env = append(child.Env, word)
		} else {
			child.Args = append(child.Args, word)
		}
	}
	// A status other than zero is an outcome. Only a child that never ran fails the test.
	err := child.Run()
	if child.ProcessState == nil {
		t.Fatal(err)
	}
	return outcome{child.ProcessState.ExitCode(), stdout.String(), progressLine.ReplaceAllString(stderr.String(), "")}
}

// The double is slow enough that a busy machine reports progress.
var progressLine = regexp.MustCompile(`(?m)^\w+: \d+( of about \d+)?\n`)

func TestOnTheDouble(t *testing.T) {
	if os.Getenv("ENSUE_TEST_CUDA") == "" {
		t.Skip("ENSUE_TEST_CUDA is not set, so the test double of the GPU's driver is not built")
	}
	d := double(t.TempDir())
	if out, err := exec.Command("bash", "../nn/cuda/testdata/build", string(d)).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for name, test := range map[string]func(*testing.T){
		"doctor":         d.doctor,
		"choice":         d.choice,
		"broken kernels": d.brokenKernels,
		"pipeline":       d.pipeline,
		"perplexity":     d.perplexity,
		"shem":           d.shem,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t)
		})
	}
}

// news returns made-up documents, of which the last is longer than a small batch.
func news(t *testing.T) (lines string, count int) {
	paths, _ := filepath.Glob(examples + "/*.txt")
	texts := []string{"", "Yes.", "The dam burst.", strings.Repeat("They walked and ", 49) + "sang."}
	var long string
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, string(text))
		long += string(text) + string(text)
	}
	for i, text := range append(texts, long) {
		line, _ := json.Marshal(map[string]any{"id": i, "text": text, "deleted": text == ""})
		lines += string(line) + "\n"
		count++
	}
	return lines, count
}

func (d double) doctor(t *testing.T) {
	input, _ := news(t)
	o := d.ensue(t, input, "DOUBLE_CARDS=2 doctor --json -")
	var devices, checks, agreements int
	for _, object := range parse(t, o) {
		switch {
		case object["device"] != nil:
			devices++
		case object["ok"] == true:
			checks++
		case object["agreement"] != nil:
			// With so few documents, one close call is a large share.
			least := 0.7
			if object["agreement"] == "tokens" {
				least = 0.98
			}
			if object["same"].(float64) >= least {
				agreements++
			}
		}
	}
	if devices != 3 || checks != 19 || agreements != 4 || o.stderr != "" {
		t.Errorf("%+v", o)
	}
	bothWrong := regexp.MustCompile(`(?s)gelu .*WRONG.*annotator-.*WRONG`)
	o = d.ensue(t, "", "DOUBLE_SKIP=gelu doctor")
	if o.status != 1 || !bothWrong.MatchString(o.stdout) {
		t.Errorf("with a broken kernel: %+v", o)
	}
}

func (d double) choice(t *testing.T) {
	const text = "The dam burst."
	o := d.ensue(t, text, "predict")
	namesCard := strings.Contains(o.stderr, `device=cuda card="Test double`)
	if o.status != 0 || !namesCard || strings.Count(o.stderr, "\n") != 1 {
		t.Errorf("with a GPU: %+v", o)
	}
	want := d.ensue(t, text, "DOUBLE_FAULT=0 predict --device cpu")
	if want.status != 0 || want.stderr != "" {
		t.Errorf("on the processor: %+v", want)
	}
	for machine, reason := range map[string]string{
		"DOUBLE_CARDS=0":      "check nvidia-smi",
		"DOUBLE_MAJOR=7":      "needs compute capability 8.0",
		"DOUBLE_DRIVER=11080": "upgrade it to one for 12.0",
		"DOUBLE_DRIVER=12040": "no cuBLAS (libcublas.so.12",
		"DOUBLE_MEMORY=1":     "out of memory",
		"DOUBLE_FAULT=0":      "ECC error",
	} {
		data := filepath.Join(t.TempDir(), "data")
		o = d.ensue(t, text, machine+" run --device cuda --data", data)
		if o.status != 1 || !strings.Contains(o.stderr, reason) || sys.Exists(data) {
			t.Errorf("%s, cuda: %+v", machine, o)
		}
		o = d.ensue(t, text, machine+" predict")
		if o.stdout != want.stdout || !strings.Contains(o.stderr, "device=cpu") || !strings.Contains(o.stderr, reason) {
			t.Errorf("%s, auto: %+v", machine, o)
		}
	}
	config := filepath.Join(t.TempDir(), "pipeline.yaml")
	if err := os.WriteFile(config, []byte("device: cuda\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, command := range []string{"events", "predict", "doctor", "run --data " + t.TempDir()} {
		o = d.ensue(t, text, "DOUBLE_CARDS=0 "+command+" --config", config)
		if o.status != 1 || strings.Count(o.stderr, "\n") != 1 || !strings.Contains(o.stderr, "nvidia-smi") {
			t.Errorf("%s, with cuda in the pipeline file: %+v", command, o)
		}
	}
	// There is memory for the layers' checks, and not for the annotator's weights.
	o = d.ensue(t, text, "DOUBLE_MEMORY=30 events")
	if o.status != 0 || !strings.Contains(o.stderr, "a model runs on the processor") {
		t.Errorf("with little memory: %+v", o)
	}
}

func (d double) brokenKernels(t *testing.T) {
	ptx, err := os.ReadFile("../nn/cuda/kernels.ptx")
	if err != nil {
		t.Fatal(err)
	}
	kernels := regexp.MustCompile(`\.entry (\w+)`).FindAllSubmatch(ptx, -1)
	if len(kernels) == 0 {
		t.Fatal("kernels.ptx has no kernel")
	}
	for _, k := range kernels {
		o := d.ensue(t, "", fmt.Sprintf("DOUBLE_SKIP=%s models --device cuda", k[1]))
		if o.status != 1 || !strings.Contains(o.stderr, "differs by") {
			t.Errorf("the self-check misses %s: %+v", k[1], o)
		}
	}
}

func (d double) pipeline(t *testing.T) {
	input, count := news(t)
	// Batching decides how many waits a run has, but no run has fewer waits than a run on one short story.
	short := d.ensue(t, "The dam burst. People fled.", "DOUBLE_TELL=1 run --device cuda --data", t.TempDir())
	waits := strings.Count(short.stderr, "a wait")
	fault := fmt.Sprint("DOUBLE_FAULT=", waits-2)
	for machine, logged := range map[string]string{
		"":                 "",
		"DOUBLE_MEMORY=80": "batches shrink",
		fault:              "the GPU failed",
	} {
		o := d.ensue(t, input, machine+" run --json --device cuda --data", t.TempDir())
		ids := map[any]bool{}
		listed := 0
		for _, p := range parse(t, o) {
			ids[p["id"]] = true
			listed += len(p["next"].([]any))
		}
		// Two of the documents have no event.
		complete := len(ids) == count && listed == 10*(count-2)
		rightLog := strings.Contains(o.stderr, logged) && (logged != "" || o.stderr == "")
		if !complete || !rightLog {
			t.Errorf("%s: %d documents have %d predictions, and the log is %s", machine, len(ids), listed, o.stderr)
		}
	}
}

func (d double) perplexity(t *testing.T) {
	events := d.ensue(t, "", "events --json --device cpu", examples).stdout
	var got []float64
	for _, name := range []string{"cpu", "cuda"} {
		scores := parse(t, d.ensue(t, events, "eval perplexity --json --device", name))[0]
		got = append(got, scores["perplexity"].(float64))
	}
	if got[0] == got[1] || slices.Max(got) > 1.01*slices.Min(got) {
		t.Errorf("the processor and the GPU give %v", got)
	}
}

func (d double) shem(t *testing.T) {
	events := d.ensue(t, "", "events --json --device cpu", examples).stdout
	// Each device gives the probability of everything that is listed, by its name.
	var got [2]map[string]float64
	for i, name := range []string{"cpu", "cuda"} {
		got[i] = map[string]float64{}
		for line := range strings.Lines(d.ensue(t, events, "predict --json --model shem --device", name).stdout) {
			var p schemas.Prediction
			if err := json.Unmarshal([]byte(line), &p); err != nil {
				t.Fatal(err)
			}
			got[i][p.ID+p.Scenarios[0].Frame] = p.Scenarios[0].Probability
			for _, e := range p.Next {
				got[i][p.ID+e.Lemma] = e.Probability
				for _, w := range e.ObjectWords {
					got[i][p.ID+e.Lemma+" "+w.Word] = w.Probability
				}
			}
		}
	}
	near := 0
	for key, p := range got[0] {
		if math.Abs(got[1][key]-p) < 0.15*p {
			near++
		}
	}
	if len(got[0]) < 50 || near < len(got[0])*8/10 || maps.Equal(got[0], got[1]) {
		t.Errorf("%d are near: the processor gives %v, and the GPU %v", near, got[0], got[1])
	}
}
