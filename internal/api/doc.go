// Package api serves a running pipeline over HTTP: the routes under /v1, the console, the metrics and the probes.
//
// A Server answers requests, and a Listener decides which requests reach it. These things always hold:
//   - A port that other machines can reach needs a token, and every request for data must then carry it.
//   - Each route is declared once, in routes. That declaration binds its parameters, and also generates
//     openapi.json and the console's types.
//   - A body with one bad record sends none of its records.
//   - Bodies, open streams and requests that run a model are all bounded, so requests cannot crowd out the stages.
//   - Every error from a route under /v1 is a Failure, in JSON.
package api
