// Package forecast gives the odds that a stream's sources will report a new incident of a kind, in a scope, within
// some days. A scope is a story, a country, or an ordered pair of actors.
//
// [Observe] cuts an [Observation] from each threaded record, and a [World] takes the observations in the order of
// their sequence. [Forecaster.Forecast] gives an [Outlook] for any scope. When the stream's clock has passed a day,
// [Forecaster.Close] ends that day, and the world learns from the forecasts that have settled.
//
// The odds come from one network. Each source of evidence in reading.go turns a part of the world into its inputs,
// and can put the same facts into words. Training reads a world through the same code, in examples.go.
//
// These invariants hold throughout:
//
//   - A world depends only on the order of the calls to Observe and Close. Storing it and reading it back changes
//     nothing, and nor does forecasting.
//   - A forecast as of a day reads no report and no text of a later day.
//   - A day on which the whole stream was silent is no evidence.
//   - A world is bounded. The limits are in prune.go.
package forecast
