package config

// A Sink sends predictions out of the pipeline. It has exactly one of JSONL, CSV and Webhook.
type Sink struct {
	Name          string `yaml:"name" doc:"Names the sink and its consumer group."`
	JSONL         string `yaml:"jsonl" doc:"A file that gets a line for each prediction."`
	CSV           string `yaml:"csv" doc:"A file that gets a row for each predicted event."`
	Webhook       string `yaml:"webhook" doc:"An address that gets a POST of each prediction, as JSON."`
	Authorization string `yaml:"authorization" doc:"The webhook's Authorization header, such as Bearer ${TOKEN}."`
	Attempts      int    `yaml:"attempts" min:"0" doc:"How often the webhook is tried, with waits that double from a second. Zero is the default."`
	When          Filter `yaml:"when" doc:"Keeps only the predicted events that fit, and the predictions that have any."`
}

// A Filter chooses predicted events. An event must fit each field that is set, and any item of a list will do.
type Filter struct {
	Predicate   []string `yaml:"predicate" doc:"Lemmas such as strike, phrases such as lay off, or rolesets such as strike.02. A negated event does not fit."`
	Frame       []string `yaml:"frame" doc:"FrameNet frames of the event, such as Arrest, or scenarios of its story."`
	Entity      []string `yaml:"entity" doc:"Whole words in the story's title, or in a name that takes part in its events."`
	Probability float64  `yaml:"probability" doc:"The least probability, from 0 to 1."`
	List        string   `yaml:"list" doc:"next or missing. Empty is both."`
}

// fileSinkBatch is large because a file sink waits for the disk once for each batch.
const fileSinkBatch = 64

// stage returns the sink as a stage that writes no topic.
func (s *Sink) stage() *Stage {
	stage := &Stage{Name: s.Name, From: PredictionsTopic, Workers: 1, Options: s, Section: SinkName}
	if s.Webhook == "" {
		stage.Kind = FileSinkKind
		stage.Batch = fileSinkBatch
		return stage
	}
	stage.Kind = WebhookSinkKind
	// A batch that fails is tried again record by record, which would repeat the posts that it had made.
	stage.Batch = 1
	return stage
}
