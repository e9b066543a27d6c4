package schemas

// A Score says how the forecasts of one scope and one horizon have fared. Each kind of each outlook is one forecast.
// Every interval is of 95%. It is all zeros if there is too little to go on.
type Score struct {
	// Scope is story, country or pair.
	Scope string `json:"scope"`
	// Days is the horizon.
	Days int `json:"days"`
	// Group is the kind, the country, the month, the model, or "first time" or "repeat", if the scores are cut so.
	Group string `json:"group,omitempty"`
	// Model names the model that made the latest of the forecasts.
	Model string `json:"model"`
	// Predictions counts all the forecasts.
	Predictions int `json:"predictions"`
	// Open counts the forecasts whose windows have not passed by the stream's clock.
	Open int `json:"open"`
	// Void counts the forecasts whose windows fell in an outage.
	Void int `json:"void"`
	// Settled counts the rest, which all the other figures are of.
	Settled int `json:"settled"`
	// CameTrue counts the settled forecasts for which a new incident was reported.
	CameTrue int `json:"came_true"`
	// Brier is the mean squared error of the probabilities. Lower is better.
	Brier float64 `json:"brier"`
	// OverFrequency compares Brier with that of the baseline that gives every scope the same odds.
	OverFrequency Skill `json:"over_frequency"`
	// OverRecurrence compares Brier with that of the baseline that goes by each scope's own past.
	OverRecurrence Skill `json:"over_recurrence"`
	Tally
	// Baseline is the tally of the recurrence baseline's own likeliest forecasts.
	Baseline Tally `json:"baseline"`
	// Lift is the model's hit rate divided by the baseline's. It is zero if the baseline has no hit.
	Lift float64 `json:"lift"`
	// LiftInterval is the interval of Lift.
	LiftInterval [2]float64 `json:"lift_interval"`
	// FirstTimes says how well the forecasts of first times were ranked.
	FirstTimes Ranking `json:"first_times"`
	// Calibration compares the probabilities with what happened.
	Calibration []Band `json:"calibration"`
	// Confident is the one band of all the forecasts of 30% or more.
	Confident Band `json:"confident"`
}

// A Skill compares a model with a baseline.
type Skill struct {
	// Brier is the baseline's mean squared error.
	Brier float64 `json:"brier"`
	// Skill is the share of that error that the model saves. It is below zero if the model is worse.
	Skill float64 `json:"skill"`
	// Interval is the interval of Skill.
	Interval [2]float64 `json:"interval"`
}

// A Tally counts the hits among the 20 likeliest forecasts of each week.
type Tally struct {
	// Tested counts those forecasts.
	Tested int `json:"tested"`
	// Hits counts those that came true.
	Hits int `json:"hits"`
	// HitRate is their precision: the share of them that came true.
	HitRate float64 `json:"hit_rate"`
	// Interval is the interval of HitRate.
	Interval [2]float64 `json:"interval"`
	// LeadSeconds is the mean time from the day of a forecast to the day of its hit.
	LeadSeconds int64 `json:"lead_seconds"`
	// LeadInterval is the interval of LeadSeconds.
	LeadInterval [2]float64 `json:"lead_interval"`
}

// A Ranking says how far the forecasts that came true were put above the rest.
type Ranking struct {
	// Forecasts counts the settled forecasts that are ranked.
	Forecasts int `json:"forecasts"`
	// CameTrue counts those that came true.
	CameTrue int `json:"came_true"`
	// AveragePrecision is the model's average precision, from 0 to 1.
	AveragePrecision float64 `json:"average_precision"`
	// Baselines has the average precision of each baseline.
	Baselines Baselines `json:"baselines"`
	// Lift is the model's average precision divided by that of recurrence.
	Lift float64 `json:"lift"`
	// LiftInterval is the interval of Lift.
	LiftInterval [2]float64 `json:"lift_interval"`
}

// A Band compares the settled forecasts in one range of probability with what happened.
type Band struct {
	// From is the probability at which the band starts.
	From float64 `json:"from"`
	// To is the probability at which the next band starts.
	To float64 `json:"to"`
	// Forecasts counts the forecasts in the band.
	Forecasts int `json:"forecasts"`
	// Promised is their mean probability.
	Promised float64 `json:"promised"`
	// Observed is the share of them that came true.
	Observed float64 `json:"observed"`
	// Interval is the interval of Observed.
	Interval [2]float64 `json:"interval"`
}
