package text

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// split returns the tokens of a text with spaces between them, and bars between its sentences.
func split(text string) string {
	var sentences []string
	for _, tokens := range Sentences(text) {
		sentences = append(sentences, strings.Join(Words(text, tokens), " "))
	}
	return strings.Join(sentences, " | ")
}

func TestSentences(t *testing.T) {
	longAddress := "https://dunmere.example/" + strings.Repeat("x", 140)
	cases := []struct{ text, want string }{
		{"Varnell Corp. Chairman Ida Roke resigned.", "Varnell Corp. Chairman Ida Roke resigned ."},
		{
			"Dr. J. Penn left the U.S. on Jan. 5. He came back.",
			"Dr. J. Penn left the U.S. on Jan. 5 . | He came back .",
		},
		{"The plant shut in 2024.Workers left Dunmere.", "The plant shut in 2024 . | Workers left Dunmere ."},
		{"See dunmere.example for 3.5 more.", "See dunmere.example for 3.5 more ."},
		{`Talks failed. "We will march!" Oru Penn said.`, `Talks failed . | " We will march ! " Oru Penn said .`},
		{
			"The union wants: 1. higher pay, 2. shorter shifts.",
			"The union wants : 1 . higher pay , 2 . shorter shifts .",
		},
		{"🌊 Floods hit Tessaly Bay.", "🌊 Floods hit Tessaly Bay ."},
		{"Roke’s party didn't win $1,200.", "Roke ’s party did n't win $ 1,200 ."},
		{
			"Dam bursts\n\nThe dam burst on\r\nMonday. It is dry.",
			"Dam bursts | The dam burst on Monday . | It is dry .",
		},
		{
			"They want: 1. Higher pay, 2. Shorter shifts. It is 3. No.",
			"They want : 1 . Higher pay , 2 . Shorter shifts . | It is 3 . | No .",
		},
		{"It won by 2 to 1. Fans cheered.", "It won by 2 to 1 . | Fans cheered ."},
		{`It shut.A man left."We wept," he said.`, `It shut . | A man left . | " We wept , " he said .`},
		{
			"“It is over,” Roke said. “We lost.” She left.",
			"“ It is over , ” Roke said . | “ We lost . ” | She left .",
		},
		{"DUNMERE (Corin Wire) - Floods hit the town.", "DUNMERE ( Corin Wire ) - | Floods hit the town ."},
		{"PORT KALDA, Tessaly, March 3 — Rebels fled.", "PORT KALDA , Tessaly , March 3 — | Rebels fled ."},
		{"Dunmere, 3 Jan. (CW) -- Police came.", "Dunmere , 3 Jan. ( CW ) -- | Police came ."},
		{"Ida Roke — a nurse — won.", "Ida Roke — a nurse — won ."},
		{"By Lena Varga\nFloods hit.", "By Lena Varga | Floods hit ."},
		{"By Monday, floods had hit the\nTessaly coast.", "By Monday , floods had hit the Tessaly coast ."},
		{"FILE PHOTO: Workers leave the plant.", "FILE PHOTO : | Workers leave the plant ."},
		{"Dam bursts in hills\nThe dam burst.", "Dam bursts in hills | The dam burst ."},
		{
			"It was opened by Mayor Ida\nRoke, who has since gone to\nKalda.\n\n" + longAddress,
			"It was opened by Mayor Ida Roke , who has since gone to Kalda . | " + longAddress,
		},
		{
			"Mail Ida.Roke@dunmere.example or 555-0199 on #floods?! We dont pay £5m.",
			"Mail Ida.Roke@dunmere.example or 555-0199 on #floods ?! | We do nt pay £ 5 m .",
		},
		{"NASA — the agency — hired Jo Ive.", "NASA — the agency — hired Jo Ive ."},
		{" \n\t", ""},
	}
	for _, c := range cases {
		if got := split(c.text); got != c.want {
			t.Errorf("%q\n got %s\nwant %s", c.text, got, c.want)
		}
	}
}

func TestTokensCoverAnyText(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	parts := []string{
		"a", "Mr", ".", " ", "\n", "\n\n", `"`, "’s", "n't", "-", "1", ",", "é", "🌊",
		"(", ")", "!", "http://", "U.S", "@", "By ", "AB", "—", "Photo: ", "\r", "`",
	}
	for range 500 {
		var b strings.Builder
		for range r.IntN(400) {
			b.WriteString(parts[r.IntN(len(parts))])
		}
		text := b.String()
		end := 0
		for _, tokens := range Sentences(text) {
			if len(tokens) == 0 || len(tokens) > MaxSentence {
				t.Fatalf("%q has a sentence of %d tokens", text, len(tokens))
			}
			for _, token := range tokens {
				ordered := end <= token.Start && token.Start < token.End
				if !ordered || strings.TrimSpace(text[end:token.Start]) != "" {
					t.Fatalf("%q has the token %v after %d", text, token, end)
				}
				end = token.End
			}
		}
		if strings.TrimSpace(text[end:]) != "" {
			t.Fatalf("%q lost its end", text)
		}
	}
}
