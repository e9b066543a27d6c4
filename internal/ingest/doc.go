// Package ingest reads what a user names as input: files, folders, standard input and addresses.
// It reads them once, or follows them until it is stopped.
//
// [Open] turns the names into a [Reader], and [Reader.Run] hands their records to a [Send]. The work is
// shared with three packages below this one:
//
//   - input knows the formats. It turns a stream of bytes into records.
//   - web does the fetching, with limits on time and size, and a guard against private addresses.
//   - ledger remembers which documents have been sent, and finds duplicates.
//
// These invariants hold:
//
//   - A bad record, an unreadable file or a failing server does not end a run. It becomes a record with
//     an error, or a warning if the address is being followed.
//   - The records of the files come in order. Each address is read by a goroutine of its own.
//   - An item of a feed is marked as seen only after Send has accepted it. So a crash may repeat an item,
//     but never loses an item.
//   - An address is shown and stored only by its host and a hash, since any other part of it may be a secret.
package ingest
