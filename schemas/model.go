package schemas

// The values of a Model's Action.
const (
	Published  = "published"
	Promoted   = "promoted"
	RolledBack = "rolled back"
)

// A Model tells of a step in the life of a model. Its id is the model's name.
type Model struct {
	Header
	// Action is published, promoted or rolled back.
	Action string `json:"action"`
	// Kind is the kind of model, as the model's file gives it. The model's name starts with it.
	Kind string `json:"kind"`
	// Time is when the step was taken, in RFC 3339.
	Time string `json:"time"`
	// Bytes is the size of the file, for a model that is being published.
	Bytes int `json:"bytes,omitempty"`
	// SHA256 is the hash of the file, for a model that is being published.
	SHA256 string `json:"sha256,omitempty"`
	// Offset is where the file's parts start on the topic model-parts, for a model that is being published.
	Offset int64 `json:"offset,omitempty"`
	// Trial is set if the pipeline trained the model.
	Trial *Trial `json:"trial,omitempty"`
}

// A Trial compares a new model with the models in use, on documents that the new model has not seen.
type Trial struct {
	// Seen counts the records that the events topics had ever held when the model was trained.
	Seen int64 `json:"seen"`
	// Documents counts the documents that the new model learnt from.
	Documents int `json:"documents"`
	// HeldOut counts the documents that the models were scored on.
	HeldOut int `json:"held_out"`
	// Items counts the events that were to be predicted. Each was new to its document.
	Items int `json:"items"`
	// Recall is the share of the items that the new model had in its top ten.
	Recall float64 `json:"recall"`
	// Frequency is the recall of a baseline that lists the commonest events.
	Frequency float64 `json:"frequency"`
	// Rival names the models that were in use.
	Rival string `json:"rival"`
	// RivalRecall is the recall of the models that were in use.
	RivalRecall float64 `json:"rival_recall"`
	// Skill is set in the trial of a rate model, in place of the recalls. Items then counts the forecasts that
	// came true.
	Skill *TrialSkill `json:"skill,omitempty"`
	// Gain is the 95% interval of Recall less RivalRecall, paired by document, or of the gain in skill, paired by
	// week. It is missing if fewer than two of those had items, and from the trials of the first release.
	Gain *Interval `json:"gain,omitempty"`
	// Note is set if the trial was too small to promote any model, and says what it lacked.
	Note string `json:"note,omitempty"`
	// Won says that the trial was large enough, and that the whole of Gain is above zero.
	Won bool `json:"won"`
}

// A TrialSkill has the Brier skill of two rate models over recurrence, at 7 days.
type TrialSkill struct {
	// Model is the skill of the new model.
	Model float64 `json:"model"`
	// Rival is the skill of the model that was in use.
	Rival float64 `json:"rival"`
}

// An Interval is the range in which a measured number is likely to lie.
type Interval struct {
	// Low is the lower end of the range.
	Low float64 `json:"low"`
	// High is the upper end of the range.
	High float64 `json:"high"`
}

// A ModelPart is a piece of a model's file. Its id is the model's name.
type ModelPart struct {
	Header
	// Start is the offset of the piece in the file.
	Start int `json:"start"`
	// Data is the piece itself.
	Data []byte `json:"data"`
}
