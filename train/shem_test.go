package train

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ensue/infer"
	"ensue/internal/model/bundled"
	"ensue/internal/model/shem"
	"ensue/internal/nn"
	"ensue/mine"
	"ensue/schemas"
)

// plots are made-up stories. Each event is a subject, a lemma and an object.
var plots = map[string][]string{
	"Crime_scenario": {
		"gang rob bank", "guard chase car", "police arrest man", "prosecutor charge suspect", "jury convict robber",
	},
	"Competition": {
		"team train squad", "striker score goal", "keeper save penalty", "club win cup", "fan cheer captain",
	},
	"Travel": {
		"tourist book ticket", "pilot fly plane", "driver steer coach", "guide show castle", "hotel serve dinner",
	},
}

// parts splits an event of a plot.
func parts(event string) (subject, lemma, object string) {
	words := strings.Fields(event)
	return words[0], words[1], words[2]
}

func write(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

var frameKinds = []string{
	"Inheritance", "Using", "Precedes", "Causative_of", "Inchoative_of", "Subframe", "Perspective_on",
}

// relations makes each lemma's frame a child of its plot's scenario, by every kind of relation.
func relations(t *testing.T) string {
	file := "<frameRelations>"
	for _, kind := range frameKinds {
		file += fmt.Sprintf("<frameRelationType name=%q>", kind)
		for scenario, events := range plots {
			for _, e := range events {
				_, lemma, _ := parts(e)
				file += fmt.Sprintf("<frameRelation subFrameName=%q superFrameName=%q/>", "Frame_"+lemma, scenario)
			}
		}
		file += "</frameRelationType>"
	}
	return write(t, "frRelation.xml", file+"</frameRelations>")
}

// told returns a document with a sentence for each of some events of a plot.
func told(id int, events ...string) *schemas.Events {
	var lemmas []string
	for _, e := range events {
		_, lemma, _ := parts(e)
		lemmas = append(lemmas, lemma)
	}
	slot := func(word string) schemas.Slot { return schemas.Slot{Text: word, Name: word, Word: word, Type: "ARG"} }
	d := tellStory(id, lemmas...)
	for i, text := range events {
		subject, lemma, object := parts(text)
		d.Events[i].Subject = slot(subject)
		d.Events[i].Object = slot(object)
		d.Events[i].Frame = "Frame_" + lemma
	}
	return d
}

// plotted returns n documents that tell the plots in turn.
func plotted(n int) Corpus {
	names := slices.Sorted(maps.Keys(plots))
	var docs []*schemas.Events
	for id := range n {
		docs = append(docs, told(id, plots[names[id%len(names)]]...))
	}
	return each(docs)
}

func plotOptions(t *testing.T) SHEMOptions {
	r := rand.New(rand.NewPCG(1, 1))
	glove := ""
	for _, word := range strings.Fields("rob arrest win fly police club") {
		glove += fmt.Sprintln(word, r.NormFloat64(), r.NormFloat64(), r.NormFloat64())
	}
	return SHEMOptions{
		Options:  Options{Seed: 1, Rate: 0.04},
		News:     plotted(192),
		Epochs:   16,
		Width:    16,
		Epsilon:  0.9,
		FrameNet: relations(t),
		GloVe:    write(t, "glove.txt", glove),
	}
}

func TestEveryOptionOfSHEMLearns(t *testing.T) {
	options := map[string]func(*SHEMOptions){
		"ssdvae":       func(o *SHEMOptions) { o.Network = "ssdvae" },
		"haqae":        func(o *SHEMOptions) { o.Network = "haqae" },
		"unobserved":   func(o *SHEMOptions) { o.Epsilon = 0 },
		"lexical":      func(o *SHEMOptions) { o.Lexical = true },
		"three layers": func(o *SHEMOptions) { o.Compressions = 3 },
		"shared GRUs":  func(o *SHEMOptions) { o.ShareGRUs = true },
		"shared table": func(o *SHEMOptions) { o.ShareFrames = true },
		"sum":          func(o *SHEMOptions) { o.Combine = shem.Sum },
		"concat":       func(o *SHEMOptions) { o.Combine = shem.Concat },
		"paper":        func(o *SHEMOptions) { o.Preset, o.Plain = "paper", true },
	}
	for _, relation := range append(frameKinds, shem.Grouping, shem.ScenarioOnly) {
		options[relation] = func(o *SHEMOptions) { o.Relation = relation }
	}
	for name, change := range options {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o := plotOptions(t)
			change(&o)
			file, err := SHEM(t.Context(), o)
			m, err := bundled.Open(shem.Kind, save(t, file, err), shem.Open)
			check(t, err)
			events := m.Read(shem.Tuples(told(0, plots["Travel"]...)))
			trials := []shem.Trial{{Read: events[:4], Written: events, From: 4}}
			m.Predict(nn.NewGraph(nn.CPU{}), &shem.Request{Trials: trials})
			baseline := m.Unigram(events[4])
			for layer, nats := range trials[0].Nats {
				// The comparison is false for NaN too.
				if learnt := nats[0] < baseline/3; !learnt {
					t.Errorf("layer %d gives an unseen event %.1f nats, and frequency gives it %.1f",
						layer, nats[0], baseline)
				}
			}
		})
	}
}

func TestSHEMAloneNamesTheScenarioAndFillsItsGaps(t *testing.T) {
	o := plotOptions(t)
	o.Epochs = 60
	file, err := SHEM(t.Context(), o)
	p, err := infer.Open(save(t, file, err))
	check(t, err)
	k, err := mine.Load("none")
	check(t, err)
	for scenario, events := range plots {
		subject, lemma, _ := parts(events[2])
		got, err := p.Predict(told(999, slices.Concat(events[:2], events[3:])...), k, infer.Options{Rollout: 1})
		check(t, err)
		if got.Scenarios[0].Frame != scenario || got.Scenarios[0].Probability < 0.5 {
			t.Errorf("%s is taken for %+v", scenario, got.Scenarios)
		}
		m := got.Missing[0]
		if m.Lemma != lemma || m.Because[0].Frame != scenario || m.SubjectWords[0].Word != subject {
			t.Errorf("%s without %q misses %+v", scenario, events[2], m)
		}
		if got.Rollout[0].Lemma != got.Next[0].Lemma {
			t.Errorf("the rollout is %+v, and next is %+v", got.Rollout, got.Next[0])
		}
	}
}

func TestBadOptionsOfSHEMAreRefused(t *testing.T) {
	for want, change := range map[string]func(*SHEMOptions){
		"no relation":      func(o *SHEMOptions) { o.Relation = "cousin" },
		"only SHEM":        func(o *SHEMOptions) { o.Network, o.Lexical = "haqae", true },
		"a probability":    func(o *SHEMOptions) { o.Epsilon = 90 },
		"frRelation.xml":   func(o *SHEMOptions) { o.FrameNet = o.GloVe },
		"line 2 has":       func(o *SHEMOptions) { o.GloVe = write(t, "glove.txt", "rob 1 2 3\nwin 1 2\n") },
		"none of the":      func(o *SHEMOptions) { o.GloVe = write(t, "glove.txt", "zebra 1 2 3\n") },
		"common enough to": func(o *SHEMOptions) { o.News = plotted(1) },
	} {
		o := plotOptions(t)
		change(&o)
		if _, err := SHEM(t.Context(), o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestGloVeIsReadAsItIsSaved(t *testing.T) {
	for _, file := range []string{
		"rob 1 2 3\nat & t 4 5 6\n",
		"\ufeff2 3\r\n\r\nrob\t1 2 3 \r\nat & t 4 5 6",
		"rob 1 2 3\rat & t 4 5 6\r",
	} {
		got, err := gloveVectors(write(t, "glove.txt", file), []string{"at & t", "win", "rob"})
		if fmt.Sprint(got, err) != "[[4 5 6] [] [1 2 3]] <nil>" {
			t.Errorf("%q gave %v, %v", file, got, err)
		}
	}
}
