// Package scoreboard is the stored view of the forecasts that a pipeline has made and of the news that settles them.
// It scores the forecasts, and gives the odds of any scope, kind and horizon, now or as of an earlier day.
//
// It is a view of the topics threads and forecasts. What it holds does not depend on how their records interleave, or
// on how often one is delivered: the first final outlook of a scope and a day stands, and so does the version of a
// document with the highest Sequence. A forecast is judged whenever it is read, so a late document or a retraction
// changes its outcome and nothing else.
//
// The drafts on the topic depend on timing, so the board passes over them. It keeps a desk of its own, which makes
// the drafts of the open days when they are asked for.
package scoreboard
