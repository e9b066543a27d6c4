// Package scoreboard judges forecasts against what their stories went on to tell, and sums the results by model.
//
// A [Report] is what judging needs of one document, with the forecast that followed it. [Judge] gives the
// [Result] of that forecast from the neighbouring reports alone. [Totals] sums results, and gives the scores.
//
// Every sum is an integer, so a result can be taken out again exactly, and the totals do not depend on the
// order of the results. The package stores nothing and reads no clock. Its callers store its types under
// the names of their fields, so those names must not change.
package scoreboard
