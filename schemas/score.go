package schemas

// A Score says how the forecasts of a model have fared. Each of the first ten events of a forecast is one prediction.
type Score struct {
	// Model names the models that made the forecasts.
	Model string `json:"model"`
	// Predictions counts all the model's predictions.
	Predictions int `json:"predictions"`
	// Open counts the predictions that have neither come true nor expired by the stream's clock.
	Open int `json:"open"`
	// Tested counts the predictions whose story had a later document before they expired.
	Tested int `json:"tested"`
	// Settled counts the tested predictions that are no longer open.
	Settled int `json:"settled"`
	// Stories counts the stories that have a tested prediction.
	Stories int `json:"stories"`
	Tally
	// Baseline is the tally of a forecaster that lists the commonest events in place of the model's.
	Baseline Tally `json:"baseline"`
	// Lift is the model's hit rate divided by the baseline's. It is zero if the baseline has no hit.
	Lift float64 `json:"lift"`
	// LiftInterval is the 95% confidence interval of Lift. It is all zeros until there are two stories,
	// and ten hits each for the model and the baseline.
	LiftInterval [2]float64 `json:"lift_interval"`
	// Calibration compares the model's probabilities with what happened.
	Calibration []Band `json:"calibration"`
}

// A Tally counts the hits among the tested predictions.
type Tally struct {
	// Hits counts the predictions that came true.
	Hits int `json:"hits"`
	// HitRate is the share of the tested predictions that came true.
	HitRate float64 `json:"hit_rate"`
	// Interval is the 95% confidence interval of HitRate. It treats each story as one sample, since the
	// predictions of a story go together. It is all zeros until there are two stories and ten hits.
	Interval [2]float64 `json:"interval"`
	// LeadSeconds is the mean time from a prediction to its hit.
	LeadSeconds int64 `json:"lead_seconds"`
}

// A Band compares the predictions in one range of probability with what happened.
type Band struct {
	// From is the probability at which the band starts.
	From float64 `json:"from"`
	// To is the probability at which the next band starts.
	To float64 `json:"to"`
	// Sentences counts the sentences that came while a prediction in the band was open, once for each prediction.
	Sentences int `json:"sentences"`
	// Promised is the mean probability that the predictions gave to each counted sentence.
	Promised float64 `json:"promised"`
	// Observed is the share of the counted sentences that made their prediction come true.
	Observed float64 `json:"observed"`
}
