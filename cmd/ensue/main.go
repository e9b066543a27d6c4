// Command ensue reads news, and predicts what happens next and what a report left out.
package main

import "ensue"

func main() { ensue.Main() }
