// Package board is the stored view of the incidents, stories and situations that a pipeline has found. It keeps
// their documents and predictions, and answers queries from an index.
//
// It is a view of the topics of threads and predictions, and of the headers of the other lane. What it shows does
// not depend on how the records of those interleave, or on how often a record is delivered, because all that it
// keeps is a function of the set of records. Each write stores the caller's place in its topic with its effects,
// so what a crash loses is read again from the topics.
//
// The simple way to search stories is to index each story's words. But then a write grows with its story, and a
// merge rewrites the index. So the index is of documents, and each posting names its story. A query follows the
// merges, and then ranks the stories by a short row of figures. A situation is only a field of those rows, and is
// summed up when it is read. An incident is summed up again whenever its reports change, and is indexed by its facts.
//
// Documents, stories and incidents are numbered as they come, so that new keys lie together and old tables are left
// alone. The numbers depend on the order of the records, so nothing that is shown may depend on the numbers.
//
// Values are stored under the names of their fields, so those names must not change.
package board
