// Package incident finds the real events behind the reports of many documents.
//
// The work is in three steps. [Read] gives the claims of one document: what it tells of each happening. It is
// costly, and needs no state. A [Register] holds the recent incidents, and decides which of them each claim tells
// of, or that the claim is news. It is cheap, because one process must do it for the whole stream. Its decisions go
// out as the document's reports. [Tellings] cuts those out of the threaded record, and [Sum] makes an incident from
// all its tellings, in whatever order they have come.
package incident
