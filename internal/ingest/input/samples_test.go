package input

// A sample is a made-up file, and the lines that describe its records.
type sample struct {
	content string
	want    []string
}

// samples has a sample of each format, by the name of its file.
var samples = map[string]sample{
	"a.txt": {
		content: "Café shuts\n\nIt shut.\n",
		want:    []string{"a.txt|Café shuts|Café shuts\n\nIt shut.\n||"},
	},
	"lines": {
		content: `
{"id": 12345678901234567890, "Text": "Café shut."}

{"id": "b", "title": "T", "text": "", "url": null}`,
		want: []string{"12345678901234567890||Café shut.||", "b|T|||"},
	},
	"array.json": {
		content: `[
 {"ID": 7.0, "Headline": "T",
 "Article Body": "<p>Café shut.</p><p>It rained."},
 {"_id": "b", "content": ["One.", "Two."], "description": "x"}
]
`,
		want: []string{"7|T|Café shut.\n\nIt rained.||", "b||One.\n\nTwo.||"},
	},
	"api.json": {
		content: `{
 "description": "Top news", "articles": [{"id": 1, "body": "Caf&eacute; shut. [+20 chars]", "publishedAt": 1772546400}]}`,
		want: []string{"1||Café shut.|2026-03-03T14:00:00Z|"},
	},
	"a.csv": {
		content: `Article

ID;Date;Headline;Text;Link
1;3 March 2026;T;"Café shut; ""sad"",
she said.";u
;;;;
2.0;; "No" vote ;He said "no".
`,
		want: []string{"1|T|Café shut; \"sad\",\nshe said.|2026-03-03|u", `2|"No" vote|He said "no".||`},
	},
	"table.txt": {
		content: "id\ttext\n1\t\"We will march, Café owners said.\n2\t\"Go,\" he said.\n",
		want:    []string{`1||"We will march, Café owners said.||`, `2||"Go," he said.||`},
	},
	"pandas.tsv": {
		content: "\tid\ttext\t\n0\t1\tCafé shut.\t\n",
		want:    []string{"1||Café shut.||"},
	},
	"a.md": {
		content: "---\ndate: 2026-03-03\n---\n" +
			"# Café *shuts*\n\n" +
			"It [shut](http://x.example)\ntoday. ![a photo](p.png)\n\n" +
			"```\ncode\n```\n",
		want: []string{"a.md|Café shuts|Café shuts\n\nIt shut today.|2026-03-03|"},
	},
	"hugo.md": {
		content: "+++\ntitle = \"Breaking: café\"\n+++\nIt shut.\n",
		want:    []string{"hugo.md|Breaking: café|It shut.||"},
	},
	"a.html": {
		content: `<!DOCTYPE html><title>Café shuts its doors for good | Kalda Post</title>
<link rel="canonical" href="https://post.example/1">
<meta property="article:published_time" content="Tue, 03 Mar 2026 09:00:00 EST">
<nav><a href="/">Home</a></nav>
<article><h1>Café shuts its doors for good</h1>
<p>The café shut on Tuesday,
after forty years.<script>track()</script></p>
<p class="photo-caption">The door.</p>
<p><a href="/2">Ten other cafés</a></p>
<p class="subscriber-only">Its owner &amp; cook retired.</p></article>`,
		want: []string{
			"a.html|Café shuts its doors for good|" +
				"The café shut on Tuesday, after forty years.\n\nIts owner & cook retired.|" +
				"2026-03-03T14:00:00Z|https://post.example/1",
		},
	},
	"rss.xml": {
		content: `<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0"><channel><link>https://post.example/</link>
<item><title>Café &amp;amp; bar</title><link>/1?utm_source=rss</link>
<description>&lt;p>It shut. &lt;a href="/1">Continue reading...&lt;/a>&lt;/p></description></item>
<item><title>Only a title</title><guid>tag:2</guid></item></channel></rss>`,
		want: []string{
			"https://post.example/1|Café & bar|It shut.||https://post.example/1",
			"tag:2|Only a title|Only a title||",
		},
	},
	"feed.json": {
		content: `{"items": [{"id": "urn:1", "content_text": "Café shut: 1 < 2."}], ` +
			`"version": "https://jsonfeed.org/version/1.1"}`,
		want: []string{"urn:1||Café shut: 1 < 2.||"},
	},
	"a.opml": {
		content: `<opml><body><outline text="Café">
<outline xmlUrl="https://a.example/?a=1&b=2"/></outline></body></opml>`,
		want: []string{"feed https://a.example/?a=1&b=2"},
	},
	"nyt.xml": {
		content: `<?xml version="1.0"?><!DOCTYPE nitf SYSTEM "nitf-3-3.dtd">
<nitf><head><title>CAFE</title><docdata><doc-id id-string="41"/></docdata>
<pubdata date.publication="19870105T000000" ex-ref="http://times.example/41"/></head>
<body><body.head><hedline><hl1>Café Shuts</hl1></hedline><abstract><p>Summary</p></abstract></body.head>
<body.content><block class="lead_paragraph"><p>It shut.</p></block>
<block class="full_text"><p>LEAD: It shut.</p><p>It shut.</p><p><person>Ida Roke</person> left.</p></block>
</body.content></body></nitf>`,
		want: []string{"41|Café Shuts|It shut.\n\nIda Roke left.|1987-01-05|http://times.example/41"},
	},
}
