package input

import (
	"strings"
	"testing"
)

func TestAPartOfAPageNeverStandsForTheWhole(t *testing.T) {
	const address = "http://a.example/1"
	response := func(status, fields, body string) string {
		block := "HTTP/1.1 " + status + "\r\nContent-Type: text/html\r\n" + fields + "\r\n" + body
		return warcRecord("response", address, "application/http", block)
	}
	marked := func(field, record string) string { return strings.Replace(record, "\r\n", "\r\n"+field+"\r\n", 1) }
	const truncated = "WARC-Truncated: length"
	whole := response("203 Non-Authoritative Information", "Content-Length: 12\r\n", "<p>One. Two.")
	for _, part := range []string{
		marked(truncated, response("200 OK", "", "<p>One.")),
		marked(truncated, warcRecord("response", address, "application/http", "HTTP/1.1 200 OK\r\nCont")),
		marked(truncated, warcRecord("resource", address, "text/html", "<p>One.")),
		marked(truncated, warcRecord("conversion", address, "text/plain", "One.")),
		marked("WARC-Segment-Number: 1", response("200 OK", "", "<p>One.")),
		response("206 Partial Content", "", "<p>One."),
		response("200 OK", "Content-Length: 12\r\n", "<p>One."),
	} {
		expect(t, Options{}.lines("c", part+whole), address+"||One. Two.|")
		expect(t, Options{}.lines("c", whole+part), address+"||One. Two.|")
		expect(t, Options{}.lines("c", part))
	}
}
