// Package desk runs a forecaster on the records of the topic threads, which it may be given in any interleaving and
// any number of times.
//
// A [Desk] keeps a small entry for each record in a journal on disk, and takes the entries in the order of their
// Sequence. Its stream holds a document back until the stream's clock has opened the document's day, and closes a
// day when the clock has passed it. So the forecasts as of a day have read all of that day that came in time and
// nothing of a later day, and they depend only on the sequence of the records.
//
// The clock lags the latest news, so the last day or two are still open. A [Moment] is what the stream would be if
// the news ended here, and so a draft is the forecast that will be made unless more news of its day comes.
//
// The stream lives in memory. It is stored now and then as a checkpoint, and any earlier day is got back by taking the
// entries again from the checkpoint before it. That also serves a restart, and a [Maker] that takes over the share of
// an instance that was behind.
package desk
