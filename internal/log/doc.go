// Package log carries records between stages. It has two implementations of the Log interface: an embedded log,
// which keeps its topics in a pebble database and serves one machine, and Kafka.
//
// One conformance suite holds both to these guarantees:
//
//   - An append is durable by the time it returns, and messages with the same key or route stay in order.
//   - Within a group, a partition has at most one owner, and passes to another member when its owner leaves.
//   - A group resumes from the offset that it last committed, so delivery is at least once.
//   - A message stays until it is cut, unless an administrator of Kafka has given its topic a limit.
//   - A message of MaxValue bytes fits, unless Kafka's limit is lower. A batch of messages that fit always fits.
//
// The package treats keys and values as bytes, and knows nothing of the records in them.
package log
