package ingest

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
)

// peakMB is the most that the process has had resident, on Linux.
func peakMB() (kB float64) {
	status, _ := os.ReadFile("/proc/self/status")
	_, line, _ := strings.Cut(string(status), "VmHWM:")
	_, _ = fmt.Sscan(line, &kB)
	return kB * 1024 / 1e6
}

// BenchmarkArchive reads an archive of 1 GB from a pipe, in each of several forms.
func BenchmarkArchive(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 1))
	article := func() []byte {
		text := make([]byte, 2000)
		for i := range text {
			text[i] = "abcdefghijklmnopqrstuvwxyz     "[random.IntN(31)]
		}
		return text
	}
	for name, write := range map[string]func(w io.Writer, more func() bool){
		"zip": func(w io.Writer, more func() bool) {
			// archive/zip would hold its directory in the process that is being measured.
			for n := 0; more(); n++ {
				var one strings.Builder
				z := zip.NewWriter(&one)
				f, _ := z.CreateHeader(&zip.FileHeader{Name: fmt.Sprint(n, ".txt")})
				_, _ = f.Write(article())
				_ = z.Close()
				_, _ = io.WriteString(w, one.String()[:strings.LastIndex(one.String(), "PK\x01\x02")])
			}
			_ = zip.NewWriter(w).Close()
		},
		"tar": func(w io.Writer, more func() bool) {
			t := tar.NewWriter(w)
			for n := 0; more(); n++ {
				_ = t.WriteHeader(&tar.Header{Name: fmt.Sprint(n, ".txt"), Size: 2000})
				_, _ = t.Write(article())
			}
			_ = t.Close()
		},
		"array.zst": func(w io.Writer, more func() bool) {
			z, _ := zstd.NewWriter(w, zstd.WithEncoderConcurrency(1))
			for mark := "["; more(); mark = "," {
				fmt.Fprintf(z, `%s{"text": "%s"}`, mark, article())
			}
			fmt.Fprint(z, "]")
			_ = z.Close()
		},
	} {
		b.Run(name, func(b *testing.B) {
			in, out := io.Pipe()
			r, _ := Open([]string{"-"}, Options{Stdin: in})
			written := 0
			go func() {
				w := bufio.NewWriter(out)
				write(w, func() bool { written++; return r.read.Load() < 1<<30 })
				_ = out.CloseWithError(w.Flush())
			}()
			read := 0
			for record := range r.Records(b.Context()) {
				if read++; record.Err != nil {
					b.Fatal(record.Err)
				}
			}
			if read != written-1 {
				b.Fatalf("read %d of %d", read, written-1)
			}
			b.ReportMetric(float64(read), "documents")
			b.ReportMetric(peakMB(), "peak-MB")
		})
	}
}
