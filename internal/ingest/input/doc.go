// Package input reads documents from a stream of bytes, in any of the forms that people keep news in.
//
// [Options.Read] works from the outside in. It takes off compression (gzip, zstd), opens archives
// (zip, tar, WARC), decodes the text to UTF-8, tells the format from the first bytes and the name, and
// parses the records. [Message] reads a record that another program wrote to a topic. [ReadFile],
// [ReadText] and [EachLine] read other files that may be compressed.
//
// These invariants hold:
//
//   - A stream is read once, from its front, so a pipe serves as well as a file. A line of JSON Lines
//     or CSV is handed on without waiting for the next line.
//   - Memory is bounded. Whatever must be held whole has a limit, and the error names the limit.
//   - A bad record has its place and its error, and the records after it are still read.
//   - A document in a record with no error has an id, is UTF-8, and has passed Validate.
//   - What is in doubt is not guessed. The error names the flag that settles it.
//   - The address of a response may hold a secret, so records and errors have only its name. See [NameOf].
//   - Nothing is written to disk, and nothing is fetched.
package input
