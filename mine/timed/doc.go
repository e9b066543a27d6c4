// Package timed mines timed rules: after an incident of one kind, another follows within a month in this share of
// cases, against this usual share, and after this delay.
//
// The package knows kinds and scopes only by their names. A [Table] holds counts, and [After] works the rules out
// from any number of tables, such as a bundled one and a stream's own.
//
// These invariants hold:
//
//   - A case is counted once, when its whole window has passed. So a table tells nothing of later days.
//   - A window with an outage in it is no evidence, for a rule or for the usual share.
//   - An incident is a case only if its scope has been without its kind for a window. So a long war is one case,
//     and not one for each day.
//   - The size of a table depends on the number of kinds, and not on the length of the stream.
package timed
