// Package mine finds which events cause which, after section 4.2 of KnowSemLM
// (Peng, Ning and Roth 2019).
//
// A pair is one sentence that joins two events with a causal connective. A
// rule is a direction that the pairs of two predicates clearly favour, and that
// is commoner than chance. More rules are derived from these, by chaining them
// and by pooling the predicates of a frame, and users may declare rules in files.
//
// The pairs are counted in a graph that has a node for each predicate. Rules are not
// stored: a view works them out from the counts when they are asked for.
//
// Four invariants hold:
//
//   - The knowledge base depends only on the latest pairs of each document. The order in
//     which the pairs come, and how often they come, makes no difference.
//   - Of the documents with nearly the same text, only the first by date and id counts.
//   - A sentence counts once for two predicates, however many documents repeat it.
//   - The advice about a document leaves out that document's own sentences. The base can also be consulted alone.
package mine
