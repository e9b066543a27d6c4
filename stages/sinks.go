package stages

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"ensue/internal/lang/lexicon"
	"ensue/schemas"
)

// A SinkConfig sends predictions out of the pipeline. It has one of JSONL, CSV and Webhook.
type SinkConfig struct {
	Name          string `yaml:"name" doc:"Names the sink and its consumer group."`
	JSONL         string `yaml:"jsonl" doc:"A file that gets a line for each prediction."`
	CSV           string `yaml:"csv" doc:"A file that gets a row for each predicted event."`
	Webhook       string `yaml:"webhook" doc:"An address that gets a POST of each prediction, as JSON."`
	Authorization string `yaml:"authorization" doc:"The webhook's Authorization header, such as Bearer ${TOKEN}."`
	Attempts      int    `yaml:"attempts" min:"0" doc:"How often the webhook is tried, with waits that double from a second. Zero is 7."`
	When          Filter `yaml:"when" doc:"Keeps only the predicted events that fit, and the predictions that have any."`
}

// A Filter chooses predicted events. One must fit each field that is set, and any item of a list will do.
type Filter struct {
	Predicate   []string `yaml:"predicate" doc:"Lemmas such as strike, phrases such as lay off, or rolesets such as strike.02. A negated event does not fit."`
	Frame       []string `yaml:"frame" doc:"FrameNet frames of the event, such as Arrest, or scenarios of its story."`
	Entity      []string `yaml:"entity" doc:"Whole words in the story's title, or in a name that takes part in its events."`
	Probability float64  `yaml:"probability" doc:"The least probability, from 0 to 1."`
	List        string   `yaml:"list" doc:"next or missing. Empty is both."`
}

// An outlet is where a sink's predictions go. Its calls do not overlap.
type outlet func(context.Context, []*schemas.Prediction) error

// stage returns the sink as a stage that writes no topic.
func (c *SinkConfig) stage() *StageConfig {
	s := &StageConfig{Name: c.Name, From: predictionsTopic, Workers: 1, Batch: 64, sink: c}
	// A batch that fails is tried again record by record, which would repeat what it had sent.
	if c.Webhook != "" {
		s.Batch = 1
	}
	return s
}

// open returns the sink's work. When stop ends, it waits for no server.
func (c *SinkConfig) open(stop context.Context) (process processor, err error) {
	var out outlet
	switch {
	case c.Webhook != "":
		out = (&webhook{SinkConfig: c, stop: stop, firstWait: firstWait}).post
	case c.CSV != "":
		out, err = fileOutlet(c.CSV, csvHeader, csvRows)
	default:
		out, err = fileOutlet(c.JSONL, "", jsonLine)
	}
	keep := c.When.compile()
	return erase(sinkStage(func(ctx context.Context, in []*schemas.Prediction) error {
		if in = slices.DeleteFunc(in, func(p *schemas.Prediction) bool { return !keep(p) }); len(in) == 0 {
			return nil
		}
		return out(ctx, in)
	})), err
}

type sinkStage outlet

func (s sinkStage) Process(ctx context.Context, in []*schemas.Prediction) ([]*schemas.Prediction, error) {
	return nil, s(ctx, in)
}

// compile returns what cuts a prediction down to the events that fit, and reports whether it is to be sent.
func (f Filter) compile() func(*schemas.Prediction) bool {
	if len(f.Predicate)+len(f.Frame)+len(f.Entity) == 0 && f.Probability == 0 && f.List == "" {
		return func(*schemas.Prediction) bool { return true }
	}
	var names []string
	for _, name := range f.Entity {
		names = append(names, regexp.QuoteMeta(name))
	}
	entity := regexp.MustCompile(`(?i)(^|[^\pL\pN])(` + strings.Join(names, "|") + `)($|[^\pL\pN])`)
	return func(p *schemas.Prediction) bool {
		// The same alert should not come once for each outlet that runs the story.
		if p.DuplicateOf != "" || names != nil && !entity.MatchString(p.Title+"\n"+strings.Join(p.Entities, "\n")) {
			return false
		}
		inScenario := slices.ContainsFunc(p.Scenarios, func(s schemas.Scenario) bool { return among(f.Frame, s.Frame) })
		unfit := func(list string, e schemas.Expectation) bool {
			return cmp.Or(f.List, list) != list || e.Probability < f.Probability || !inScenario && !among(f.Frame, e.Frame) ||
				len(f.Predicate) > 0 && (strings.HasSuffix(e.Predicate, lexicon.Not) || !among(f.Predicate, e.Lemma, e.Predicate, lexicon.Gloss(e.Predicate)))
		}
		p.Next = slices.DeleteFunc(p.Next, func(e schemas.Expectation) bool { return unfit("next", e) })
		p.Missing = slices.DeleteFunc(p.Missing, func(m schemas.Omission) bool { return unfit("missing", m.Expectation) })
		if f := p.Forecast; f != nil {
			f.Next = slices.DeleteFunc(f.Next, func(e schemas.Expectation) bool { return unfit("next", e) })
		}
		return len(p.Next)+len(p.Missing) > 0
	}
}

// among reports whether a list is empty, or has one of some words in any case.
func among(list []string, words ...string) bool {
	return len(list) == 0 || slices.ContainsFunc(list, func(item string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(item, word) })
	})
}
