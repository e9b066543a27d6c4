package schemas

import (
	"errors"

	"github.com/vmihailenco/msgpack/v5"
)

// Certain is the number that stands for a probability of one in an Outlook.
const Certain = 100_000

// An Outlook has the forecasts of every kind for one scope, as of one day. Its id is the scope, a slash, and what the
// scope is about, so the outlooks of one scope are in order. Its revision is the day, counted from 1970.
type Outlook struct {
	Header
	// Scope is story, country or pair.
	Scope string `json:"scope"`
	// About is a story's id, a country's code, or the ids of two actors with ">" between them.
	About string `json:"about"`
	// Country is the code of the country that the scope has most to do with, if that is known.
	Country string `json:"country,omitempty"`
	// AsOf is the last day that has been read, as YYYY-MM-DD. The window starts on the next.
	AsOf string `json:"as_of"`
	// Days is the length of the window.
	Days int `json:"days"`
	// Model names the model that made the forecasts.
	Model string `json:"model"`
	// Draft says that the day had not closed, so that a later outlook may replace this one.
	Draft bool `json:"draft,omitempty"`
	// Scored says that the scoreboard counts the outlook. That is so for a story on each day that it has news, and
	// for a country or a pair on Sundays. Any other outlook only keeps the scope current.
	Scored bool `json:"scored,omitempty"`
	// Kinds has the kinds of incident that are forecast.
	Kinds []string `json:"kinds"`
	// Probability has, for each of Kinds, the chance that a new incident is reported in the window, in 100,000ths.
	Probability Parts `json:"probability"`
	// Frequency has the same by the baseline that gives every scope the same odds.
	Frequency Parts `json:"frequency"`
	// Recurrence has the same by the baseline that goes by the scope's own past. It is the usual rate.
	Recurrence Parts `json:"recurrence"`
	// Repeats has the index of each kind that would not be a first time.
	Repeats []int `json:"repeats,omitempty"`
}

// Parts is a list of probabilities, each in parts of Certain. It is an ordinary list in msgpack. A stream has many
// times more of these numbers than of words, so they are written and read without reflection.
type Parts []int

// EncodeMsgpack implements msgpack.CustomEncoder.
func (p Parts) EncodeMsgpack(e *msgpack.Encoder) error {
	err := e.EncodeArrayLen(len(p))
	for i := 0; i < len(p) && err == nil; i++ {
		err = e.EncodeInt(int64(p[i]))
	}
	return err
}

// DecodeMsgpack implements msgpack.CustomDecoder.
func (p *Parts) DecodeMsgpack(d *msgpack.Decoder) error {
	const usualKinds = 128
	n, err := d.DecodeArrayLen()
	*p = make(Parts, 0, min(max(n, 0), usualKinds))
	for len(*p) < n && err == nil {
		var parts int
		parts, err = d.DecodeInt()
		*p = append(*p, parts)
	}
	return err
}

// Validate reports lists that do not fit the kinds.
func (o *Outlook) Validate() error {
	for _, odds := range [][]int{o.Probability, o.Frequency, o.Recurrence} {
		if len(odds) != len(o.Kinds) {
			return errors.New("an outlook needs three probabilities for each kind")
		}
	}
	return nil
}

// A Forecast gives the odds that the sources report a new incident of one kind, in one scope, within some days.
type Forecast struct {
	// Scope is story, country or pair.
	Scope string `json:"scope"`
	// About is a story's id, a country's code, or the ids of two actors with ">" between them.
	About string `json:"about"`
	// Title is the title of the story that the forecast is about. A story's own list leaves it out.
	Title string `json:"title,omitempty"`
	// Kind is the kind of incident, such as airstrike.
	Kind string `json:"kind"`
	// Text is the incident in plain words, such as "an airstrike in Tessaly".
	Text string `json:"text"`
	// AsOf is the last day that has been read, as YYYY-MM-DD. The window starts on the next.
	AsOf string `json:"as_of"`
	// Days is the length of the window.
	Days int `json:"days"`
	// Until is the last day of the window, as YYYY-MM-DD.
	Until string `json:"until"`
	// Probability is the chance that such an incident is reported in the window.
	Probability float64 `json:"probability"`
	// BaseRate is the usual chance, by the scope's own past.
	BaseRate float64 `json:"base_rate"`
	// FirstTime says that the story has never had the kind, or that the country or the pair has not for 30 days.
	FirstTime bool `json:"first_time"`
	// Because has the reasons. It is empty in a list of stories.
	Because []Ground `json:"because"`
}

// A Ground is one reason for a forecast.
type Ground struct {
	// Text is the reason in plain words.
	Text string `json:"text"`
	// Term is the part of the model that gives the reason, such as history.
	Term string `json:"term"`
	// Change is what the term adds to the probability that the terms before it give.
	Change float64 `json:"change"`
	// Documents has the ids of the documents that the reason rests on, where they are known.
	Documents []string `json:"documents,omitempty"`
}

// A Hit is an incident that a forecast had expected.
type Hit struct {
	// Text is the incident in plain words, as it was forecast.
	Text string `json:"text"`
	// Kind is the kind of the incident.
	Kind string `json:"kind"`
	// Probability is the probability that the forecast gave.
	Probability float64 `json:"probability"`
	// Model names the model that made the forecast.
	Model string `json:"model"`
	// AsOf is the day as of which the forecast was made, as YYYY-MM-DD.
	AsOf string `json:"as_of"`
	// Document is the id of the document that first reported the incident.
	Document string `json:"document"`
	// Sentence is the index of the document's sentence that tells of the incident.
	Sentence int `json:"sentence"`
	// Quote is the text of that sentence.
	Quote string `json:"quote"`
	// LeadSeconds is the time from the day of the forecast to the day of the report.
	LeadSeconds int64 `json:"lead_seconds"`
}

// A Verdict is one forecast with its outcome. It is a row of a backtest.
type Verdict struct {
	// AsOf is the last day that the forecast had read, as YYYY-MM-DD.
	AsOf string `json:"as_of"`
	// Scope is story, country or pair.
	Scope string `json:"scope"`
	// About is a story's id, a country's code, or the ids of two actors with ">" between them.
	About string `json:"about"`
	// Kind is the kind of incident.
	Kind string `json:"kind"`
	// Days is the length of the window.
	Days int `json:"days"`
	// Probability is the chance that the forecast gave.
	Probability float64 `json:"probability"`
	// Baselines has the chances that the baselines gave.
	Baselines Baselines `json:"baselines"`
	// FirstTime says that the story had never had the kind, or that the country or the pair had not for 30 days.
	FirstTime bool `json:"first_time"`
	// Outcome says whether a new incident was reported in the window. It is null while the forecast is open, and if
	// the forecast is void.
	Outcome *bool `json:"outcome"`
	// Void says that the window fell in an outage, so that the forecast is not scored.
	Void bool `json:"void,omitempty"`
	// LeadDays is the number of days from AsOf to the first such report.
	LeadDays int `json:"lead_days,omitempty"`
}

// Baselines has one figure for each of the two simple forecasters.
type Baselines struct {
	// Frequency is for the baseline that gives every scope the same odds of a kind.
	Frequency float64 `json:"frequency"`
	// Recurrence is for the baseline that goes by the scope's own past.
	Recurrence float64 `json:"recurrence"`
}
