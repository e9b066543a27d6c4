// Package schemas defines the records on ensue's topics, and the views of them that the API returns.
//
// A record has the same field names in msgpack and in JSON: both come from the json tags. The names are
// stored, so they must not change. Every offset into a text counts bytes of UTF-8, and an index counts
// from 0 unless its comment says otherwise.
//
// The comments on types and fields are the users' reference. They are copied into docs/topics.md, the
// JSON Schemas and the OpenAPI file, where each is read alone, so each must stand without its neighbours.
package schemas
