package launch

import (
	"slices"
	"strings"
	"testing"
)

// FuzzArgFile checks that any text splits into words, which split to themselves again once they are quoted.
func FuzzArgFile(f *testing.F) {
	for _, text := range []string{"-Da=1 # comment\r\n-cp 'x y'", "\uFEFF\"a\\\n  b\\t\" c#d\ne", "'open \\", "''"} {
		f.Add(text)
	}
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)
	f.Fuzz(func(t *testing.T, text string) {
		words := splitArgFile(text)
		var quoted strings.Builder
		for _, word := range words {
			quoted.WriteString(`"` + escape.Replace(word) + "\"\n")
		}
		if again := splitArgFile(quoted.String()); !slices.Equal(again, words) {
			t.Errorf("%q splits into %q, and quoted into %q", text, words, again)
		}
		if words, _ := splitVariable(text); len(strings.Join(words, "")) > len(text) {
			t.Errorf("as a variable, %q grows to %q", text, words)
		}
	})
}
