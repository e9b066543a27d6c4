package ingest

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"fmt"
	"io"
	"iter"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
)

// peakMB returns the most memory that the process has had resident. It is 0 except on Linux.
func peakMB() float64 {
	status, _ := os.ReadFile("/proc/self/status")
	_, line, _ := strings.Cut(string(status), "VmHWM:")
	var kB float64
	_, _ = fmt.Sscan(line, &kB)
	return kB * 1024 / 1e6
}

func randomArticle(random *rand.Rand) []byte {
	const alphabet = "abcdefghijklmnopqrstuvwxyz     "
	text := make([]byte, 2000)
	for i := range text {
		text[i] = alphabet[random.IntN(len(alphabet))]
	}
	return text
}

// writeZip leaves the directory out, since archive/zip would hold it in the process that is being measured.
func writeZip(w io.Writer, articles iter.Seq2[int, []byte]) {
	for n, article := range articles {
		var single strings.Builder
		z := zip.NewWriter(&single)
		f, _ := z.CreateHeader(&zip.FileHeader{Name: fmt.Sprint(n, ".txt")})
		_, _ = f.Write(article)
		_ = z.Close()
		directory := strings.LastIndex(single.String(), "PK\x01\x02")
		_, _ = io.WriteString(w, single.String()[:directory])
	}
	_ = zip.NewWriter(w).Close()
}

func writeTar(w io.Writer, articles iter.Seq2[int, []byte]) {
	t := tar.NewWriter(w)
	for n, article := range articles {
		_ = t.WriteHeader(&tar.Header{Name: fmt.Sprint(n, ".txt"), Size: int64(len(article))})
		_, _ = t.Write(article)
	}
	_ = t.Close()
}

func writeCompressedArray(w io.Writer, articles iter.Seq2[int, []byte]) {
	z, _ := zstd.NewWriter(w, zstd.WithEncoderConcurrency(1))
	separator := "["
	for _, article := range articles {
		fmt.Fprintf(z, `%s{"text": "%s"}`, separator, article)
		separator = ","
	}
	fmt.Fprint(z, "]")
	_ = z.Close()
}

// BenchmarkArchive reads an archive of 1 GB from a pipe, in each of several forms.
func BenchmarkArchive(b *testing.B) {
	b.Run("zip", func(b *testing.B) { benchmarkArchive(b, writeZip) })
	b.Run("tar", func(b *testing.B) { benchmarkArchive(b, writeTar) })
	b.Run("array.zst", func(b *testing.B) { benchmarkArchive(b, writeCompressedArray) })
}

func benchmarkArchive(b *testing.B, writeArchive func(io.Writer, iter.Seq2[int, []byte])) {
	in, out := io.Pipe()
	r, err := Open([]string{stdinName}, Options{Stdin: in})
	if err != nil {
		b.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 1))
	written := 0
	articles := func(yield func(int, []byte) bool) {
		for r.read.Load() < 1<<30 && yield(written, randomArticle(random)) {
			written++
		}
	}
	go func() {
		w := bufio.NewWriter(out)
		writeArchive(w, articles)
		_ = out.CloseWithError(w.Flush())
	}()

	read := 0
	for record := range r.Records(b.Context()) {
		if record.Err != nil {
			b.Fatal(record.Err)
		}
		read++
	}
	if read != written {
		b.Fatalf("read %d of %d", read, written)
	}
	b.ReportMetric(float64(read), "documents")
	b.ReportMetric(peakMB(), "peak-MB")
}
