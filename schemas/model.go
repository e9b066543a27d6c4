package schemas

// The values of a Model's Action.
const (
	Published  = "published"
	Promoted   = "promoted"
	RolledBack = "rolled back"
)

// A Model tells of a step in the life of a model, whose name is its id.
type Model struct {
	Header
	// Action is published, promoted or rolled back.
	Action string `json:"action"`
	// Kind is knowsemlm or shem.
	Kind string `json:"kind"`
	// Time is in RFC 3339.
	Time string `json:"time"`
	// Bytes and SHA256 are those of a published file, whose parts start at Offset of their topic.
	Bytes  int    `json:"bytes,omitempty"`
	SHA256 string `json:"sha256,omitempty"`
	Offset int64  `json:"offset,omitempty"`
	// Trial is set if the pipeline trained it.
	Trial *Trial `json:"trial,omitempty"`
}

// A Trial compares a new model with the one in use, on documents that it has not seen.
type Trial struct {
	// Seen counts the records that the events topics had ever held.
	Seen int64 `json:"seen"`
	// Documents counts those that it learnt from, and HeldOut those that it was scored on.
	Documents int `json:"documents"`
	HeldOut   int `json:"held_out"`
	// Items counts the fresh events that were to be predicted.
	Items int `json:"items"`
	// Recall is its share of those in a top ten, and Frequency that of listing the commonest events.
	Recall    float64 `json:"recall"`
	Frequency float64 `json:"frequency"`
	// Rival names the models that were in use, and RivalRecall is their share.
	Rival       string  `json:"rival"`
	RivalRecall float64 `json:"rival_recall"`
	// Won says that its lead was larger than the standard error of that lead.
	Won bool `json:"won"`
}

// A ModelPart is a piece of a model's file. Its id is the model's name.
type ModelPart struct {
	Header
	// Start is the place of Data in the file.
	Start int    `json:"start"`
	Data  []byte `json:"data"`
}
