package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"ensue/internal/api"
)

// These are the widths of a window, in pixels.
const deskWidth, phoneWidth = 1360, 360

// A browser is a tab of the Chromium in ENSUE_TEST_BROWSER, on a site.
type browser struct {
	site
	tab context.Context
}

func browse(t testing.TB, args ...string) browser {
	path := os.Getenv("ENSUE_TEST_BROWSER")
	if path == "" {
		t.Skip("there is no browser; set ENSUE_TEST_BROWSER to the path of Chromium")
	}
	s := serve(t, args...)
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path),
		chromedp.DisableGPU,
		chromedp.WSURLReadTimeout(2*time.Minute),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Getuid() == 0),
	)
	process, stop := chromedp.NewExecAllocator(context.Background(), options...)
	tab, closeTab := chromedp.NewContext(process)
	t.Cleanup(stop)
	t.Cleanup(closeTab)
	b := browser{site: s, tab: tab}
	b.act(chromedp.EmulateViewport(deskWidth, 900))
	return b
}

func (b browser) act(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.tab, steps...); err != nil {
		b.Fatal(err)
	}
}

// evaluate formats a script, runs it in the page, and returns its value. It waits for a promise.
func evaluate[T any](b browser, format string, args ...any) T {
	b.Helper()
	value, err := chromedp.Run(b.tab, chromedp.Evaluate[T](fmt.Sprintf(format, args...), chromedp.EvalAwaitPromise))
	if err != nil {
		b.Fatal(err)
	}
	return value
}

// open loads a page afresh.
func (b browser) open(page string) {
	b.Helper()
	b.act(chromedp.Navigate("about:blank"), chromedp.Navigate(b.url+"/#/"+page))
}

// see waits for an element with some text.
func (b browser) see(selector, text string) {
	b.Helper()
	const script = `[...document.querySelectorAll(%q)].some(e => e.textContent.includes(%q))`
	deadline := time.Now().Add(time.Minute)
	for {
		// The script fails while a page is loading, and is then tried again.
		if found, _ := chromedp.Run(b.tab, chromedp.Evaluate[bool](fmt.Sprintf(script, selector, text))); found {
			return
		}
		if time.Now().After(deadline) {
			b.Fatalf("no %s has %q in: %.2000s", selector, text, evaluate[string](b, "document.body.innerText"))
		}
		time.Sleep(25 * time.Millisecond)
	}
}

// press tabs to the first control that fits, and types there.
func (b browser) press(selector, text, keys string) {
	b.Helper()
	b.see(selector, text)
	const hasFocus = `document.activeElement.matches(%q) && document.activeElement.textContent.includes(%q)`
	for range 200 {
		if evaluate[bool](b, hasFocus, selector, text) {
			b.act(chromedp.KeyEvent(keys))
			return
		}
		b.act(chromedp.KeyEvent(kb.Tab))
	}
	b.Fatalf("the keyboard does not reach %s with %q", selector, text)
}

// sound checks that a page has run no article's script, has loaded only its own files, and fits a phone.
func (b browser) sound() {
	b.Helper()
	b.act(chromedp.EmulateViewport(phoneWidth, 740))
	defer b.act(chromedp.EmulateViewport(deskWidth, 900))
	for fault, test := range map[string]string{
		"ran a script": `window.struck === true`,
		"has markup":   `document.querySelector("main script, main img, main iframe, a[href^=javascript]") !== null`,
		"loaded elsewhere": `performance.getEntriesByType("resource")
			.some(r => !r.name.startsWith(location.origin))`,
		"is too wide":       fmt.Sprint("document.documentElement.scrollWidth > ", phoneWidth),
		"shows a raw value": `/undefined|NaN|\[object|\bnull\b|\bfalse\b/.test(document.body.innerText)`,
	} {
		if evaluate[bool](b, "%s", test) {
			b.Errorf("%s %s", evaluate[string](b, "location.hash"), fault)
		}
	}
}

const markup = `<img src=x onerror="window.struck=true"><script>window.struck=true</script>`

func TestTheConsoleWorksByKeyboard(t *testing.T) {
	b := browse(t, "demo", "--pace=0")
	b.await("/v1/predictions/made-up-ferry-5", "next")
	b.open("")
	b.see(".story", "Kalda dockers")
	b.sound()
	b.press("input[type=search]", "", "brandt\r")
	b.see(".stack:has(> .story:first-child):not(:has(.story + .story))", "5 articles")
	b.press(".story h2 a", "Ferry", "\r")
	b.see("mark", "arrested")
	b.see(".name.person", "Ivo Brandt")
	b.see(".timeline .missing", "may be missing")
	b.see(".timeline", "reports")
	b.see(".forecast", "%")
	b.sound()
	b.press(".hits button", "", "\r")
	b.see(".sentence.lit", evaluate[string](b, "document.activeElement.textContent"))

	b.press("nav a", "Knowledge", "\r")
	b.see(".graph > strong", "arrest")
	b.press("input[type=search]", "", "crash\r")
	b.press(".graph a", "die", "\r")
	b.see(".graph > strong", "die")
	b.press(`.graph button[aria-label$="crash ⇒ die"]`, "", "\r")
	b.see(".rule", "crash ⇒ die")
	b.sound()

	b.press("nav a", "Try it", "\r")
	b.press("button", "made-up example", "\r")
	b.see(".text mark", "robbed")
	b.see(".forecast", "%")
	b.sound()

	b.press("nav a", "Operations", "\r")
	b.see(".node", "thread")
	b.see(".chart .series", "")
	b.see(".panel", "Stories, 7 days ahead")
	b.see("td", "knowsemlm-")
	b.sound()
}

func TestTheConsoleShowsTextAsText(t *testing.T) {
	b := browse(t, "run", "--data="+t.TempDir())
	b.open("")
	b.see(".empty", "No stories yet")
	b.see(".badge", "Live")
	for i := range 3 {
		article, _ := json.Marshal(map[string]string{
			"id":    fmt.Sprint(markup, i),
			"story": markup + "/#?$&",
			"title": markup + strings.Repeat("W", 55),
			"url":   "javascript:window.struck=true",
			"text": fmt.Sprintf("Ivo Brandt died because the ferry crashed on day %d at %s in the bay. "+
				"Police then arrested the owner of the ferry.", i, markup),
		})
		call[api.Receipt](b.site, "/v1/documents", string(article))
	}
	b.see(".story", "3 articles")
	b.see(".story h2", markup)
	b.sound()
	b.press(".story h2 a", "", "\r")
	b.see(".text", markup)
	b.sound()
	b.open("knowledge?word=crash&rule=" + url.QueryEscape("crash ⇒ die"))
	b.see(".quotes", markup)
	b.sound()
	b.open("try")
	b.press("textarea", "", "The dam burst and flooded the town on Monday. "+markup+"\t\r")
	b.see(".text", markup)
	b.sound()
	for page, text := range map[string]string{
		"story?id=" + url.QueryEscape(markup):       "there is no story",
		"knowledge?word=" + url.QueryEscape(markup): "No rule has",
		"?q=zebra": "No story fits",
		"x":        "no such page",
	} {
		b.open(page)
		b.see(".empty", text)
		b.sound()
	}
	b.open("operations")
	b.see(".panel", "No feed is followed")
	b.stop()
	b.see(".failed", "does not answer")
}

func TestTheConsoleAsksForTheToken(t *testing.T) {
	t.Setenv(api.TokenVariable, "secret")
	b := browse(t, "run", "--stage=source", "--data="+t.TempDir())
	b.open("")
	b.press("input[type=password]", "", "wrong\r")
	b.see("form", "That token is wrong")
	b.press("input[type=password]", "", "secret\r")
	b.see(".empty", "No stories yet")
	b.see(".badge", "Live")
}

// BenchmarkConsole times each page on the data folder in ENSUE_TEST_DATA, from the start of a fresh load until all of
// it is drawn. It saves a picture of each in the folder ENSUE_TEST_PICTURES, if that is set.
func BenchmarkConsole(bench *testing.B) {
	data := os.Getenv("ENSUE_TEST_DATA")
	if data == "" {
		bench.Skip("there is no data folder; set ENSUE_TEST_DATA")
	}
	b := browse(bench, "run", "--data="+data)
	for call[api.StoryList](b.site, "/v1/stories", "").CatchingUp {
		time.Sleep(time.Second)
	}
	largest, withHits := b.notableStories()
	for _, page := range []consolePage{
		{"live", "", ".story"},
		{"search", "?q=volcano+ash", ".story"},
		{"no-match", "?q=zzzz", ".empty"},
		{"story", "story?id=" + withHits, ".timeline"},
		{"largest-story", "story?id=" + largest, ".timeline"},
		{"try", "try", "textarea"},
		{"knowledge", "knowledge?word=crash", ".quotes"},
		{"operations", "operations", ".pair"},
	} {
		took := make([]float64, 7)
		for i := range took {
			took[i] = b.loadTime(page)
		}
		slices.Sort(took)
		bench.ReportMetric(took[len(took)/2], page.name+"-ms")
		bench.ReportMetric(slices.Max(took), page.name+"-worst-ms")
		if dir := os.Getenv("ENSUE_TEST_PICTURES"); dir != "" {
			b.savePictures(page, dir)
		}
	}
}

type consolePage struct {
	name, address string
	// drawn selects an element that is there once the page has its data.
	drawn string
}

// notableStories climbs through ever larger stories. It returns the id of the largest story,
// and the id of the first story on the way in which a forecast came true.
func (b browser) notableStories() (largest, withHits string) {
	least := 2
	for {
		found := call[api.StoryList](b.site, fmt.Sprint("/v1/stories?top=1&least=", least), "").Stories
		if len(found) == 0 {
			return largest, withHits
		}
		story := found[0]
		largest = story.ID
		least = story.Documents + 1
		if withHits == "" && len(story.CameTrue) > 0 {
			withHits = story.ID
		}
	}
}

// loadTime returns the milliseconds from the start of a fresh load until all of a page is drawn.
func (b browser) loadTime(page consolePage) float64 {
	b.open(page.address)
	return evaluate[float64](b, `new Promise(function look(done) {
		requestAnimationFrame(() => document.querySelector(%q) && !document.querySelector(".loading")
			? setTimeout(() => done(performance.now()))
			: look(done))
	})`, page.drawn)
}

// savePictures saves how a page looks on a phone and on a desk.
func (b browser) savePictures(page consolePage, dir string) {
	for _, width := range []int64{390, deskWidth} {
		b.act(chromedp.EmulateViewport(width, 1300))
		b.open(page.address)
		b.see(page.drawn, "")
		if page.name == "try" {
			b.press("button", "made-up example", "\r")
			b.see(".text", "")
		}
		picture, err := chromedp.Run(b.tab, chromedp.CaptureScreenshot())
		if err != nil {
			b.Fatal(err)
		}
		path := filepath.Join(dir, fmt.Sprint(page.name, "-", width, ".png"))
		if err := os.WriteFile(path, picture, 0o666); err != nil {
			b.Fatal(err)
		}
	}
}
