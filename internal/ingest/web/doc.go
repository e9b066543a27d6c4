// Package web fetches addresses that cannot be trusted to answer soon, briefly or truthfully.
//
// [Client.Get] fetches a feed, and [Client.Crawl] fetches a page that a feed links to. Both keep these rules:
//
//   - Every request has limits on its time, its size and its redirects.
//   - A response has its whole body before the caller sees it, so a slow server never holds up a parser.
//   - No link or redirect leads into a private network, unless the user named its host or set AllowPrivate.
//   - The error of a request does not quote the address, which may hold a secret.
//
// Crawl also obeys robots.txt, and fetches one page at a time from each host.
package web
