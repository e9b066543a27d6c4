package cli

import (
	"cmp"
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

// A browser is a tab of the Chromium in ENSUE_TEST_BROWSER, on a site.
type browser struct {
	site
	tab context.Context
}

func browse(t testing.TB, args ...string) browser {
	path := os.Getenv("ENSUE_TEST_BROWSER")
	if path == "" {
		t.Skip("ENSUE_TEST_BROWSER is not set")
	}
	s := serve(t, args...)
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WSURLReadTimeout(2*time.Minute),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Getuid() == 0))
	process, stop := chromedp.NewExecAllocator(context.Background(), options...)
	tab, closeTab := chromedp.NewContext(process)
	t.Cleanup(func() { closeTab(); stop() })
	b := browser{s, tab}
	b.act(chromedp.EmulateViewport(1360, 900))
	return b
}

func (b browser) act(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.tab, steps...); err != nil {
		b.Fatal(err)
	}
}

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
	for start := time.Now(); ; time.Sleep(25 * time.Millisecond) {
		found, _ := chromedp.Run(b.tab, chromedp.Evaluate[bool](fmt.Sprintf(`[...document.querySelectorAll(%q)].some(e => e.textContent.includes(%q))`, selector, text)))
		if found {
			return
		} else if time.Since(start) > time.Minute {
			b.Fatalf("no %s has %q in: %.2000s", selector, text, evaluate[string](b, "document.body.innerText"))
		}
	}
}

// press tabs to the first control that fits, and types there.
func (b browser) press(selector, text, keys string) {
	b.Helper()
	b.see(selector, text)
	for range 200 {
		if evaluate[bool](b, `document.activeElement.matches(%q) && document.activeElement.textContent.includes(%q)`, selector, text) {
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
	b.act(chromedp.EmulateViewport(360, 740))
	defer b.act(chromedp.EmulateViewport(1360, 900))
	for fault, test := range map[string]string{
		"ran a script":      `window.struck === true`,
		"has markup":        `document.querySelector("main script, main img, main iframe, a[href^=javascript]") !== null`,
		"loaded elsewhere":  `performance.getEntriesByType("resource").some(r => !r.name.startsWith(location.origin))`,
		"is too wide":       `document.documentElement.scrollWidth > 360`,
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
	b.await("/v1/predictions/made-up-ferry-5", "forecast")
	b.open("")
	b.see(".story", "Kalda dockers end strike")
	b.sound()
	b.press("input[type=search]", "", "brandt\r")
	b.see(".stack:has(> .story:first-child):not(:has(.story + .story))", "5 articles")
	b.press(".story h2 a", "Ferry captain charged", "\r")
	for selector, text := range map[string]string{"mark": "arrested", ".name.person": "Ivo Brandt", ".timeline .missing": "may be missing", ".timeline": "reports", ".forecast": "%"} {
		b.see(selector, text)
	}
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
	for selector, text := range map[string]string{".node": "thread", ".chart .series": "", ".score": "Commonest events", ".score circle": "observed", "td": "knowsemlm-"} {
		b.see(selector, text)
	}
	b.sound()
}

func TestTheConsoleShowsTextAsText(t *testing.T) {
	b := browse(t, "run", "--data="+t.TempDir())
	b.open("")
	b.see(".empty", "No stories yet")
	b.see(".badge", "Live")
	for i := range 3 {
		article, _ := json.Marshal(map[string]string{
			"id": fmt.Sprint(markup, i), "story": markup + "/#?$&", "title": markup + strings.Repeat("W", 200), "url": "javascript:window.struck=true",
			"text": fmt.Sprintf("Ivo Brandt died because the ferry crashed on day %d at %s in the bay. Police then arrested the owner of the ferry.", i, markup),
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
	for page, text := range map[string]string{"story?id=" + url.QueryEscape(markup): "there is no story", "knowledge?word=" + url.QueryEscape(markup): "No rule has", "?q=zebra": "No story fits", "x": "no such page"} {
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
	if os.Getenv("ENSUE_TEST_DATA") == "" {
		bench.Skip("ENSUE_TEST_DATA is not set")
	}
	b := browse(bench, "run", "--data="+os.Getenv("ENSUE_TEST_DATA"))
	for call[api.StoryList](b.site, "/v1/stories", "").CatchingUp {
		time.Sleep(time.Second)
	}
	var largest, newest string
	for least := 2; ; least++ {
		found := call[api.StoryList](b.site, fmt.Sprint("/v1/stories?top=1&least=", least), "").Stories
		if len(found) == 0 {
			break
		} else if largest, least = found[0].ID, found[0].Documents; newest == "" && len(found[0].CameTrue) > 0 {
			newest = largest
		}
	}
	for _, page := range [][3]string{
		{"live", "", ".story"}, {"search", "?q=volcano+ash", ".story"}, {"no-match", "?q=zzzz", ".empty"}, {"story", "story?id=" + newest, ".timeline"},
		{"largest-story", "story?id=" + largest, ".timeline"}, {"try", "try", "textarea"}, {"knowledge", "knowledge?word=crash", ".quotes"}, {"operations", "operations", ".pair"},
	} {
		var took []float64
		for range 7 {
			b.open(page[1])
			took = append(took, evaluate[float64](b, `new Promise(function look(done) {
				requestAnimationFrame(() => document.querySelector(%q) && !document.querySelector(".loading") ? setTimeout(() => done(performance.now())) : look(done))
			})`, page[2]))
		}
		slices.Sort(took)
		bench.ReportMetric(took[3], page[0]+"-ms")
		bench.ReportMetric(took[6], page[0]+"-worst-ms")
		for _, width := range []int64{390, 1360} {
			if dir := os.Getenv("ENSUE_TEST_PICTURES"); dir != "" {
				b.act(chromedp.EmulateViewport(width, 1300))
				b.open(page[1])
				if b.see(page[2], ""); page[0] == "try" {
					b.press("button", "made-up example", "\r")
					b.see(".text", "")
				}
				picture, err := chromedp.Run(b.tab, chromedp.CaptureScreenshot())
				if err := cmp.Or(err, os.WriteFile(filepath.Join(dir, fmt.Sprint(page[0], "-", width, ".png")), picture, 0o666)); err != nil {
					bench.Fatal(err)
				}
			}
		}
	}
}
